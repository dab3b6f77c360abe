"""This is what the shell offers on Tab. It may find nothing, but must never fail or be slow."""

import os
import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING

import typer

from tuple_out_cli.core.catalog import games_that, load_game
from tuple_out_cli.core.errors import TupleOutError
from tuple_out_cli.core.listings import default_game, game_names
from tuple_out_cli.core.presets import (
    built_in_folder,
    named_preset,
    own_folder,
    presets_in,
)
from tuple_out_cli.core.text import UNSAFE

if TYPE_CHECKING:
    from tuple_out_cli.records.reader import LogReader

_IDS_OFFERED = 20


def _stays_text(word: str) -> bool:
    """Say whether the shell that is asking would insert the word as text, and not as code."""
    request = os.environ.get("_TUPLE_OUT_COMPLETE")
    if request in ("complete_bash", "complete_fish"):
        return not UNSAFE.search(word)  # Fish quotes an offer, and `answer_bash` does so for bash.
    if request == "complete_zsh":  # Zsh quotes one too, but Typer's script evaluates it first.
        return bool(re.fullmatch(r"[\w.:=@+-]+( [\w.:=@+-]+)*", word))
    return bool(re.fullmatch(r"[\w.:=@+-]+", word))


def _offers(words: Callable[[], Iterable[str]], incomplete: str, before: str = "") -> list[str]:
    try:
        safe = [before + word for word in dict.fromkeys(words()) if _stays_text(word)]
    except (TupleOutError, OSError):
        return []
    return [word for word in safe if word.startswith(incomplete)]


def _games_of(ctx: typer.Context) -> Sequence[str]:
    """Give the games that the command being typed accepts."""
    command = ctx.info_name or ""
    if command in game_names():
        return [command]
    if command == "analyze":
        return [game.name for game in games_that(lambda game: game.has_analysis)]
    if command in ("stats", "export") and ctx.params.get("game") != "all":
        return [ctx.params.get("game") or default_game()]
    if command in ("stats", "show", "check", "new", "edit", "delete", "rules"):
        return game_names()
    return [default_game()]


def preset_names(ctx: typer.Context, incomplete: str) -> list[str]:
    def names() -> Iterator[str]:
        for name in presets_in(built_in_folder) | presets_in(own_folder):
            with suppress(TupleOutError):
                preset = named_preset(name)
                if preset and preset.game in _games_of(ctx):
                    yield name

    return _offers(names, incomplete)


def game_choices(ctx: typer.Context, incomplete: str) -> list[str]:
    if ctx.info_name == "stats":
        return _offers(lambda: [*game_names(), "all"], incomplete)
    return _offers(game_names, incomplete)


def _people(ctx: typer.Context) -> list[str]:
    from tuple_out_cli.records.stats.lookup import people_on_record
    from tuple_out_cli.table.last_table import last_table

    table = last_table()
    return [*(table.known if table else ()), *people_on_record(_reader(ctx))]


def _reader(ctx: typer.Context) -> "LogReader":
    from tuple_out_cli.records.reader import reader_of

    named = ctx.params.get("records") or []
    files = named if isinstance(named, list | tuple) else [named]
    return reader_of([file for file in files if str(file) != "-"])


def player_names(ctx: typer.Context, incomplete: str) -> list[str]:
    return _offers(lambda: _people(ctx), incomplete)


def seats(ctx: typer.Context, incomplete: str) -> list[str]:
    """Offer people and bots, for the last place in a list."""
    return _seat_offers(ctx, incomplete, partial(_people, ctx))


def bot_seats(ctx: typer.Context, incomplete: str) -> list[str]:
    """Offer bots only, for the last place in a list."""
    return _seat_offers(ctx, incomplete, list)


def _seat_offers(ctx: typer.Context, incomplete: str, people: Callable[[], list[str]]) -> list[str]:
    *earlier, _ = incomplete.split(",")

    def names() -> list[str]:
        unseated = [name for name in people() if name not in earlier]
        return [*unseated, *load_game(_games_of(ctx)[0]).bot_names]

    return _offers(names, incomplete, "".join(f"{seat}," for seat in earlier))


def game_ids(ctx: typer.Context, incomplete: str) -> list[str]:
    def ids() -> list[str]:
        reader = _reader(ctx)
        void = [each.game for each in reader.corrections.voids]
        if ctx.info_name == "restore":
            return void
        found = (each for each, _ in reader.starting_with(incomplete) if each not in void)
        return list(reversed(deque(found, maxlen=_IDS_OFFERED)))

    return _offers(ids, incomplete)


def save_ids(ctx: typer.Context, incomplete: str) -> list[str]:
    from tuple_out_cli.table.saves import unfinished_games

    games = game_names() if ctx.info_name == "discard" else _games_of(ctx)

    def ids() -> list[str]:
        saves, _ = unfinished_games()
        return [save.id for save in saves if save.game in games]

    return _offers(ids, incomplete)
