"""What makes a long log quick to ask. It lives in the cache, and the log is always the truth.

A log is cut into blocks, each known by its checksum. A question is answered block by block, and
each answer is kept, so that only what was appended, edited or corrected is ever read again.
"""

import os
import sqlite3
import time
import weakref
import zlib
from collections.abc import Collection, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from hashlib import sha256
from io import BytesIO
from itertools import takewhile
from pathlib import Path
from typing import IO, TypeVar

import msgspec

from tuple_out_cli import __version__
from tuple_out_cli.core.errors import TupleOutError
from tuple_out_cli.core.files import NoHomeError
from tuple_out_cli.core.progress import Report
from tuple_out_cli.core.text import visible
from tuple_out_cli.records.block_summary import Context, Summarizer
from tuple_out_cli.records.log_files import MAX_LINE_BYTES, STANDARD_INPUT, LogSource
from tuple_out_cli.records.parsing import LineCount, Parsed, Parser
from tuple_out_cli.records.stamps import cache_path, read_note, stamp_of, write_note

Kept = TypeVar("Kept")
LASTING = ""  # in place of a block: what holds however the log changes
_LAYOUT = 2  # raise it when what is kept changes its meaning
_BATCH = 64
_WAIT_SECONDS = 2
_MOST_INDEXES = 16
_SCHEMA = "CREATE TABLE IF NOT EXISTS kept (key BLOB PRIMARY KEY, block TEXT, value BLOB)"


class Store:
    def __init__(self, path: Path | None) -> None:
        """With no path, nothing is kept."""
        self._path = path
        self._database: sqlite3.Connection | None = None
        self._unwritten: list[tuple[bytes, str, bytes]] = []

    def get(self, block: str, question: object, kind: type[Kept]) -> Kept | None:
        if (text := self.get_text(block, question)) is not None:
            with suppress(msgspec.DecodeError):
                return msgspec.json.decode(text, type=kind)
        return None

    def get_text(self, block: str, question: object) -> bytes | None:
        key, row = _key(block, question), None
        with self._forgiving():
            if database := self._opened():
                row = database.execute("SELECT value FROM kept WHERE key = ?", (key,)).fetchone()
        if (
            row
            and isinstance(value := row[0], bytes)
            and value[-4:] == _checksum(key, text := value[:-4])
        ):
            return text
        return None

    def put(self, block: str, question: object, answer: object) -> None:
        if self._path is not None:
            key, value = _key(block, question), msgspec.json.encode(answer)
            self._unwritten.append((key, block, value + _checksum(key, value)))
            if len(self._unwritten) >= _BATCH:
                self.flush()

    def flush(self) -> None:
        rows, self._unwritten = self._unwritten, []
        with self._forgiving():
            if rows and (database := self._opened()):
                with database:
                    database.executemany("REPLACE INTO kept VALUES (?, ?, ?)", rows)

    def forget(self, blocks: Collection[str]) -> None:
        with self._forgiving():
            if blocks and (database := self._opened()):
                with database:
                    marks = "SELECT value FROM json_each(?)"
                    names = msgspec.json.encode(list(blocks)).decode()
                    database.execute(f"DELETE FROM kept WHERE block IN ({marks})", (names,))

    def _opened(self) -> sqlite3.Connection | None:
        if self._database is None and self._path is not None:
            if not self._path.exists():
                self._path.parent.mkdir(parents=True, exist_ok=True)
                _make_room(self._path.parent)
            database = sqlite3.connect(self._path, _WAIT_SECONDS, check_same_thread=False)
            weakref.finalize(self, database.close)
            self._database = database
            database.execute("PRAGMA synchronous = OFF")
            database.execute(_SCHEMA)
        return self._database

    @contextmanager
    def _forgiving(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError, UnicodeError, MemoryError) as error:
            if "READONLY" in (name := getattr(error, "sqlite_errorname", "")):
                return  # it can still be read
            if self._database is not None:
                self._database.close()
            if self._path and not (isinstance(error, OSError) or "BUSY" in name):
                with suppress(OSError):
                    self._path.unlink()
            self._path = self._database = None


def _key(block: str, question: object) -> bytes:
    return sha256(ascii((_LAYOUT, __version__, block, question)).encode()).digest()[:16]


def _checksum(key: bytes, value: bytes) -> bytes:
    return zlib.crc32(value, zlib.crc32(key)).to_bytes(4)


