"""The shared commands reach video poker's screens through `SCREENS`."""

from collections.abc import Sequence
from typing import Any

from tuple_out_cli.games.poker.coaching import Review
from tuple_out_cli.games.poker.record import HandStatistics
from tuple_out_cli.games.poker.rules import Rules
from tuple_out_cli.games.poker.screen.machine import PictureScreen, PlainScreen
from tuple_out_cli.ui.game_screens import GameScreens
from tuple_out_cli.ui.screen import AnyScreen, Stage
from tuple_out_cli.ui.terminal import Terminal


class PokerScreens(GameScreens[Rules]):
    """The reports are imported only when one is shown, so that a game does not wait for them."""

    def open(self, stage: Stage[Rules]) -> AnyScreen:
        if stage.station.terminal.plain:
            return PlainScreen(stage)
        return PictureScreen(stage)

    def show_figures(self, terminal: Terminal, figures: HandStatistics) -> None:
        from tuple_out_cli.games.poker.screen.reports import show_figures

        show_figures(terminal, figures)

    def tell_figures(self, figures: HandStatistics, skill: None) -> list[str]:
        from tuple_out_cli.games.poker.screen.reports import tell_figures

        return tell_figures(figures)

    def show_analysis(self, terminal: Terminal, analyses: Sequence[Any]) -> None:
        from tuple_out_cli.games.poker.screen.reports import show_analysis

        show_analysis(terminal, analyses)

    def show_review(self, stage: Stage[Rules], review: Review) -> None:
        from tuple_out_cli.games.poker.screen.reports import show_review

        show_review(stage.station.terminal, review)

    def show_short_review(
        self, terminal: Terminal, stage: Stage[Rules], review: Review, count: int
    ) -> None:
        from tuple_out_cli.games.poker.screen.reports import show_short_review

        show_short_review(terminal, review, count)


SCREENS = PokerScreens()
