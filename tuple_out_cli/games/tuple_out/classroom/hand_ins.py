"""What the command line names is a class, and each thing in it is a hand-in. Nothing is run here.

Every file that defines `choose` is entered, or else is named with the reason.
"""

import os
from collections.abc import Sequence
from pathlib import Path, PurePath
from typing import NamedTuple

from tuple_out_cli.core.text import listed, visible
from tuple_out_cli.games.tuple_out.classroom.contents import Contents, File, is_bot_file
from tuple_out_cli.games.tuple_out.classroom.labels import Label, is_hidden, labels_among
from tuple_out_cli.games.tuple_out.classroom.unpacking import (
    HAND_INS_AT_THE_LIMIT,
    NoBotError,
    Tally,
    Thing,
    Unpacker,
)

MOST_HAND_INS = 500
_CLASSROOM = "-submissions"  # GitHub Classroom clones "dice-amy" into "dice-submissions".
_FEW_FILES = 3


class HandIn(NamedTuple):
    student: str
    bot: File | None
    notes: Sequence[str] = ()  # These say what was not entered, and why.
    id: str = ""  # The course site knows the student by this.


def lone_hand_in(path: Path) -> HandIn:
    """Give the hand-in of a bot's file that the command line names itself."""
    label = labels_among([path.name]).get(path.name)
    if label:
        return HandIn(label.student, File(path, PurePath(label.name_at_home), True), id=label.id)
    return HandIn(_student_of(Thing(path, False)), File(path, PurePath(path.name), True))


def find_hand_ins(holder: Thing, unpacker: Unpacker) -> list[HandIn]:
    """List the hand-ins in a folder or a zip. One that cannot be read stands for itself."""
    try:
        unpacker.fetch(holder, Tally(HAND_INS_AT_THE_LIMIT))
        with unpacker.inside(holder) as things:
            hand_ins = _hand_ins_among(things, unpacker)
    except NoBotError as error:
        return [HandIn(_student_of(holder), None, [str(error)])]
    return hand_ins or [HandIn(_student_of(holder), None, ["it holds no bot"])]


def _hand_ins_among(things: list[Thing], unpacker: Unpacker) -> list[HandIn]:
    labels = labels_among([thing.path.name for thing in things])
    by_student: dict[object, list[Thing]] = {}
    hidden = []
    for number, thing in enumerate(things):
        if label := labels.get(thing.path.name):
            by_student.setdefault((label.student, label.id), []).append(thing)
        elif is_hidden(thing.path.name):
            hidden.append(thing)
        else:
            by_student[number] = [thing]
    if len(by_student) + len(hidden) > MOST_HAND_INS:
        raise NoBotError(f"it holds more than {MOST_HAND_INS} hand-ins")
    groups = list(by_student.values())
    if len(groups) == 1 and groups[0][0].holds_things and not labels:  # This is only a wrapper.
        hand_ins = find_hand_ins(groups[0][0], unpacker)
    else:
        hand_ins = [_hand_in(group, labels, unpacker) for group in groups]
    return hand_ins + [each for thing in hidden if (each := _if_hiding_a_bot(thing, unpacker))]


def _student_of(thing: Thing) -> str:
    path = Path(os.path.abspath(thing.path))  # noqa: PTH100 - it takes out "..", but no link
    name = path.name if thing.is_folder else path.stem
    if path.name == "bot.py":
        path = path.parent
        name = path.name
    if path.parent.name.endswith(_CLASSROOM):
        return name.removeprefix(path.parent.name.removesuffix(_CLASSROOM) + "-")
    return name


def _hand_in(things: list[Thing], labels: dict[str, Label], unpacker: Unpacker) -> HandIn:
    own_labels = {
        thing.path: labels[thing.path.name] for thing in things if thing.path.name in labels
    }
    label = own_labels.get(things[0].path)
    student, site_id = (label.student, label.id) if label else (_student_of(things[0]), "")
    is_one_holder = len(things) == 1 and things[0].holds_things
    is_one_file = len(things) == 1 and not is_one_holder
    contents = Contents(unpacker)
    try:
        for thing in things:
            name = own_labels[thing.path].name_at_home if label else thing.path.name
            contents.take(thing, PurePath("" if is_one_holder else name))
        contents.gather(own_labels)
        if is_one_file and contents.files and is_bot_file(things[0].path):
            return HandIn(student, contents.files[0], id=site_id)
        bot = _bot_among(contents.files)
    except NoBotError as error:
        return HandIn(student, None, [str(error), *contents.notes], site_id)
    notes = contents.notes
    if others := [file for file in contents.files if file.defines_choose and file is not bot]:
        notes.insert(0, f"choose is also in {_named(others)}, but the bot is {_named([bot])}")
    return HandIn(student, bot, notes, site_id)


def _if_hiding_a_bot(thing: Thing, unpacker: Unpacker) -> HandIn | None:
    """Unpack a file that the class shares. It is no hand-in, but it may have been meant as one."""
    name = thing.path.name
    contents = Contents(unpacker)
    try:
        contents.take(thing, PurePath(name))
    except NoBotError as error:
        contents.notes.append(str(error))
    if bots := [file for file in contents.files if file.defines_choose]:
        contents.notes.insert(0, f"choose is in {_named(bots)}, but no hand-in has such a name")
    return HandIn(name, None, contents.notes) if contents.notes else None


def _bot_among(files: list[File]) -> File:
    """Find a student's `bot.py`, or else their one Python file that defines `choose`."""
    in_sight = [file for file in files if not any(part[0] == "." for part in file.shown.parts)]
    bots = [file for file in in_sight if file.shown.name == "bot.py"]
    for bot in bots:
        others = [other.shown for other in bots if other is not bot]
        if all(bot.shown.parent in other.parent.parents for other in others):
            return bot
    defining = [file for file in files if file.defines_choose]
    bots = bots or [file for file in defining if file in in_sight and _is_python(file)]
    if len(bots) == 1:
        return bots[0]
    if bots:
        raise NoBotError(f"it is unclear which is the bot, of {_named(bots + defining)}")
    if not files:
        raise NoBotError("it has no file to read")
    shown = defining or (in_sight or files)[:_FEW_FILES]
    more = f", among {len(files):,} files" if len(files) > len(shown) else ""
    raise NoBotError(
        f"it has no bot.py, and no .py file that defines choose, only {_named(shown)}{more}"
    )


def _is_python(file: File) -> bool:
    return file.path.suffix.lower() == ".py"


def _named(files: list[File]) -> str:
    return listed(f'"{visible(file.shown.as_posix())}"' for file in dict.fromkeys(files))
