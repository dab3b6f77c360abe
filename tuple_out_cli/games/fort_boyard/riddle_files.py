"""Reading riddles and code words from JSON files, the package's own and a user's.

A file from another version of the game may nest its entries under headings, and call their keys by
other names. So the entries are first found, and then checked one by one.
"""

import json
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

import msgspec

from tuple_out_cli.core.errors import UsageError
from tuple_out_cli.core.fields import Fields, Json, plain_key
from tuple_out_cli.core.files import read_text
from tuple_out_cli.core.text import nearest, quote, visible
from tuple_out_cli.games.fort_boyard.answers import (
    MAX_ANSWER_LENGTH,
    is_garbled,
    spellings,
    tidy,
    unaccented,
)

MAX_FILE_BYTES = 512 * 1024
MAX_QUESTION_LENGTH = 300
MAX_CLUE_LENGTH = 60
CLUES_NEEDED = 5
_MAX_HEADINGS = 8


class RiddleEntry(msgspec.Struct, frozen=True):
    question: str  # A verse keeps its line breaks.
    answers: tuple[str, ...]


class CodeEntry(msgspec.Struct, frozen=True):
    word: str
    clues: tuple[str, ...]
    answers: tuple[str, ...]  # These pass for the word too.


@cache
def built_in_riddles() -> list[RiddleEntry]:
    return read_riddles(read_json(Path(__file__).with_name("riddles.json")), "riddles.json")


@cache
def built_in_codes() -> list[CodeEntry]:
    return read_codes(read_json(Path(__file__).with_name("clues.json")), "clues.json")


def read_json(path: Path) -> object:
    """Give what a riddle or clue file holds, still unchecked."""
    source = visible(path)
    text = read_text(path, MAX_FILE_BYTES)
    if not text.strip():
        raise UsageError(f"{source}: the file is empty. Is it the right one?")

    def make_table(pairs: list[tuple[str, object]]) -> Json:
        table: Json = {}
        for place, (key, value) in enumerate(pairs, 1):
            if isinstance(value, dict) and isinstance(table.get(key), dict):
                key = f"{key} ({place})"  # Two shows under one heading are still two shows.
            if key in table:
                _, first_value = pairs[0]
                raise UsageError(
                    f"{source}: the entry that starts with {quote(first_value)} gives "
                    f"{quote(key)} twice. Put each entry in braces of its own."
                )
            table[key] = value
        return table

    try:
        return json.loads(text, object_pairs_hook=make_table, strict=False)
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


# Finding the entries


class _EntryFormat(NamedTuple):
    noun: str
    example: str
    required: Mapping[str, tuple[str, ...]]  # Each key has the names that other versions give it.
    optional: tuple[str, ...] = ()


class _FoundEntry(NamedTuple):
    fields: Fields  # Its keys have this game's own names.
    where: str
    is_from_other_version: bool


_RIDDLE = _EntryFormat(
    noun="riddle",
    example='{"question": "...", "answers": ["..."]}',
    required={"question": ("riddle", "enigme"), "answers": ("answer", "reponse", "reponses")},
)
_CODE = _EntryFormat(
    noun="code word",
    example='{"word": "...", "clues": ["...", "...", "...", "...", "..."]}',
    required={"word": ("code_word", "codeword", "mot_code"), "clues": ("indices",)},
    optional=("answers",),
)


def _find_entries(whole: object, source: str, form: _EntryFormat) -> list[tuple[Json, str]]:
    """List the entries of a list, or those under any headings, each with where it stands."""
    entries = []
    if isinstance(whole, list | dict) and not _is_entry(whole, form):
        entries = list(_entries_under((), whole, source, form))
    if not entries:
        raise UsageError(
            f"{source}: this must be a list of one {form.noun} or more, as in [{form.example}]."
        )
    return entries


def _entries_under(
    headings: tuple[str, ...], value: object, source: str, form: _EntryFormat
) -> Iterator[tuple[Json, str]]:
    if len(headings) > _MAX_HEADINGS:
        raise UsageError(
            f"{source}: nested too deeply. Use at most {_MAX_HEADINGS} levels of headings."
        )
    where = ", ".join([source, *map(quote, headings)])
    if isinstance(value, list) and (not headings or _holds_tables(value)):
        for place, item in enumerate(value, 1):
            item_place = f"{where}, {form.noun} {place}"
            if not isinstance(item, dict):
                raise UsageError(f"{item_place}: write it as {form.example}.")
            nested = []
            if not _is_entry(item, form):
                nested = list(_entries_under(headings, item, source, form))
            # A table with no entry below it counts as one, so that its missing key is reported.
            yield from nested or [(item, item_place)]
    elif isinstance(value, dict) and _is_entry(value, form):
        yield value, where
    elif isinstance(value, dict):
        for heading, below in value.items():
            yield from _entries_under((*headings, heading), below, source, form)


def _is_entry(value: object, form: _EntryFormat) -> bool:
    """Say whether a value has one of an entry's keys, other than as a heading."""
    if not isinstance(value, dict):
        return False
    names = set(form.required).union(*form.required.values())
    return any(_key_name(key) in names and not _holds_tables(each) for key, each in value.items())


def _holds_tables(value: object) -> bool:
    if isinstance(value, list):
        return any(isinstance(item, dict) for item in value)
    return isinstance(value, dict)


