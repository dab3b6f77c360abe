"""The shapes that riddle and clue files come in: what their keys are called, and their nesting."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from tuple_out_cli.core.errors import UsageError
from tuple_out_cli.core.fields import Json, plain_key
from tuple_out_cli.core.text import quote
from tuple_out_cli.games.fort_boyard.words import unaccented

_DEEPEST = 8


class Shape(NamedTuple):
    noun: str
    example: str
    other_names: Mapping[str, tuple[str, ...]]  # of each key that an entry needs


class Found(NamedTuple):
    keys: Json  # under this game's own names
    where: str
    is_borrowed: bool  # whether it was written for another version of the game


RIDDLES = Shape(
    "riddle",
    '{"question": "...", "answers": ["..."]}',
    {"question": ("riddle", "enigme"), "answers": ("answer", "reponse", "reponses")},
)
CODES = Shape(
    "code word",
    '{"word": "...", "clues": ["...", "...", "...", "...", "..."]}',
    {"word": ("code_word", "codeword", "mot_code"), "clues": ("indices",)},
)


def find_entries(whole: object, source: str, shape: Shape) -> list[Found]:
    """The entries of a list, or those under any headings, in the order written."""
    found = []
    if isinstance(whole, list | dict) and not _is_entry(whole, shape):
        found = list(_walk(whole, source, shape, ()))
    if not found:
        raise UsageError(
            f"{source}: this must be a list of one {shape.noun} or more, as in [{shape.example}]."
        )
    return found


def _plain(key: str) -> str:
    return plain_key(unaccented(key))


def _holds_tables(value: object) -> bool:
    items = value if isinstance(value, list) else [value]
    return any(isinstance(item, dict) for item in items)


def _is_entry(value: object, shape: Shape) -> bool:
    names = {name for own, others in shape.other_names.items() for name in (own, *others)}
    return isinstance(value, dict) and any(
        _plain(key) in names and not _holds_tables(each) for key, each in value.items()
    )


def _walk(value: object, source: str, shape: Shape, headings: tuple[str, ...]) -> Iterator[Found]:
    where = ", ".join([source, *map(quote, headings)])
    if len(headings) > _DEEPEST:
        raise UsageError(f"{source}: nested too deeply. Use at most {_DEEPEST} levels of headings.")
    if isinstance(value, list) and (not headings or _holds_tables(value)):
        for place, item in enumerate(value, 1):
            if not isinstance(item, dict):
                raise UsageError(f"{where}, {shape.noun} {place}: write it as {shape.example}.")
            inner = [] if _is_entry(item, shape) else list(_walk(item, source, shape, headings))
            yield from inner or [_renamed(item, f"{where}, {shape.noun} {place}", shape)]
    elif isinstance(value, dict) and _is_entry(value, shape):
        yield _renamed(value, where, shape)
    elif isinstance(value, dict):
        for heading, below in value.items():
            yield from _walk(below, source, shape, (*headings, heading))


def _renamed(entry: Json, where: str, shape: Shape) -> Found:
    """Where an entry has both, a key of this game's own wins over another name for it."""
    given = {_plain(key): key for key, value in entry.items() if value is not None}
    renames = {}
    for own, others in shape.other_names.items():
        if own not in given and (other := next(filter(given.__contains__, others), None)):
            renames[given[other]] = own
    return Found({renames.get(key, key): each for key, each in entry.items()}, where, bool(renames))
