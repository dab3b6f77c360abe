"""This turns the lines of a records file into games, and counts those that cannot be trusted."""

import re
from functools import cache, cached_property, partial
from operator import attrgetter
from typing import Any

import msgspec

from tuple_out_cli.core.catalog import load_game
from tuple_out_cli.core.errors import UsageError
from tuple_out_cli.core.fields import Json
from tuple_out_cli.core.game import AnyGame, Row
from tuple_out_cli.core.listings import game_names
from tuple_out_cli.core.players import seat_keys
from tuple_out_cli.core.text import listed, visible
from tuple_out_cli.core.variant import label_of
from tuple_out_cli.records.log_files import trimmed
from tuple_out_cli.records.record import RecordHeader, is_too_new, read_header

UNDECODABLE = (msgspec.DecodeError, ValueError, RecursionError)
_LINES_NAMED = 5
# `cat` joins two records on one line when the first file is torn, or lacks its final newline.
_SEAMS = re.compile(rb'(?=\{ ?"v" ?:)|(?<=\})(?=(?:\xef\xbb\xbf)?\{")')
_MOST_SEAMS = 1000
# Some tools write every number with a point. JSON has one kind of number, so 50.0 is still 50.
_WHOLE_FLOAT = re.compile(rb"[0-9]\.0\b")
_NAME_OF = attrgetter("name")


class RuleSet:
    """These are one game's rules. A parser gives the same object for all records that have them."""

    def __init__(self, game: AnyGame, rules: Any) -> None:
        self.game = game
        self.rules = rules
        self.counts = game.counts(rules)
        self.newest_version = game.newest_version
        self.merit = partial(game.merit, rules)
        self.low_score_wins = self.merit(0) > self.merit(1)
        self.label = cache(partial(label_of, game, rules))  # It takes the name of a variant.

    def check_version(self, version: int) -> None:
        if version > self.newest_version:
            raise ValueError("It needs a newer tuple-out")

    def is_solo_race(self, seats: int) -> bool:
        return seats == 1 and not self.game.has_high_scores(self.rules, seats)

    def ranks_scores(self, seats: int, is_outright: bool) -> bool:
        """Say whether a game's scores can be bests. Low ones are no feat if it was cut short."""
        if self.low_score_wins and is_outright:
            return False
        return self.game.has_high_scores(self.rules, seats)

    @cached_property
    def cells(self) -> Row:
        """Give the values for the game's `rule_columns`. A list or a table is given as JSON."""
        cells = []
        for value in self.game.rule_cells(self.rules).values():
            if not isinstance(value, int | str | None):
                value = msgspec.json.encode(value).decode()
            cells.append(value)
        return tuple(cells)


class Recorded(msgspec.Struct, gc=False):
    """This is a game on record. Its history stays in its line until somebody needs it."""

    header: RecordHeader
    rule_set: RuleSet
    line: bytes


class LineCount(msgspec.Struct):
    """This says how many lines share a fault, and where the first few are."""

    count: int = 0
    first: list[int] = []
    first_cause: str = ""

    def add(self, number: int, error: Exception | str | None = None) -> None:
        cause = ""
        if error is not None:
            cause = visible(error)[:120]
        self.merge(LineCount(1, [number], cause))

    def merge(self, other: "LineCount", lines_before: int = 0) -> None:
        self.count += other.count
        numbers = self.first + [lines_before + number for number in other.first]
        self.first = sorted(numbers)[:_LINES_NAMED]
        self.first_cause = self.first_cause or other.first_cause

    def where(self) -> str:
        if self.count == 1:
            return f"line {self.first[0]}"
        numbers = [str(number) for number in self.first]
        if self.count > _LINES_NAMED:
            numbers.append(f"{self.count - _LINES_NAMED:,} more")
        return f"lines {listed(numbers)}"


