"""A tournament's entrants are given as seats, files, hand-ins or functions, and are named here."""

import os
import re
import shlex
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import msgspec

from tuple_out_cli.core.errors import UsageError, reason
from tuple_out_cli.core.fields import Json
from tuple_out_cli.core.files import user_path
from tuple_out_cli.core.players import MAX_NAME_LENGTH, Player, name_key, read_players
from tuple_out_cli.core.text import WIDE_COMMAS, quote, visible
from tuple_out_cli.games.tuple_out.classroom.hand_ins import (
    HandIn,
    find_hand_ins,
    is_bot_file,
    student_of,
)
from tuple_out_cli.games.tuple_out.classroom.unpacking import Unpacker, is_zip

MOST_ENTRANTS = 64
_SEAT = re.compile(r"(.*?=\s*)?(bot|py|exec):", re.I)
_LONGEST_FILE_NAME = MAX_NAME_LENGTH - len("#64")

BotFunction = Callable[[Json], object]
Entrant = str | BotFunction


class PassedOver(msgspec.Struct):
    """This is a hand-in that could not be entered."""

    name: str
    why: str


class Field(NamedTuple):
    """The field is everybody who plays in a tournament."""

    players: tuple[Player, ...]
    functions: dict[Player, BotFunction]
    yardstick: int | None  # All the others play the player at this place, and not one another.
    passed_over: list[PassedOver]
    files: dict[Player, Path]
    as_handed_in: Callable[[str], str]  # This rewords the temporary paths in a text.


class _Entry(NamedTuple):
    player: Player
    function: BotFunction | None = None
    file: Path | None = None


@contextmanager
def open_field(entrants: Sequence[Entrant], against: Entrant | None) -> Iterator[Field]:
    """Find every bot that the entrants stand for. What was unpacked lasts as long as the block."""
    with Unpacker() as unpacker:
        yield _read_field(entrants, against, unpacker)


def _read_field(entrants: Sequence[Entrant], against: Entrant | None, unpacker: Unpacker) -> Field:
    entries = []
    passed_over: list[PassedOver] = []
    for entrant in entrants:
        entries += _read_entrant(entrant, unpacker, passed_over)
    yardstick = None
    if against is not None:
        no_rivals: list[PassedOver] = []
        rivals = _read_entrant(against, unpacker, no_rivals)
        if len(rivals) != 1:
            problem = "Everybody can play against only one bot. Name a single seat or file."
            raise _refusal(problem, no_rivals)
        yardstick = _place_among(entries, rivals[0])
        if yardstick is None:
            yardstick = len(entries)
            entries.append(rivals[0])
    if not 2 <= len(entries) <= MOST_ENTRANTS:
        problem = f"A tournament takes 2 to {MOST_ENTRANTS} entrants, not {len(entries):,}."
        raise _refusal(problem, passed_over)
    names: list[str] = []
    players = []
    functions = {}
    files = {}
    for entry in entries:
        player = Player(free_name(entry.player.name, names), entry.player.agent)
        names.append(player.name)
        players.append(player)
        if entry.function:
            functions[player] = entry.function
        if entry.file:
            files[player] = entry.file
    for hand_in in passed_over:
        hand_in.name = free_name(hand_in.name, names)
        names.append(hand_in.name)
    return Field(tuple(players), functions, yardstick, passed_over, files, unpacker.as_handed_in)


def _refusal(problem: str, passed_over: list[PassedOver]) -> UsageError:
    reasons = [f"{each.name} was passed over: {each.why}." for each in passed_over]
    return UsageError("\n".join([problem, *reasons]))


def _place_among(entries: list[_Entry], rival: _Entry) -> int | None:
    """Find the rival among the entries. A lone entrant is never it, and so can play itself."""
    if len(entries) < 2:
        return None
    for place, entry in enumerate(entries):
        if entry.player.agent == rival.player.agent and entry.function == rival.function:
            return place
    return None


def free_name(wanted: str, names: list[str]) -> str:
    """Give the name, with "#2" or a higher number after it if it is among these names."""
    taken = set(map(name_key, names))
    name = wanted
    number = 1
    while name_key(name) in taken:
        number += 1
        name = f"{wanted}#{number}"
    return name


def _read_entrant(
    entrant: Entrant, unpacker: Unpacker, passed_over: list[PassedOver]
) -> list[_Entry]:
    """List the bots that one entrant stands for, and add its other hand-ins to `passed_over`."""
    if not isinstance(entrant, str):
        return [_Entry(read_players([entrant])[0], entrant)]
    path = user_path(entrant)
    # Unlike a Path's methods, these two tests never raise, whatever the text is.
    is_folder = bool(entrant) and os.path.isdir(path)  # noqa: PTH112
    if not is_folder and not os.path.isfile(path):  # noqa: PTH113
        return [_entry_of_seat(player) for player in _seats(entrant)]
    entries = []
    for student, bot, why in _hand_ins_at(path, unpacker):
        name = re.sub(f"[,=:{WIDE_COMMAS}]", " ", visible(student))
        name = name[:_LONGEST_FILE_NAME].strip() or "bot"
        if bot:
            entries.append(_Entry(Player(name, _agent_for(bot)), file=bot))
        else:
            passed_over.append(PassedOver(name, why))
    return entries


def _seats(text: str) -> Sequence[Player]:
    if _SEAT.match(text):
        players = read_players([text])
        if players and not any(player.is_person for player in players):
            return players
    raise UsageError(
        f"{quote(text)} is no file, folder or bot. Only bots can enter, as in class/, "
        "mine.py or bot:greedy."
    )


def _entry_of_seat(player: Player) -> _Entry:
    kind, _, file = player.agent.partition(":")
    return _Entry(player, file=user_path(file) if kind == "py" else None)


def _hand_ins_at(path: Path, unpacker: Unpacker) -> list[HandIn]:
    if path.is_file() and not is_zip(path):
        if not is_bot_file(path):
            raise UsageError(
                f"{quote(path)} is neither a .py file nor executable. Give its command, as in "
                f"{quote(f'exec:node {path}')}."
            )
        return [HandIn(student_of(path), path)]
    try:
        hand_ins = find_hand_ins(path, unpacker)
    except OSError as error:
        raise UsageError(f"Cannot read {visible(error.filename)}: {reason(error)}.") from error
    if not hand_ins:
        raise UsageError(f"{visible(path)} holds no bot: no .py file, executable, folder or zip.")
    return hand_ins


def _agent_for(path: Path) -> str:
    if path.suffix.lower() == ".py":
        return f"py:{path}"
    if os.name == "nt":
        return f'exec:"{path.absolute()}"'
    command = str(path)
    if not path.parent.parts:
        command = f"./{path}"  # A bare name would be looked for on the PATH.
    return f"exec:{shlex.quote(command)}"
