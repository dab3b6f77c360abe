"""`tuple-out records void`."""

from tuple_out_cli.cli.options.common import FormatOption, PlainOption, RecordsOption, new_app
from tuple_out_cli.cli.records.common import GameIdArgument, mark
from tuple_out_cli.screens.formats import Format

app = new_app()


@app.command(epilog="Example: tuple-out records void 5f0c")
def void(
    game_id: GameIdArgument,
    records: RecordsOption = None,
    output: FormatOption = Format.TEXT,
    plain: PlainOption = False,
) -> None:
    """Stop a game from counting."""
    mark(game_id, True, records, output, plain)
