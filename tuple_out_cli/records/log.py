"""Appending to the records file, so that a game reported finished is on disk."""

import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from io import FileIO
from pathlib import Path

from tuple_out_cli.core.errors import TupleOutError, reason
from tuple_out_cli.core.files import sync_file, sync_folder
from tuple_out_cli.core.text import visible
from tuple_out_cli.records.log_files import why_unwritable
from tuple_out_cli.records.reader import LogReader
from tuple_out_cli.records.record import RecordHeader

LOCK_SECONDS = 10


class Log:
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
            _write(file, lines)

    def append_once(self, game_id: str, line: bytes) -> bool:
        """Append a game unless it is there already, as after a crash or from another terminal."""
        with self._opened() as file:
            if self.holds(game_id):
                sync_file(file.fileno())
                return False
            _write(file, [line])
            return True

    def holds(self, game_id: str) -> bool:
        return self.find(game_id) is not None

    def find(self, game_id: str) -> RecordHeader | None:
        games = LogReader(self.path).games(containing=game_id.encode())
        return next((header for header, _, _ in games if header.id == game_id), None)

    @contextmanager
    def _opened(self) -> Iterator[FileIO]:
        from filelock import FileLock, Timeout

        name, lock_path = visible(self.path), f"{self.path}.lock"
        way_out = "Name another file with --records, or play with --no-record."
        try:
            if kind := why_unwritable(self._named):
                raise TupleOutError(
                    f"Games cannot be added to {visible(self._named)}: it is {kind}. It was left "
                    f"alone. {way_out}"
                )
            is_new = not self.path.exists()
            self.path.parent.mkdir(parents=True, exist_ok=True)
            lock = FileLock(lock_path, LOCK_SECONDS, preserve_lock_file=True)
            with lock, FileIO(self.path, "a+") as file:
                if is_new:
                    sync_folder(self.path.parent)
                with suppress(OSError):  # whoever may write a shared log must be able to lock it
                    shutil.copymode(self.path, lock_path)
                yield file
        except Timeout as error:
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
            raise TupleOutError(f"Cannot write to {name}: {reason(error)}. {way_out}") from error


def _write(file: FileIO, lines: Sequence[bytes]) -> None:
    data = b"\n".join(lines) + b"\n"
    if size := file.seek(0, os.SEEK_END):
        file.seek(size - 1)
        if file.read(1) != b"\n":  # a torn last line must not swallow the next game
            data = b"\n" + data
    unwritten = memoryview(data)
    while unwritten:
        unwritten = unwritten[file.write(unwritten) :]
    sync_file(file.fileno())
