"""What a run of games shows: each player's results, and who is better."""

from math import sqrt
from typing import TYPE_CHECKING

import msgspec
from msgspec import UNSET, UnsetType

from tuple_out_cli.core.results import Published
from tuple_out_cli.core.seats import Player
from tuple_out_cli.core.standings import Z_95, Counts, Sample, Standings
from tuple_out_cli.runs.batch import Batch
from tuple_out_cli.runs.luck_free import Interval, around, as_share, is_steadier, reach_of_sample
from tuple_out_cli.runs.run import AnyRun

if TYPE_CHECKING:
    from tuple_out_cli.games.tuple_out.coaching.habits import Habit


class PlayerSummary(Published):
    inlined = ("counts",)

    name: str
    counts: Counts
    interval: tuple[float, float] | None
    average: float | None
    mistakes: "list[Habit] | UnsetType" = UNSET
    score: float | UnsetType = UNSET
    score_interval: Interval | UnsetType = UNSET
    gives_away: float | UnsetType = UNSET


class Summary(msgspec.Struct):
    games: int
    seed: int
    first_player_win_rate: float | None
    players: list[PlayerSummary]
    verdict: str | None
    exact: bool
    better: str | None


def summarize(batch: Batch) -> Summary:
    run, standings = batch.run, batch.standings
    players = [
        PlayerSummary(player.name, tally.counts(), tally.interval, tally.average)
        for player, tally in zip(run.players, standings.tallies, strict=True)
    ]
    better, verdict = _by_wins(run, standings) if len(players) > 1 else (None, None)
    if (gaps := batch.skill_gaps).count:
        first, reach = batch.start_chances / gaps.count + gaps.mean, reach_of_sample(gaps)
        tally = standings.tallies[0]
        results = Sample(tally.games, tally.wins + tally.ties / 2, tally.wins + tally.ties / 4)
        if is_steadier(gaps, results):
            better, verdict = _by_score(run, first, reach)
        else:
            first, reach = results.mean, reach_of_sample(results)
        for player, score in zip(players, (first, 1 - first), strict=True):
            if audit := batch.audits.get(player.name):
                player.score, player.score_interval = as_share(score), around(score, reach)
                player.gives_away = audit.per_game
    for player in players:
        if audit := batch.audits.get(player.name):
            player.mistakes = audit.costliest()
    contests = standings.tallies[0].contests
    return Summary(
        standings.games,
        run.seed,
        standings.first_player_wins / contests if contests else None,
        players,
        verdict,
        not batch.seating.caveats,
        better,
    )


def _by_wins(run: AnyRun, standings: Standings) -> tuple[str | None, str]:
    """A sign test on the wins of the two who won most."""
    ranking = sorted(zip(run.players, standings.tallies, strict=True), key=lambda row: -row[1].wins)
    (leader, first), (chaser, second) = ranking[:2]
    # The 1 is the continuity correction, which keeps a handful of games from deciding.
    is_clear = first.wins - second.wins - 1 > Z_95 * sqrt(first.wins + second.wins)
    return _verdict(
        run, leader, chaser, is_clear, f"{first.wins:,} wins to {second.wins:,} is more than luck"
    )


def _by_score(run: AnyRun, first: float, reach: float) -> tuple[str | None, str]:
    leader, chaser = run.players if first >= 0.5 else reversed(run.players)
    margin = f"with the luck taken out, it scores {as_share(max(first, 1 - first)):.1%}"
    # An odd game gives one of them an extra start, which is no skill.
    edge = 0.5 / len(run.numbers) if run.rotate else 0
    return _verdict(run, leader, chaser, abs(first - 0.5) > reach + edge, margin)


def _verdict(
    run: AnyRun, leader: Player, chaser: Player, is_clear: bool, margin: str
) -> tuple[str | None, str]:
    if not is_clear:
        return None, f"Too close to call between {leader.name} and {chaser.name}."
    # Among three or more, moving the start on leaves each player behind the same neighbour.
    if not run.rotate or len(run.players) > 2:
        return (
            leader.name,
            f"{leader.name} does better than {chaser.name} in this seating order: {margin}.",
        )
    return leader.name, f"{leader.name} is better than {chaser.name}: {margin}."