def _make_room(folder: Path) -> None:
    """Drop the indexes of the logs that changed longest ago."""
    with suppress(OSError):
        indexes = sorted(folder.glob("index-*.sqlite"), key=lambda path: -path.stat().st_mtime)
        for path in indexes[_MOST_INDEXES:]:
            path.unlink()
            path.with_suffix(".note").unlink(missing_ok=True)


BLOCK_BYTES = 2 * 2**20
ALWAYS_CHECKED_BYTES = 16 * 2**20  # so little is quicker to check than to doubt
_MOST_SMALL_BLOCKS = 24
_FEW_IDS = 8
_CLOCK_TICK_NS = 20_000_000


class Block(msgspec.Struct, array_like=True, gc=False):
    """Some whole lines of the file, and the games on them that no earlier line has."""

    start: int
    length: int
    checksum: int
    lines: int
    is_open: bool  # its last line has no end yet
    games: int
    repeats: list[int]  # the rows of its games that came earlier too
    earliest: float
    latest: float
    damaged: LineCount
    newer: LineCount
    contexts: list[Context]

    @property
    def name(self) -> str:
        """All that its games depend on."""
        return (
            f"{self.start} {self.length} {self.checksum} {zlib.crc32(str(self.repeats).encode())}"
        )


class _Head(msgspec.Struct):
    token: str = ""
    stamp: str = ""
    blocks: list[Block] = []


