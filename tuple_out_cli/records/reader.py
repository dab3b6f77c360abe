"""Streaming the records file, passing over whatever cannot be trusted."""

import codecs
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, partial
from io import BufferedReader, BytesIO
from operator import attrgetter
from pathlib import Path
from typing import Any, BinaryIO

import msgspec

from tuple_out_cli.core.errors import TupleOutError, UsageError, reason
from tuple_out_cli.core.files import home, user_path
from tuple_out_cli.core.game import AnyGame
from tuple_out_cli.core.json_type import Json
from tuple_out_cli.core.names import seat_keys
from tuple_out_cli.core.progress import long_task, part_of
from tuple_out_cli.core.text import counted, listed, visible
from tuple_out_cli.games import GAMES, label_of, load_game
from tuple_out_cli.records.log_files import MAX_LINE_BYTES, STANDARD_INPUT, LogSource, other_kind
from tuple_out_cli.records.record import VERSION, RecordHeader, read_header

UNDECODABLE = (msgspec.DecodeError, ValueError, RecursionError)
_BUFFER_BYTES = 2**16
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
        self.label = cache(partial(label_of, game, rules))  # given a record's variant


Recorded = tuple[RecordHeader, RuleSet, bytes]


class _Stamp(msgspec.Struct):
    v: int
    game: object = None


class LineCount:
    """How many lines share a fault, and where the first few are."""

    def __init__(self) -> None:
        self.count = 0
        self.first_cause = ""
        self._first: list[int] = []

    def add(self, number: int, error: Exception | None = None) -> None:
        if error is not None and not self.count:
            self.first_cause = visible(error)[:120]
        self.count += 1
        if len(self._first) < _LINES_NAMED:
            self._first.append(number)

    def where(self) -> str:
        more = [f"{self.count - _LINES_NAMED:,} more"] if self.count > _LINES_NAMED else []
        return f"{'line' if self.count == 1 else 'lines'} {listed([*self._first, *more])}"


def default_log() -> Path:
    return home() / "records.jsonl"


def reader_of(named: Iterable[str | Path]) -> "LogReader":
    """A reader of the files that a user named or, with none, of the program's own."""
    if paths := [user_path(path) for path in named]:
        return LogReader(*paths, expected=True)
    return LogReader(default_log())


class _Faults:
    """What was wrong with one file."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.damaged = LineCount()
        self.newer = LineCount()
        self.of_whole: str | None = None

    def notices(self) -> Iterator[str]:
        name = "standard input" if self.path == STANDARD_INPUT else visible(self.path)
        if self.of_whole:
            yield f"{name} {self.of_whole}."
        if self.damaged.count:
            yield (
                f"Skipped {counted(self.damaged.count, 'damaged line')} in {name} "
                f"({self.damaged.where()}). The file is unchanged. The first fault: "
                f"{self.damaged.first_cause.removesuffix('.')}."
            )
        if self.newer.count:
            yield (
                f"Passed over {counted(self.newer.count, 'line')} in {name} ({self.newer.where()})"
                " with a newer format or an unknown game. A newer tuple-out may read them."
            )


class LogReader:
    def __init__(self, *paths: Path, expected: bool = False) -> None:
        """`expected` says that a file which is not there deserves a notice."""
        self.paths, self._expected = paths, expected
        self._faults: list[_Faults] = []
        self._line_number = 0  # of the game last given
        self._by_text: dict[tuple[str, bytes], RuleSet] = {}
        self._by_rules: dict[tuple[str, object], RuleSet] = {}

    @property
    def skipped_lines(self) -> int:
        return sum(faults.damaged.count for faults in self._faults)

    def games(self, containing: bytes = b"") -> Iterator[Recorded]:
        """Each sound game once, in the files' order. `containing` skips other lines undecoded."""
        seen: set[str] = set()
        by_text = self._by_text
        for file in self._files():
            for number, line in enumerate(iter(partial(file.readline, MAX_LINE_BYTES), b""), 1):
                if containing and containing not in line:
                    continue
                try:
                    header = read_header(line)
                    header.seat_keys = seat_keys(tuple(map(_NAME_OF, header.players)))
                    found: Sequence[Recorded] = (
                        (header, by_text[header.game, bytes(header.rules)], line),
                    )
                except (*UNDECODABLE, KeyError):
                    _skip_overlong(line, file)
                    found = self._read_carefully(line, number)
                for recorded in found:
                    if (game_id := recorded[0].id) not in seen:
                        seen.add(game_id)
                        self._line_number = number
                        yield recorded

    def reject(self, error: Exception) -> None:
        """Count the game last given as damaged after all."""
        self._faults[-1].damaged.add(self._line_number, error)

    def read_one(self, line: bytes) -> Recorded:
        """A single record that comes from no file."""
        self._faults.append(faults := _Faults(STANDARD_INPUT))
        if found := self._read_carefully(line, 1):
            return found[0]
        cause = faults.damaged.first_cause or "It needs a newer tuple-out"
        raise UsageError(f"That is no record of a game. {cause.removesuffix('.')}.")

    def notices(self) -> list[str]:
        """What was passed over, in a sentence for each file and kind."""
        return [notice for faults in self._faults for notice in faults.notices()]

    def _read_carefully(self, line: bytes, number: int) -> list[Recorded]:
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
                if stamp.v > VERSION or (isinstance(stamp.game, str) and stamp.game not in GAMES):
                    self._faults[-1].newer.add(number)
                    continue
                header = read_header(piece)
                header.seat_keys = seat_keys(tuple(map(_NAME_OF, header.players)))
                found.append((header, self._rule_set(header), piece))
            except (*UNDECODABLE, UsageError) as error:
                errors.append(error)
        if errors:
            self._faults[-1].damaged.add(number, errors[0])
        return found

    def _rule_set(self, header: RecordHeader) -> RuleSet:
        game = load_game(header.game)
        rules = game.recorded_rules(msgspec.json.decode(header.rules, type=Json))
        rule_set = self._by_rules.setdefault((game.name, rules), RuleSet(game, rules))
        self._by_text[header.game, bytes(header.rules)] = rule_set
        return rule_set

    def _files(self) -> Iterator[BinaryIO]:
        with long_task("Reading the records") as report:
            for place, path in enumerate(self.paths):
                self._faults.append(faults := _Faults(path))
                try:
                    source = LogSource(path, part_of(report, place, len(self.paths)))
                except (FileNotFoundError, NotADirectoryError) as error:
                    if self._expected or isinstance(error, NotADirectoryError):
                        faults.of_whole = "is not there"
                    continue
                except OSError as error:
                    raise TupleOutError(f"Cannot read {visible(path)}: {reason(error)}.") from error
                with BufferedReader(source, _BUFFER_BYTES) as file:
                    kind = other_kind(BytesIO(file.peek()))
                    yield file
                if source.fault:
                    faults.of_whole = f"cannot be unpacked to its end: {source.fault}"
                elif kind and faults.damaged.count:
                    faults.of_whole = f"does not start like a records file: it is {kind}"


def _decodes(line: bytes) -> bool:
    try:
        msgspec.json.decode(line.removeprefix(codecs.BOM_UTF8), type=msgspec.Raw)
    except UNDECODABLE:
        return False
    return True


def _skip_overlong(part: bytes, file: BinaryIO) -> None:
    """Pass the rest of a line that was cut short at the limit."""
    while len(part) == MAX_LINE_BYTES and not part.endswith(b"\n"):
        part = file.readline(MAX_LINE_BYTES)
