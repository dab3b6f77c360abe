"""A ranking is what a tournament shows, whether it is finished or still going."""

from itertools import pairwise
from pathlib import Path
from statistics import harmonic_mean
from typing import NamedTuple

import msgspec
import numpy as np

from tuple_out_cli.core.results import Published
from tuple_out_cli.core.text import listed
from tuple_out_cli.games.tuple_out.coaching.habits import Habit, HabitTally
from tuple_out_cli.games.tuple_out.contests.entrants import PassedOver
from tuple_out_cli.games.tuple_out.contests.likeness import places_alike
from tuple_out_cli.games.tuple_out.contests.luck_free import (
    Interval,
    as_share,
    interval_around,
    reach_of,
)
from tuple_out_cli.games.tuple_out.contests.tournament import Contest, Pairing
from tuple_out_cli.games.tuple_out.solver.turn_graph import Floats


class Ranked(Published, kw_only=True):
    """This is one entrant's row."""

    unpublished = ("is_own", "file")

    name: str
    games: int = 0
    wins: int = 0
    ties: int = 0
    losses: int = 0
    forfeits: int = 0
    score: float = 0.0
    interval: Interval | None = None
    gives_away: float | None = None
    rank: int = 0
    too_close_to_next: bool = False
    withdrawn: str | None
    failure: str | None
    again: str | None
    agent: str
    mistakes: list[Habit] = msgspec.field(default_factory=list)
    out_of_time: bool
    plays_like: list[str] = msgspec.field(default_factory=list)
    notes: list[str]  # These name the files of its hand-in that were not played.
    is_own: bool
    file: Path | None = None


class PairReport(msgspec.Struct):
    a: str
    b: str
    games: int
    score: float  # This is the score of `a`.
    interval: Interval
    better: str | None
    stalled: int
    luck_free: bool


class TournamentReport(msgspec.Struct):
    players: list[Ranked]
    pairs: list[PairReport]
    games: int
    seed: int
    exact: bool  # This says whether the luck is taken out.
    against: str | None
    passed_over: list[PassedOver]

    def why_void(self) -> str | None:
        """Say why nobody could be ranked, if no two bots were left to play."""
        gone = [player for player in self.players if player.withdrawn or player.out_of_time]
        are_all_marked = all(each.interval or each.name == self.against for each in self.players)
        if self.games or not gone or are_all_marked:
            return None
        names = [player.name for player in gone]
        if self.against in names:
            return f"No game counts, because {self.against}, whom all were to play, was withdrawn."
        were = "was" if len(gone) == 1 else "were"
        how = "withdrawn" if all(player.withdrawn for player in gone) else "out of the running"
        return f"No game counts, because {listed(names)} {were} {how}."


class _Side(NamedTuple):
    """This is a pairing as one of its two bots sees it."""

    pairing: Pairing
    side: int


class _Row(NamedTuple):
    """Sways say how far each deal moves the player's score.

    All pairings share their deals, so it is the deals, and not the games, that are independent.
    """

    player: Ranked
    sways: Floats
    deals: int  # The score is as sure as one from so many deals against every rival.


def ranking(contest: Contest) -> TournamentReport:
    """Rank the entrants by their average score against their rivals."""
    bench = contest.run.roster.bench
    sides: list[list[_Side]] = [[] for _ in bench]
    pairs = []
    most_deals = 0
    for (first, second), pairing in contest.standing_pairings().items():
        if pairing.deals:
            sides[first].append(_Side(pairing, 0))
            sides[second].append(_Side(pairing, 1))
            pairs.append(_pair_report(contest, bench[first].name, bench[second].name, pairing))
    for pair, pairing in contest.pairings.items():
        most_deals = max(most_deals, pairing.deals)
        for side, place in enumerate(pair):
            # The clock decides how many of these games there are, so they count for nobody else.
            is_cut_short = contest.conduct[place].is_out_of_time and pairing.deals
            if is_cut_short and not any(contest.conduct[each].withdrawn for each in pair):
                sides[place].append(_Side(pairing, side))
    rows = [_row(contest, place, own, most_deals) for place, own in enumerate(sides)]
    for row, places in zip(rows, places_alike(contest), strict=True):
        row.player.plays_like = [bench[place].name for place in places]
    rows.sort(key=_order)
    standings = [_order(row) for row in rows]
    for row in rows:
        row.player.rank = 1 + standings.index(_order(row))  # Equals share the first one's place.
    for above, below in pairwise(rows):
        if above.player.interval and below.player.interval and not below.player.out_of_time:
            gap = above.player.score - below.player.score
            deals = min(above.deals, below.deals)
            reach = _reach(contest, above.sways - below.sways, deals, above.player.score)
            above.player.too_close_to_next = gap <= reach
    against = None
    if contest.field.yardstick is not None:
        against = bench[contest.field.yardstick].name
    return TournamentReport(
        players=[row.player for row in rows],
        pairs=pairs,
        games=sum(pair.games for pair in pairs),
        seed=contest.run.deals.seed,
        exact=contest.is_luck_free,
        against=against,
        passed_over=contest.field.passed_over,
    )


