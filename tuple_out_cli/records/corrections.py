"""Corrections put a log right without touching it. They lie beside it, and readers apply them."""

import os
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Annotated, Literal

import msgspec

from tuple_out_cli.core.errors import TupleOutError, UsageError
from tuple_out_cli.core.files import read_text
from tuple_out_cli.core.players import name_key, seat_keys
from tuple_out_cli.records.log_files import trimmed
from tuple_out_cli.records.parsing import UNDECODABLE, LineCount, Recorded
from tuple_out_cli.records.record import new_id, now

_MOST_BYTES = 64 * 2**20
_SEAMS = re.compile(rb'(?=\{"do":)')


class _Correction(msgspec.Struct, tag_field="do", frozen=True, kw_only=True):
    v: Literal[1] = 1
    id: str = msgspec.field(default_factory=new_id)
    time: str = msgspec.field(default_factory=now)


class Rename(_Correction, tag="rename", frozen=True):
    old: str
    new: Annotated[str, msgspec.Meta(min_length=1)]


class Void(_Correction, tag="void", frozen=True):
    game: str


class Reversal(_Correction, tag="reverse", frozen=True):
    """A reversal names what it takes back, so that the order of merged files does not matter."""

    of: tuple[str, ...]


Correction = Rename | Void | Reversal
_DECODE = msgspec.json.Decoder(Correction).decode


def read_corrections(path: Path) -> tuple[list[Correction], LineCount]:
    """Give the corrections in a file, and its damaged lines."""
    found: list[Correction] = []
    damaged = LineCount()
    if not os.path.lexists(path):
        return found, damaged
    try:
        text = read_text(path, _MOST_BYTES)
    except UsageError as error:  # Figures without the corrections would be wrong.
        raise TupleOutError(str(error)) from error
    for number, line in enumerate(text.encode().split(b"\n"), 1):
        for piece in map(trimmed, _SEAMS.split(line)):
            try:
                if piece:
                    found.append(_DECODE(piece))
            except UNDECODABLE as error:
                damaged.add(number, error)
    return found, damaged


class Corrections:
    """This knows which corrections are in force, of all that were ever made."""

    def __init__(self, made: Iterable[Correction]) -> None:
        self.made = list({each.id: each for each in made}.values())
        undone: set[str] = set()
        for each in self.made:
            if isinstance(each, Reversal):
                undone.update(each.of)
        in_force = [each for each in self.made if each.id not in undone]
        self.renames = [each for each in in_force if isinstance(each, Rename)]
        self.voids = [each for each in in_force if isinstance(each, Void)]

    def touching(self, keys: Iterable[str]) -> list[Rename]:
        """Give the renames that could change a game among players with these name keys."""
        reached = set(keys)
        found = []
        for rename in self.renames:
            if name_key(rename.old) in reached:
                reached.add(name_key(rename.new))
                found.append(rename)
        return found


def renamed_seats(written: Sequence[str], renames: Sequence[Rename]) -> list[str]:
    """Rename the players of one game. A rename that would seat one name twice is left out."""
    names = list(written)
    for rename in renames:
        keys = [name_key(name) for name in names]
        old = name_key(rename.old)
        new = name_key(rename.new)
        if keys.count(old) == 1 and (old == new or new not in keys):
            names[keys.index(old)] = rename.new
    return names


def renamed(recorded: Recorded, renames: Sequence[Rename]) -> Recorded:
    """Give a game with its players renamed, in its header and in its line."""
    header = recorded.header
    written = [entry.name for entry in header.players]
    names = renamed_seats(written, renames)
    if names == written:
        return recorded
    record = msgspec.json.decode(recorded.line, type=dict[str, msgspec.Raw])
    seats = msgspec.json.decode(record["players"], type=list[dict[str, msgspec.Raw]])
    for seat, name in enumerate(names):
        header.players[seat].name = name
        seats[seat]["name"] = msgspec.Raw(msgspec.json.encode(name))
    header.seat_keys = seat_keys(tuple(names))
    line = msgspec.json.encode({**record, "players": seats, "winners": header.winners})
    return Recorded(header, recorded.rule_set, line)
