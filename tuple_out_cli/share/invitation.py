"""This shows a table's link on the terminal, as words and as a code for a camera."""

import segno
from rich.text import Text

from tuple_out_cli.share.door import Door
from tuple_out_cli.ui.terminal import Terminal

# A camera needs black on white, whatever the terminal's theme.
_COLOURS = {True: "color(16)", False: "color(231)"}
_BORDER = 1  # The code must fit 24 rows, beside a prompt.
_CAPTION = (
    "Point a phone's camera here,",
    "and tap or type your name.",
    "",
    "Type here at any time:",
    "link       show this again",
    "free NAME  release a seat",
    "join NAME  seat a latecomer",
)


def show_link(terminal: Terminal, door: Door) -> None:
    terminal.line("Join on a phone: ", (door.link(), "bold"))
    for number in range(2, len(door.addresses) + 1):
        terminal.line((f"Or, on another network (link {number}): ", "dim"), door.link(number))
    if door.kept.tunnel:
        terminal.say((f"The tunnel should lead to {door.kept.host}:{door.kept.port}.", "dim"))


def show_code(terminal: Terminal, link: str) -> None:
    """Draw a link's QR code, if the terminal can show it, and then the link."""
    rows = code_rows(link)
    console = terminal.console
    has_colours = console.color_system is not None and not console.no_color
    if terminal.unicode and has_colours and len(rows[0]) <= console.width:
        has_room_for_caption = len(rows[0]) + 3 + max(map(len, _CAPTION)) <= terminal.width
        for number, row in enumerate(rows, -1):
            if has_room_for_caption and number in range(len(_CAPTION)):
                row.append(f"   {_CAPTION[number]}")
            terminal.line(row)
    terminal.line((link, "bold"))


def code_rows(link: str) -> list[Text]:
    """Give a QR code as lines of text, each of which holds two rows of its squares.

    The upper square is the cell's background, which also fills any space between the lines.
    """
    code = segno.make_qr(link, error="L")
    squares = [list(map(bool, row)) for row in code.matrix_iter(border=_BORDER)]
    squares.append([False] * len(squares))  # A code has an odd number of rows.
    rows = []
    for uppers, lowers in zip(squares[::2], squares[1::2], strict=True):
        row = Text()
        for upper, lower in zip(uppers, lowers, strict=True):
            row.append(" " if upper == lower else "▄", f"{_COLOURS[lower]} on {_COLOURS[upper]}")
        rows.append(row)
    return rows
