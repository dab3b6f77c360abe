"""`tuple-out records restore`."""

from tuple_out_cli.cli.options.common import FormatOption, PlainOption, RecordsOption, new_app
from tuple_out_cli.cli.records.common import GameIdArgument, mark
from tuple_out_cli.screens.formats import Format

app = new_app()


@app.command(epilog="Example: tuple-out records restore 5f0c")
def restore(
    game_id: GameIdArgument,
    records: RecordsOption = None,
    output: FormatOption = Format.TEXT,
    plain: PlainOption = False,
) -> None:
    """Let a void game count again."""
    mark(game_id, False, records, output, plain)
