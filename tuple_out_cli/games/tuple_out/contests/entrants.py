"""A tournament's entrants are given as seats, files, folders or functions, and get names here."""

import os
import re
import shlex
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from tuple_out_cli.core.errors import UsageError, reason
from tuple_out_cli.core.fields import Json
from tuple_out_cli.core.files import user_path
from tuple_out_cli.core.players import MAX_NAME_LENGTH, Player, name_key, read_players
from tuple_out_cli.core.text import WIDE_COMMAS, quote, visible

MOST_ENTRANTS = 64
_SEAT = re.compile(r"(.*?=\s*)?(bot|py|exec):", re.I)
# Some disks call every file executable, so files with these suffixes are never taken for bots.
_NO_PROGRAMS = (
    *(".md", ".txt", ".json", ".jsonl", ".toml", ".csv"),
    *(".pdf", ".png", ".svg", ".zip", ".pyc", ".lock"),
)
_WINDOWS_PROGRAMS = (".exe", ".cmd", ".bat")
_LONGEST_FILE_NAME = MAX_NAME_LENGTH - len("#64")

BotFunction = Callable[[Json], object]
Entrant = str | BotFunction


class Field(NamedTuple):
    """The field is everybody who plays in a tournament."""

    players: tuple[Player, ...]
    functions: dict[Player, BotFunction]
    yardstick: int | None  # All the others play the player at this place, and not one another.


class _Entry(NamedTuple):
    player: Player
    function: BotFunction | None = None


def read_field(entrants: Sequence[Entrant], against: Entrant | None) -> Field:
    """Find every bot that the entrants stand for, and give each a name of its own."""
    entries = []
    for entrant in entrants:
        entries += _read_entrant(entrant)
    yardstick = None
    if against is not None:
        rivals = _read_entrant(against)
        if len(rivals) > 1:
            raise UsageError("Everybody can play against only one bot. Name a single seat or file.")
        yardstick = _place_among(entries, rivals[0])
        if yardstick is None:
            yardstick = len(entries)
            entries.append(rivals[0])
    if not 2 <= len(entries) <= MOST_ENTRANTS:
        raise UsageError(f"A tournament takes 2 to {MOST_ENTRANTS} entrants, not {len(entries):,}.")
    players: list[Player] = []
    functions = {}
    for entry in entries:
        player = Player(_free_name(entry.player.name, players), entry.player.agent)
        players.append(player)
        if entry.function:
            functions[player] = entry.function
    return Field(tuple(players), functions, yardstick)


def _place_among(entries: list[_Entry], rival: _Entry) -> int | None:
    """Find the rival among the entries. A lone entrant is never it, and so can play itself."""
    if len(entries) < 2:
        return None
    for place, entry in enumerate(entries):
        if entry.player.agent == rival.player.agent and entry.function == rival.function:
            return place
    return None


def _free_name(wanted: str, players: list[Player]) -> str:
    """Give the name, with "#2" or a higher number after it if one of these players has it."""
    taken = {name_key(player.name) for player in players}
    name = wanted
    number = 1
    while name_key(name) in taken:
        number += 1
        name = f"{wanted}#{number}"
    return name


def _read_entrant(entrant: Entrant) -> list[_Entry]:
    if isinstance(entrant, str):
        return [_Entry(player) for player in _players_named(entrant)]
    return [_Entry(read_players([entrant])[0], entrant)]


def _players_named(text: str) -> Sequence[Player]:
    path = user_path(text)
    # Unlike a Path's methods, these two tests never raise, whatever the text is.
    if text and os.path.isdir(path):  # noqa: PTH112
        return _players_in_folder(path)
    if os.path.isfile(path):  # noqa: PTH113
        player = _player_in_file(path)
        if player is None:
            raise UsageError(
                f"{quote(text)} is neither a .py file nor executable. Give its command, as in "
                f"{quote('exec:node ' + text)}."
            )
        return [player]
    if _SEAT.match(text):
        players = read_players([text])
        if players and not any(player.is_person for player in players):
            return players
    raise UsageError(
        f"{quote(text)} is no file, folder or bot. Only bots can enter, as in class/, "
        "mine.py or bot:greedy."
    )


def _players_in_folder(folder: Path) -> list[Player]:
    players = []
    try:
        for path in sorted(folder.iterdir()):
            if path.name.startswith((".", "_")):
                continue
            file = path / "bot.py" if path.is_dir() else path
            player = file.is_file() and _player_in_file(file)
            if player:
                players.append(player)
    except OSError as error:
        raise UsageError(f"Cannot read {visible(error.filename)}: {reason(error)}.") from error
    if not players:
        raise UsageError(
            f"{visible(folder)} holds no bot: no .py file, executable, or folder with a bot.py."
        )
    return players


def _player_in_file(path: Path) -> Player | None:
    """Give the player that a Python file or a program is. Any other file gives None."""
    name = _name_of_file(path)
    suffix = path.suffix.lower()
    if suffix == ".py":
        return Player(name, f"py:{path}")
    if os.name == "nt":
        if suffix not in _WINDOWS_PROGRAMS:
            return None
        return Player(name, f'exec:"{path.absolute()}"')
    if suffix in _NO_PROGRAMS or not os.access(path, os.X_OK):
        return None
    command = str(path)
    if not path.parent.parts:
        command = f"./{path}"  # A bare name would be looked for on the PATH.
    return Player(name, f"exec:{shlex.quote(command)}")


def _name_of_file(path: Path) -> str:
    """Name a bot after its file, or after its folder if the file is a bot.py."""
    stem = path.stem
    if path.name == "bot.py":
        stem = path.absolute().parent.name
    name = re.sub(f"[,=:{WIDE_COMMAS}]", " ", visible(stem))
    return name[:_LONGEST_FILE_NAME].strip() or "bot"
