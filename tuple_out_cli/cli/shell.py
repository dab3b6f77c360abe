"""Commands that the program prints for a user to run."""

import os
import shlex
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tuple_out_cli.core.seats import Player

_PROGRAM = "tuple-out"


def command_line(command: str, *arguments: object) -> str:
    """A line that is safe to paste, whatever names or paths it holds."""
    from shutil import which

    # Started by its path from a virtual environment, the bare name would not be found.
    by_path = Path(sys.argv[0]).stem == _PROGRAM and which(_PROGRAM) is None
    words = [sys.argv[0] if by_path else _PROGRAM, *command.split(), *map(str, arguments)]
    if os.name == "nt":
        from subprocess import list2cmdline

        return list2cmdline(words)
    return shlex.join(words)


def players_flag(players: Sequence["Player"]) -> list[str]:
    return ["--players", ",".join(player.seat_text for player in players)]
