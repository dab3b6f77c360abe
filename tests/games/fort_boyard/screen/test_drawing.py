"""What the window draws, on SDL's dummy driver."""

from types import SimpleNamespace

import pytest
from msgspec.structs import replace

from tests.games.fort_boyard.scenes import RULES, VIEW, every_scene
from tests.games.fort_boyard.screen.hands import Hands
from tuple_out_cli.games.fort_boyard.challenges import CHALLENGES
from tuple_out_cli.games.fort_boyard.challenges.base import Board, Reply
from tuple_out_cli.games.fort_boyard.engine import Phase
from tuple_out_cli.games.fort_boyard.rules import Rules
from tuple_out_cli.games.fort_boyard.screen.window.canvas import (
    HEIGHT,
    WIDTH,
    Lettering,
    count_missing_letters,
)
from tuple_out_cli.games.fort_boyard.screen.window.indoors import CellScene, CourtyardScene
from tuple_out_cli.games.fort_boyard.screen.window.window import Window, pygame


@pytest.fixture
def window(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    opened = Window()
    yield opened
    opened.close()


@pytest.mark.slow
@pytest.mark.parametrize("size", [(1, 1), (333, 777)])
def test_every_scene_draws_through_its_animation_at_odd_sizes(window, size):
    Hands(window).resize(size)
    stage, looks = pygame.Rect(0, 0, WIDTH, HEIGHT), set()
    for name, scene in every_scene().items():
        window.enter(scene)
        for age in (window.age / 2, 0, 0.3 * scene.seconds, 0.8 * scene.seconds, scene.seconds):
            window.age = age
            window.draw(scene)
        assert all(stage.contains(button.box) for button in scene.buttons), name
        looks.add((name.partition("-")[0], pygame.image.tobytes(window.canvas.surface, "RGB")))
    assert window.stage.width == size[0]
    assert size == (1, 1) or len({look for _, look in looks}) == len(looks)


@pytest.mark.slow
def test_long_and_odd_text_stays_inside_its_place(window):
    names = ("W" * 40, "太郎 ❤️ 😀", "\u200d\u0301x")
    question = Board(answers=(), question="W" * 150 + " wide" * 30)
    view = replace(VIEW, names=names, phase=Phase.ANSWER, challenge=CHALLENGES["riddle"])
    assert view.challenge.reply is Reply.WORDS
    shots = []
    for board in (question, Board(answers=(), question="")):
        window.age = 99
        window.draw(CellScene(replace(view, board=board), RULES))
        window.canvas.surface.fill("black", (536, 204, 390, 116))
        shots.append(pygame.image.tobytes(window.canvas.surface, "RGB"))
    assert shots[0] == shots[1]
    window.draw(CourtyardScene(replace(VIEW, names=names), Rules(9)))
    for name in names:
        assert 0 < window.canvas.text(name, (0, 0), 19, (0, 0, 0), 140) <= 140


def test_a_verse_keeps_its_lines_while_they_fit(window):
    def lines(count):
        return len(Lettering(1).paragraph("\n".join(["la"] * count), (386, 112), 21, (0, 0, 0))[0])

    assert (lines(5), lines(12)) == (5, 2)


def test_a_challenge_with_no_picture_gets_buttons(window):
    coin = SimpleNamespace(name="coin", title="The Coin", rules="Call it.", reply=Reply.CHOICE)
    board = Board(answers=(), question="Which side?", choices=("heads", "tails"))
    scene = CellScene(replace(VIEW, phase=Phase.ANSWER, challenge=coin, board=board), RULES)
    window.draw(scene)
    assert [button.label for button in scene.buttons] == ["Heads", "Tails"]


def test_letters_that_the_font_lacks_are_noticed(window):
    assert [count_missing_letters(None, words) for words in ("José", "Жλ", "a太郎")] == [0, 0, 2]
