"""The link and its code, on a terminal of 24 rows."""

import pytest
import zxingcpp
from PIL import Image, ImageDraw, ImageFilter

from tests.harness import Pty
from tests.share.tables import SHARE

WIDTH = 12
HEIGHT = 24


def photograph(screen, spacing):
    """Draw a screen as a terminal does that fills the space between lines with the background."""
    pitch = round(HEIGHT * (1 + spacing))
    picture = Image.new("RGB", (screen.columns * WIDTH, screen.lines * pitch), "white")
    pen = ImageDraw.Draw(picture)
    for row in range(screen.lines):
        for column in range(screen.columns):
            cell = screen.buffer[row][column]
            left, top = column * WIDTH, row * pitch
            if cell.bg != "default":
                pen.rectangle([left, top, left + WIDTH - 1, top + pitch - 1], f"#{cell.bg}")
            if cell.data == "▄":
                glyph_top = top + (pitch - HEIGHT) // 2
                box = [left, glyph_top + HEIGHT // 2, left + WIDTH - 1, glyph_top + HEIGHT - 1]
                pen.rectangle(box, f"#{cell.fg}")
    return picture.filter(ImageFilter.GaussianBlur(WIDTH / 5))  # No camera is quite sharp.


@pytest.mark.slow
def test_the_code_on_the_screen_at_the_first_prompt_decodes_whatever_the_line_spacing():
    game = Pty(f"play --players ana,bo --rolls 1,2,4 {SHARE}", rows=24)
    game.wait_for("ana>")
    link = next(word for word in game.text.split() if word.startswith("http://"))
    for spacing in (0, 0.05, 0.1, 0.17):
        (code,) = zxingcpp.read_barcodes(photograph(game.screen, spacing))
        assert code.text == link
    game.child.sendline("q")
    assert game.finish() == 0
