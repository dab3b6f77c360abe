"""The one list of games. Each is loaded only when it is asked for."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from tuple_out_cli.core.errors import UsageError
from tuple_out_cli.core.text import quote, suggest

if TYPE_CHECKING:
    from tuple_out_cli.core.game import Game

GAMES = ("tuple-out", "rps", "poker", "quaranta", "fort-boyard")


def package_name(game: str) -> str:
    """What a game's folders and modules are called."""
    return game.replace("-", "_")


def load_game(name: str) -> "Game[Any]":
    if name not in GAMES:
        raise UsageError(f"There is no game {quote(name)}. {suggest(name, GAMES)}")
    game: Game[Any] = import_module(f"{__name__}.{package_name(name)}.game").GAME
    return game
