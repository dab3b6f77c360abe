"""Where things are kept, and how small files are read and replaced safely."""

import codecs
import contextlib
import os
import stat
import sys
import time
from pathlib import Path

from tuple_out_cli.core.errors import TupleOutError, UsageError, reason
from tuple_out_cli.core.text import visible

# UTF-32's little-endian mark begins with UTF-16's, so it is tried first.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_REPLACE_TRIES, _REPLACE_PAUSE_SECONDS = 40, 0.05


class NoHomeError(TupleOutError):
    """Whatever can do without the home folder goes on without it."""


def home() -> Path:
    """The folder that holds the records, own presets, saves and the cache."""
    if chosen := os.environ.get("TUPLE_OUT_HOME"):
        return user_path(chosen)
    from platformdirs import user_data_path

    with contextlib.suppress(RuntimeError, KeyError, ValueError):
        if (folder := user_data_path("tuple-out", appauthor=False)).is_absolute():
            return folder
    raise NoHomeError(
        "There is no home folder to keep games in. Set TUPLE_OUT_HOME to a folder you can write to."
    )


def user_path(text: str | Path) -> Path:
    """A path as typed, with `~` expanded where the shell has not done so."""
    return Path(os.path.expanduser(text))  # noqa: PTH111 - Path's version raises on "~nobody"


def wide_encoding(start: bytes) -> str | None:
    """The UTF-16 or UTF-32 encoding that a file's first bytes betray, if any."""
    for mark, encoding in _MARKS:
        if start.startswith(mark):
            return encoding
    zeros = [byte == 0 for byte in start[:4]]
    if zeros == [False, True, False, True]:
        return "utf-16-le"
    return "utf-16-be" if zeros == [True, False, True, False] else None


def read_text(path: Path, most_bytes: int) -> str:
    """A small text file, however an editor encoded it or ended its lines."""
    try:
        mode = path.stat().st_mode
        if stat.S_ISDIR(mode):
            raise UsageError(f"{visible(path)}: this is a folder. Name a file inside it.")
        if not stat.S_ISREG(mode):
            raise UsageError(f"{visible(path)}: this is a device or a pipe. Name an ordinary file.")
        with path.open("rb") as file:
            data = file.read(most_bytes + 1)
    except OSError as error:
        raise UsageError(f"{visible(path)}: cannot be read: {reason(error)}.") from error
    if len(data) > most_bytes:
        limit = f"{most_bytes // 1024:,} KB"
        raise UsageError(
            f"{visible(path)}: larger than the limit of {limit}. Is it the right file?"
        )
    if encoding := wide_encoding(data):
        text = data.decode(encoding, "replace")
    else:
        data = data.removeprefix(codecs.BOM_UTF8)
        try:
            text = data.decode()
        except UnicodeDecodeError:
            text = data.decode("cp1252", "replace")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def replace_file(path: Path, data: bytes) -> None:
    """Write a file so that a crash leaves the old contents or the new, never a mixture."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        with draft.open("wb") as file:
            file.write(data)
            file.flush()
            sync_file(file.fileno())
        _replace_when_free(draft, path)
    except BaseException:
        with contextlib.suppress(OSError):
            draft.unlink()
        raise
    sync_folder(path.parent)


def _replace_when_free(draft: Path, path: Path) -> None:
    """Windows refuses for as long as a virus scanner or an editor has the old file open."""
    for _ in range(_REPLACE_TRIES if sys.platform == "win32" else 0):
        try:
            draft.replace(path)
            return
        except PermissionError:
            time.sleep(_REPLACE_PAUSE_SECONDS)
    draft.replace(path)


def sync_file(descriptor: int) -> None:
    """Put a file on the disk itself. On macOS, fsync reaches only the drive's cache."""
    if sys.platform == "darwin":
        import fcntl

        with contextlib.suppress(OSError):  # some file systems have only fsync
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
            return
    os.fsync(descriptor)


def sync_folder(folder: Path) -> None:
    """Make a new file's name survive a power cut. Windows and some file systems cannot."""
    with contextlib.suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            sync_file(descriptor)
        finally:
            os.close(descriptor)
