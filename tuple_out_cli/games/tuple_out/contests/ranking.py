"""What a tournament shows, at any moment."""

from collections import Counter
from itertools import pairwise

import msgspec
import numpy as np

from tuple_out_cli.core.results import Published
from tuple_out_cli.games.tuple_out.coaching.habits import Habit, HabitAudit
from tuple_out_cli.games.tuple_out.contests.luck_free import (
    Interval,
    around,
    as_share,
    reach_of,
    reach_of_sample,
)
from tuple_out_cli.games.tuple_out.contests.tournament import Contest, Pairing
from tuple_out_cli.games.tuple_out.solver.turn_graph import Floats


class Ranked(Published, kw_only=True):
    unpublished = ("is_own",)

    name: str
    games: int
    wins: int
    ties: int
    losses: int
    forfeits: int
    score: float
    interval: Interval | None
    gives_away: float | None
    rank: int = 0
    too_close_to_next: bool = False
    withdrawn: str | None
    failure: str | None
    again: str | None
    agent: str
    mistakes: list[Habit]
    is_own: bool


class Pair(msgspec.Struct):
    a: str
    b: str
    games: int
    score: float  # of a
    interval: Interval
    better: str | None
    stalled: int
    luck_free: bool


class TournamentReport(msgspec.Struct):
    players: list[Ranked]
    pairs: list[Pair]
    games: int
    seed: int
    exact: bool  # whether the luck is taken out
    against: str | None


def ranking(contest: Contest) -> TournamentReport:
    run = contest.run
    pairings = {
        pair: each for pair, each in contest.standing_pairings().items() if each.sample.count
    }
    sides: list[list[tuple[Pairing, int]]] = [[] for _ in run.roster.bench]
    for pair, pairing in pairings.items():
        for side, place in enumerate(pair):
            sides[place].append((pairing, side))
    deals = max((each.sample.count for each in pairings.values()), default=0)
    rows = [_row(contest, place, own, deals) for place, own in enumerate(sides)]
    rows.sort(
        key=lambda row: (row[0].withdrawn is not None, row[0].interval is None, -row[0].score)
    )
    for rank, (player, _) in enumerate(rows, 1):
        player.rank = rank
    for (above, sways), (below, other_sways) in pairwise(rows):
        if above.interval and below.interval:
            above.too_close_to_next = above.score - below.score <= _reach(
                contest, sways - other_sways
            )
    pairs = [
        _pair(contest, run.roster.bench[a].name, run.roster.bench[b].name, each)
        for (a, b), each in pairings.items()
    ]
    against = None if contest.yardstick is None else run.roster.bench[contest.yardstick].name
    return TournamentReport(
        [player for player, _ in rows],
        pairs,
        sum(pair.games for pair in pairs),
        run.deals.seed,
        contest.is_luck_free,
        against,
    )


def _row(
    contest: Contest, place: int, sides: list[tuple[Pairing, int]], deals: int
) -> tuple[Ranked, Floats]:
    """A player, and how far each deal sways their score. All pairings share their deals."""
    player, conduct = contest.run.roster.bench[place], contest.conduct[place]
    if conduct.withdrawn:  # its own games are still told, though they count for nobody
        sides = [
            (each, pair.index(place)) for pair, each in contest.pairings.items() if place in pair
        ]
    results, audit, sways, score = Counter[float](), HabitAudit(), np.zeros(deals), 0.0
    for pairing, side in sides:
        results.update({abs(side - result): count for result, count in pairing.results.items()})
        audit.merge(pairing.audits[side])
        if not conduct.withdrawn:
            mean, count = pairing.sample.mean, pairing.sample.count
            score += (1 - mean if side else mean) / len(sides)
            sways[:count] += (
                (np.array(pairing.values) - mean) * (-1 if side else 1) / count / len(sides)
            )
    is_scored = bool(sides) and not conduct.withdrawn
    interval = around(score, _reach(contest, sways)) if is_scored else None
    if is_scored and place == contest.yardstick:
        score, interval, sways = 0.5, (0.5, 0.5), np.zeros(deals)
    is_judged = is_scored and contest.is_luck_free
    return Ranked(
        name=player.name,
        games=results.total(),
        wins=results[1],
        ties=results[0.5],
        losses=results[0],
        forfeits=sum(pairing.forfeits[side] for pairing, side in sides),
        score=as_share(score),
        interval=interval,
        gives_away=audit.per_game if is_judged else None,
        withdrawn=conduct.withdrawn,
        failure=conduct.first_failure,
        again=conduct.again,
        agent=player.agent,
        mistakes=audit.costliest() if is_judged else [],
        is_own=player.runs_code,
    ), sways


def _reach(contest: Contest, sways: Floats) -> float:
    deals = len(sways)
    return reach_of(float(sways @ sways) * deals / max(deals - 1, 1), deals, contest.until_decided)


def _pair(contest: Contest, a: str, b: str, pairing: Pairing) -> Pair:
    mean, reach = pairing.sample.mean, reach_of_sample(pairing.sample, contest.until_decided)
    better = None if abs(as_share(mean) - 0.5) <= reach else a if mean > 0.5 else b
    return Pair(
        a,
        b,
        2 * pairing.sample.count,
        as_share(mean),
        around(mean, reach),
        better,
        pairing.stalled,
        contest.is_luck_free and pairing.is_luck_free,
    )
