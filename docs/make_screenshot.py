"""Play a few moves on a pseudo-terminal, and save its screen as the README's picture."""

import os
import tempfile
from html import escape
from pathlib import Path

from tests.harness import Pty

DOCS = Path(__file__).parent
ROWS, CELL_WIDTH, CELL_HEIGHT, MARGIN = 31, 9, 18, 14
PAPER = "#16181d"
INKS = {
    "default": "#d7dae0",
    "red": "#f47067",
    "green": "#6bc46d",
    "brown": "#e5c07b",
    "blue": "#6cb6ff",
    "cyan": "#56c8d8",
    "magenta": "#d291e4",
}


def play() -> Pty:
    game = Pty("play --players ana,bo --rolls 3,5,6,4,5,6,2,5,5,5,4,4,1", rows=ROWS)
    for name, move in (("ana", "s"), ("bo", "s"), ("ana", "r")):
        game.answer(f"{name}>", move)
    game.wait_for("bo>")
    game.child.close(force=True)
    return game


def draw(game: Pty) -> str:
    """Each character is placed by itself, so the picture holds in any monospaced font."""
    shapes = []
    for row in range(ROWS):
        top = MARGIN + row * CELL_HEIGHT
        by_style: dict[str, list[tuple[int, str]]] = {}
        for column, cell in sorted(game.screen.buffer[row].items()):
            left, ink = MARGIN + column * CELL_WIDTH, INKS[cell.fg]
            if cell.reverse:
                size = f'width="{CELL_WIDTH + 1}" height="{CELL_HEIGHT}"'
                shapes.append(f'<rect x="{left}" y="{top}" {size} fill="{ink}"/>')
            if cell.data.strip():
                bold = ' font-weight="bold"' if cell.bold and cell.data.isascii() else ""
                style = f'fill="{PAPER if cell.reverse else ink}"{bold}'
                by_style.setdefault(style, []).append((left, escape(cell.data)))
        for style, cells in by_style.items():
            letters = "".join(f'<tspan x="{left}">{letter}</tspan>' for left, letter in cells)
            shapes.append(f'<text y="{top + 14}" {style}>{letters}</text>')
    width, height = 80 * CELL_WIDTH + 2 * MARGIN, ROWS * CELL_HEIGHT + 2 * MARGIN
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}"',
            ' font-family="DejaVu Sans Mono, Menlo, Consolas, monospace" font-size="15.4">',
            f'<rect width="100%" height="100%" rx="8" fill="{PAPER}"/>',
            *shapes,
            "</svg>\n",
        ]
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ.pop("NO_COLOR", None)
        os.environ |= {"TUPLE_OUT_HOME": home, "PYTHONIOENCODING": "utf-8"}
        (DOCS / "screenshot.svg").write_text(draw(play()), "utf-8")
