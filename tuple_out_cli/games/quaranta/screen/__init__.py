"""Quaranta's screens."""

from tuple_out_cli.games.quaranta.record import HandStatistics
from tuple_out_cli.games.quaranta.rules import Rules
from tuple_out_cli.games.quaranta.screen.screen import QuarantaScreen
from tuple_out_cli.games.quaranta.screen.sheet import show_figures
from tuple_out_cli.ui.game_screens import GameScreens
from tuple_out_cli.ui.screen import AnyScreen, Stage
from tuple_out_cli.ui.terminal import Terminal


class QuarantaScreens(GameScreens[Rules]):
    def open(self, stage: Stage[Rules]) -> AnyScreen:
        return QuarantaScreen(stage)

    def show_figures(self, terminal: Terminal, figures: HandStatistics) -> None:
        show_figures(terminal, figures)


SCREENS = QuarantaScreens()
