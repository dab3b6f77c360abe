"""Quaranta's screens."""

from tuple_out_cli.games.quaranta.rules import Rules
from tuple_out_cli.runs.hosting.display import Display
from tuple_out_cli.screens.game_screen import Stage
from tuple_out_cli.screens.quaranta.screen import QuarantaScreen
from tuple_out_cli.screens.quaranta.sheet import show_figures

__all__ = ["open_screen", "show_figures"]


def open_screen(stage: Stage[Rules]) -> Display:
    return QuarantaScreen(stage)
