"""`SCREENS` offers the screen on which a game is played, and a player's figures by contract."""

from tuple_out_cli.core.text import counted
from tuple_out_cli.games.quaranta.record import HandStatistics
from tuple_out_cli.games.quaranta.rules import Rules
from tuple_out_cli.games.quaranta.screen.prompt import QuarantaScreen
from tuple_out_cli.ui.game_screens import GameScreens
from tuple_out_cli.ui.screen import Stage
from tuple_out_cli.ui.terminal import Terminal, percent, show_table


class QuarantaScreens(GameScreens[Rules]):
    def open(self, stage: Stage[Rules]) -> QuarantaScreen:
        return QuarantaScreen(stage)

    def tell_figures(self, figures: HandStatistics, skill: None) -> list[str]:
        hands = figures.rates.hands
        times_out = round((figures.rates.out_rate or 0) * hands)
        return [f"Went out first in {times_out:,} of {counted(hands, 'hand')}."]

    def show_figures(self, terminal: Terminal, figures: HandStatistics) -> None:
        if not figures.contracts:
            return
        rows = []
        for contract in figures.contracts:
            rates = contract.rates
            row = [
                contract.name,
                f"{rates.hands:,}",
                percent(rates.opening_rate),
                percent(rates.out_rate),
                f"{rates.points_a_hand:.1f}",
            ]
            rows.append(row)
        terminal.heading("By contract")
        show_table(terminal, ["Contract", "Hands", "Opened", "Went out", "Points a hand"], rows)


SCREENS = QuarantaScreens()
