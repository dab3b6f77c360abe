"""This lists the files of one hand-in, and says which of them could be its bot."""

import os
import re
import shutil
from pathlib import Path, PurePath
from typing import NamedTuple

from tuple_out_cli.core.text import quote
from tuple_out_cli.games.tuple_out.classroom.labels import Label
from tuple_out_cli.games.tuple_out.classroom.unpacking import (
    NoBotError,
    PastLimitError,
    Tally,
    Thing,
    Unpacker,
    blaming,
)

# A notebook has each line of code in quotes.
_DEFINES_CHOOSE = re.compile(rb'(^|\r|^\xef\xbb\xbf|"(?=def ))(def +choose *\(|choose *=)', re.M)
_HOLD_CODE = (".py", ".ipynb", ".txt")
_MOST_BYTES_READ = 2**22
# Some disks call every file executable, so files with these suffixes are never taken for bots.
_NO_PROGRAMS = (
    *(".md", ".txt", ".json", ".jsonl", ".toml", ".csv", ".ipynb", ".html"),
    *(".pdf", ".docx", ".png", ".svg", ".zip", ".pyc", ".lock"),
)
_WINDOWS_PROGRAMS = (".exe", ".cmd", ".bat")


class File(NamedTuple):
    path: Path
    shown: PurePath  # Its student knows it by this path.
    defines_choose: bool


def is_bot_file(path: Path) -> bool:
    """Say whether this is a Python file or a program."""
    suffix = path.suffix.lower()
    if suffix == ".py":
        return True
    if os.name == "nt":
        return suffix in _WINDOWS_PROGRAMS
    return suffix not in _NO_PROGRAMS and os.access(path, os.X_OK)


class Contents:
    """This takes in one student's things. What cannot be read is left out, with a note."""

    def __init__(self, unpacker: Unpacker) -> None:
        self._unpacker = unpacker
        self._tally = Tally()
        self.files: list[File] = []
        self.notes: list[str] = []

    def take(self, thing: Thing, shown: PurePath) -> None:
        try:
            self._take(thing, shown)
        except NoBotError as error:
            if isinstance(error, PastLimitError) or not shown.parts:
                raise
            self.notes.append(f"{quote(shown.as_posix())} was left out: {error}")

    def _take(self, thing: Thing, shown: PurePath) -> None:
        self._unpacker.fetch(thing, self._tally)
        if not thing.holds_things:
            with blaming():
                self.files.append(File(thing.path, shown, _defines_choose(thing.path)))
            return
        with self._unpacker.inside(thing) as things:
            for inner in things:
                inner_shown = shown / inner.path.name
                if inner.is_folder and not inner.archive and inner.path.is_symlink():
                    self.notes.append(f"{quote(inner_shown.as_posix())} was left out: it is a link")
                else:
                    self.take(inner, inner_shown)

    def gather(self, labels: dict[Path, Label]) -> None:
        """Copy a student's loose files to one folder under their own names, so imports work."""
        loose = [file for file in self.files if file.path in labels]
        if len(loose) < 2 or not any(file.path.suffix == ".py" for file in loose):
            return
        first = loose[0].path
        with blaming():
            folder = self._unpacker.new_folder(first.parent / labels[first].student.strip("."))
            for file in loose:
                copy = folder / file.shown
                if copy.exists():
                    copy = folder / file.path.name
                self._unpacker.copy(file.path, copy)
                self.files[self.files.index(file)] = File(
                    copy, PurePath(copy.name), file.defines_choose
                )
                numbered = folder / labels[file.path].file  # "dice-2.csv" may be its real name.
                if copy.suffix != ".py" and not numbered.exists():
                    shutil.copy(file.path, numbered)


def _defines_choose(path: Path) -> bool:
    """Search the text, and do not parse it, so that a bot with a syntax error is found too."""
    if not path.is_file():
        raise NoBotError("it is no ordinary file")
    if path.suffix.lower() not in _HOLD_CODE:
        return False
    with path.open("rb") as file:
        text = file.read(_MOST_BYTES_READ)
    return b"choose" in text and _DEFINES_CHOOSE.search(text) is not None
