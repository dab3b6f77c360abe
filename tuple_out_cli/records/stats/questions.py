"""What `stats` is asked, from the command line or from a program, and the answer to it."""

from pathlib import Path

from tuple_out_cli.core.dates import read_moment
from tuple_out_cli.core.fields import plain_name
from tuple_out_cli.core.presets import DEFAULT_GAME
from tuple_out_cli.games import load_game
from tuple_out_cli.records.reader import LogReader
from tuple_out_cli.records.stats.leaderboard import Leaderboard, leaderboard
from tuple_out_cli.records.stats.profile import Profile, profile
from tuple_out_cli.records.stats.recent import GameListing, recent_games
from tuple_out_cli.records.stats.selection import Selection


def select(
    reader: LogReader, game: str | None, variant: str | None, since: str | None, humans: bool
) -> Selection:
    """The selection that filters ask for, as people write them."""
    chosen = load_game(plain_name(DEFAULT_GAME if game is None else game))
    if variant is not None and variant.lower().endswith(".toml"):
        variant = Path(variant).stem
    return Selection(
        reader, chosen.name, variant, None if since is None else read_moment(since), humans
    )


def answer(
    selection: Selection, player: str | None, last: int | None
) -> Leaderboard | Profile | list[GameListing]:
    if last is not None:
        return recent_games(selection, last, player)
    return leaderboard(selection) if player is None else profile(selection, player)
