"""From seats, files and folders to named players."""

import os
import re
import shlex
from collections.abc import Callable, Sequence
from itertools import chain, count
from pathlib import Path
from typing import NamedTuple

from tuple_out_cli.core.errors import UsageError, reason
from tuple_out_cli.core.fields import Json
from tuple_out_cli.core.files import user_path
from tuple_out_cli.core.players import MAX_NAME_LENGTH, Player, name_key, read_players
from tuple_out_cli.core.text import WIDE_COMMAS, quote, visible

MOST_ENTRANTS = 64
_SEAT = re.compile(r"(.*?=\s*)?(bot|py|exec):", re.I)
# Some disks call every file executable.
_NO_PROGRAMS = (
    ".md",
    ".txt",
    ".json",
    ".jsonl",
    ".toml",
    ".csv",
    ".pdf",
    ".png",
    ".svg",
    ".zip",
    ".pyc",
    ".lock",
)
_WINDOWS_PROGRAMS = (".exe", ".cmd", ".bat")
Entrant = str | Callable[[Json], object]


class Field(NamedTuple):
    players: tuple[Player, ...]
    functions: dict[Player, Callable[[Json], object]]
    yardstick: int | None  # whom all the others play, in place of one another


def read_field(entrants: Sequence[Entrant], against: Entrant | None) -> Field:
    found = [each for entrant in entrants for each in _read(entrant)]
    yardstick = None
    if against is not None:
        rival, *more = _read(against)
        if more:
            raise UsageError("Everybody can play against only one bot. Name a single seat or file.")
        same = [
            place
            for place, each in enumerate(found)
            if (each[0].agent, each[1]) == (rival[0].agent, rival[1])
        ]
        yardstick = same[0] if same and found[1:] else len(found)
        if yardstick == len(found):
            found.append(rival)
    if not 2 <= len(found) <= MOST_ENTRANTS:
        raise UsageError(f"A tournament takes 2 to {MOST_ENTRANTS} entrants, not {len(found):,}.")
    players, taken = [], set()
    for player, _ in found:
        names = chain([player.name], (f"{player.name}#{number}" for number in count(2)))
        name = next(name for name in names if name_key(name) not in taken)
        taken.add(name_key(name))
        players.append(Player(name, player.agent))
    functions = {player: each[1] for player, each in zip(players, found, strict=True) if each[1]}
    return Field(tuple(players), functions, yardstick)


def _read(entrant: Entrant) -> list[tuple[Player, Callable[[Json], object] | None]]:
    if not isinstance(entrant, str):
        return [(read_players([entrant])[0], entrant)]
    path = user_path(entrant)
    if entrant and os.path.isdir(path):  # noqa: PTH112 - never raises
        players = _in_folder(path)
    elif os.path.isfile(path):  # noqa: PTH113
        if (player := _of_file(path)) is None:
            raise UsageError(
                f"{quote(entrant)} is neither a .py file nor executable. Give its command, as in "
                f"{quote('exec:node ' + entrant)}."
            )
        players = [player]
    else:
        players = list(read_players([entrant])) if _SEAT.match(entrant) else []
        if not players or any(player.is_person for player in players):
            raise UsageError(
                f"{quote(entrant)} is no file, folder or bot. Only bots can enter, as in class/, "
                "mine.py or bot:greedy."
            )
    return [(player, None) for player in players]


def _in_folder(folder: Path) -> list[Player]:
    try:
        paths = sorted(path for path in folder.iterdir() if not path.name.startswith((".", "_")))
        files = [path / "bot.py" if path.is_dir() else path for path in paths]
        players = [player for file in files if file.is_file() and (player := _of_file(file))]
    except OSError as error:
        raise UsageError(f"Cannot read {visible(error.filename)}: {reason(error)}.") from error
    if not players:
        raise UsageError(
            f"{visible(folder)} holds no bot: no .py file, executable, or folder with a bot.py."
        )
    return players


def _of_file(path: Path) -> Player | None:
    stem = path.absolute().parent.name if path.name == "bot.py" else path.stem
    name = re.sub(f"[,=:{WIDE_COMMAS}]", " ", visible(stem))[: MAX_NAME_LENGTH - 3].strip() or "bot"
    suffix = path.suffix.lower()
    if suffix == ".py":
        return Player(name, f"py:{path}")
    if os.name == "nt":
        return Player(name, f'exec:"{path.absolute()}"') if suffix in _WINDOWS_PROGRAMS else None
    if suffix in _NO_PROGRAMS or not os.access(path, os.X_OK):
        return None
    return Player(name, "exec:" + shlex.quote(str(path) if path.parent.parts else f"./{path}"))
