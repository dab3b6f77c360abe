"""Tuple Out's screens."""

from tuple_out_cli.games.tuple_out.rules import Rules
from tuple_out_cli.screens.game_screen import GameScreen, Stage
from tuple_out_cli.screens.tuple_out.analysis import show_analysis
from tuple_out_cli.screens.tuple_out.faces import show_figures
from tuple_out_cli.screens.tuple_out.pictures import PictureScreen
from tuple_out_cli.screens.tuple_out.plain import PlainScreen

__all__ = ["open_screen", "show_analysis", "show_figures"]


def open_screen(stage: Stage[Rules]) -> GameScreen[Rules]:
    return PlainScreen(stage) if stage.terminal.plain else PictureScreen(stage)
