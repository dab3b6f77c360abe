"""Rock Paper Scissors' screens."""

from tuple_out_cli.games.rps.record import ThrowStatistics
from tuple_out_cli.games.rps.rules import Rules
from tuple_out_cli.games.rps.screen.figures import show_figures
from tuple_out_cli.games.rps.screen.pictures import PictureScreen
from tuple_out_cli.games.rps.screen.plain import PlainScreen
from tuple_out_cli.ui.game_screens import GameScreens
from tuple_out_cli.ui.screen import AnyScreen, Stage
from tuple_out_cli.ui.terminal import Terminal


class RpsScreens(GameScreens[Rules]):
    def open(self, stage: Stage[Rules]) -> AnyScreen:
        if stage.station.terminal.plain:
            return PlainScreen(stage)
        return PictureScreen(stage)

    def show_figures(self, terminal: Terminal, figures: ThrowStatistics) -> None:
        show_figures(terminal, figures)


SCREENS = RpsScreens()