class LogIndex:
    def __init__(self, path: Path, parser: Parser, report: Report) -> None:
        """A file that is packed, recoded or piped is read into a temporary one, and not kept."""
        self.path, self._parser, self.summarizer = path, parser, Summarizer(parser)
        self.blocks: list[Block] = []
        self._copy: IO[bytes] | None = None
        self._seen: set[str] | None = None
        with LogSource(path, report) as source:
            if not (source.is_plain and path != STANDARD_INPUT and path.is_file()):
                self._copy = _copy_of(source)
                weakref.finalize(self, self._copy.close)
            self.fault = source.fault
        try:
            self.store = Store(None if self._copy else cache_path(path, ".sqlite"))
        except NoHomeError:
            self.store = Store(None)
        with self._opened() as file:
            if self._copy:
                self._extend(file, file.seek(0, os.SEEK_END), report)
            else:
                self._update(file, report)
        self._seen = None

    def start_of_file(self) -> bytes:
        with self._opened() as file:
            file.seek(0)
            return file.read(2**16)

    def read(self, block: Block) -> Parsed:
        with self._opened() as file:
            file.seek(block.start)
            data = file.read(block.length)
        if zlib.crc32(data) != block.checksum:
            self.store.put(LASTING, "head", _Head())
            self.store.flush()
            raise TupleOutError(f"{visible(self.path)} was changed while it was read. Try again.")
        return _without(self._parser.parse(data), block.repeats)

    def ids(self, block: Block) -> bytes:
        """As a JSON list, which can be searched without being decoded."""
        if not block.games:
            return b"[]"
        if (kept := self.store.get_text(block.name, "ids")) is not None:
            return kept
        ids = [header.id for header, _, _ in self.read(block).games]
        self.store.put(block.name, "ids", ids)
        return msgspec.json.encode(ids)

    def among(self, block: Block, wanted: Collection[str]) -> set[str]:
        """Which of these ids a block has."""
        ids = self.ids(block) if wanted else b""
        if len(wanted) <= _FEW_IDS and not any(msgspec.json.encode(each) in ids for each in wanted):
            return set()
        return set(filter(wanted.__contains__, msgspec.json.decode(ids)))

    def _opened(self) -> AbstractContextManager[IO[bytes]]:
        return nullcontext(self._copy) if self._copy else self.path.open("rb")

    def _update(self, file: IO[bytes], report: Report) -> None:
        status = os.fstat(file.fileno())
        stamp, is_large = stamp_of(status), status.st_size > ALWAYS_CHECKED_BYTES
        head = self.store.get(LASTING, "head", _Head) or _Head()
        token, noted = read_note(self.path)
        is_noted = (token, noted) == (head.token, stamp)
        if is_large and (is_noted or head.stamp == stamp):
            self.blocks = list(head.blocks)
        else:
            # A change within one tick of the file system's clock would leave the same stamp.
            if is_large and 0 <= time.time_ns() - status.st_ctime_ns < _CLOCK_TICK_NS:
                time.sleep(_CLOCK_TICK_NS / 1e9)
            self._keep_unchanged(file, head.blocks, status.st_size, report)
        self._extend(file, status.st_size, report)
        if self.blocks == head.blocks and head.stamp == stamp:
            return
        token = token if is_noted and token else os.urandom(8).hex()
        self.store.forget({each.name for each in head.blocks} - {each.name for each in self.blocks})
        self.store.put(LASTING, "head", _Head(token, stamp, self.blocks))
        self.store.flush()
        if token != head.token:
            write_note(self.path, token, stamp)

    def _keep_unchanged(
        self, file: IO[bytes], blocks: list[Block], size: int, report: Report
    ) -> None:
        for block in blocks:
            end = block.start + block.length
            if end > size or zlib.crc32(file.read(block.length)) != block.checksum:
                return
            self.blocks.append(block)
            report(end / size)

    def _extend(self, file: IO[bytes], size: int, report: Report) -> None:
        blocks = self.blocks
        if _end_of(blocks) < size:
            small = len(
                list(takewhile(lambda block: block.length < BLOCK_BYTES // 2, reversed(blocks)))
            )
            # Each evening's games make a block, and now and then those are joined.
            del blocks[len(blocks) - (small if small > _MOST_SMALL_BLOCKS else 0) :]
            while blocks and blocks[-1].is_open:
                blocks.pop()
        while (start := _end_of(blocks)) < size:
            file.seek(start)
            is_overlong = bool(blocks) and blocks[-1].is_open  # the rest of a line is passed over
            data = b"" if is_overlong else file.read(min(BLOCK_BYTES, size - start))
            if not data.endswith(b"\n"):
                data += file.readline(min(MAX_LINE_BYTES, size - start - len(data)))
            if not data:
                raise TupleOutError(f"{visible(self.path)} was cut while it was read. Try again.")
            ending = b"\n" if data.endswith(b"\n") else b""
            self._add_block(start, data, ending if is_overlong else data)
            report(_end_of(blocks) / size)

    def _add_block(self, start: int, data: bytes, lines: bytes) -> None:
        """`lines` is what of the data is to be read."""
        pieces = BytesIO(lines).readlines()
        count = len(pieces) - (bool(pieces) and not lines.endswith(b"\n"))
        if clean := self.summarizer.of_clean_lines(pieces):
            parsed = Parsed([], [], count, LineCount(), LineCount())
            ids, times = [game.id for game in clean[0]], [game.time for game in clean[0]]
        else:
            parsed = self._parser.parse(lines)
            ids = [header.id for header, _, _ in parsed.games]
        repeats = self._repeats_among(ids)
        if clean and not repeats:
            contexts = clean[1]
        else:
            games = _without(self._parser.parse(lines) if clean else parsed, repeats).games
            ids, times = [game[0].id for game in games], [game[0].time for game in games]
            contexts = self.summarizer.of_games(games)
        span = (min(times).timestamp(), max(times).timestamp()) if times else (0.0, 0.0)
        is_open, faults = not data.endswith(b"\n"), (parsed.damaged, parsed.newer)
        block = Block(
            start,
            len(data),
            zlib.crc32(data),
            count,
            is_open,
            len(ids),
            repeats,
            *span,
            *faults,
            contexts,
        )
        self.blocks.append(block)
        self.store.put(block.name, "ids", ids)

    def _repeats_among(self, ids: list[str]) -> list[int]:
        different, repeats = set(ids), []
        if (earlier := self._among_earlier(different)) or len(different) < len(ids):
            for row, game_id in enumerate(ids):
                if game_id in earlier:
                    repeats.append(row)
                earlier.add(game_id)
        return repeats

    def _among_earlier(self, ids: set[str]) -> set[str]:
        """A few new games are looked up. For many, every id is gathered once."""
        if self._seen is None and len(ids) > BLOCK_BYTES // 2000:
            self._seen = {
                each for block in self.blocks for each in msgspec.json.decode(self.ids(block))
            }
        if self._seen is None:
            self.store.flush()
            return {each for block in self.blocks for each in self.among(block, ids)}
        found = self._seen & ids
        self._seen |= ids
        return found


def _end_of(blocks: Sequence[Block]) -> int:
    return blocks[-1].start + blocks[-1].length if blocks else 0


def _without(parsed: Parsed, rows: Collection[int]) -> Parsed:
    if not rows:
        return parsed
    kept = sorted(set(range(len(parsed.games))).difference(rows))
    return parsed._replace(
        games=[parsed.games[row] for row in kept], numbers=[parsed.numbers[row] for row in kept]
    )


def _copy_of(source: LogSource) -> IO[bytes]:
    from shutil import copyfileobj
    from tempfile import SpooledTemporaryFile

    copy = SpooledTemporaryFile(ALWAYS_CHECKED_BYTES)  # noqa: SIM115 - its index closes it
    copyfileobj(source, copy)
    return copy
