"""An answer fits one screen unless `--all` asks for the rest.

A short answer is a function that shows so many of its items, the most important first. It is
drafted in memory with fewer and fewer until it fits, so no screen has to count its own lines.
"""

from collections.abc import Callable, Sequence, Sized
from copy import copy
from io import StringIO
from math import ceil

from rich.cells import cell_len
from rich.console import Console

from tuple_out_cli.core.text import counted, listed
from tuple_out_cli.ui.terminal import WIDEST, Terminal

ShortAnswer = Callable[[Terminal, int], None]
ROWS = 22  # Of a screen's 24 rows, the command takes one and the next prompt another.


def show_one_screen(terminal: Terminal, show: ShortAnswer) -> None:
    """Show as many of an answer's items as fit, and at least one."""
    count = ROWS
    while count > 1 and _height(terminal, show, count) > ROWS:
        count -= 1
    show(terminal, count)


def _height(terminal: Terminal, show: ShortAnswer, count: int) -> int:
    """Count the rows that an answer would take, with those that the terminal itself wraps."""
    columns = terminal.console.width if terminal.is_tty else WIDEST
    page = StringIO()
    draft = copy(terminal)
    draft.stream = page
    draft.console = Console(file=page, width=columns, height=ROWS, color_system=None)
    show(draft, count)
    return sum(ceil(cell_len(line) / columns) or 1 for line in page.getvalue().splitlines())


def more(items: Sized, shown: int, noun: str) -> list[str]:
    """Give words such as "3 more players" for `say_left_out`, or none if all were shown."""
    if len(items) <= shown:
        return []
    return [counted(len(items) - shown, f"more {noun}")]


def say_left_out(terminal: Terminal, things: Sequence[str]) -> None:
    if things:
        terminal.gap()
        terminal.say_indented((f"Add --all for {listed(things)}.", "dim"))
