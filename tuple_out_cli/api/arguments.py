"""This checks a caller's arguments, so that every mistake is a `UsageError` that names one."""

import os
import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from operator import index
from typing import Any, NoReturn

from tuple_out_cli.core.errors import UsageError, as_argument
from tuple_out_cli.core.fields import as_text
from tuple_out_cli.core.players import FUNCTION, MAX_SEATS, Player, read_players
from tuple_out_cli.core.text import quote, visible
from tuple_out_cli.core.variant import Variant, choose_variant
from tuple_out_cli.games.tuple_out.game import GAME
from tuple_out_cli.games.tuple_out.head_starts import read_head_starts
from tuple_out_cli.games.tuple_out.own_bots import View
from tuple_out_cli.games.tuple_out.preset import flags_for
from tuple_out_cli.games.tuple_out.rules import Rules
from tuple_out_cli.records.log_files import STANDARD_INPUT
from tuple_out_cli.records.reader import LogReader, reader_of
from tuple_out_cli.table.run import Deals, Roster, Run, new_deals

PlayerArgument = str | Callable[[View], object]
PathText = str | os.PathLike[str]

JOBS = 1  # A caller's program may not be safe to start again in a worker process.
_LARGEST_NUMBER = 2**64


def refuse(name: str, wanted: str, value: object) -> NoReturn:
    shown = quote(repr(value)).removeprefix('"').removesuffix('"')
    raise UsageError(f"{name} must be {wanted}, not {shown}.")


def whole(name: str, value: Any) -> int:
    try:
        number = index(value)
    except TypeError:
        refuse(name, "a whole number", value)
    if abs(number) > _LARGEST_NUMBER:
        raise UsageError(f"{name} is far too large.")
    return number


def wholes(name: str, values: Any) -> list[int]:
    if not isinstance(values, str | Mapping):
        with suppress(TypeError):
            return [whole(f"Each of {name}", value) for value in values]
    refuse(name, "a list of whole numbers", values)


def seat_count(seats: object) -> int:
    count = whole("seats", seats)
    if not 2 <= count <= MAX_SEATS:
        refuse("seats", f"from 2 to {MAX_SEATS}", seats)
    return count


def optional_text(name: str, value: object) -> str | None:
    """Check that a value is text or None. A path may stand wherever text does."""
    if isinstance(value, os.PathLike):
        value = os.fspath(value)
    if value is not None and (not isinstance(value, str) or "\0" in value):
        refuse(name, "text", value)
    return value


def one_or_many(value: object) -> Sequence[object]:
    """Give the items of an argument that may be a list of things, or just one."""
    if isinstance(value, list | tuple):
        return value
    return [value]


def texts(name: str, one_or_more: object) -> list[str]:
    """Give the texts in an argument that may be one, several or None."""
    checked = [optional_text(name, value) for value in one_or_many(one_or_more)]
    return [text for text in checked if text is not None]


def roll_text(roll: object, rules: Rules) -> str:
    """Write a roll as `tuple-out advise` would take it."""
    if isinstance(roll, str):
        return roll
    values = wholes("roll", roll)
    if len(values) != rules.dice:
        refuse("roll", f"{rules.dice} values, one for each die", roll)
    return as_text(values)


def entrant(name: str, value: Any) -> str | Callable[..., object]:
    """Check one of a tournament's entrants: a function, a seat's text or a path."""
    if callable(value):
        function: Callable[..., object] = value
        return function
    return optional_text(name, value) or ""


def reader_for(name: str, files: object) -> LogReader:
    """Open the named records files, or the program's own, and warn of a named one that is gone."""
    reader = reader_of(texts(name, files))
    if files is not None:
        for path in reader.paths:
            if path != STANDARD_INPUT and not path.exists():
                warnings.warn(f"{visible(path)} is not there.", stacklevel=3)
    return reader


def variant_with(name: object, rules: Mapping[str, object]) -> Variant[Rules]:
    variant = choose_variant(GAME, optional_text("variant", name), rules, as_argument)
    return replace(variant, flags=flags_for(variant.rules))


def deals_with(seed: object, first_game: object, games: object) -> Deals:
    checked_seed = None if seed is None else whole("seed", seed)
    first = whole("first_game", first_game)
    return new_deals(checked_seed, first, whole("games", games), as_argument)


def run_with(
    players: Sequence[PlayerArgument],
    variant: object,
    rules: Mapping[str, object],
    deals: Deals,
    rotate: bool,
    head_start: object = None,
) -> Run[Rules]:
    """Build the run that `tuple-out play` would build from flags of the same names."""
    seats = _checked_seats(players)
    seated = read_players(seats)
    chosen = variant_with(variant, rules)
    names = [player.name for player in seated]
    head_starts = read_head_starts(head_start_texts(head_start), names, chosen.rules, as_argument)
    roster = Roster(seated, bool(rotate), head_starts, functions=_functions_of(seated, seats))
    return Run(chosen, roster, deals, JOBS)


def _checked_seats(players: Sequence[PlayerArgument]) -> list[PlayerArgument]:
    if isinstance(players, str):
        return [players]
    if not isinstance(players, Iterable):
        refuse("players", "a list of seats", players)
    seats = list(players)
    for seat in seats:
        if not (isinstance(seat, str) or callable(seat)):
            refuse("Each of players", "a seat's text or a function", seat)
    return seats


def _functions_of(
    seated: Sequence[Player], seats: Sequence[PlayerArgument]
) -> dict[Player, Callable[..., object]]:
    """Pair each function with its player. One text may name several players, so places differ."""
    players = [player for player in seated if player.agent.startswith(f"{FUNCTION}:")]
    functions = [seat for seat in seats if not isinstance(seat, str)]
    return dict(zip(players, functions, strict=True))


def head_start_texts(head_start: object) -> list[str]:
    """Write the argument as `--head-start` would take it."""
    if head_start is None:
        return []
    if isinstance(head_start, Mapping):
        return [f"{name}={points}" for name, points in head_start.items()]
    return [str(head_start)]
