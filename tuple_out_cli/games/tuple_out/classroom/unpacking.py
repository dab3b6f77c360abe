"""A zip is read here as its folder would be, within limits, and into a temporary folder only."""

import errno
import io
import os
import re
import shutil
import stat
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path, PureWindowsPath
from tempfile import TemporaryDirectory
from typing import NamedTuple
from zipfile import ZipFile, ZipInfo

from tuple_out_cli.core.errors import ShortageError, TupleOutError, UsageError, reason

MOST_BYTES = 100_000_000  # These two limit what is unpacked for one hand-in.
MOST_FILES = 5_000
HAND_INS_AT_THE_LIMIT = 20  # A whole class may unpack as much as so many could.
MOST_NESTED_ZIPS = 3
MOST_NESTED_FOLDERS = 20
_MOST_BYTES_OF_NAMES = 20_000_000  # A zip's list of its files is read into memory whole.
_MADE_BY_TOOLS = (
    *(".git", ".ipynb_checkpoints", "__pycache__", "site-packages", "node_modules"),
    *("__MACOSX", ".DS_Store", "Thumbs.db", "desktop.ini"),
)
_MARKS_OF_AN_ENVIRONMENT = {"pyvenv.cfg", "conda-meta"}
_PARTS_OF_AN_ENVIRONMENT = ("bin", "scripts", "lib", "lib64", "include", "share")
_FAULTS_OF_THE_MACHINE = (
    *(errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EROFS),
    *(errno.EMFILE, errno.ENFILE, errno.ENOMEM),
)


class NoBotError(Exception):
    """A hand-in or one of its files is of no use. The reason is worded to follow a colon."""


class PastLimitError(NoBotError):
    """A hand-in is too large, so no more of it is read."""


class _Member(NamedTuple):
    parts: tuple[str, ...]
    info: ZipInfo
    is_folder: bool


class Thing(NamedTuple):
    """This is a file or a folder. If it has an archive, it has yet to be unpacked to its path."""

    path: Path
    is_folder: bool
    archive: ZipFile | None = None
    members: Sequence[_Member] = ()  # These are the thing itself, and all that is in it.
    depth: int = 0  # It is so many folders into its zip, or into what the command line named.
    zips: int = 0  # It is inside so many zips.

    @property
    def holds_things(self) -> bool:
        return self.is_folder or self.path.suffix.lower() == ".zip"


class Tally:
    """This counts what has been unpacked for one hand-in, or for all."""

    def __init__(self, hand_ins: int = 1) -> None:
        self._hand_ins = hand_ins
        self._bytes = 0
        self._files = 0

    def add(self, size: int) -> None:
        self._bytes += size
        self._files += 1
        most_bytes = self._hand_ins * MOST_BYTES
        most_files = self._hand_ins * MOST_FILES
        if self._bytes > most_bytes:
            raise PastLimitError(f"it is past the limit of {most_bytes // 10**6:,} MB unpacked")
        if self._files > most_files:
            raise PastLimitError(f"it is past the limit of {most_files:,} files unpacked")


class _ZipReader(io.BufferedReader):
    """A zip's list of files is the one thing in it that is read in a single large piece."""

    def read(self, size: int | None = -1, /) -> bytes:
        if size and size > _MOST_BYTES_OF_NAMES:
            raise PastLimitError("it is a zip of far too many files")
        return super().read(size)


@contextmanager
def blaming() -> Iterator[None]:
    """Turn an error into the reason why a thing is of no use, unless the machine is at fault."""
    try:
        yield
    except OSError as error:
        if error.errno in _FAULTS_OF_THE_MACHINE:
            raise _shortage(error) from error
        if error.errno == errno.ENAMETOOLONG:
            raise NoBotError("its name is too long") from error
        if error.errno == errno.EEXIST:
            raise NoBotError("its zip has another of that name") from error
        raise NoBotError(f"it cannot be read: {reason(error)}") from error


@contextmanager
def _unzipping() -> Iterator[None]:
    try:
        with blaming():
            yield
    except (NoBotError, TupleOutError):
        raise
    except Exception as error:  # Each way of compressing has errors of its own.
        raise NoBotError("it is damaged, or needs a password") from error


def _shortage(error: OSError) -> ShortageError:
    message = f"This machine cannot read the hand-ins: {reason(error)}. Nobody was marked."
    return ShortageError(message, tip="Zips are unpacked in the folder that TMPDIR names.")


