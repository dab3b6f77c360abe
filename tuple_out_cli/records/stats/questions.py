"""What `stats` is asked, from the command line or from a program, and the answer to it."""

from collections.abc import Sequence
from pathlib import Path

from tuple_out_cli.core.errors import UsageError
from tuple_out_cli.core.fields import plain_name
from tuple_out_cli.core.names import name_key
from tuple_out_cli.core.presets import DEFAULT_GAME
from tuple_out_cli.games import load_game
from tuple_out_cli.records.dates import read_moment
from tuple_out_cli.records.reader import LogReader
from tuple_out_cli.records.stats.census import refuse_unknown
from tuple_out_cli.records.stats.leaderboard import Leaderboard, leaderboard
from tuple_out_cli.records.stats.profile import Profile, profile
from tuple_out_cli.records.stats.recent import GameListing, recent_games
from tuple_out_cli.records.stats.selection import Selection
from tuple_out_cli.records.stats.skill import Skills, skills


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


Answer = Leaderboard | Profile | Skills | list[Profile] | list[GameListing]


def answer(
    selection: Selection, players: Sequence[str], last: int | None, skill: bool = False
) -> Answer:
    players = list({name_key(name): name for name in players}.values())
    if last is not None:
        if skill:
            raise UsageError("The latest games and skill are two questions. Ask one at a time.")
        return recent_games(selection, last, players)
    if skill:
        for name in players:
            refuse_unknown(name, selection.reader)
        return skills(selection, players)
    if not players:
        return leaderboard(selection)
    profiles = [profile(selection, name) for name in players]
    for each in profiles if selection.game == DEFAULT_GAME else ():
        if each.as_person.games:
            each.skill = next(iter(skills(selection, [each.name]).players), None)
    return profiles if profiles[1:] else profiles[0]
