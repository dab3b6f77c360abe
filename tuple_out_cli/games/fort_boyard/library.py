"""Riddles and code words: the package's own and a user's, checked entry by entry."""

import json
from collections.abc import Callable
from functools import cache
from pathlib import Path

import msgspec

from tuple_out_cli.core.errors import UsageError
from tuple_out_cli.core.fields import Fields, Json
from tuple_out_cli.core.files import read_text
from tuple_out_cli.core.text import UNSAFE, nearest, quote, visible
from tuple_out_cli.games.fort_boyard.shapes import CODES, RIDDLES, find_entries
from tuple_out_cli.games.fort_boyard.words import MAX_ANSWER_LENGTH, spellings, tidy, unaccented

MAX_FILE_BYTES = 512 * 1024
MAX_QUESTION_LENGTH = 300
MAX_CLUE_LENGTH = 60
CLUES_NEEDED = 5


class RiddleEntry(msgspec.Struct, frozen=True):
    question: str  # with the line breaks of a verse
    answers: tuple[str, ...]


class CodeEntry(msgspec.Struct, frozen=True):
    word: str
    clues: tuple[str, ...]
    answers: tuple[str, ...]  # what else passes for the word


def read_riddles(entries: object, source: str) -> list[RiddleEntry]:
    riddles: list[RiddleEntry] = []
    asked: dict[str, int] = {}
    for place, found in enumerate(find_entries(entries, source, RIDDLES), 1):
        fields = Fields(found.keys, found.where)
        _require(fields, ("question", "answers"), RIDDLES.example)
        written = fields.text("question")
        question = _line(fields, "the question", written, MAX_QUESTION_LENGTH)
        if (twin := asked.setdefault(unaccented(question), place)) != place:
            if found.is_borrowed:  # a file that lists the shows repeats what they repeated
                continue
            fields.refuse(f"it asks the same as riddle {twin}. Remove one.")
        if not (answers := _answers(fields)):
            fields.refuse('"answers" is empty. Give at least one.')
        verse = "\n".join(filter(None, map(tidy, written.splitlines())))
        riddles.append(RiddleEntry(verse, answers))
    return riddles


def read_codes(
    entries: object, source: str, leave_out: Callable[[str], None] | None = None
) -> list[CodeEntry]:
    """`leave_out` is told of the code words from another version that have too few clues."""
    codes, short = [], []
    for found in find_entries(entries, source, CODES):
        code = _read_code(Fields(found.keys, found.where))
        if len(code.clues) >= CLUES_NEEDED:
            codes.append(code)
            continue
        short.append(
            f"{found.where}: {quote(code.word)} needs {CLUES_NEEDED} different clues or more, and "
            f"has {len(code.clues)}."
        )
        if not (found.is_borrowed and leave_out):
            raise UsageError(f"{short[-1]} Add some.")
    if not codes:
        raise UsageError(f"{short[0]} Add some.")
    if short and leave_out:
        others = f", with {len(short) - 1} more like it" if short[1:] else ""
        leave_out(f"{short[0]} It is left out{others}.")
    return codes


def _read_code(fields: Fields) -> CodeEntry:
    _require(fields, ("word", "clues"), CODES.example, "answers")
    word = _answer(fields, "the word", fields.raw("word"))
    if not isinstance(listed := fields.raw("clues"), list):
        fields.refuse_value("clues", 'a list in brackets, as in ["sea", "salt"]')
    clues = [
        _line(fields, f"clue {place}", clue, MAX_CLUE_LENGTH)
        for place, clue in enumerate(listed, 1)
    ]
    different = tuple({unaccented(clue): clue for clue in clues}.values())
    return CodeEntry(word, different, _answers(fields))


def _require(fields: Fields, keys: tuple[str, ...], example: str, *optional: str) -> None:
    """Other keys may be the writer's own notes, unless one looks like a slip for an absent key."""
    absent = [key for key in (*keys, *optional) if key not in fields]
    for given in sorted(set(fields.keys()) - {*keys, *optional}):
        if meant := nearest(given, absent, cutoff=0.8):
            fields.refuse(f"unknown key {quote(given)}. Did you mean {quote(meant[0])}?")
    for key in keys:
        if key not in fields:
            fields.refuse(f"{quote(key)} is missing. Write it as {example}.")


def _line(fields: Fields, what: str, value: object, longest: int) -> str:
    if type(value) not in (str, int):
        fields.refuse(f"{what} must be text in quotes.")
    line = tidy(str(value))
    if not line:
        fields.refuse(f"{what} is empty. Fill it in.")
    if UNSAFE.search(line) or "\ufffd" in line:
        fields.refuse(f"{what}, {quote(line)}, holds a character that is not text. Remove it.")
    if len(line) > longest:
        fields.refuse(f"{what}, {quote(line)}, is longer than {longest} characters. Shorten it.")
    return line


def _answer(fields: Fields, what: str, value: object) -> str:
    answer = _line(fields, what, value, MAX_ANSWER_LENGTH)
    if answer.startswith("/") or not spellings(answer):
        fields.refuse(
            f"{what}, {quote(answer)}, could not be typed in play. It needs a letter or a digit, "
            "and no slash in front."
        )
    return answer


def _answers(fields: Fields) -> tuple[str, ...]:
    value = fields.raw("answers", [])
    answers = value if isinstance(value, list) else [value]
    return tuple(_answer(fields, f"answer {place}", each) for place, each in enumerate(answers, 1))


def read_json(path: Path) -> object:
    """What a riddle or clue file holds, still unchecked."""
    source, text = visible(path), read_text(path, MAX_FILE_BYTES)
    if not text.strip():
        raise UsageError(f"{source}: the file is empty. Is it the right one?")

    def table(pairs: list[tuple[str, object]]) -> Json:
        keys: Json = {}
        for place, (key, value) in enumerate(pairs, 1):
            if isinstance(value, dict) and isinstance(keys.get(key), dict):
                key = f"{key} ({place})"  # two shows under one heading are still two shows
            if key in keys:
                raise UsageError(
                    f"{source}: the entry that starts with {quote(pairs[0][1])} gives "
                    f"{quote(key)} twice. Put each entry in braces of its own."
                )
            keys[key] = value
        return keys

    try:
        return json.loads(text, object_pairs_hook=table, strict=False)
    except json.JSONDecodeError as error:
        near = tidy(text[max(error.pos - 20, 0) : error.pos + 30])
        raise UsageError(
            f"{source}: line {error.lineno}, near {quote(near)}: this is not JSON. Use straight "
            "double quotes, and commas between items but not after the last."
        ) from error
    except RecursionError:
        raise UsageError(f"{source}: nested too deeply. Write it as a list of entries.") from None
    except ValueError as error:
        raise UsageError(f"{source}: a number is far too long. Shorten it.") from error


@cache
def built_in_riddles() -> list[RiddleEntry]:
    return read_riddles(read_json(Path(__file__).with_name("riddles.json")), "riddles.json")


@cache
def built_in_codes() -> list[CodeEntry]:
    return read_codes(read_json(Path(__file__).with_name("clues.json")), "clues.json")