class Unpacker(ExitStack):
    """This holds all that one tournament unpacks, and deletes it when it is closed."""

    def __init__(self, feedback: Path | None = None) -> None:
        super().__init__()
        # An earlier run's pages are no hand-in.
        self._feedback = os.path.realpath(feedback) if feedback else None
        self._origins: dict[Path, Path] = {}  # Each temporary path stands for one handed in.
        self._tally = Tally(HAND_INS_AT_THE_LIMIT)

    def new_folder(self, origin: Path) -> Path:
        """Make a temporary folder, which messages will call by the name of `origin`."""
        try:
            made = TemporaryDirectory(prefix="tuple-out-", ignore_cleanup_errors=True)
        except OSError as error:
            raise _shortage(error) from error
        # It has the zip's name, because a hand-in may be named after the folder that it is in.
        folder = Path(self.enter_context(made)).resolve() / (origin.stem.strip(". ") or "zip")
        folder.mkdir()
        self._origins[folder] = origin
        return folder

    def as_handed_in(self, text: str) -> str:
        """Reword temporary paths, which differ in every run, as paths through the zips."""
        for folder, origin in reversed(self._origins.items()):
            text = text.replace(str(folder), str(origin))
        return text.encode(errors="backslashreplace").decode()  # A path need not be UTF-8.

    def copy(self, file: Path, to: Path) -> None:
        shutil.copy(file, to)
        self._origins[to] = file

    @contextmanager
    def inside(self, holder: Thing) -> Iterator[list[Thing]]:
        """List what a folder or a fetched zip holds, less what tools have put there."""
        if holder.depth >= MOST_NESTED_FOLDERS:
            raise NoBotError(f"its folders are more than {MOST_NESTED_FOLDERS} deep")
        with ExitStack() as stack:
            if not holder.is_folder:
                holder = self._opened(holder, stack)
            with blaming():
                things = _packed_in(holder) if holder.archive else _lying_in(holder)
            things = [each for each in things if each.path.name not in _MADE_BY_TOOLS]
            if self._feedback and not holder.archive:
                things = [each for each in things if os.path.realpath(each.path) != self._feedback]
            if any(each.path.name in _MARKS_OF_AN_ENVIRONMENT for each in things):
                things = [each for each in things if not _is_of_environment(each.path.name)]
            yield sorted(things, key=lambda thing: thing.path.name)

    def _opened(self, file: Thing, stack: ExitStack) -> Thing:
        if file.zips >= MOST_NESTED_ZIPS:
            raise NoBotError(f"its zips are nested more than {MOST_NESTED_ZIPS} deep")
        with _unzipping():
            reader = stack.enter_context(_ZipReader(io.FileIO(file.path)))
            archive = stack.enter_context(ZipFile(reader))
            members = list(map(_member_of, archive.infolist()))
            return Thing(self.new_folder(file.path), True, archive, members, zips=file.zips + 1)

    def fetch(self, thing: Thing, tally: Tally) -> None:
        """Put a thing at its path, if it is not there yet. A folder comes empty."""
        if thing.archive is None:
            return
        member = thing.members[0]
        # A member is never read past the size that it declares, so this bounds the writing.
        size = 0 if thing.is_folder else member.info.file_size
        tally.add(size)
        try:
            self._tally.add(size)
        except PastLimitError as error:
            tip = "Unpack the zips yourself, since a folder has no limit."
            raise UsageError(f"The class cannot be read: {error}.", tip=tip) from None
        if any(map(_leads_out, member.parts[: thing.depth])):
            if thing.is_folder:
                return  # Each of its files is refused, by its name.
            raise NoBotError("its path could lead out of its zip")
        with _unzipping():
            if thing.is_folder:
                thing.path.mkdir()
            else:
                _unpack(thing.archive, member.info, thing.path)


def _leads_out(name: str) -> bool:
    return name == ".." or bool(PureWindowsPath(name).drive)


def _unpack(archive: ZipFile, info: ZipInfo, path: Path) -> None:
    # A link becomes a plain file, so nothing can be reached through it.
    with archive.open(info) as packed, path.open("xb") as unpacked:
        shutil.copyfileobj(packed, unpacked)
    mode = info.external_attr >> 16
    if mode & stat.S_IXUSR and not stat.S_ISLNK(mode):
        path.chmod(0o755)


def _member_of(info: ZipInfo) -> _Member:
    name = info.filename
    with suppress(UnicodeError):  # Some tools write UTF-8 without saying so.
        name = name.encode("cp437").decode()
    parts = [part for part in re.split(r"[/\\]", name) if part not in ("", ".")]
    return _Member(tuple(parts), info, name.endswith(("/", "\\")))


def _packed_in(folder: Thing) -> list[Thing]:
    depth = folder.depth + 1
    things = []
    by_folder: dict[str, list[_Member]] = {}
    for member in folder.members:
        if len(member.parts) < depth:
            continue
        name = member.parts[depth - 1]
        if member.is_folder or len(member.parts) > depth:
            by_folder.setdefault(name, []).append(member)
        else:
            things.append(Thing(folder.path / name, False, members=[member]))
    for name, members in by_folder.items():
        things.append(Thing(folder.path / name, True, members=members))
    return [each._replace(archive=folder.archive, depth=depth, zips=folder.zips) for each in things]


def _lying_in(folder: Thing) -> list[Thing]:
    return [Thing(path, path.is_dir(), depth=folder.depth + 1) for path in folder.path.iterdir()]


def _is_of_environment(name: str) -> bool:
    return name in _MARKS_OF_AN_ENVIRONMENT or name.lower() in _PARTS_OF_AN_ENVIRONMENT
