"""Zips are unpacked here, within limits, and only into a temporary folder."""

import shutil
from contextlib import ExitStack, suppress
from pathlib import Path, PureWindowsPath
from tempfile import TemporaryDirectory
from zipfile import ZipFile, ZipInfo

from tuple_out_cli.core.errors import reason
from tuple_out_cli.core.text import quote

MOST_BYTES = 500_000_000
MOST_FILES = 20_000
MOST_NESTED_ZIPS = 3
MOST_NESTED_FOLDERS = 20
_CLUTTER = (
    *("__MACOSX", "Thumbs.db", "desktop.ini"),
    *("__pycache__", "venv", "site-packages", "node_modules"),
)


class NoBotError(Exception):
    """A hand-in cannot be entered. The message gives the reason, worded to follow a colon."""


def is_clutter(name: str) -> bool:
    """Say whether a tool, and not a student, made the file or folder of this name."""
    return name.startswith(".") or name in _CLUTTER


def is_zip(path: Path) -> bool:
    return path.suffix.lower() == ".zip" and path.is_file()


class Unpacker(ExitStack):
    """This holds all that one tournament unpacks, and deletes it when it is closed."""

    def __init__(self) -> None:
        super().__init__()
        self._origins: dict[Path, Path] = {}  # Each temporary folder stands for a zip or a folder.
        self._folders: dict[Path, Path] = {}  # Each zip is unpacked only once.
        self._bytes = 0
        self._files = 0

    def new_folder(self, origin: Path) -> Path:
        """Make a temporary folder, which messages will call by the name of `origin`."""
        made = TemporaryDirectory(prefix="tuple-out-", ignore_cleanup_errors=True)
        # It has the zip's name, because a hand-in may be named after the folder that it is in.
        folder = Path(self.enter_context(made)).resolve() / (origin.stem.strip(". ") or "zip")
        folder.mkdir()
        self._origins[folder] = origin
        return folder

    def as_handed_in(self, text: str) -> str:
        """Reword temporary paths, which differ in every run, as paths through the zips."""
        for folder, origin in reversed(self._origins.items()):
            text = text.replace(str(folder), str(origin))
        return text

    def opened(self, path: Path) -> Path:
        """Give the folder that holds a zip's files. Any other path is given back."""
        if not is_zip(path):
            return path
        if path not in self._folders:
            try:
                self._folders[path] = self._unpack(path)
            except NoBotError:
                raise
            except OSError as error:
                raise NoBotError(f"its zip cannot be unpacked: {reason(error)}") from error
            except Exception as error:  # Each way of compressing has errors of its own.
                raise NoBotError("its zip is damaged, or needs a password") from error
        return self._folders[path]

    def _unpack(self, path: Path) -> Path:
        if self.as_handed_in(str(path)).lower().count(".zip") > MOST_NESTED_ZIPS:
            raise NoBotError(f"its zips are nested more than {MOST_NESTED_ZIPS} deep")
        with ZipFile(path) as archive:
            paths = {member: _path_of(member) for member in archive.infolist()}
            files = [member for member, (_, is_file) in paths.items() if is_file]
            # A member is never read past the size that it declares, so this bounds the writing.
            self._reserve(sum(member.file_size for member in files), len(set(paths.values())))
            folder = self.new_folder(path)
            for member, (inner_path, is_file) in paths.items():
                target = folder / inner_path
                if not is_file:
                    target.mkdir(parents=True, exist_ok=True)
                    continue
                target.parent.mkdir(parents=True, exist_ok=True)
                # A link becomes a plain file, so nothing can be reached through it.
                with archive.open(member) as packed, target.open("wb") as unpacked:
                    shutil.copyfileobj(packed, unpacked)
        return folder

    def _reserve(self, size: int, files: int) -> None:
        if self._bytes + size > MOST_BYTES:
            raise NoBotError(f"its zip goes past the limit of {MOST_BYTES // 10**6} MB unpacked")
        if self._files + files > MOST_FILES:
            raise NoBotError(f"its zip goes past the limit of {MOST_FILES:,} files unpacked")
        self._bytes += size
        self._files += files


def _path_of(member: ZipInfo) -> tuple[Path, bool]:
    """Say where a member goes, and whether as a file. Of clutter, only its folder is made."""
    name = member.filename
    with suppress(UnicodeError):  # Some tools write UTF-8 without saying so.
        name = name.encode("cp437").decode()
    path = PureWindowsPath(name)  # This knows drives, and both kinds of slash.
    if path.anchor or ".." in path.parts or any(PureWindowsPath(part).drive for part in path.parts):
        raise NoBotError(f"its zip has a path that leads out of it, {quote(name)}")
    for depth, part in enumerate(path.parts):
        if is_clutter(part):
            return Path(*path.parts[:depth]), False
    if len(path.parts) > MOST_NESTED_FOLDERS:
        raise NoBotError(f"its zip has folders more than {MOST_NESTED_FOLDERS} deep")
    return Path(*path.parts), not name.endswith(("/", "\\"))
