"""What a run of games shows: each player's results, and who is better."""

from math import sqrt
from typing import TYPE_CHECKING

import msgspec
from msgspec import UNSET, UnsetType

from tuple_out_cli.core.results import Published
from tuple_out_cli.core.standings import Z_95, Counts, Standings
from tuple_out_cli.runs.batch import Batch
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


class Summary(msgspec.Struct):
    games: int
    seed: int
    first_player_win_rate: float | None
    players: list[PlayerSummary]
    verdict: str | None
    exact: bool


def summarize(batch: Batch) -> Summary:
    run, standings = batch.run, batch.standings
    players = [
        PlayerSummary(player.name, tally.counts(), tally.interval, tally.average)
        for player, tally in zip(run.players, standings.tallies, strict=True)
    ]
    for player in players:
        if audit := batch.audits.get(player.name):
            player.mistakes = audit.costliest()
    contests = standings.tallies[0].contests
    return Summary(
        standings.games,
        run.seed,
        standings.first_player_wins / contests if contests else None,
        players,
        _verdict(run, standings) if len(players) > 1 else None,
        exact=not batch.seating.caveats,
    )


def _verdict(run: AnyRun, standings: Standings) -> str:
    """Who is better, by a sign test on the wins of the two who won most."""
    ranking = sorted(zip(run.players, standings.tallies, strict=True), key=lambda row: -row[1].wins)
    (leader, first), (chaser, second) = ranking[:2]
    # The 1 is the continuity correction, which keeps a handful of games from deciding.
    if first.wins - second.wins - 1 <= Z_95 * sqrt(first.wins + second.wins):
        return f"Too close to call between {leader.name} and {chaser.name}."
    margin = f"{first.wins:,} wins to {second.wins:,} is more than luck"
    # Among three or more, moving the start on leaves each player behind the same neighbour.
    if not run.rotate or len(run.players) > 2:
        return f"{leader.name} does better than {chaser.name} in this seating order: {margin}."
    return f"{leader.name} is better than {chaser.name}: {margin}."
