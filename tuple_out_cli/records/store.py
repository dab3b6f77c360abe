"""This keeps answers about a log in SQLite. It is a cache, so no failure here is ever an error."""

import sqlite3
import weakref
import zlib
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from hashlib import sha256
from pathlib import Path
from typing import TypeVar

import msgspec

from tuple_out_cli import __version__

Kept = TypeVar("Kept")
LASTING = ""  # This stands for a block where an answer holds however the log changes.
_LAYOUT = 6  # Raise this whenever what is kept changes its meaning.
_BATCH = 64
_CHECKSUM_BYTES = 4
_WAIT_SECONDS = 2
_MOST_INDEXES = 16
_SCHEMA = "CREATE TABLE IF NOT EXISTS kept (key BLOB PRIMARY KEY, block TEXT, value BLOB)"


class Store:
    """This keeps an answer for each block and question. With no path, it keeps nothing."""

    def __init__(self, path: Path | None) -> None:
        self._path = path
        self._database: sqlite3.Connection | None = None
        self._unwritten: list[tuple[bytes, str, bytes]] = []

    def get(self, block: str, question: object, kind: type[Kept]) -> Kept | None:
        text = self.get_text(block, question)
        if text is not None:
            with suppress(msgspec.DecodeError):
                return msgspec.json.decode(text, type=kind)
        return None

    def get_text(self, block: str, question: object) -> bytes | None:
        key = _key(block, question)
        row = None
        with self._forgiving():
            if database := self._opened():
                row = database.execute("SELECT value FROM kept WHERE key = ?", (key,)).fetchone()
        if row is None or not isinstance(row[0], bytes):
            return None
        text = row[0][:-_CHECKSUM_BYTES]
        if row[0][-_CHECKSUM_BYTES:] != _checksum(key, text):
            return None
        return text

    def put(self, block: str, question: object, answer: object) -> None:
        if self._path is None:
            return
        key = _key(block, question)
        text = msgspec.json.encode(answer)
        self._unwritten.append((key, block, text + _checksum(key, text)))
        if len(self._unwritten) >= _BATCH:
            self.flush()

    def flush(self) -> None:
        rows = self._unwritten
        self._unwritten = []
        self._execute("REPLACE INTO kept VALUES (?, ?, ?)", rows)

    def forget(self, blocks: Collection[str]) -> None:
        if blocks:
            names = msgspec.json.encode(list(blocks)).decode()
            statement = "DELETE FROM kept WHERE block IN (SELECT value FROM json_each(?))"
            self._execute(statement, [(names,)])

    def _execute(self, statement: str, rows: Sequence[tuple[object, ...]]) -> None:
        with self._forgiving():
            if rows and (database := self._opened()):
                with database:
                    database.executemany(statement, rows)

    def _opened(self) -> sqlite3.Connection | None:
        if self._database is None and self._path is not None:
            if not self._path.exists():
                self._path.parent.mkdir(parents=True, exist_ok=True)
                _make_room(self._path.parent)
            database = sqlite3.connect(self._path, timeout=_WAIT_SECONDS, check_same_thread=False)
            weakref.finalize(self, database.close)
            self._database = database
            database.execute("PRAGMA synchronous = OFF")
            database.execute(_SCHEMA)
        return self._database

    @contextmanager
    def _forgiving(self) -> Iterator[None]:
        """Go on without the cache if it fails. A spoiled one is deleted, to be made again."""
        try:
            yield
        except (sqlite3.Error, OSError, UnicodeError, MemoryError) as error:
            name = getattr(error, "sqlite_errorname", "")
            if "READONLY" in name:
                return  # It can still be read.
            if self._database is not None:
                self._database.close()
            is_spoiled = not isinstance(error, OSError) and "BUSY" not in name
            if self._path and is_spoiled:
                with suppress(OSError):
                    self._path.unlink()
            self._path = None
            self._database = None


def _key(block: str, question: object) -> bytes:
    return sha256(ascii((_LAYOUT, __version__, block, question)).encode()).digest()[:16]


def _checksum(key: bytes, value: bytes) -> bytes:
    return zlib.crc32(value, zlib.crc32(key)).to_bytes(_CHECKSUM_BYTES)


def _make_room(folder: Path) -> None:
    """Drop the indexes of the logs that changed longest ago."""
    with suppress(OSError):
        indexes = sorted(folder.glob("index-*.sqlite"), key=lambda path: -path.stat().st_mtime)
        for path in indexes[_MOST_INDEXES:]:
            path.unlink()
            path.with_suffix(".note").unlink(missing_ok=True)
