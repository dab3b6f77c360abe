"""The report of `simulate` and of a batch of `play`, with what it found out about own bots."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from msgspec import UNSET

from tuple_out_cli.core.text import counted
from tuple_out_cli.games.tuple_out.contests.simulation import AuditedPlayer
from tuple_out_cli.table.batch import Summary
from tuple_out_cli.table.run import AnyRun
from tuple_out_cli.ui import standings
from tuple_out_cli.ui.standings import interval_text
from tuple_out_cli.ui.terminal import Terminal, percent

if TYPE_CHECKING:
    from tuple_out_cli.games.tuple_out.coaching.habits import Habit


def show_summary(terminal: Terminal, run: AnyRun, summary: Summary) -> None:
    standings.show_summary(terminal, run, summary)
    audited = [player for player in summary.players if isinstance(player, AuditedPlayer)]
    for player in audited:
        if player.judged_games is not UNSET:
            continue  # The verdict gives a sample's score, where that tells more than the wins.
        if player.score is not UNSET and player.score_interval is not UNSET:
            score = f"{percent(player.score, 1)} ({interval_text(player.score_interval)})"
            sentence = f"With as little luck in it as can be, {player.name} scores {score}."
            terminal.say(sentence, indent=2)
    for player in audited:
        if player.mistakes is not UNSET:
            _show_habits(terminal, player, player.mistakes)


def _show_habits(terminal: Terminal, player: AuditedPlayer, habits: "Sequence[Habit]") -> None:
    note = "against perfect play"
    if player.judged_games is not UNSET:
        note += f", in the first {counted(player.judged_games, 'game')}"
    terminal.heading(f"What costs {player.name} most", note=note)
    if not habits:
        terminal.say("Nothing: it made no mistake.", indent=2)
    for habit in habits:
        cost = f": {percent(habit.cost_per_game, 1)} of a win each game"
        terminal.say((habit.kind, "bold"), f"{cost} ({counted(habit.count, 'time')}).", indent=2)
        terminal.say((f"Worst: {habit.example}.", "dim"), indent=4)
