"""The link and its code, on a terminal of 24 rows."""

import re

import pytest
import segno

from tests.harness import Pty
from tests.share.tables import SHARE


@pytest.mark.slow
def test_the_code_holds_the_link_and_is_whole_on_the_screen_at_the_first_prompt():
    game = Pty(f"play --players ana,bo --rolls 1,2,4 {SHARE}", rows=24)
    game.wait_for("ana>")
    link = re.search(r"http://\S+", game.text)[0]
    squares = [list(row) for row in segno.make_qr(link, error="L").matrix_iter(border=1)]
    top = game.screen.display.index(next(row for row in game.screen.display if "▄▄▄▄▄▄▄" in row))
    for number, row in enumerate(squares):
        inked = "▀█" if number % 2 == 0 else "▄█"
        shown = game.screen.display[top + number // 2][: len(row)]
        assert [int(letter in inked) for letter in shown] == row
    assert game.screen.buffer[top][0].bg == "ffffff"
    game.child.sendline("q")
    assert game.finish() == 0
