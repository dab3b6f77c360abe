"""Answers kept in a database. Whatever is wrong with it, they are simply worked out again."""

import sqlite3
import weakref
import zlib
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from hashlib import sha256
from pathlib import Path
from typing import TypeVar

import msgspec

from tuple_out_cli import __version__

Kept = TypeVar("Kept")
LASTING = ""  # in place of a block: what holds however the log changes
_LAYOUT = 1  # raise it when what is kept changes its meaning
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
