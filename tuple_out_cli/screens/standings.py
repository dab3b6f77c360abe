"""The summary of a run of games."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from msgspec import UNSET

from tuple_out_cli.core.text import counted
from tuple_out_cli.runs.run import AnyRun
from tuple_out_cli.runs.summary import Summary
from tuple_out_cli.screens.tables import show_table
from tuple_out_cli.screens.terminal import Terminal, percent

if TYPE_CHECKING:
    from tuple_out_cli.games.tuple_out.coaching.habits import Habit


def show_summary(terminal: Terminal, run: AnyRun, summary: Summary) -> None:
    terminal.heading(f"{counted(summary.games, 'game')} of {run.game.title}", note=run.label)
    if (rules := run.game.summarize(run.rules)) != run.label:
        terminal.say(rules, indent=2)
    if summary.games:
        _show_results(terminal, summary)
    if run.script is None:
        start = f", from game {run.numbers.start}" if run.numbers.start > 1 else ""
        terminal.say((f"Seed {run.seed}{start}.", "dim"), indent=2)
    for player in summary.players:
        if player.score is not UNSET and player.score_interval is not UNSET:
            figure = f"{percent(player.score, 1)} ({interval_text(player.score_interval)})"
            terminal.say(
                f"With as little luck in it as can be, {player.name} scores {figure}.", indent=2
            )
    for player in summary.players:
        if player.mistakes is not UNSET:
            show_habits(terminal, player.name, player.mistakes)


def interval_text(interval: tuple[float, float] | None, places: int = 1) -> str:
    return "-".join(f"{end * 100:.{places}f}" for end in interval) + "%" if interval else ""


def _show_results(terminal: Terminal, summary: Summary) -> None:
    places = 1 if summary.games < 100_000 else 2
    rows = []
    for player in summary.players:
        interval = interval_text(player.interval, places)
        counts = (f"{count:,}" for count in (player.counts.wins, player.counts.ties))
        rate = percent(player.counts.win_rate, places)
        rows.append([player.name, *counts, rate, interval, f"{player.average:,.1f}"])
    terminal.line()
    show_table(terminal, ["Player", "Wins", "Ties", "Win rate", "95% interval", "Average"], rows)
    terminal.line()
    if summary.verdict:
        terminal.say((summary.verdict, "bold"), indent=2)
        first = percent(summary.first_player_win_rate, places)
        terminal.say(f"Whoever started won {first} of the games.", indent=2)


def show_habits(terminal: Terminal, name: str, habits: "Sequence[Habit]") -> None:
    terminal.heading(f"What costs {name} most", note="against perfect play")
    if not habits:
        terminal.say("Nothing: it made no mistake.", indent=2)
    for habit in habits:
        cost = f": {percent(habit.cost_per_game, 1)} of a win each game"
        terminal.say((habit.kind, "bold"), f"{cost} ({counted(habit.count, 'time')}).", indent=2)
        terminal.say((f"Worst: {habit.example}.", "dim"), indent=4)