def _order(row: _Row) -> tuple[bool, bool, bool, float]:
    """Put the best score first, then those without one or out of time, and the withdrawn last."""
    player = row.player
    return (player.withdrawn is not None, player.out_of_time, not player.interval, -player.score)


def _row(contest: Contest, place: int, sides: list[_Side], deals: int) -> _Row:
    """Make an entrant's row from its pairings that stand. A withdrawn entrant has none."""
    player = _unscored(contest, place, sides)
    if not sides:
        return _Row(player, np.zeros(deals), deals)
    if place == contest.field.yardstick:
        player.score = 0.5
        player.interval = (0.5, 0.5)
        sways = np.zeros(deals)
    else:
        score, sways = _score_and_sways(sides, deals)
        # Pairings that were decided early have few deals, and a mistake may hide in any of them.
        deals = round(harmonic_mean([pairing.deals for pairing, _ in sides]))
        player.score = as_share(score)
        player.interval = interval_around(score, _reach(contest, sways, deals, score))
    if contest.is_luck_free:
        habits = HabitTally()
        for pairing, side in sides:
            habits.merge(pairing.habits[side])
        player.gives_away = habits.cost_per_game
        player.mistakes = habits.costliest()
    return _Row(player, sways, deals)


def _unscored(contest: Contest, place: int, sides: list[_Side]) -> Ranked:
    """Give an entrant's results and failures, without any score."""
    entrant = contest.run.roster.bench[place]
    conduct = contest.conduct[place]
    as_handed_in = contest.field.as_handed_in
    hand_in = contest.field.hand_ins.get(entrant.name)
    player = Ranked(
        name=entrant.name,
        withdrawn=conduct.withdrawn,
        failure=conduct.first_failure and as_handed_in(conduct.first_failure),
        again=conduct.again,
        agent=as_handed_in(entrant.agent),
        out_of_time=conduct.is_out_of_time and not conduct.withdrawn,
        notes=list(hand_in.notes) if hand_in else [],
        is_own=entrant.runs_code,
    )
    if file := contest.field.files.get(entrant):
        player.file = Path(as_handed_in(str(file)))
    if conduct.withdrawn:
        # Its own games are still told, although they count for nobody.
        pairings = contest.pairings.items()
        sides = [_Side(pairing, pair.index(place)) for pair, pairing in pairings if place in pair]
    for pairing, side in sides:
        wins_by_side = (pairing.results[1.0], pairing.results[0.0])
        player.games += pairing.results.total()
        player.wins += wins_by_side[side]
        player.ties += pairing.results[0.5]
        player.losses += wins_by_side[1 - side]
        player.forfeits += pairing.forfeits[side]
    return player


def _score_and_sways(sides: list[_Side], deals: int) -> tuple[float, Floats]:
    """Average a player's scores against each rival, and say how far each deal moves that."""
    score = 0.0
    sways = np.zeros(deals)
    for pairing, side in sides:
        mean = pairing.scores.mean
        deviations = pairing.deviations()
        if side == 1:
            mean = 1 - mean
            deviations = -deviations
        score += mean / len(sides)
        sways[: pairing.deals] += deviations / pairing.deals / len(sides)
    return score, sways


def _reach(contest: Contest, sways: Floats, deals: int, score: float) -> float:
    """Give half the width of the 95% interval of a figure that the deals sway so far."""
    variance_of_mean = float(sways @ sways) * deals / max(deals - 1, 1)
    return reach_of(score, variance_of_mean, deals, any_time=contest.until_decided)


def _pair_report(contest: Contest, first: str, second: str, pairing: Pairing) -> PairReport:
    scores = pairing.scores
    better = None
    if scores.is_decided(any_time=contest.until_decided):
        better = first if scores.mean > 0.5 else second
    return PairReport(
        a=first,
        b=second,
        games=2 * pairing.deals,
        score=as_share(scores.mean),
        interval=interval_around(scores.mean, scores.reach(any_time=contest.until_decided)),
        better=better,
        stalled=pairing.stalled_games,
        luck_free=contest.is_luck_free and scores.is_luck_free,
    )
