"""`tuple-out records import`."""

import os
from pathlib import Path
from typing import Annotated

import typer

from tuple_out_cli.cli.options.common import FormatOption, PlainOption, RecordsOption, new_app
from tuple_out_cli.cli.records.common import log_at
from tuple_out_cli.core.errors import UsageError
from tuple_out_cli.core.files import user_path
from tuple_out_cli.core.text import counted, listed, visible
from tuple_out_cli.records.editing import import_file
from tuple_out_cli.records.log_files import STANDARD_INPUT
from tuple_out_cli.screens.formats import Format, write_data
from tuple_out_cli.screens.terminal import Terminal, warn

app = new_app()


@app.command(epilog="Example: tuple-out records import laptop.jsonl")
def import_files(
    files: Annotated[
        list[Path], typer.Argument(metavar="FILE...", help="Records files, or - for a pipe.")
    ],
    records: RecordsOption = None,
    output: FormatOption = Format.TEXT,
    plain: PlainOption = False,
) -> None:
    """Bring in another machine's games and corrections."""
    log, results = log_at(records), []
    paths = [user_path(file) for file in files if file.suffix != ".lock" or len(files) == 1]
    for path in paths:
        if path != STANDARD_INPUT and not os.path.exists(path):  # noqa: PTH110 - never raises
            raise UsageError(f"{visible(path)} is not there. Nothing was imported.")
    for path in paths:
        results.append(result := import_file(log, path, warn))
        if output is Format.TEXT:
            known = (
                f" {counted(result.known, 'game was', 'games were')} here already."
                if result.known
                else ""
            )
            new = listed(
                [counted(result.games, "new game"), counted(result.corrections, "correction")]
            )
            Terminal(plain=plain or None).say(f"{result.file}: {new}.{known}")
    if output is not Format.TEXT:
        write_data(results, output)
