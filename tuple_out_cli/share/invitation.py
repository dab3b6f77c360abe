"""This shows a table's link on the terminal, as words and as a code for a camera."""

import segno

from tuple_out_cli.share.door import Door
from tuple_out_cli.ui.terminal import Terminal, text

_INK = "color(16) on color(231)"  # A camera needs black on white, whatever the terminal's theme.
_HALF_BLOCKS = {(False, False): " ", (True, False): "▀", (False, True): "▄", (True, True): "█"}
_BORDER = 1  # The code must fit 24 rows, beside a prompt.
_CAPTION = (
    "Point a phone's camera here,",
    "and tap your name.",
    "",
    "Type here at any time:",
    "link       show this again",
    "free NAME  release a seat",
)


def show_link(terminal: Terminal, door: Door) -> None:
    terminal.line("Join on a phone: ", (door.link(), "bold"))
    for address in door.other_addresses:
        terminal.line(("Or, on another network: ", "dim"), door.link(address))
    if door.kept.tunnel:
        terminal.say((f"The tunnel should lead to {door.kept.host}:{door.kept.port}.", "dim"))


def show_code(terminal: Terminal, door: Door) -> None:
    """Draw the link's QR code, if the terminal can show it."""
    rows = code_rows(door.link())
    if not terminal.unicode or len(rows[0]) > terminal.console.width:
        return
    has_room_for_caption = len(rows[0]) + 3 + max(map(len, _CAPTION)) <= terminal.width
    for number, row in enumerate(rows, -1):
        line = text((row, _INK))
        if has_room_for_caption and number in range(len(_CAPTION)):
            line.append(f"   {_CAPTION[number]}")
        terminal.line(line)


def code_rows(link: str) -> list[str]:
    """Give a QR code as lines of text, each of which holds two rows of its squares."""
    code = segno.make_qr(link, error="L")
    squares = [list(map(bool, row)) for row in code.matrix_iter(border=_BORDER)]
    squares.append([False] * len(squares))  # A code has an odd number of rows.
    rows = []
    for upper, lower in zip(squares[::2], squares[1::2], strict=True):
        rows.append("".join(_HALF_BLOCKS[pair] for pair in zip(upper, lower, strict=True)))
    return rows
