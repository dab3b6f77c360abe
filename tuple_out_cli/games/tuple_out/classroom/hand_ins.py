"""This finds each student's bot in what a course site delivers, without running anything."""

import os
import re
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from tuple_out_cli.core.errors import reason
from tuple_out_cli.core.text import listed, quote
from tuple_out_cli.games.tuple_out.classroom.unpacking import (
    MOST_NESTED_FOLDERS,
    NoBotError,
    Unpacker,
    is_clutter,
    is_zip,
)

# Moodle writes "Amy Lee_123_assignsubmission_file_", and Canvas "leeamy_LATE_123_4567_bot.py".
_MOODLE = re.compile(r"(?P<student>.+)_(?P<id>\d+)_assignsubmission_[a-z]+_?(?P<file>.*)")
_CANVAS = re.compile(
    r"(?P<student>.+?)(_LATE|_late)?_(?P<id>\d{3,})_(\d{3,}_|(?=text\.|link\.))(?P<file>.+)"
)
# Canvas marks a file that was handed in before, as in "bot-1.py", or else with a UUID.
_CANVAS_REPEAT = re.compile(r"-(\d+|[0-9a-f]{8}-[-0-9a-f]{27})(?=\.\w+$)")
_CLASSROOM = "-submissions"  # GitHub Classroom clones "dice-amy" into "dice-submissions".
_DEFINES_CHOOSE = re.compile(rb"^(\xef\xbb\xbf)?(def +choose *\(|choose *=)", re.M)
_MOST_BYTES_READ = 2**22
# Some disks call every file executable, so files with these suffixes are never taken for bots.
_NO_PROGRAMS = (
    *(".md", ".txt", ".json", ".jsonl", ".toml", ".csv"),
    *(".pdf", ".png", ".svg", ".zip", ".pyc", ".lock"),
)
_WINDOWS_PROGRAMS = (".exe", ".cmd", ".bat")


class HandIn(NamedTuple):
    student: str
    bot: Path | None
    why: str = ""  # This says why there is no bot.


def is_bot_file(path: Path) -> bool:
    """Say whether this is a Python file or a program."""
    suffix = path.suffix.lower()
    if suffix == ".py":
        return True
    if os.name == "nt":
        return suffix in _WINDOWS_PROGRAMS
    return suffix not in _NO_PROGRAMS and os.access(path, os.X_OK)


def student_of(path: Path) -> str:
    """Name a hand-in after what a site calls its student, or else after its file or folder."""
    path = Path(os.path.abspath(path))  # noqa: PTH100 - this takes out "..", but follows no link
    if path.name == "bot.py":
        path = path.parent
    if label := _site_label(path):
        return label["student"]
    name = path.name if path.is_dir() else path.stem
    if path.parent.name.endswith(_CLASSROOM):
        assignment = path.parent.name.removesuffix(_CLASSROOM)
        return name.removeprefix(f"{assignment}-")
    return name


def name_at_home(path: Path) -> str:
    """Give a file the name that it had before a site added its label, or Canvas its "-1"."""
    label = _site_label(path)
    if label is None:
        return path.name
    name = label["file"]
    if label.re is _CANVAS:
        name = _CANVAS_REPEAT.sub("", name)
    return name.lstrip(".") or path.name


def _site_label(path: Path) -> re.Match[str] | None:
    return _MOODLE.fullmatch(path.name) or _CANVAS.fullmatch(path.name)


def find_hand_ins(path: Path, unpacker: Unpacker) -> list[HandIn]:
    """List the hand-ins in a folder or a zip, which may be a whole class's or one student's."""
    is_plain_folder = path.is_dir() and not (path / ".git").exists() and not _site_label(path)
    if is_plain_folder or _is_class(path, unpacker, is_alone=True):
        return list(_of_class(unpacker.opened(path), unpacker))
    return [_hand_in([path], unpacker)]


def _contents(folder: Path) -> list[Path]:
    paths = [path for path in sorted(folder.iterdir()) if not is_clutter(path.name)]
    return [path for path in paths if not _is_environment(path)]


def _is_environment(path: Path) -> bool:
    """Know a virtual environment of any name. One made in a project's own folder does not count."""
    marks = [path / "pyvenv.cfg", path / "conda-meta"]
    return any(map(os.path.exists, marks)) and not any(path.glob("*.py"))


