"""What puts a log right without touching it: an append-only file beside it, which readers apply."""

import codecs
import os
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Annotated, Literal

import msgspec

from tuple_out_cli.core.errors import TupleOutError, UsageError
from tuple_out_cli.core.files import read_text
from tuple_out_cli.core.players import name_key, seat_keys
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
    """It names what it takes back, so that the order of merged files does not matter."""

    of: tuple[str, ...]


Correction = Rename | Void | Reversal
_DECODE = msgspec.json.Decoder(Correction).decode


def read_corrections(path: Path) -> tuple[list[Correction], LineCount]:
    """The corrections in a file, and its damaged lines."""
    found: list[Correction] = []
    damaged = LineCount()
    if not os.path.lexists(path):
        return found, damaged
    try:
        text = read_text(path, _MOST_BYTES)
    except UsageError as error:  # figures without them would be wrong
        raise TupleOutError(str(error)) from error
    for number, line in enumerate(text.encode().split(b"\n"), 1):
        for piece in _SEAMS.split(line):
            try:
                if piece := piece.strip().strip(codecs.BOM_UTF8):
                    found.append(_DECODE(piece))
            except UNDECODABLE as error:
                damaged.add(number, error)
    return found, damaged


class Corrections:
    """Those in force, of all that were ever made."""

    def __init__(self, made: Iterable[Correction]) -> None:
        self.made = list({each.id: each for each in made}.values())
        undone = {of for each in self.made if isinstance(each, Reversal) for of in each.of}
        in_force = [each for each in self.made if each.id not in undone]
        self.renames = [each for each in in_force if isinstance(each, Rename)]
        self.voids = [each for each in in_force if isinstance(each, Void)]

    def touching(self, keys: Iterable[str]) -> list[Rename]:
        """The renames that could change a game among players with these name keys."""
        reached, found = set(keys), []
        for rename in self.renames:
            if name_key(rename.old) in reached:
                reached.add(name_key(rename.new))
                found.append(rename)
        return found


def renamed(recorded: Recorded, renames: Sequence[Rename]) -> Recorded:
    """A rename leaves alone a game in which it would seat one name twice."""
    header, rule_set, line = recorded
    names = written = [entry.name for entry in header.players]
    for rename in renames:
        keys, old, new = list(map(name_key, names)), name_key(rename.old), name_key(rename.new)
        if keys.count(old) == 1 and (old == new or new not in keys):
            names = [
                rename.new if key == old else name for key, name in zip(keys, names, strict=True)
            ]
    if names == written:
        return recorded
    record = msgspec.json.decode(line, type=dict[str, msgspec.Raw])
    seats = msgspec.json.decode(record["players"], type=list[dict[str, msgspec.Raw]])
    for entry, seat, name in zip(header.players, seats, names, strict=True):
        entry.name, seat["name"] = name, msgspec.Raw(msgspec.json.encode(name))
    header.seat_keys = seat_keys(tuple(names))
    return (
        header,
        rule_set,
        msgspec.json.encode({**record, "players": seats, "winners": header.winners}),
    )
