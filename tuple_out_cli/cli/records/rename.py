"""`tuple-out records rename`."""

from typing import Annotated

import typer

from tuple_out_cli.cli.options.common import FormatOption, PlainOption, RecordsOption, new_app
from tuple_out_cli.cli.options.completion import player_names
from tuple_out_cli.cli.records.common import log_at, tell
from tuple_out_cli.core.text import counted
from tuple_out_cli.records import editing
from tuple_out_cli.runs.hosting.last_table import rename_at_table
from tuple_out_cli.screens.formats import Format, write_data

app = new_app()


@app.command(epilog="Example: tuple-out records rename anna ana")
def rename(
    old: Annotated[
        str, typer.Argument(metavar="OLD", help="The name on record.", autocompletion=player_names)
    ],
    new: Annotated[
        str, typer.Argument(metavar="NEW", help="What it should be.", autocompletion=player_names)
    ],
    records: RecordsOption = None,
    output: FormatOption = Format.TEXT,
    plain: PlainOption = False,
) -> None:
    """Count one name's games as another's."""
    result = editing.rename(log_at(records), old, new)
    if records is None and not (result.reversed and result.merged):
        rename_at_table(result.old, result.new)
    games = counted(result.games, "game")
    if output is not Format.TEXT:
        write_data(result, output)
        return
    if result.reversed:
        sentence = f"The rename is taken back: {result.new} has {games} again."
    else:
        sentence = f"{result.old} is now {result.new}, in {games}"
        sentence += f", beside those that {result.new} had." if result.merged else "."
    tell(plain, sentence, records, "rename", result.new, result.old)
