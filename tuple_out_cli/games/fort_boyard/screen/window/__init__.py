"""Fort Boyard in a window. Only this package imports pygame, and only once a window is wanted."""

import os
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING

from tuple_out_cli.core.errors import TupleOutError
from tuple_out_cli.core.shell import install_command

if TYPE_CHECKING:
    from tuple_out_cli.games.fort_boyard.screen.window.window import FortWindow

# This is set here, since this file runs before any module of the package can import pygame.
os.environ["PYGAME_HIDE_SUPPORT_PROMPT"] = "1"


@contextmanager
def open_window() -> Iterator["FortWindow"]:
    """Give a window that appears with its first scene, or say what must be installed."""
    try:
        import pygame
    except ImportError as error:
        raise _needs_extra("is not installed") from error
    if not getattr(pygame, "IS_CE", False):
        raise _needs_extra("cannot share a place with the older pygame: uninstall that first")
    from tuple_out_cli.games.fort_boyard.screen.window.window import FortWindow

    with closing(FortWindow()) as window:
        yield window


def _needs_extra(problem: str) -> TupleOutError:
    return TupleOutError(
        f'The window needs pygame-ce, from the extra "gui", which {problem}. Play without '
        f"--gui, or install it:\n  {install_command('pygame-ce')}"
    )
