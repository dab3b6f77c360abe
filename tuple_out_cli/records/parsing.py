"""From lines of a records file to games, passing over whatever cannot be trusted."""

import codecs
import re
from collections.abc import Sequence
from functools import cache, partial
from operator import attrgetter
from typing import Any, NamedTuple

import msgspec

from tuple_out_cli.core.catalog import game_names, load_game
from tuple_out_cli.core.errors import UsageError
from tuple_out_cli.core.fields import Json
from tuple_out_cli.core.game import AnyGame
from tuple_out_cli.core.players import seat_keys
from tuple_out_cli.core.text import listed, visible
from tuple_out_cli.core.variant import label_of
from tuple_out_cli.records.record import RecordHeader, is_too_new, read_header

UNDECODABLE = (msgspec.DecodeError, ValueError, RecursionError)
_LINES_NAMED = 5
# `cat` joins two records on one line when the first file is torn, or lacks its final newline.
_SEAMS = re.compile(rb'(?=\{ ?"v" ?:)|(?<=\})(?=(?:\xef\xbb\xbf)?\{")')
_MOST_SEAMS = 1000
# Some tools write every number with a point. JSON has one kind of number, so 50.0 is still 50.
_WHOLE_FLOAT = re.compile(rb"[0-9]\.0\b")
_DECODE_WHOLE_FLOATS = msgspec.json.Decoder(
    float_hook=lambda text: int(number) if (number := float(text)).is_integer() else number
).decode
_NAME_OF = attrgetter("name")
_ENCODE = msgspec.json.encode


class RuleSet:
    """One game's rules. A reader gives the very same object for all records that share them."""

    def __init__(self, game: AnyGame, rules: Any) -> None:
        self.game = game
        self.rules = rules
        self.counts = game.counts(rules)
        self.newest_version = game.newest_version
        self.merit = partial(game.merit, rules)
        self.low_score_wins = self.merit(0) > self.merit(1)
        self.label = cache(partial(label_of, game, rules))  # given a record's variant

    def check_version(self, version: int) -> None:
        if version > self.newest_version:
            raise ValueError("It needs a newer tuple-out")


Recorded = tuple[RecordHeader, RuleSet, bytes]


class _Stamp(msgspec.Struct):
    v: int
    game: object = None


class LineCount(msgspec.Struct):
    """How many lines share a fault, and where the first few are."""

    count: int = 0
    first: list[int] = []
    first_cause: str = ""

    def add(self, number: int, error: Exception | None = None) -> None:
        self.merge(LineCount(1, [number], "" if error is None else visible(error)[:120]))

    def merge(self, other: "LineCount", lines_before: int = 0) -> None:
        self.count += other.count
        self.first = sorted([*self.first, *(lines_before + line for line in other.first)])[
            :_LINES_NAMED
        ]
        self.first_cause = self.first_cause or other.first_cause

    def where(self) -> str:
        more = [f"{self.count - _LINES_NAMED:,} more"] if self.count > _LINES_NAMED else []
        return f"{'line' if self.count == 1 else 'lines'} {listed([*self.first, *more])}"


class Parsed(NamedTuple):
    games: list[Recorded]
    numbers: Sequence[int]  # each game's line, from 1
    lines: int
    damaged: LineCount
    newer: LineCount


class Parser:
    """It gives the very same rule set for all the records that share their rules."""

    def __init__(self) -> None:
        self._by_text: dict[tuple[str, bytes], RuleSet] = {}
        self._by_rules: dict[tuple[str, object], RuleSet] = {}

    def parse(self, data: bytes) -> Parsed:
        games: list[Recorded] = []
        numbers: list[int] = []
        damaged, newer, by_text = LineCount(), LineCount(), self._by_text
        lines = data.split(b"\n")
        for number, line in enumerate(lines, 1):
            try:
                header = read_header(line)
                header.seat_keys = seat_keys(tuple(map(_NAME_OF, header.players)))
                rule_set = by_text[header.game, bytes(header.rules)]
                rule_set.check_version(header.v)
                games.append((header, rule_set, line))
                numbers.append(number)
            except (*UNDECODABLE, KeyError):
                found = self._read_carefully(line, number, damaged, newer)
                games += found
                numbers += [number] * len(found)
        return Parsed(games, numbers, len(lines) - 1, damaged, newer)

    def read_one(self, line: bytes) -> Recorded:
        """A single record that comes from no file."""
        if found := self._read_carefully(line, 1, damaged := LineCount(), LineCount()):
            return found[0]
        cause = damaged.first_cause or "It needs a newer tuple-out"
        raise UsageError(f"That is no record of a game. {cause.removesuffix('.')}.")

    def rule_set(self, game_name: str, keys: bytes) -> RuleSet:
        if (game_name, keys) not in self._by_text:
            game = load_game(game_name)
            rules = game.recorded_rules(msgspec.json.decode(keys, type=Json))
            rule_set = self._by_rules.setdefault((game.name, rules), RuleSet(game, rules))
            self._by_text[game_name, keys] = rule_set
        return self._by_text[game_name, keys]

    def _read_carefully(
        self, line: bytes, number: int, damaged: LineCount, newer: LineCount
    ) -> list[Recorded]:
        """The games on a line that is not simply a clean record with known rules."""
        pieces = [line] if _decodes(line) else _SEAMS.split(line, _MOST_SEAMS)
        pieces = [piece.strip().removeprefix(codecs.BOM_UTF8) for piece in pieces]
        pieces = [piece.removesuffix(codecs.BOM_UTF8).strip() for piece in pieces]
        found: list[Recorded] = []
        errors: list[Exception] = []
        for piece in filter(None, pieces):
            try:
                piece = (
                    _ENCODE(_DECODE_WHOLE_FLOATS(piece)) if _WHOLE_FLOAT.search(piece) else piece
                )
                stamp = msgspec.json.decode(piece, type=_Stamp)
                if is_too_new(stamp.v, stamp.game) or (
                    isinstance(stamp.game, str) and stamp.game not in game_names()
                ):
                    newer.add(number)
                    continue
                header = read_header(piece)
                header.seat_keys = seat_keys(tuple(map(_NAME_OF, header.players)))
                found.append((header, self.rule_set(header.game, bytes(header.rules)), piece))
            except (*UNDECODABLE, UsageError) as error:
                errors.append(error)
        if errors:
            damaged.add(number, errors[0])
        return found


def _decodes(line: bytes) -> bool:
    try:
        msgspec.json.decode(line.removeprefix(codecs.BOM_UTF8), type=msgspec.Raw)
    except UNDECODABLE:
        return False
    return True
