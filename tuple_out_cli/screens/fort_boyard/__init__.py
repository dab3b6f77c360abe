"""Fort Boyard's terminal screens. The window is in `screens.fort_boyard.window`."""

from tuple_out_cli.games.fort_boyard.rules import Rules
from tuple_out_cli.runs.hosting.display import Display
from tuple_out_cli.screens.fort_boyard.figures import show_figures
from tuple_out_cli.screens.fort_boyard.pictures import PictureScreen
from tuple_out_cli.screens.fort_boyard.plain import PlainScreen
from tuple_out_cli.screens.game_screen import Stage

__all__ = ["open_screen", "show_figures"]


def open_screen(stage: Stage[Rules], story_told: bool = False) -> Display:
    return (PlainScreen if stage.terminal.plain else PictureScreen)(stage, story_told)
