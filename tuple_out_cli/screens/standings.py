"""The summary of a run of games."""

from collections.abc import Sequence
from math import sqrt

from tuple_out_cli.core.game import Json
from tuple_out_cli.core.run import Run
from tuple_out_cli.core.standings import Z_95, Standings
from tuple_out_cli.core.text import counted
from tuple_out_cli.screens.tables import show_table
from tuple_out_cli.screens.terminal import Terminal, percent


def show_standings(terminal: Terminal, run: Run, standings: Standings) -> None:
    games = standings.games
    terminal.heading(f"{counted(games, 'game')} of {run.game.title}", note=run.variant)
    terminal.say(run.game.summarize(run.rules), indent=2)
    if games:
        _show_results(terminal, run, standings)
    if run.script is None:
        start = f", from game {run.numbers.start}" if run.numbers.start > 1 else ""
        terminal.say((f"Seed {run.seed}{start}.", "dim"), indent=2)


def _show_results(terminal: Terminal, run: Run, standings: Standings) -> None:
    places = 1 if standings.games < 100_000 else 2
    rows = []
    for player, tally in zip(run.players, standings.tallies, strict=True):
        interval = "-".join(f"{end * 100:.{places}f}" for end in tally.interval or ())
        counts = (f"{count:,}" for count in (tally.wins, tally.ties))
        rate = percent(tally.win_rate, places)
        rows.append(
            [player.name, *counts, rate, interval and f"{interval}%", f"{tally.average:,.1f}"]
        )
    terminal.line()
    show_table(terminal, ["Player", "Wins", "Ties", "Win rate", "95% interval", "Average"], rows)
    terminal.line()
    if len(run.players) > 1:
        terminal.say((verdict(run, standings), "bold"), indent=2)
        first = percent(standings.first_player_wins / standings.games, places)
        terminal.say(f"Whoever started won {first} of the games.", indent=2)


def verdict(run: Run, standings: Standings) -> str:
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


def show_mistakes(terminal: Terminal, name: str, kinds: Sequence[Json]) -> None:
    terminal.heading(f"What costs {name} most", note="against perfect play")
    if not kinds:
        terminal.say("Nothing: it made no mistake.", indent=2)
    for kind in kinds:
        cost = f": {percent(kind['cost_per_game'], 1)} of a win each game"
        terminal.say(
            (kind["kind"], "bold"), f"{cost} ({counted(kind['count'], 'time')}).", indent=2
        )
        terminal.say((f"Worst: {kind['example']}.", "dim"), indent=4)
