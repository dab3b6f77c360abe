"""This appends to the records file, so that a game that is reported finished is on the disk."""

import os
import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from io import FileIO
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from tuple_out_cli.core.errors import TupleOutError, reason
from tuple_out_cli.core.files import (
    LOCK_SECONDS,
    NoLocksError,
    locked,
    open_shared,
    sync_file,
    sync_folder,
)
from tuple_out_cli.core.text import visible
from tuple_out_cli.records.log_files import (
    CORRECTIONS_SUFFIX,
    corrections_path,
    is_plain_file,
    why_unwritable,
)
from tuple_out_cli.records.notes import read_note, stamp_of, write_note
from tuple_out_cli.records.record import RecordHeader

if TYPE_CHECKING:
    from tuple_out_cli.records.corrections import Correction
    from tuple_out_cli.records.reader import LogReader


class Log:
    """This is a records file, as those who write to it see it."""

    def __init__(self, path: Path) -> None:
        self._named = path
        # Programs that reach one log by different links must take the same lock.
        self.path = Path(os.path.realpath(path))

    def check(self) -> None:
        """Fail now, before a game is played, if its record could not be written."""
        with self._opened():
            pass

    def append(self, lines: Sequence[bytes]) -> None:
        with self._opened() as file:
            self._add(file, lines)

    def append_once(self, game_id: str, line: bytes, absent_at: str | None = None) -> bool:
        """Append a game unless it is there already, as after a crash or from another terminal.

        `absent_at` is a stamp of the log from before the game began, which saves looking for it.
        """
        before = self.stamp()
        was_there = before != absent_at and self.find(game_id)

        def choose() -> list[bytes]:
            # The log is searched again under the lock only if somebody wrote in the meantime.
            if was_there or (self.stamp() != before and self.find(game_id)):
                return []
            return [line]

        return bool(self.append_if(choose))

    def append_if(self, choose: Callable[[], Sequence[bytes]]) -> Sequence[bytes]:
        """Append what is chosen while no other program can write, and give it back."""
        with self._opened() as file:
            lines = choose()
            if lines:
                self._add(file, lines)
            else:
                sync_file(file.fileno())
            return lines

    def correct(self, choose: "Callable[[], Sequence[Correction]]") -> "Sequence[Correction]":
        """Append the corrections that are chosen under the log's lock, and give them back."""
        self.index()
        path = corrections_path(self.path)
        with self._locked(path):
            made = choose()
            if made:
                _refuse_unless_utf8(path)
                with self._appending(path) as file:
                    _write(file, list(map(msgspec.json.encode, made)))
            return made

    def as_written(self) -> "LogReader":
        """Give a reader that applies no corrections."""
        # The reader is imported late, so that a game's start need not wait for it.
        from tuple_out_cli.records.reader import LogReader

        return LogReader(self.path, corrected=False)

    def index(self) -> None:
        """Do any long reading now, so that the lock is never held for it."""
        with suppress(TupleOutError):
            _ = self.as_written().parts

    def find(self, game_id: str) -> RecordHeader | None:
        """Find a game by its id, even if it is void."""
        found = self.as_written().find(game_id)
        if found is None:
            return None
        return found.header

    def stamp(self) -> str:
        with suppress(OSError):
            return stamp_of(self.path.stat())
        return ""

    def _add(self, file: FileIO, lines: Sequence[bytes]) -> None:
        before = stamp_of(os.fstat(file.fileno()))
        after = stamp_of(_write(file, lines))
        token, noted = read_note(self.path)
        if noted == before:
            write_note(self.path, token, after)

    @contextmanager
    def _opened(self) -> Iterator[FileIO]:
        way_out = " Name another file with --records, or play with --no-record."
        kind = self._why_unwritable()
        if kind:
            raise TupleOutError(
                f"Games cannot be added to {visible(self._named)}: it is {kind}. It was left "
                f"alone.{way_out}"
            )
        with self._locked(self.path, way_out), self._appending(self.path) as file:
            yield file

    def _why_unwritable(self) -> str | None:
        if self._named.name.endswith(CORRECTIONS_SUFFIX):
            return "named as a log's corrections are"
        with suppress(OSError):  # Opening the file will report this.
            return why_unwritable(self._named)
        return None

    @contextmanager
    def _appending(self, path: Path) -> Iterator[FileIO]:
        is_new = not path.exists()
        with FileIO(path, "a+", opener=open_shared) as file:
            if is_new:
                sync_folder(path.parent)
            # Whoever may write a shared log must be able to lock and correct it.
            for other in {path, Path(f"{self.path}.lock")} - {self.path}:
                with suppress(OSError):
                    shutil.copymode(self.path, other)
            yield file

    @contextmanager
    def _locked(self, written: Path, way_out: str = "") -> Iterator[None]:
        name = visible(written)
        lock_path = f"{self.path}.lock"
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with locked(Path(lock_path)):
                yield
        except NoLocksError as error:
            raise TupleOutError(
                f"Cannot write to {name}: its disk cannot lock files, so two programs could spoil "
                "it. Keep the records on another disk, with TUPLE_OUT_HOME or --records."
            ) from error
        except TimeoutError as error:
            raise TupleOutError(
                f"Another program has kept {name} locked for {LOCK_SECONDS} seconds. "
                "Close it and try again."
            ) from error
        except OSError as error:
            if error.filename == lock_path and os.path.lexists(lock_path):
                raise TupleOutError(
                    f"Cannot use the lock file {visible(lock_path)}: {reason(error)}. If another "
                    "user made it, they can let you write to it, or delete it while nobody plays."
                ) from error
            raise TupleOutError(f"Cannot write to {name}: {reason(error)}.{way_out}") from error


def _refuse_unless_utf8(corrections: Path) -> None:
    """Lines that were added to a file in another encoding could never be read."""
    if corrections.exists() and not is_plain_file(corrections):
        raise TupleOutError(
            f"Nothing was changed: {visible(corrections)} is not a plain UTF-8 file, so no "
            "correction can be added to it. Save it as UTF-8, and try again."
        )


def _write(file: FileIO, lines: Sequence[bytes]) -> os.stat_result:
    """Append lines and sync them. Give the file's status as it was just after the write."""
    data = b"\n".join(lines) + b"\n"
    size = file.seek(0, os.SEEK_END)
    if size:
        file.seek(size - 1)
        if file.read(1) != b"\n":  # A torn last line must not swallow the next game.
            data = b"\n" + data
    unwritten = memoryview(data)
    while unwritten:
        count = file.write(unwritten)
        unwritten = unwritten[count:]
    status = os.fstat(file.fileno())
    sync_file(file.fileno())
    return status
