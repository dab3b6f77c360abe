"""`tuple-out records discard`."""

from contextlib import suppress
from typing import Annotated

import typer

from tuple_out_cli.cli.options.common import FormatOption, PlainOption, new_app
from tuple_out_cli.cli.options.completion import save_ids
from tuple_out_cli.core.errors import TupleOutError, UsageError
from tuple_out_cli.core.text import listed, visible
from tuple_out_cli.records.record import ID_SHOWN
from tuple_out_cli.records.saves import read_save
from tuple_out_cli.runs.hosting.resume import save_path_by_id
from tuple_out_cli.screens.formats import Format, write_data
from tuple_out_cli.screens.terminal import Terminal

app = new_app()


@app.command(epilog="Example: tuple-out records discard 5f0c")
def discard(
    save_id: Annotated[
        str,
        typer.Argument(
            metavar="ID", help="A saved game's id, or its start.", autocompletion=save_ids
        ),
    ],
    output: FormatOption = Format.TEXT,
    plain: PlainOption = False,
) -> None:
    """Remove an unfinished game."""
    if not save_id.strip():
        raise UsageError("The id is empty. List the saves with: tuple-out stats --unfinished")
    path, players = save_path_by_id(save_id), []
    with suppress(TupleOutError):  # a damaged one can be discarded too
        players = [player.name for player in read_save(path).players]
    path.unlink()
    if output is Format.TEXT:
        whose = f" of {listed(players)}" if players else ""
        Terminal(plain=plain or None).say(
            f"The unfinished game {path.stem[:ID_SHOWN]}{whose} is discarded."
        )
    else:
        write_data({"id": visible(path.stem), "players": players}, output)
