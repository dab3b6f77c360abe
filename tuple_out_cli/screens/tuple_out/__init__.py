"""Tuple Out's screens."""

from tuple_out_cli.games.tuple_out.rules import Rules
from tuple_out_cli.screens.game_screen import Stage
from tuple_out_cli.screens.tuple_out.figures import show_figures
from tuple_out_cli.screens.tuple_out.pictures import PictureScreen
from tuple_out_cli.screens.tuple_out.plain import PlainScreen
from tuple_out_cli.screens.tuple_out.screen import TupleOutScreen

__all__ = ["open_screen", "show_figures"]


def open_screen(stage: Stage[Rules]) -> TupleOutScreen:
    return PlainScreen(stage) if stage.terminal.plain else PictureScreen(stage)
