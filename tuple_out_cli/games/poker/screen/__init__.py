"""Video poker's screens."""

from collections.abc import Sequence
from typing import Any

from tuple_out_cli.games.poker.record import HandStatistics
from tuple_out_cli.games.poker.rules import Rules
from tuple_out_cli.games.poker.screen.figures import show_figures
from tuple_out_cli.games.poker.screen.pictures import PictureScreen
from tuple_out_cli.games.poker.screen.plain import PlainScreen
from tuple_out_cli.ui.game_screens import GameScreens
from tuple_out_cli.ui.screen import AnyScreen, Stage
from tuple_out_cli.ui.terminal import Terminal


class PokerScreens(GameScreens[Rules]):
    def open(self, stage: Stage[Rules]) -> AnyScreen:
        if stage.station.terminal.plain:
            return PlainScreen(stage)
        return PictureScreen(stage)

    def show_figures(self, terminal: Terminal, figures: HandStatistics) -> None:
        show_figures(terminal, figures)

    def show_analysis(self, terminal: Terminal, analyses: Sequence[Any]) -> None:
        from tuple_out_cli.games.poker.screen.analysis import show_analysis

        show_analysis(terminal, analyses)

    def show_review(self, stage: Stage[Rules], review: Any) -> None:
        from tuple_out_cli.games.poker.screen.review import show_review

        show_review(stage, review)


SCREENS = PokerScreens()