def _is_class(path: Path, unpacker: Unpacker, is_alone: bool) -> bool:
    """Tell a class from one student's work. Only what has no neighbours is judged by its bots."""
    if _site_label(path) or not (path.is_dir() or is_zip(path)):
        return False
    try:
        folder = unpacker.opened(path)
        if (folder / "bot.py").is_file() and not is_alone:
            return False
        contents = _contents(folder)
        if path.name.endswith(_CLASSROOM) or any(map(_site_label, contents)):
            return True
        if len(contents) == 1 and not contents[0].is_symlink():
            return _is_class(contents[0], unpacker, is_alone)
        if (folder / "bot.py").is_file():
            # This is a student's own bot, unless it is a starter beside the students' folders.
            contents = [each for each in contents if each.is_dir() or is_zip(each)]
        if is_alone:
            return sum(_holds_bot(each, unpacker) for each in contents) > 1
        return sum((each / ".git").exists() for each in contents) > 1
    except (NoBotError, OSError):
        return False  # The reason is met again, and told, when its bot is looked for.


def _holds_bot(path: Path, unpacker: Unpacker) -> bool:
    if path.is_dir() or is_zip(path):
        return _hand_in([path], unpacker).bot is not None
    return _defines_choose(path)


def _of_class(folder: Path, unpacker: Unpacker) -> Iterator[HandIn]:
    # A site may deliver one student's work as several files.
    by_student: dict[object, list[Path]] = {}
    for path in _contents(folder):
        if label := _site_label(path):
            by_student.setdefault(label.group("student", "id"), []).append(path)
        elif not path.name.startswith("_"):
            by_student[path] = [path]
    for paths in by_student.values():
        if _is_class(paths[0], unpacker, is_alone=len(by_student) == 1):
            yield from _of_class(unpacker.opened(paths[0]), unpacker)
        else:
            yield _hand_in(paths, unpacker)


def _hand_in(paths: list[Path], unpacker: Unpacker) -> HandIn:
    student = student_of(paths[0])
    try:
        bot = _bot_among(_gathered(paths, unpacker), unpacker)
        if bot.suffix == ".py":
            bot.open("rb").close()  # One unreadable file must not stop the whole tournament.
    except NoBotError as error:
        return HandIn(student, None, str(error))
    except OSError as error:
        return HandIn(student, None, f"it cannot be read: {reason(error)}")
    return HandIn(student, bot)


def _gathered(paths: list[Path], unpacker: Unpacker) -> list[Path]:
    """Copy a student's loose files to one folder under their own names, so that imports work."""
    loose = [path for path in paths if path.is_file() and not is_zip(path)]
    if len(loose) < 2 or not any(path.suffix == ".py" for path in loose):
        return paths
    folder = unpacker.new_folder(loose[0].with_name(student_of(loose[0])))
    for path in loose:
        copy = folder / name_at_home(path)
        if copy.exists():
            copy = folder / path.name
        shutil.copyfile(path, copy)
        label = _site_label(path)
        if label and path.suffix != ".py" and not (folder / label["file"]).exists():
            shutil.copyfile(path, folder / label["file"])  # "dice-2.csv" may be its real name.
    return [folder, *(path for path in paths if path not in loose)]


def _bot_among(paths: list[Path], unpacker: Unpacker) -> Path:
    """Find one student's bot. Zips are opened only if it is not found outside them."""
    first = paths[0]
    if len(paths) == 1 and first.is_file() and is_bot_file(first):
        return first
    if (first / "bot.py").is_file():
        return first / "bot.py"
    files = [file for path in paths for file in _files_in(path, MOST_NESTED_FOLDERS)]
    bots = [file for file in files if file.name == "bot.py"]
    for bot in bots:
        if all(other.is_relative_to(bot.parent) for other in bots):
            return bot
    bots = bots or [file for file in files if _defines_choose(file)]
    if len(bots) == 1:
        return bots[0]
    if bots:
        shared = os.path.commonpath(bots)
        names = [os.path.relpath(bot, shared) for bot in bots]
        raise NoBotError(f"it is unclear which is the bot, of {_a_few(names)}")
    if zips := [unpacker.opened(file) for file in files if is_zip(file)]:
        return _bot_among(zips, unpacker)
    if not files:
        raise NoBotError("it is empty")
    names = [name_at_home(file) for file in files]
    raise NoBotError(f"it has no bot.py, and no .py file that defines choose, only {_a_few(names)}")


def _files_in(path: Path, depth: int) -> Iterator[Path]:
    if path.is_file():
        yield path
    elif depth and path.is_dir():
        for inner in _contents(path):
            if not inner.is_symlink():
                yield from _files_in(inner, depth - 1)


def _defines_choose(path: Path) -> bool:
    """Search the text, and do not parse it, so that a bot with a syntax error is found too."""
    if path.suffix.lower() != ".py":
        return False
    with path.open("rb") as file:
        return _DEFINES_CHOOSE.search(file.read(_MOST_BYTES_READ)) is not None


def _a_few(names: list[str]) -> str:
    shown = [quote(name) for name in names[:3]]
    if len(names) > len(shown):
        shown.append(f"{len(names) - len(shown):,} more")
    return listed(shown)
