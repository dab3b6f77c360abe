"""Fort Boyard's terminal screens. The window is in `window`."""

from tuple_out_cli.games.fort_boyard.record import ChallengeStatistics
from tuple_out_cli.games.fort_boyard.rules import Rules
from tuple_out_cli.games.fort_boyard.screen.figures import show_figures
from tuple_out_cli.games.fort_boyard.screen.pictures import PictureScreen
from tuple_out_cli.games.fort_boyard.screen.plain import PlainScreen
from tuple_out_cli.ui.game_screens import GameScreens
from tuple_out_cli.ui.screen import AnyScreen, Stage
from tuple_out_cli.ui.terminal import Terminal


class FortScreens(GameScreens[Rules]):
    def open(self, stage: Stage[Rules], story_told: bool = False) -> AnyScreen:
        if stage.station.terminal.plain:
            return PlainScreen(stage, story_told)
        return PictureScreen(stage, story_told)

    def show_figures(self, terminal: Terminal, figures: ChallengeStatistics) -> None:
        show_figures(terminal, figures)


SCREENS = FortScreens()
