"""Streaming the records file, passing over whatever cannot be trusted."""

import codecs
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from io import BufferedReader, BytesIO
from pathlib import Path
from typing import Any, BinaryIO, cast

import msgspec

from tuple_out_cli.core.errors import TupleOutError, UsageError, reason
from tuple_out_cli.core.files import home, user_path, wide_encoding
from tuple_out_cli.core.game import AnyGame
from tuple_out_cli.core.json_type import Json
from tuple_out_cli.core.text import counted, listed, visible
from tuple_out_cli.games import GAMES, load_game
from tuple_out_cli.records.record import VERSION, RecordHeader, read_header

MAX_LINE_BYTES = 32 * 2**20  # well above the record of a game at the move limit
UNDECODABLE = (msgspec.DecodeError, UnicodeDecodeError, RecursionError)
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
_ENCODE = msgspec.json.encode


class RuleSet:
    """One game's rules. A reader gives the very same object for all records that share them."""

    def __init__(self, game: AnyGame, rules: Any) -> None:
        self.game = game
        self.rules = rules
        self.counts = game.counts(rules)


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


def log_at(path: str | os.PathLike[str] | None) -> Path:
    return default_log() if path is None else user_path(os.fspath(path))


def default_log() -> Path:
    return home() / "records.jsonl"


def refuse_wide_encoding(start: bytes, path: Path) -> None:
    if encoding := wide_encoding(start):
        raise TupleOutError(
            f"{visible(path)} is saved as {encoding[:6].upper()}, so it was left alone. "
            "Open it in an editor and save it as UTF-8."
        )


class LogReader:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.damaged = LineCount()
        self.newer = LineCount()
        self.line_number = 0  # of the game last given
        self._by_text: dict[tuple[str, bytes], RuleSet] = {}
        self._by_rules: dict[tuple[str, object], RuleSet] = {}

    def games(self, containing: bytes = b"") -> Iterator[Recorded]:
        """Each sound game once, in the file's order. `containing` skips other lines undecoded."""
        seen: set[str] = set()
        by_text = self._by_text
        with self._opened() as file:
            for number, line in enumerate(iter(partial(file.readline, MAX_LINE_BYTES), b""), 1):
                if containing and containing not in line:
                    continue
                try:
                    header = read_header(line)
                    found = [(header, by_text[header.game, bytes(header.rules)], line)]
                except (*UNDECODABLE, KeyError):
                    _skip_overlong(line, file)
                    found = self._read_carefully(line, number)
                for recorded in found:
                    if (game_id := recorded[0].id) not in seen:
                        seen.add(game_id)
                        self.line_number = number
                        yield recorded

    def read_one(self, line: bytes) -> Recorded:
        """A single record that comes from no file."""
        if found := self._read_carefully(line, 1):
            return found[0]
        cause = self.damaged.first_cause or "It needs a newer tuple-out"
        raise UsageError(f"That is no record of a game. {cause.removesuffix('.')}.")

    def notices(self) -> list[str]:
        """What was passed over, in a sentence for each kind."""
        name, notices = visible(self.path), []
        if self.damaged.count:
            notices.append(
                f"Skipped {counted(self.damaged.count, 'damaged line')} in {name} "
                f"({self.damaged.where()}). The file is unchanged. The first fault: "
                f"{self.damaged.first_cause.removesuffix('.')}."
            )
        if self.newer.count:
            notices.append(
                f"Passed over {counted(self.newer.count, 'line')} in {name} ({self.newer.where()})"
                " with a newer format or an unknown game. A newer tuple-out may read them."
            )
        return notices

    def _read_carefully(self, line: bytes, number: int) -> list[Recorded]:
        """The games on a line that is not simply a clean record with known rules."""
        pieces = [line] if _decodes(line) else _SEAMS.split(line, _MOST_SEAMS)
        pieces = [piece.strip().removeprefix(codecs.BOM_UTF8) for piece in pieces]
        pieces = [piece.removesuffix(codecs.BOM_UTF8).strip() for piece in pieces]
        found: list[Recorded] = []
        faults: list[Exception] = []
        for piece in filter(None, pieces):
            try:
                piece = (
                    _ENCODE(_DECODE_WHOLE_FLOATS(piece)) if _WHOLE_FLOAT.search(piece) else piece
                )
                stamp = msgspec.json.decode(piece, type=_Stamp)
                if stamp.v > VERSION or (isinstance(stamp.game, str) and stamp.game not in GAMES):
                    self.newer.add(number)
                    continue
                header = read_header(piece)
                found.append((header, self._rule_set(header), piece))
            except (*UNDECODABLE, UsageError) as error:
                faults.append(error)
        if number == 1 and pieces == [b"["]:  # as `--format json` begins
            faults = [
                ValueError("it starts a JSON array. Make it one game a line with: jq -c '.[]'")
            ]
        if faults:
            self.damaged.add(number, faults[0])
        return found

    def _rule_set(self, header: RecordHeader) -> RuleSet:
        game = load_game(header.game)
        rules = game.recorded_rules(msgspec.json.decode(header.rules, type=Json))
        rule_set = self._by_rules.setdefault((game.name, rules), RuleSet(game, rules))
        self._by_text[header.game, bytes(header.rules)] = rule_set
        return rule_set

    @contextmanager
    def _opened(self) -> Iterator[BinaryIO]:
        try:
            if not self.path.exists():
                yield BytesIO()
            elif self.path.is_char_device() and self.path != Path(os.devnull):
                raise TupleOutError(f"{visible(self.path)} is a device, not a records file.")
            else:
                with self.path.open("rb", buffering=_BUFFER_BYTES) as file:
                    refuse_wide_encoding(cast(BufferedReader, file).peek(4)[:4], self.path)
                    yield file
        except OSError as error:
            raise TupleOutError(f"Cannot read {visible(self.path)}: {reason(error)}.") from error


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
