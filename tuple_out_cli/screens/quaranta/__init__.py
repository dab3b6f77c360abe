"""Quaranta's screens."""

from tuple_out_cli.games.quaranta.rules import Rules
from tuple_out_cli.screens.game_screen import GameScreen, Stage
from tuple_out_cli.screens.quaranta.sheet import show_figures
from tuple_out_cli.screens.quaranta.table import TableScreen

__all__ = ["open_screen", "show_figures"]


def open_screen(stage: Stage[Rules]) -> GameScreen[Rules]:
    return TableScreen(stage)
