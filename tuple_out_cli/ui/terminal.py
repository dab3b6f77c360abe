"""A terminal is a place to print, which knows how much its reader can display.

There are two ways to print: `say` wraps a sentence, and `line` keeps text as it is laid out.
"""

import errno
import os
import re
import sys
from collections.abc import Iterable, Sequence
from contextlib import suppress
from io import TextIOWrapper
from typing import TextIO

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from tuple_out_cli.core.text import visible

Part = str | tuple[str, str] | Text  # A pair is text and its style.
WIDEST = 80
# Yellow cannot be read on a light background, so it is kept for pictures.
NOTICE = "bold magenta"
CAUTION = "magenta"
_ASCII_TWINS = str.maketrans(
    "─│╭╮╰╯═║╔╗╚╝━┃┏┓┗┛●·█░★▁▂▃▄▅▆▇", "-|++++=#####X" + "XXXXX" + "o-#.*_.,-=+*"
)
_GLYPHS = "".join(map(chr, _ASCII_TWINS))


def prepare_streams() -> None:
    """Make sure that no character and no senseless size of window can spoil what is printed."""
    ReaderWatch.has_files_to_write = False
    for name in ("COLUMNS", "LINES", "TERMINAL_WIDTH"):
        # Rich and Typer believe these, and in 0 columns would print nothing.
        if not re.fullmatch("[1-9][0-9]{0,3}", os.environ.get(name, "")):
            os.environ.pop(name, None)
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, TextIOWrapper):
            # A pipe on Windows gets the old code page, which cannot spell most names.
            is_unchosen = sys.platform == "win32" and not os.environ.get("PYTHONIOENCODING")
            encoding = "utf-8" if is_unchosen and not stream.isatty() else None
            stream.reconfigure(encoding=encoding, errors="replace")


class ReaderWatch:
    """Every write to a pipe stands in this block. A closed pipe usually ends the program."""

    has_files_to_write = False  # A command sets this, and then only its printing stops.

    def __enter__(self) -> None:
        pass

    def __exit__(self, _: object, error: BaseException | None, __: object) -> bool:
        return self.has_files_to_write and isinstance(error, OSError) and is_closed_pipe(error)


def is_closed_pipe(error: OSError) -> bool:
    """Windows calls a closed pipe EINVAL. Other errors that it calls so have a number or a file."""
    is_bare = not error.filename and getattr(error, "winerror", None) is None
    is_so_on_windows = sys.platform == "win32" and error.errno == errno.EINVAL and is_bare
    return isinstance(error, BrokenPipeError) or is_so_on_windows


def text(*parts: Part) -> Text:
    """Join parts into styled text. Markup and control codes in them stay text."""
    whole = Text()
    for part in parts:
        if isinstance(part, Text):
            whole.append_text(part)
        elif isinstance(part, str):
            whole.append(visible(part))
        else:
            whole.append(visible(part[0]), part[1])
    return whole


class Terminal:
    def __init__(self, stream: TextIO | None = None, plain: bool | None = None) -> None:
        """`plain` is for screen readers and logs, and is the default away from a terminal."""
        self.stream = stream or sys.stdout
        self.is_tty = self.stream.isatty()
        self.plain = not self.is_tty if plain is None else plain
        self.indent = 0 if self.plain else 2  # This is for what stands under a heading.
        self.console = Console(
            file=self.stream,
            markup=False,
            emoji=False,
            highlight=False,
            color_system=None if self.plain else "auto",
        )
        if self.console.is_dumb_terminal and self.is_tty:  # Rich would assume 80 columns.
            columns, lines = os.get_terminal_size(self.stream.fileno())
            self.console.size = (columns or WIDEST, lines)
        self.unicode = _GLYPHS.encode(self.console.encoding, "ignore") == _GLYPHS.encode()

    @property
    def width(self) -> int:
        return min(self.console.width, WIDEST)

    def art(self, picture: str) -> str:
        """Turn lines and shapes into ASCII, if the encoding has no better."""
        if self.unicode:
            return picture
        return picture.translate(_ASCII_TWINS)

    def say(self, *parts: Part, indent: int = 0) -> None:
        """Print a sentence, wrapped to fit. In plain mode it is one line, however long."""
        sentence = text(*parts)
        if self.plain:
            self._write(" " * indent + sentence.plain + "\n")
            return
        for line in sentence.wrap(self.console, max(self.width - indent, 10)):
            line.rstrip()
            self.line(" " * indent, line)

    def say_indented(self, *parts: Part) -> None:
        """Print a sentence under a heading."""
        self.say(*parts, indent=self.indent)

    def gap(self) -> None:
        """Print an empty line for the eye, which a screen reader can do without."""
        if not self.plain:
            self.line()

    def line(self, *parts: Part, end: str = "\n") -> None:
        """Print text exactly as laid out, such as a row of a picture or a command to copy."""
        if self.plain:
            self._write(text(*parts).plain + end)
        else:
            self.console.print(text(*parts), soft_wrap=True, end=end)

    def rendered(self, *parts: Part) -> str:
        """Give what `line` would write, without its end."""
        with self.console.capture() as captured:
            self.console.print(text(*parts), soft_wrap=True, end="")
        return captured.get()

    def _write(self, safe_text: str) -> None:
        with ReaderWatch():
            self.stream.write(safe_text)
            self.stream.flush()

    def heading(self, *parts: Part, note: str = "") -> None:
        """Start a new part of the screen with a title on a rule, and a note at its right end."""
        title = text(*parts)
        if self.plain:
            self.say(title, f" ({note})" if note else "")
            return
        title.stylize("bold")
        right = f" {note} ──" if note else ""
        room = self.width - title.cell_len - cell_len(right) - 4
        self.line()
        if room < 1:
            self.say(title, (f" ({note})" if note else "", "dim"))
        else:
            self.line((self.art("── "), "dim"), title, (self.art(f" {'─' * room}{right}"), "dim"))

    def flow(self, items: Iterable[Text], indent: int = 2, gap: int = 3) -> None:
        """Print short items side by side, on as few lines as hold them."""
        row = Text()
        for item in items:
            if row and indent + row.cell_len + gap + item.cell_len > self.width:
                self.say(row, indent=indent)
                row = Text()
            row = text(row, " " * gap, item) if row else item
        if row:
            self.say(row, indent=indent)

    def bar(self, share: float, length: int, style: str = "") -> Text:
        """Draw a bar that is filled to a share from 0 to 1. It looks full only when it is."""
        filled = length
        if share < 1:
            filled = min(round(max(share, 0) * length), length - 1)
        return text((self.art("█" * filled), style), (self.art("░" * (length - filled)), "dim"))

    def sparkline(self, values: Iterable[float], low: float, high: float) -> str:
        levels = self.art("▁▂▃▄▅▆▇█")
        span = high - low or 1
        return "".join(levels[round((value - low) / span * (len(levels) - 1))] for value in values)