def _key_name(key: str) -> str:
    return plain_key(unaccented(key))


def _checked_entries(whole: object, source: str, form: _EntryFormat) -> Iterator[_FoundEntry]:
    """Give each entry under this game's own names, once it is known to have the keys it needs."""
    for entry, where in _find_entries(whole, source, form):
        own_names = _own_names(entry, form)
        fields = Fields({own_names.get(key, key): value for key, value in entry.items()}, where)
        _check_keys(fields, form)
        yield _FoundEntry(fields, where, is_from_other_version=bool(own_names))


def _own_names(entry: Json, form: _EntryFormat) -> dict[str, str]:
    """Map an entry's keys from another version to this game's, unless it has those too."""
    given = {_key_name(key): key for key, value in entry.items() if value is not None}
    own_names = {}
    for own, others in form.required.items():
        used = [given[other] for other in others if other in given]
        if used and own not in given:
            own_names[used[0]] = own
    return own_names


def _check_keys(fields: Fields, form: _EntryFormat) -> None:
    """Refuse a missing key. Unknown keys may be notes, unless one looks like a misspelling."""
    known = [*form.required, *form.optional]
    absent = [key for key in known if key not in fields]
    for unknown in sorted(set(fields.keys()) - set(known)):
        if meant := nearest(unknown, absent, cutoff=0.8):
            fields.refuse(f"unknown key {quote(unknown)}. Did you mean {quote(meant[0])}?")
    for key in form.required:
        if key not in fields:
            fields.refuse(f"{quote(key)} is missing. Write it as {form.example}.")


# Reading each entry


def read_riddles(entries: object, source: str) -> list[RiddleEntry]:
    riddles: list[RiddleEntry] = []
    first_places: dict[str, int] = {}
    for place, found in enumerate(_checked_entries(entries, source, _RIDDLE), 1):
        fields = found.fields
        written = fields.text("question")
        question = _read_line(fields, "the question", written, MAX_QUESTION_LENGTH)
        first_place = first_places.setdefault(unaccented(question), place)
        if first_place != place:
            if found.is_from_other_version:
                continue  # A file that lists the shows repeats the riddles that they repeated.
            fields.refuse(f"it asks the same as riddle {first_place}. Remove one.")
        answers = _read_answers(fields)
        if not answers:
            fields.refuse('"answers" is empty. Give at least one.')
        lines = [tidy(line) for line in written.splitlines() if line.strip()]
        riddles.append(RiddleEntry("\n".join(lines), answers))
    return riddles


def read_codes(
    entries: object, source: str, leave_out: Callable[[str], None] | None = None
) -> list[CodeEntry]:
    """Read code words. `leave_out` is told of those from another version with too few clues."""
    codes = []
    complaints = []
    for found in _checked_entries(entries, source, _CODE):
        code = _read_code(found.fields)
        if len(code.clues) >= CLUES_NEEDED:
            codes.append(code)
            continue
        complaint = (
            f"{found.where}: {quote(code.word)} needs {CLUES_NEEDED} different clues or more, and "
            f"has {len(code.clues)}."
        )
        if leave_out is None or not found.is_from_other_version:
            raise UsageError(f"{complaint} Add some.")
        complaints.append(complaint)
    if not codes:
        raise UsageError(f"{complaints[0]} Add some.")
    if complaints and leave_out:
        note = f"{complaints[0]} It is left out"
        if len(complaints) > 1:
            note += f", with {len(complaints) - 1} more like it"
        leave_out(f"{note}.")
    return codes


def _read_code(fields: Fields) -> CodeEntry:
    word = _read_answer(fields, "the word", fields.raw("word"))
    written_clues = fields.raw("clues")
    if not isinstance(written_clues, list):
        fields.refuse_value("clues", 'a list in brackets, as in ["sea", "salt"]')
    different_clues = {}
    for place, written in enumerate(written_clues, 1):
        clue = _read_line(fields, f"clue {place}", written, MAX_CLUE_LENGTH)
        different_clues[unaccented(clue)] = clue
    return CodeEntry(word, tuple(different_clues.values()), _read_answers(fields))


def _read_answers(fields: Fields) -> tuple[str, ...]:
    answers = fields.raw("answers", [])
    if not isinstance(answers, list):
        answers = [answers]
    return tuple(
        _read_answer(fields, f"answer {place}", answer) for place, answer in enumerate(answers, 1)
    )


def _read_answer(fields: Fields, what: str, value: object) -> str:
    answer = _read_line(fields, what, value, MAX_ANSWER_LENGTH)
    if answer.startswith("/") or not spellings(answer):
        fields.refuse(
            f"{what}, {quote(answer)}, could not be typed in play. It needs a letter or a digit, "
            "and no slash in front."
        )
    return answer


def _read_line(fields: Fields, what: str, value: object, longest: int) -> str:
    if type(value) not in (str, int):
        fields.refuse(f"{what} must be text in quotes.")
    line = tidy(str(value))
    if not line:
        fields.refuse(f"{what} is empty. Fill it in.")
    if is_garbled(line):
        fields.refuse(f"{what}, {quote(line)}, holds a character that is not text. Remove it.")
    if len(line) > longest:
        fields.refuse(f"{what}, {quote(line)}, is longer than {longest} characters. Shorten it.")
    return line
