"""Rock Paper Scissors' screens."""

from tuple_out_cli.games.rps.rules import Rules
from tuple_out_cli.runs.hosting.display import Display
from tuple_out_cli.screens.game_screen import Stage
from tuple_out_cli.screens.rps.figures import show_figures
from tuple_out_cli.screens.rps.pictures import PictureScreen
from tuple_out_cli.screens.rps.plain import PlainScreen

__all__ = ["open_screen", "show_figures"]


def open_screen(stage: Stage[Rules]) -> Display:
    return PlainScreen(stage) if stage.terminal.plain else PictureScreen(stage)