def warn(message: str, label: str = "Note") -> None:
    """Print a note or an error on standard error. Indented lines are commands, and stay whole."""
    terminal = Terminal(sys.stderr)
    first, *rest = message.split("\n")
    with suppress(BrokenPipeError):  # That nobody reads a note is no reason to stop.
        terminal.say((f"{label}: ", "bold red" if label == "Error" else NOTICE), first)
        for line in rest:
            if line.startswith(" "):
                terminal.line(line)
            else:
                terminal.say(line)


def percent(share: float | None, decimals: int = 0) -> str:
    """Write a chance, which is never rounded all the way to 0% or 100%."""
    if share is None:
        return "-"
    step = 10.0 ** -(decimals + 2)
    if 1e-12 < share < step / 2:
        return f"<{step:.{decimals}%}"
    if 1 - step / 2 <= share < 1 - 1e-12:
        return f">{1 - step:.{decimals}%}"
    return f"{abs(share):.{decimals}%}"


_GAP = 2
_NARROWEST_TEXT = 14


def show_table(
    terminal: Terminal,
    headers: Sequence[str],
    rows: Sequence[Sequence[Part]],
    left: Sequence[int] = (0,),
    indent: int = 2,
) -> None:
    """Columns in `left` hold words, and may wrap. The others hold figures, and are never cut."""
    body = [[text(cell) for cell in row] for row in rows]
    grid = list(body)
    if any(headers):
        grid.insert(0, [text((header, "bold")) for header in headers])
    widths = [max(cell.cell_len for cell in column) for column in zip(*grid, strict=True)]
    room = terminal.console.width - indent - _GAP * (len(widths) - 1)
    while sum(widths) > room and terminal.is_tty:
        widest = max(left, key=widths.__getitem__, default=None)
        if widest is None or widths[widest] <= _NARROWEST_TEXT:
            _show_stacked(terminal, headers, body, indent)
            return
        widths[widest] -= 1
    for row in grid:
        _show_row(terminal, row, widths, left, indent)


def _show_row(
    terminal: Terminal, row: list[Text], widths: list[int], left: Sequence[int], indent: int
) -> None:
    cells = [
        list(cell.wrap(terminal.console, width)) if cell.cell_len > width else [cell]
        for cell, width in zip(row, widths, strict=True)
    ]
    for depth in range(max(map(len, cells))):
        line = Text(" " * indent)
        for column, (cell, width) in enumerate(zip(cells, widths, strict=True)):
            piece = cell[depth] if depth < len(cell) else Text()
            padding = " " * (width - piece.cell_len)
            if column in left:
                line.append_text(text(piece, padding))
            else:
                line.append_text(text(padding, piece))
            line.append(" " * _GAP)
        line.rstrip()
        terminal.line(line)


def _show_stacked(
    terminal: Terminal, headers: Sequence[str], body: list[list[Text]], indent: int
) -> None:
    """Show each row as a line with its figures below it, where columns would not fit."""
    for first, *rest in body:
        terminal.say(first, indent=indent)
        labelled = zip(headers[1:], rest, strict=True)
        items = [
            text((f"{header} " if header else "", "dim"), cell) for header, cell in labelled if cell
        ]
        terminal.flow(items, indent + 2, gap=2)
