"""A tournament's entrants are given as seats, files, hand-ins or functions, and are named here."""

import os
import re
import shlex
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import msgspec

from tuple_out_cli.core.errors import UsageError
from tuple_out_cli.core.fields import Json
from tuple_out_cli.core.files import user_path
from tuple_out_cli.core.players import MAX_NAME_LENGTH, Player, name_key, read_players
from tuple_out_cli.core.text import WIDE_COMMAS, quote, visible
from tuple_out_cli.games.tuple_out.classroom.contents import is_bot_file
from tuple_out_cli.games.tuple_out.classroom.hand_ins import HandIn, find_hand_ins, lone_hand_in
from tuple_out_cli.games.tuple_out.classroom.unpacking import Thing, Unpacker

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
    hand_ins: dict[str, HandIn]  # These go by name, whether they were entered or passed over.
    as_handed_in: Callable[[str], str]  # This rewords the temporary paths in a text.


class _Entry(NamedTuple):
    player: Player
    function: BotFunction | None = None
    file: Path | None = None
    hand_in: HandIn | None = None

    @property
    def why_passed_over(self) -> str:
        return "; ".join(self.hand_in.notes) if self.hand_in and not self.hand_in.bot else ""


@contextmanager
def open_field(
    entrants: Sequence[Entrant], against: Entrant | None, feedback: str | Path | None = None
) -> Iterator[Field]:
    """Find every bot that the entrants stand for. What was unpacked lasts as long as the block."""
    with Unpacker(user_path(feedback) if feedback else None) as unpacker:
        yield _read_field(entrants, against, unpacker)


def _read_field(entrants: Sequence[Entrant], against: Entrant | None, unpacker: Unpacker) -> Field:
    found = [entry for entrant in entrants for entry in _read_entrant(entrant, unpacker)]
    yardstick = None
    if against is not None:
        offered = _read_entrant(against, unpacker)
        rivals = _entered(offered)
        if len(rivals) != 1:
            problem = "Everybody can play against only one bot. Name a single seat or file."
            raise _refusal(problem, offered)
        yardstick = _place_among(_entered(found), rivals[0])
        if yardstick is None:
            yardstick = len(_entered(found))
            found += rivals
    found = _named_apart(found)
    entries = _entered(found)
    if not 2 <= len(entries) <= MOST_ENTRANTS:
        problem = f"A tournament takes 2 to {MOST_ENTRANTS} entrants, not {len(entries):,}."
        raise _refusal(problem, found)
    return Field(
        players=tuple(entry.player for entry in entries),
        functions={entry.player: entry.function for entry in entries if entry.function},
        yardstick=yardstick,
        passed_over=_passed_over(found),
        files={entry.player: entry.file for entry in entries if entry.file},
        hand_ins={entry.player.name: entry.hand_in for entry in found if entry.hand_in},
        as_handed_in=unpacker.as_handed_in,
    )


def _named_apart(entries: list[_Entry]) -> list[_Entry]:
    """Number namesakes in the order that they came, whether they are entered or not."""
    names: list[str] = []
    renamed = []
    for entry in entries:
        name = free_name(entry.player.name, names)
        names.append(name)
        renamed.append(entry._replace(player=Player(name, entry.player.agent)))
    return renamed


def _entered(entries: list[_Entry]) -> list[_Entry]:
    return [entry for entry in entries if not entry.why_passed_over]


def _passed_over(entries: list[_Entry]) -> list[PassedOver]:
    return [
        PassedOver(entry.player.name, entry.why_passed_over)
        for entry in entries
        if entry.why_passed_over
    ]


def _refusal(problem: str, entries: list[_Entry]) -> UsageError:
    reasons = [f"{each.name} was passed over: {each.why}." for each in _passed_over(entries)]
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


def _read_entrant(entrant: Entrant, unpacker: Unpacker) -> list[_Entry]:
    """List the bots that one entrant stands for, and its hand-ins that have none."""
    if not isinstance(entrant, str):
        return [_Entry(read_players([entrant])[0], entrant)]
    path = user_path(entrant)
    # Unlike a Path's methods, these two tests never raise, whatever the text is.
    is_folder = bool(entrant) and os.path.isdir(path)  # noqa: PTH112
    if not is_folder and not os.path.isfile(path):  # noqa: PTH113
        return [_entry_of_seat(player) for player in _seats(entrant)]
    thing = Thing(path, is_folder)
    hand_ins = find_hand_ins(thing, unpacker) if thing.holds_things else [_hand_in_of_file(path)]
    return list(map(_entry_of_hand_in, hand_ins))


def _entry_of_hand_in(hand_in: HandIn) -> _Entry:
    name = visible(unicodedata.normalize("NFC", hand_in.student))  # A Mac takes accents apart.
    name = re.sub(f"[,=:{WIDE_COMMAS}]", " ", name)[:_LONGEST_FILE_NAME].strip() or "bot"
    if hand_in.bot is None:
        return _Entry(Player(name), hand_in=hand_in)
    file = hand_in.bot.path
    return _Entry(Player(name, _agent_for(file)), file=file, hand_in=hand_in)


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


def _hand_in_of_file(path: Path) -> HandIn:
    if not is_bot_file(path):
        raise UsageError(
            f"{quote(path)} is neither a .py file nor executable. Give its command, as in "
            f"{quote(f'exec:node {path}')}."
        )
    return lone_hand_in(path)


def _agent_for(path: Path) -> str:
    if path.suffix.lower() == ".py":
        return f"py:{path}"
    if os.name == "nt":
        return f'exec:"{path.absolute()}"'
    command = str(path)
    if not path.parent.parts:
        command = f"./{path}"  # A bare name would be looked for on the PATH.
    return f"exec:{shlex.quote(command)}"
