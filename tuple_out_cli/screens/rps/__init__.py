"""Rock Paper Scissors' screens."""

from tuple_out_cli.games.rps.rules import Rules
from tuple_out_cli.screens.game_screen import GameScreen, Stage
from tuple_out_cli.screens.rps.pictures import PictureScreen
from tuple_out_cli.screens.rps.plain import PlainScreen
from tuple_out_cli.screens.rps.throws import show_figures

__all__ = ["open_screen", "show_figures"]


def open_screen(stage: Stage[Rules]) -> GameScreen[Rules]:
    return PlainScreen(stage) if stage.terminal.plain else PictureScreen(stage)
