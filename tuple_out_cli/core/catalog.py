"""This loads a game, which is done only when it is needed."""

from collections.abc import Callable
from importlib import import_module
from typing import TYPE_CHECKING

from tuple_out_cli.core.errors import UsageError
from tuple_out_cli.core.listings import game_names, listings, package_of
from tuple_out_cli.core.text import listed, quote, suggest

if TYPE_CHECKING:
    from tuple_out_cli.core.game import AnyGame


def load_game(name: str) -> "AnyGame":
    if name not in listings():
        raise UsageError(f"There is no game {quote(name)}. {suggest(name, game_names())}")
    game: AnyGame = import_module(f"{package_of(name)}.game").GAME
    return game


def games_that(offers: "Callable[[AnyGame], bool]") -> "list[AnyGame]":
    """Load every game, and give those that offer something."""
    games = [load_game(name) for name in game_names()]
    return [game for game in games if offers(game)]


def titles_of_games_that(offers: "Callable[[AnyGame], bool]") -> str:
    """List the games that offer something, for a message that says where to find it."""
    return listed(game.title for game in games_that(offers))
