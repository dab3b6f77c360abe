"""`--plot` draws any name, wherever it is run."""

from pathlib import Path

import matplotlib
import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from matplotlib import font_manager
from PIL import Image, ImageChops

from tests.harness import run, run_process

pytestmark = pytest.mark.slow


def win(name):
    assert run("play --turns 1 --rolls 1,2,4 --players", name, typed="s\n").code == 0


def make_font(path, family, letters):
    font = FontBuilder(1000)
    font.setupGlyphOrder([".notdef", "blank"])
    font.setupCharacterMap(dict.fromkeys(map(ord, letters), "blank"))
    font.setupGlyf({name: TTGlyphPen(None).glyph() for name in (".notdef", "blank")})
    font.setupHorizontalMetrics({".notdef": (500, 0), "blank": (500, 0)})
    font.setupHorizontalHeader()
    font.setupNameTable({"familyName": family, "styleName": "Regular", "psName": family})
    font.setupOS2()
    font.setupPost()
    font.save(path)


@pytest.mark.parametrize("name", ["Bo$$", r"\$x$_^$"])
def test_a_winners_dollars_are_not_mathematics(name):
    win(name)
    assert run("replay --plot game.svg").code == 0
    assert Path("game.svg").read_text("utf-8").count(f">{name}") == 2  # in the title and the legend


def test_a_notebooks_backend_is_not_needed():
    win("ana")
    notebook = {"MPLBACKEND": "module://matplotlib_inline.backend_inline"}
    assert run_process("replay --plot game.png", env=notebook).err == "Drawn: game.png\n"


def test_a_system_font_is_found_and_letters_without_one_are_named(monkeypatch, tmp_path):
    make_font("a.ttf", "LastResort", "安娜李")
    Path("b.ttf").write_text("This is no font.")
    make_font("c.ttf", "Hanzi", "安娜")
    fonts = [str(path) for path in tmp_path.glob("*.ttf")]
    monkeypatch.setattr(font_manager, "findSystemFonts", lambda: fonts)
    known = font_manager.fontManager
    monkeypatch.setattr(known, "ttflist", list(known.ttflist))  # Other tests must not find these.
    win("安娜")
    assert run("replay --plot game.pdf").err == "Drawn: game.pdf\n"
    assert b"Hanzi" in Path("game.pdf").read_bytes()
    win("李安")
    assert 'No font here can draw "李".' in run("replay --plot game.png").err


def test_an_arabic_winner_stands_at_the_start_of_the_title():
    titles = []
    for name in ("علي", "عمر"):
        win(name)
        drawn = run("replay --plot game.png")
        if matplotlib.__version_info__ < (3, 11):
            assert "backwards" in drawn.err
        with Image.open("game.png") as picture:
            titles.append(picture.convert("RGB").crop((0, 0, picture.width, 35)))
    first_difference, *_ = ImageChops.difference(*titles).getbbox()
    assert first_difference < titles[0].width / 8


def test_an_older_matplotlib_is_said_to_draw_arabic_backwards(monkeypatch):
    monkeypatch.setattr(matplotlib, "__version_info__", (3, 10, 0))
    win("علي")
    assert "right-to-left names backwards" in run("replay --plot game.png").err
