"""This answers what `stats` is asked, from the command line or from a program."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, ClassVar, Generic, Protocol, TypeVar, runtime_checkable

from tuple_out_cli.core.catalog import load_game, titles_of_games_that
from tuple_out_cli.core.errors import UsageError
from tuple_out_cli.core.fields import plain_name
from tuple_out_cli.core.listings import default_game
from tuple_out_cli.core.players import name_key
from tuple_out_cli.core.results import Published
from tuple_out_cli.records.reader import LogReader
from tuple_out_cli.records.stats.leaderboard import Leaderboard, leaderboard
from tuple_out_cli.records.stats.lookup import GameListing, recent_games, refuse_unknown
from tuple_out_cli.records.stats.profile import GAMES_FOR_SKILL, Profile, Skill, profile
from tuple_out_cli.records.stats.selection import Selection, read_moment

EVERY_GAME = "all"


def select(
    reader: LogReader, game: str | None, variant: str | None, since: str | None, humans: bool
) -> Selection:
    """Give the selection that filters ask for, as people write them."""
    name = plain_name(default_game() if game is None else game)
    chosen = None if name == EVERY_GAME else load_game(name).name
    if variant is not None and variant.lower().endswith(".toml"):
        variant = Path(variant).stem
    return Selection(reader, chosen, variant, None if since is None else read_moment(since), humans)


OwnSkill = TypeVar("OwnSkill", bound=Skill)


class SkillRanking(Published, Generic[OwnSkill]):
    """People by their skill, best first. A game that measures skill adds its own fields."""

    columns: ClassVar[Sequence[str]]  # These are the keys of each person's skill.

    players: list[OwnSkill]

    @property
    def postponed(self) -> int:
        """Count the games that were left out because judging them would not have been quick."""
        return 0


@runtime_checkable
class MeasuresSkill(Protocol):
    """A `Game` whose best moves are known may have this method too."""

    def skills(
        self, selection: Selection, names: Sequence[str], quickly: bool
    ) -> SkillRanking[Any]:
        """Rank the people with these names or, without any, everybody."""


Answer = Leaderboard | Profile | SkillRanking[Any] | list[Profile] | list[GameListing]


def answer(
    selection: Selection,
    players: Sequence[str],
    last: int | None,
    skill: bool = False,
    is_short: bool = False,
    quickly: bool = False,
) -> Answer:
    """Give the latest games, a ranking by skill, the players' profiles or else the leaderboard.

    Skill is slow to judge, so an answer that `is_short` has it only where its text would tell it.
    Profiles that are wanted `quickly` have only the skill that is known already, or is cheap.
    """
    names = list({name_key(name): name for name in players}.values())
    if last is not None and skill:
        raise UsageError("The latest games and skill are two questions. Ask one at a time.")
    if last is not None:
        return recent_games(selection, last, names)
    if skill:
        return _skill_ranking(selection, names)
    if not names:
        return leaderboard(selection)
    profiles = [profile(selection, name) for name in names]
    in_person = profiles[0].as_person
    contests = in_person.wins + in_person.ties + in_person.losses
    if not is_short or (len(profiles) == 1 and contests >= GAMES_FOR_SKILL):
        _add_skills(profiles, selection, quickly)
    if len(profiles) == 1:
        return profiles[0]
    return profiles


def _skill_ranking(selection: Selection, names: Sequence[str]) -> SkillRanking[Any]:
    for name in names:
        refuse_unknown(name, selection.reader)
    game = selection.chosen_game()
    if not isinstance(game, MeasuresSkill):
        titles = titles_of_games_that(lambda other: isinstance(other, MeasuresSkill))
        raise UsageError(f"Skill is measured in {titles}, whose best moves are known. Drop --game.")
    return game.skills(selection, names, quickly=False)


def _add_skills(profiles: Sequence[Profile], selection: Selection, quickly: bool) -> None:
    game = selection.game and selection.chosen_game()
    people = [each for each in profiles if each.as_person.games]
    if not (people and isinstance(game, MeasuresSkill)):
        return
    ranking = game.skills(selection, [each.name for each in people], quickly)
    skills = {skill.key: skill for skill in ranking.players}
    for each in people:
        each.skill = skills.get(name_key(each.name))
        each.postponed = ranking.postponed