class Parsed(msgspec.Struct):
    """This is what some lines held."""

    games: list[Recorded] = []
    numbers: list[int] = []  # These are the games' lines, counted from 1.
    damaged: LineCount = msgspec.field(default_factory=LineCount)
    newer: LineCount = msgspec.field(default_factory=LineCount)


class _VersionAndGame(msgspec.Struct):
    v: int
    game: object = None


class Parser:
    """This reads records, and reads each different set of rules in them only once."""

    def __init__(self) -> None:
        self._by_text: dict[tuple[str, bytes], RuleSet] = {}
        self._by_rules: dict[tuple[str, object], RuleSet] = {}

    def parse(self, data: bytes) -> Parsed:
        parsed = Parsed()
        for number, line in enumerate(data.split(b"\n"), 1):
            # Nearly every line is a clean record with known rules, so that is tried first.
            try:
                header = _read_header_and_keys(line)
                rule_set = self._by_text[header.game, bytes(header.rules)]
                rule_set.check_version(header.v)
            except (*UNDECODABLE, KeyError):
                self._read_carefully(line, number, parsed)
            else:
                parsed.games.append(Recorded(header, rule_set, line))
                parsed.numbers.append(number)
        return parsed

    def read_one(self, line: bytes) -> Recorded:
        """Read a single record that comes from no file."""
        parsed = Parsed()
        self._read_carefully(line, 1, parsed)
        if parsed.games:
            return parsed.games[0]
        cause = parsed.damaged.first_cause or "It needs a newer tuple-out"
        raise UsageError(f"That is no record of a game. {cause.removesuffix('.')}.")

    def rule_set(self, game_name: str, keys: bytes) -> RuleSet:
        if (game_name, keys) not in self._by_text:
            game = load_game(game_name)
            rules = game.recorded_rules(msgspec.json.decode(keys, type=Json))
            rule_set = self._by_rules.setdefault((game.name, rules), RuleSet(game, rules))
            self._by_text[game_name, keys] = rule_set
        return self._by_text[game_name, keys]

    def _read_carefully(self, line: bytes, number: int, parsed: Parsed) -> None:
        """Add the games or the fault of a line that is not a clean record with known rules."""
        errors = []
        for piece in _records_on(line):
            try:
                piece = with_whole_numbers(piece)
                if _needs_a_newer_release(piece):
                    parsed.newer.add(number)
                    continue
                header = _read_header_and_keys(piece)
                rule_set = self.rule_set(header.game, bytes(header.rules))
            except (*UNDECODABLE, UsageError) as error:
                errors.append(error)
            else:
                parsed.games.append(Recorded(header, rule_set, piece))
                parsed.numbers.append(number)
        if errors:
            parsed.damaged.add(number, errors[0])


def _read_header_and_keys(line: bytes) -> RecordHeader:
    header = read_header(line)
    header.seat_keys = seat_keys(tuple(map(_NAME_OF, header.players)))
    return header


def _records_on(line: bytes) -> list[bytes]:
    """Split a line where records were joined, unless it is sound JSON as it stands."""
    try:
        msgspec.json.decode(trimmed(line), type=msgspec.Raw)
        pieces = [line]
    except UNDECODABLE:
        pieces = _SEAMS.split(line, maxsplit=_MOST_SEAMS)
    return [piece for piece in map(trimmed, pieces) if piece]


def with_whole_numbers(text: bytes) -> bytes:
    """Write each 50.0 in some JSON as 50."""
    if not _WHOLE_FLOAT.search(text):
        return text
    return msgspec.json.encode(msgspec.json.Decoder(float_hook=_whole_if_possible).decode(text))


def _whole_if_possible(text: str) -> float:
    number = float(text)
    if number.is_integer():
        return int(number)
    return number


def _needs_a_newer_release(record: bytes) -> bool:
    head = msgspec.json.decode(record, type=_VersionAndGame)
    if isinstance(head.game, str) and head.game not in game_names():
        return True
    return is_too_new(head.v, head.game)
