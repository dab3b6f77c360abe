"""A course site puts a label on each file's name, which says whose it is."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

# Moodle writes "Amy Lee_123_assignsubmission_file_", and Canvas "leeamy_LATE_123_4567_bot.py".
_MOODLE = re.compile(r"(?P<student>.+)_(?P<id>\d+)_assignsubmission_[a-z]+_?(?P<file>.*)")
_CANVAS_FILE = r"_((?P<number>\d+)_|(?=text\.|link\.))(?P<file>.+)"
_CANVAS = re.compile(r"(?P<student>.+?)(_LATE|_late)?_(?P<id>\d+)" + _CANVAS_FILE)
_ANONYMOUS = re.compile(r"(?P<student>anon)(_LATE|_late)?_(?P<id>[A-Za-z0-9]{5})" + _CANVAS_FILE)
# Canvas marks a file that was handed in before, as in "bot-1.py", or else with a UUID.
_CANVAS_REPEAT = re.compile(r"-(\d+|[0-9a-f]{8}-[-0-9a-f]{27})(?=\.\w+$)")


class Label(NamedTuple):
    student: str
    id: str
    file: str  # This is the rest of the name.
    name_at_home: str  # The file had this name, before the site added anything to it.
    number: str | None = None  # Canvas gives every file a number of its own.


def labels_among(names: Sequence[str]) -> dict[str, Label]:
    """Give each name's label. Unless most of a folder's names have one, they only look like it."""
    labels = {name: label for name in names if (label := _label_of(name))}
    uses = Counter(label.number for label in labels.values() if label.number)
    labels = {name: label for name, label in labels.items() if uses[label.number or ""] < 2}
    others = [name for name in names if name not in labels and not is_hidden(name)]
    return labels if len(labels) > len(others) else {}


def is_hidden(name: str) -> bool:
    """Say whether this is the name of a class's shared file or a tool's, and not of a student."""
    return name.startswith((".", "_")) or name == "venv"


def _label_of(name: str) -> Label | None:
    if name.startswith("._"):  # A Mac keeps a file's details in another of this name.
        return None
    if found := _MOODLE.fullmatch(name):
        return Label(found["student"], found["id"], found["file"], found["file"])
    if found := _ANONYMOUS.fullmatch(name) or _CANVAS.fullmatch(name):
        name_at_home = _CANVAS_REPEAT.sub("", found["file"])
        return Label(found["student"], found["id"], found["file"], name_at_home, found["number"])
    return None
