"""The hands that a player made, and how well they held."""

from tuple_out_cli.core.text import counted
from tuple_out_cli.games.poker.accuracy import Accuracy
from tuple_out_cli.games.poker.hands import HANDS
from tuple_out_cli.games.poker.record import HandStatistics
from tuple_out_cli.ui.stats import local_time
from tuple_out_cli.ui.terminal import Part, Terminal, percent, show_table


def show_figures(terminal: Terminal, figures: HandStatistics) -> None:
    rows: list[list[Part]] = [
        [hand.label, f"{times:,}", percent(times / figures.hands, 1)]
        for hand in HANDS
        if (times := figures.hands_made[hand])
    ]
    if rows:
        terminal.heading("Hands made")
        show_table(terminal, ["Hand", "Times", "Share"], rows)
    if figures.accuracy:
        _show_accuracy(terminal, figures.accuracy)


def _show_accuracy(terminal: Terminal, accuracy: Accuracy) -> None:
    terminal.heading("Accuracy over time", note="luck aside")
    rows: list[list[Part]] = []
    before = 0
    for stretch in accuracy.over_time:
        rows.append(
            [
                local_time(stretch.until),
                f"{before + 1:,} to {before + stretch.hands:,}",
                percent(stretch.loss_rate, 1),
                percent(stretch.best_hold_rate),
            ]
        )
        if not terminal.plain:
            rows[-1].append(terminal.bar(stretch.best_hold_rate, terminal.width // 4, "cyan"))
        before += stretch.hands
    show_table(terminal, ["Until", "Hands", "Given away", "Best holds", ""][: len(rows[0])], rows)
    terminal.say(
        f"The best hold in {accuracy.best_holds:,} of {counted(accuracy.hands, 'hand')} "
        f"({percent(accuracy.best_hold_rate)}). On average the holds give away "
        f"{percent(accuracy.loss_rate, 1)} of a bet, against perfect play.",
        indent=2,
    )
