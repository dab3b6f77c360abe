"""The hands that a player made."""

from tuple_out_cli.games.poker.hands import HANDS
from tuple_out_cli.games.poker.history import HandStatistics
from tuple_out_cli.screens.tables import show_table
from tuple_out_cli.screens.terminal import Part, Terminal, percent


def show_figures(terminal: Terminal, figures: HandStatistics) -> None:
    rows: list[list[Part]] = [
        [hand.label, f"{times:,}", percent(times / figures.hands, 1)]
        for hand in HANDS
        if (times := figures.hands_made[hand])
    ]
    if rows:
        terminal.heading("Hands made")
        show_table(terminal, ["Hand", "Times", "Share"], rows)
