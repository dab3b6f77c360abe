"""This finds the games. A game is a folder in `games/`, and is imported only when it is needed."""

from collections.abc import Callable, Mapping
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from tuple_out_cli.core.errors import UsageError
from tuple_out_cli.core.text import listed, quote, suggest

if TYPE_CHECKING:
    from tuple_out_cli.core.game import AnyGame


class Listing(NamedTuple):
    """A game's `__init__.py` sets `LISTING` to one of these, which is read at every start."""

    place: int  # Games are listed in this order, and the first is the default game.
    default_variant: str
    # Each command's words, and the module in the game's folder that has its `app`. The first plays.
    commands: Mapping[str, str]
    # A user's preset cannot take one of these names. It does replace any other built-in preset.
    reserved_variants: tuple[str, ...] = ()


_GAMES_FOLDER = Path(__file__).parent.parent / "games"


@cache
def listings() -> dict[str, Listing]:
    """Give each game's listing by the game's name, in order."""
    found: dict[str, Listing] = {}
    for path in _GAMES_FOLDER.glob("*/__init__.py"):
        name = path.parent.name.replace("_", "-")
        found[name] = import_module(package_of(name)).LISTING
    return dict(sorted(found.items(), key=lambda item: item[1].place))


def game_names() -> list[str]:
    return list(listings())


def default_game() -> str:
    """Name the game that is meant when a preset or a command names none."""
    return game_names()[0]


def package_of(game: str) -> str:
    return "tuple_out_cli.games." + game.replace("-", "_")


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


def commands_under(group: str) -> dict[str, str]:
    """Give the commands that games add to a group such as "arcade", each with its module."""
    found = {}
    for game, listing in listings().items():
        for words, module in listing.commands.items():
            parent, _, name = words.rpartition(" ")
            if parent == group:
                found[name] = f"{package_of(game)}.{module}"
    return found
