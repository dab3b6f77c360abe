"""A caller's arguments, checked so that every mistake is a `UsageError` that names one."""

import os
import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from operator import index
from typing import Any, NoReturn

from tuple_out_cli.core.errors import UsageError, as_argument
from tuple_out_cli.core.fields import Json
from tuple_out_cli.core.players import FUNCTION, read_players
from tuple_out_cli.core.text import quote, visible
from tuple_out_cli.core.variant import Variant, choose_variant
from tuple_out_cli.games.tuple_out.game import GAME
from tuple_out_cli.games.tuple_out.head_starts import read_head_starts
from tuple_out_cli.games.tuple_out.rules import Rules
from tuple_out_cli.records.log_files import STANDARD_INPUT
from tuple_out_cli.records.reader import LogReader, reader_of
from tuple_out_cli.table.run import Deals, Roster, Run, new_deals

PlayerArgument = str | Callable[[Json], object]
_LARGEST = 2**64
PathText = str | os.PathLike[str]


def refuse(name: str, wanted: str, value: object) -> NoReturn:
    raise UsageError(f"{name} must be {wanted}, not {quote(repr(value))[1:-1]}.")


def whole(name: str, value: Any) -> int:
    try:
        number = index(value)
    except TypeError:
        refuse(name, "a whole number", value)
    if abs(number) > _LARGEST:
        raise UsageError(f"{name} is far too large.")
    return number


def wholes(name: str, values: Any) -> list[int]:
    if not isinstance(values, str | Mapping):
        with suppress(TypeError):
            return [whole(f"Each of {name}", value) for value in values]
    refuse(name, "a list of whole numbers", values)


def optional_text(name: str, value: object) -> str | None:
    """A path may stand wherever text does."""
    if isinstance(value, os.PathLike):
        value = os.fspath(value)
    if value is not None and (not isinstance(value, str) or "\0" in value):
        refuse(name, "text", value)
    return value


def reader_for(name: str, files: object) -> LogReader:
    named = [
        optional_text(name, file)
        for file in (files if isinstance(files, list | tuple) else [files])
    ]
    reader = reader_of(file for file in named if file is not None)
    for path in reader.paths if files is not None else ():
        if path != STANDARD_INPUT and not path.exists():
            warnings.warn(f"{visible(path)} is not there.", stacklevel=3)
    return reader


def variant_with(name: object, rules: Mapping[str, object]) -> Variant[Rules]:
    return choose_variant(GAME, optional_text("variant", name), rules, as_argument)


def deals_with(seed: object, first_game: object, games: object) -> Deals:
    checked_seed = None if seed is None else whole("seed", seed)
    return new_deals(
        checked_seed, whole("first_game", first_game), whole("games", games), as_argument
    )


def run_of(
    players: Sequence[PlayerArgument],
    games: int,
    seed: int | None,
    first_game: int,
    rotate: bool,
    variant: object,
    rules: Mapping[str, object],
    head_start: object = None,
) -> Run[Rules]:
    if not isinstance(players, Iterable):
        refuse("players", "a list of seats", players)
    named = [players] if isinstance(players, str) else list(players)
    for seat in named:
        if not (isinstance(seat, str) or callable(seat)):
            refuse("Each of players", "a seat's text or a function", seat)
    seated = read_players(named)
    called = [player for player in seated if player.agent.startswith(f"{FUNCTION}:")]
    functions = [seat for seat in named if not isinstance(seat, str)]
    chosen = variant_with(variant, rules)
    deals = deals_with(seed, first_game, games)
    wishes = [] if head_start is None else [str(head_start)]
    if isinstance(head_start, Mapping):
        wishes = [f"{name}={points}" for name, points in head_start.items()]
    head_starts = read_head_starts(wishes, seated, chosen.rules, as_argument)
    roster = Roster(
        seated, bool(rotate), head_starts, functions=dict(zip(called, functions, strict=True))
    )
    # A caller's program may not be safe to start again in a worker, so there is one job.
    return Run(chosen, roster, deals, jobs=1)
