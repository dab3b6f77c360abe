"""Tables that line up in any script, and stay whole in a narrow window."""

from collections.abc import Sequence

from rich.text import Text

from tuple_out_cli.screens.terminal import Part, Terminal, text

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
    grid = [[text((header, "bold")) for header in headers], *body] if any(headers) else body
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
            line.append_text(text(piece, padding) if column in left else text(padding, piece))
            line.append(" " * _GAP)
        line.rstrip()
        terminal.line(line)


def _show_stacked(
    terminal: Terminal, headers: Sequence[str], body: list[list[Text]], indent: int
) -> None:
    for first, *rest in body:
        terminal.say(first, indent=indent)
        labelled = zip(headers[1:], rest, strict=True)
        items = [
            text((f"{header} " if header else "", "dim"), cell) for header, cell in labelled if cell
        ]
        terminal.flow(items, indent + 2, gap=2)
