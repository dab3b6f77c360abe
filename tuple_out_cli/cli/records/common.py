"""What the commands that change the records do alike."""

from pathlib import Path
from typing import Annotated

import typer

from tuple_out_cli.cli.options.completion import game_ids
from tuple_out_cli.core.errors import UsageError
from tuple_out_cli.core.files import user_path
from tuple_out_cli.core.shell import command_line
from tuple_out_cli.records.editing import set_void
from tuple_out_cli.records.log import Log
from tuple_out_cli.records.log_files import default_log
from tuple_out_cli.records.record import ID_SHOWN
from tuple_out_cli.screens.formats import Format, write_data
from tuple_out_cli.screens.stats import local_time
from tuple_out_cli.screens.terminal import Terminal

GameIdArgument = Annotated[
    str, typer.Argument(metavar="ID", help="A game's id, or its start.", autocompletion=game_ids)
]


def log_at(records: Path | None) -> Log:
    return Log(user_path(records) if records else default_log())


def tell(plain: bool, sentence: str, records: Path | None, *reversal: str) -> None:
    """Say what changed, and give the command that takes it back."""
    terminal = Terminal(plain=plain or None)
    terminal.say(sentence)
    if reversal:
        command, *words = reversal
        flags = ["--records", records] if records else []
        dashes = ["--"] if any(word.startswith("-") for word in words) else []
        line = command_line(f"records {command}", *flags, *dashes, *words)
        terminal.line(("To take that back: ", "dim"), line)


def mark(game_id: str, is_void: bool, records: Path | None, output: Format, plain: bool) -> None:
    if not game_id.strip():
        raise UsageError("The id is empty. List ids with: tuple-out stats --last 10")
    recorded, changed = set_void(log_at(records), game_id, is_void)
    header = recorded[0]
    if output is not Format.TEXT:
        write_data({"id": header.id, "void": is_void, "changed": changed}, output)
        return
    scores = ", ".join(f"{entry.name} {entry.score:,}" for entry in header.players)
    game = f"Game {header.id[:ID_SHOWN]} ({scores}; {local_time(header.timestamp)})"
    if not changed:
        tell(
            plain,
            f"{game} {'was void already' if is_void else 'is not void'}. Nothing changed.",
            records,
        )
    elif is_void:
        tell(plain, f"{game} is void: no figure counts it.", records, "restore", header.id)
    else:
        tell(plain, f"{game} counts again.", records, "void", header.id)
