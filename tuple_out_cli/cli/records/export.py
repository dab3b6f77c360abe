"""`tuple-out records export`."""

import sys
from contextlib import nullcontext
from typing import Annotated

import typer

from tuple_out_cli.cli.options.common import FormatOption, PlainOption, new_app, with_option_groups
from tuple_out_cli.cli.options.completion import player_names
from tuple_out_cli.cli.options.filters import Filters, LastOption, notices_told
from tuple_out_cli.core.progress import watched_by
from tuple_out_cli.records import export as exporting
from tuple_out_cli.records.export import By
from tuple_out_cli.screens.formats import Format, write_rows

app = new_app()


@app.command(epilog="Example: tuple-out records export --by turn > turns.csv")
@with_option_groups
def export(
    *,
    by: Annotated[By, typer.Option(help="What a row is.", case_sensitive=False)] = By.GAME,
    player: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Only this player's rows.", autocompletion=player_names),
    ] = None,
    last: LastOption = None,
    filters: Filters,
    output: FormatOption = Format.CSV,
    plain: PlainOption = False,
) -> None:
    """Give games, turns or moves as flat rows."""
    selection = filters.selection()
    # Rows that stream to the same terminal would tear a progress bar.
    with notices_told(selection.reader), watched_by(None) if sys.stdout.isatty() else nullcontext():
        write_rows(
            exporting.COLUMNS[by], exporting.export(selection, by, player or [], last), output
        )
