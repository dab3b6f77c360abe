"""Corrections put a log right without touching it. They lie beside it, and readers apply them.

Homes that hold the same corrections must agree, however those arrived. Voids and reversals name
what they concern, so their order does not matter. Renames are applied in the order of their
`place`, which is fixed where each was made and travels with it.
"""

import os
import re
import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Annotated, Literal

import msgspec

from tuple_out_cli.core.errors import TupleOutError, reason
from tuple_out_cli.core.players import name_key, seat_keys
from tuple_out_cli.core.text import visible
from tuple_out_cli.records.log_files import corrections_path, plain_copy, trimmed
from tuple_out_cli.records.parsing import UNDECODABLE, LineCount, Recorded, with_whole_numbers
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
    place: int = 0  # This is a time in microseconds. Release 1.1.0 wrote none.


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
    last_place = 0
    for number, line in enumerate(_contents(path).splitlines(), 1):
        for piece in filter(None, map(trimmed, _SEAMS.split(line))):
            try:
                correction = _DECODE(with_whole_numbers(piece))
            except UNDECODABLE as error:
                damaged.add(number, error)
                continue
            if isinstance(correction, Rename):
                correction = _with_place(correction, last_place)
                last_place = max(last_place, correction.place)
            found.append(correction)
    return found, damaged


def _contents(path: Path) -> bytes:
    """Read the file or fail, because figures without its corrections would be wrong."""
    try:
        if path.is_fifo() or path.stat().st_size > _MOST_BYTES:
            raise TupleOutError(f"{visible(path)} is no ordinary file of at most 64 MB.")
        copy, _ = plain_copy(path)
    except OSError as error:
        raise TupleOutError(f"{visible(path)}: cannot be read: {reason(error)}.") from error
    with copy:
        return copy.read()


def _with_place(rename: Rename, last_place: int) -> Rename:
    """Place a rename of release 1.1.0 at its time, but after those above it in its file."""
    if rename.place:
        return rename
    place = last_place + 1
    with suppress(ValueError, OverflowError, OSError):
        place = max(place, int(datetime.fromisoformat(rename.time).timestamp()) * 10**6)
    return msgspec.structs.replace(rename, place=place)


class Corrections:
    """This knows which corrections are in force, of all that were ever made."""

    def __init__(self, made: Iterable[Correction]) -> None:
        self.by_id: dict[str, Correction] = {}
        for each in made:
            if self.would_learn_from(each):
                self.by_id[each.id] = each
        self.made = list(self.by_id.values())
        undone: set[str] = set()
        for each in self.made:
            if isinstance(each, Reversal):
                undone.update(each.of)
        in_force = [each for each in self.made if each.id not in undone]
        self.renames = [each for each in in_force if isinstance(each, Rename)]
        self.renames.sort(key=lambda rename: (rename.place, rename.id))
        self.voids = [each for each in in_force if isinstance(each, Void)]

    def would_learn_from(self, correction: Correction) -> bool:
        """Say whether a correction is new here. Of a rename's two places, the earlier counts."""
        known = self.by_id.get(correction.id)
        if isinstance(known, Rename) and isinstance(correction, Rename):
            return correction.place < known.place
        return known is None

    def next_place(self) -> int:
        """Give a place after every known rename's, even if this machine's clock is behind."""
        places = [each.place for each in self.made if isinstance(each, Rename)]
        return max(time.time_ns() // 1000, max(places, default=0) + 1)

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


def renames_of(log: Path) -> list[Rename]:
    """Give a log's renames that are in force, or none if they cannot be read."""
    with suppress(TupleOutError):
        made, _ = read_corrections(corrections_path(log))
        return Corrections(made).renames
    return []


def current_names(names: Sequence[str], renames: Sequence[Rename]) -> list[str]:
    """Give the names to play on under, at a table that was seated before these renames."""
    current = renamed_seats(names, renames)
    # The record will be renamed too, which must not hand the game on to somebody else.
    if renamed_seats(current, renames) != current:
        return list(names)
    return current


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
