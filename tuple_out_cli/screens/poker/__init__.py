"""Video poker's screens."""

from tuple_out_cli.games.poker.rules import Rules
from tuple_out_cli.runs.hosting.display import Display
from tuple_out_cli.screens.game_screen import Stage
from tuple_out_cli.screens.poker.figures import show_figures
from tuple_out_cli.screens.poker.pictures import PictureScreen
from tuple_out_cli.screens.poker.plain import PlainScreen

__all__ = ["open_screen", "show_figures"]


def open_screen(stage: Stage[Rules]) -> Display:
    return PlainScreen(stage) if stage.terminal.plain else PictureScreen(stage)
