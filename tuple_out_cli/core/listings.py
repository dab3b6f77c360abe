"""This lists the games without loading any. A game is a folder in `games/`."""

from collections.abc import Mapping
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple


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


def commands_under(group: str) -> dict[str, str]:
    """Give the commands that games add to a group such as "arcade", each with its module."""
    found = {}
    for game, listing in listings().items():
        for words, module in listing.commands.items():
            parent, _, name = words.rpartition(" ")
            if parent == group:
                found[name] = f"{package_of(game)}.{module}"
    return found


def games_with_pages() -> list[str]:
    """Name the games that can be played on phones."""
    return [name for name in game_names() if find_spec(f"{package_of(name)}.page")]
