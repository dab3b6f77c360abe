"""This says where things are kept, and reads and replaces small files safely."""

import contextlib
import errno
import json
import os
import re
import stat
import sys
import time
from collections.abc import Iterator
from pathlib import Path

from tuple_out_cli.core.errors import TupleOutError, UsageError, reason
from tuple_out_cli.core.text import visible

_REPLACE_TRIES = 40
_PAUSE_SECONDS = 0.05
_DRAFT_NAME = re.compile(r"\.(.+)\.[0-9]+\.tmp")
_DRAFT_LIFE_SECONDS = 600
_EDITORS_ENDINGS = (".txt", ".rtf", ".docx")
_DOCUMENT_MARKS = (
    b"{\\rtf",
    b"PK\x03\x04",
)  # Rich text starts so, and so does a word processor's zip.
LOCK_SECONDS = 10


class NoHomeError(TupleOutError):
    """There is no home folder. Whatever can do without one goes on."""


class NoLocksError(OSError):
    """The disk cannot lock files, as some network and phone file systems cannot."""


def home() -> Path:
    """Give the folder that holds the records, own presets, saves and the cache."""
    chosen = os.environ.get("TUPLE_OUT_HOME")
    if chosen:
        return user_path(chosen)
    from platformdirs import user_data_path

    with contextlib.suppress(RuntimeError, KeyError, ValueError):
        folder = user_data_path("tuple-out", appauthor=False)
        if folder.is_absolute():
            return folder
    raise NoHomeError(
        "There is no home folder to keep games in. Set TUPLE_OUT_HOME to a folder you can write to."
    )


def user_path(text: str | Path) -> Path:
    """Give a path as it was typed, with `~` expanded where the shell has not done so."""
    return Path(os.path.expanduser(text))  # noqa: PTH111 - Path's version raises on "~nobody"


def read_small_file(path: Path, most_bytes: int) -> bytes:
    """Read an ordinary file. Anything else, or one that is too large, is refused at once."""
    try:
        mode = path.stat().st_mode
        if stat.S_ISDIR(mode):
            raise UsageError(f"{visible(path)}: this is a folder. Name a file inside it.")
        if not stat.S_ISREG(mode):
            raise UsageError(f"{visible(path)}: this is a device or a pipe. Name an ordinary file.")
        with path.open("rb") as file:
            data = file.read(most_bytes + 1)
    except OSError as error:
        problem = f"{visible(path)}: cannot be read: {reason(error)}."
        raise UsageError(f"{problem} {note_on_ending(path)}".rstrip()) from error
    if len(data) > most_bytes:
        limit = f"{most_bytes // 1024:,} KB"
        raise UsageError(
            f"{visible(path)}: larger than the limit of {limit}. Is it the right file?"
        )
    return data


def note_on_ending(wanted: Path) -> str:
    """Name a file that an editor saved with an ending of its own, where one without is missing."""
    if not os.path.lexists(wanted):
        with contextlib.suppress(OSError, ValueError):
            for ending in _EDITORS_ENDINGS:
                for path in (Path(f"{wanted}{ending}"), wanted.with_suffix(ending)):
                    if path.is_file():
                        return (
                            f"An editor saved {visible(path)} with the ending {ending}, which may "
                            f"be hidden. Save it as plain text, named {visible(wanted.name)}."
                        )
    return ""


def read_text(path: Path, most_bytes: int) -> str:
    """Read a file that a person wrote. The manual promises UTF-8, UTF-16 and Windows-1252."""
    data = read_small_file(path, most_bytes)
    if data.startswith(_DOCUMENT_MARKS):
        raise UsageError(
            f"{visible(path)}: this was saved as rich text or as a document. Save it as plain "
            "text: in TextEdit, choose Format and then Make Plain Text."
        )
    try:
        text = data.decode(json.detect_encoding(data))
    except UnicodeDecodeError:
        text = data.decode("cp1252", "replace")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def replace_file(path: Path, data: bytes) -> None:
    """Write a file so that a crash leaves the old contents or the new, never a mixture."""
    path = Path(os.path.realpath(path))  # A link stays, and the file that it points to is replaced.
    path.parent.mkdir(parents=True, exist_ok=True)
    sweep_drafts(path.parent, only_of=path.name)
    draft = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        with draft.open("wb") as file:
            file.write(data)
            file.flush()
            sync_file(file.fileno())
        with contextlib.suppress(OSError):
            draft.chmod(stat.S_IMODE(path.stat().st_mode))
        _replace_when_free(draft, path)
    except BaseException:
        with contextlib.suppress(OSError):
            draft.unlink()
        raise
    sync_folder(path.parent)


def free_path(wanted: Path) -> Path:
    """Give this path or, if a file has it, the first of NAME-2, NAME-3 and so on that none has."""
    path = wanted
    number = 1
    while os.path.lexists(path):
        number += 1
        path = wanted.with_stem(f"{wanted.stem}-{number}")
    return path


def sweep_drafts(
    folder: Path, only_of: str | None = None, older_than: float = _DRAFT_LIFE_SECONDS
) -> None:
    """Delete the drafts that `replace_file` left behind when its process was killed."""
    with contextlib.suppress(OSError):
        for path in folder.glob(".*.tmp"):
            draft = _DRAFT_NAME.fullmatch(path.name)
            is_ours = draft is not None and only_of in (None, draft[1])
            if is_ours and abs(time.time() - path.stat().st_mtime) >= older_than:
                path.unlink()


def _replace_when_free(draft: Path, path: Path) -> None:
    """Windows refuses for as long as a virus scanner or an editor has the old file open."""
    if sys.platform == "win32":
        for _ in range(_REPLACE_TRIES):
            with contextlib.suppress(PermissionError):
                draft.replace(path)
                return
            time.sleep(_PAUSE_SECONDS)
    draft.replace(path)


def sync_file(descriptor: int) -> None:
    """Put a file on the disk itself. On macOS, fsync reaches only the drive's cache."""
    if sys.platform == "darwin":
        import fcntl

        with contextlib.suppress(OSError):  # Some file systems have only fsync.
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


def open_shared(path: str | Path, flags: int) -> int:
    """Open a file, and create it only if it is not there.

    In a folder that many share, Linux may refuse O_CREAT for a file that another user owns.
    """
    if os.path.lexists(path):
        flags &= ~os.O_CREAT
    return os.open(path, flags, 0o666)


@contextlib.contextmanager
def locked(lock_file: Path, seconds: float | None = None) -> Iterator[None]:
    """Take turns with other programs. Raise `TimeoutError` if one of them keeps the lock."""
    from filelock import lock_descriptor, unlock_descriptor

    # The file is opened here because FileLock refuses another user's file in a shared folder.
    descriptor = open_shared(lock_file, os.O_RDWR | os.O_CREAT | getattr(os, "O_NOFOLLOW", 0))
    try:
        deadline = time.monotonic() + (LOCK_SECONDS if seconds is None else seconds)
        try:
            while not lock_descriptor(descriptor, blocking=False):
                if time.monotonic() > deadline:
                    raise TimeoutError(errno.ETIMEDOUT, "Another program keeps it locked")
                time.sleep(_PAUSE_SECONDS)
        except OSError as error:
            if error.errno in (errno.ENOSYS, errno.ENOLCK, errno.EOPNOTSUPP, errno.EINVAL):
                raise NoLocksError from error
            raise
        try:
            yield
        finally:
            unlock_descriptor(descriptor)
    finally:
        os.close(descriptor)
