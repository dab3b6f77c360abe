"""The window on SDL's dummy driver, driven by events on pygame's own queue."""

import json
import random
from types import SimpleNamespace

import pytest
from msgspec.structs import replace

from tests.games.fort_boyard.players import Tourist, rehearse, right_answer
from tests.games.fort_boyard.scenes import RULES, VIEW, every_scene
from tests.harness import logged, run, run_process, saves, timeless
from tuple_out_cli.games.fort_boyard.challenge import Board, Reply
from tuple_out_cli.games.fort_boyard.challenges import CHALLENGES
from tuple_out_cli.games.fort_boyard.engine import Phase
from tuple_out_cli.games.fort_boyard.rules import Rules
from tuple_out_cli.screens.fort_boyard.window.canvas import HEIGHT, WIDTH
from tuple_out_cli.screens.fort_boyard.window.cell import SUBMIT, CellScene
from tuple_out_cli.screens.fort_boyard.window.courtyard import CourtyardScene
from tuple_out_cli.screens.fort_boyard.window.form import FormScene
from tuple_out_cli.screens.fort_boyard.window.lettering import lacking
from tuple_out_cli.screens.fort_boyard.window.outdoors import (
    AGAIN,
    FinalScene,
    HelpScene,
    StoryScene,
    TitleScene,
)
from tuple_out_cli.screens.fort_boyard.window.scene import GO_ON, HELP, QUIT
from tuple_out_cli.screens.fort_boyard.window.window import Window, pygame

FORT = "arcade fort-boyard"
SMALL = (480, 300)  # quick to paint


@pytest.fixture(autouse=True)
def _no_desktop(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")


class Hands:
    """A mouse and a keyboard. A script uses them, and yields to let a frame pass."""

    def __init__(self, window):
        self.window = window

    @property
    def scene(self):
        return self.window.scene

    def press(self, key, letter=""):
        pygame.event.post(pygame.Event(pygame.KEYDOWN, key=key, unicode=letter, mod=0))
        if letter:
            pygame.event.post(pygame.Event(pygame.TEXTINPUT, text=letter))
        pygame.event.post(pygame.Event(pygame.KEYUP, key=key))

    def type(self, text):
        for letter in text:
            special = {"\n": pygame.K_RETURN, "\t": pygame.K_TAB, "\b": pygame.K_BACKSPACE}
            self.press(special.get(letter, ord(letter.lower())), letter * (letter not in special))

    def click(self, *values):
        """Click the last button with each value, which is the one in the picture if any is."""
        for value in values:
            buttons = [*self.scene.fixtures, *self.scene.buttons]
            left, top, width, height = [each for each in buttons if each.value == value][-1].box
            self.click_at(left + min(width / 2, 8), top + height / 2)

    def click_at(self, x, y):
        across, down = pygame.display.get_surface().size
        scale = min(across / WIDTH, down / HEIGHT)
        at = (across / 2 + (x - WIDTH / 2) * scale, down / 2 + (y - HEIGHT / 2) * scale)
        pygame.event.post(pygame.Event(pygame.MOUSEMOTION, pos=at))
        for kind in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP):
            pygame.event.post(pygame.Event(kind, pos=at, button=pygame.BUTTON_LEFT))

    def resize(self, size):
        pygame.display.set_mode(size, pygame.RESIZABLE)

    def close(self):
        pygame.event.post(pygame.Event(pygame.QUIT))

    def settle(self, by_mouse=False):
        if self.window.is_animating:
            self.click_at(300, 200) if by_mouse else self.type(" ")
            yield
            assert not self.window.is_animating

    def play(self, player, by_mouse, until=FinalScene, moves=-1):
        while not isinstance(self.scene, until) and moves:
            yield from self.settle(by_mouse)
            view = getattr(self.scene, "view", None)
            if view is None or (view.phase is Phase.ANSWER and view.board.won is not None):
                self.click(GO_ON) if by_mouse else self.type(" ")
            else:
                answer, moves = player(view), moves - 1
                if self.scene.takes_text:
                    self.click(*answer, SUBMIT) if by_mouse else self.type(answer + "\n")
                else:
                    self.click(answer) if by_mouse else self.type(answer[0])
            yield


@pytest.fixture
def in_window(monkeypatch):
    def drive(flags, script, size=SMALL):
        steps = []

        def next_frame(window):
            if steps:
                next(steps[0])
            else:
                Hands(window).resize(size)
                steps.append(script(Hands(window)))
            return 0.05

        monkeypatch.setattr(Window, "wait_for_frame", next_frame)
        ran = run(f"{FORT} --gui {flags}")
        assert (ran.code, ran.err) == (0, "")
        assert next(steps[0], "over") == "over", "the window closed before the script ended"
        return ran

    return drive


@pytest.mark.parametrize("by_mouse", [True, False])
@pytest.mark.parametrize("wins", [True, False])
def test_a_whole_adventure_is_the_same_as_in_the_terminal(in_window, wins, by_mouse):
    def script(hands):
        assert isinstance(hands.scene, TitleScene)
        yield from hands.play(None, by_mouse, until=FormScene)
        yield from hands.settle(by_mouse)
        if by_mouse:
            hands.click(*"anx\ba", "profession 0", *"sea dog", "name 2", *"bo", "leader 2", GO_ON)
        else:
            hands.type("anx\ba\tsea dog\t\tbo\t\t \t\n")
        yield
        yield from hands.play(Tourist(wins), by_mouse)
        assert logged() != []
        yield from hands.settle(by_mouse)
        hands.click(GO_ON) if by_mouse else hands.type("\n")
        yield

    ran = in_window("--seed 1", script, size=(700, 300))
    assert f"Adventure {'won' if wins else 'lost'}" in ran.out
    _, typed = rehearse(Tourist(wins), 1)
    run(f"{FORT} --seed 1 --players ana,bo --leader bo --professions", "sea dog,", typed=typed)
    windowed, piped = logged()
    assert timeless(windowed) == timeless(piped)
    assert (bool(windowed["winners"]), saves()) == (wins, [])


@pytest.mark.parametrize("by_mouse", [True, False])
def test_every_challenge_can_be_played_and_play_again_goes_on(in_window, by_mouse):
    def script(hands):
        for button in (AGAIN, AGAIN, GO_ON):
            yield from hands.play(Tourist(), by_mouse)
            yield from hands.settle(by_mouse)
            hands.click(button) if by_mouse else hands.type("\t" * (button == AGAIN) + "\n")
            yield

    in_window("--players ana --keys 9 --seed 2", script, size=(320, 200))
    assert [record["number"] for record in logged()] == [1, 2, 3]
    played = {each["challenge"] for record in logged() for each in record["challenges"]}
    assert played == set(CHALLENGES)


def test_closing_saves_and_each_front_end_resumes_the_other(in_window):
    lines = iter((typed := rehearse(Tourist(), 1)[1]).splitlines())

    def some_moves(hands):
        yield from hands.play(lambda view: next(lines), False, moves=4)
        hands.close()
        yield

    def the_rest(hands):
        yield from hands.play(lambda view: next(lines), True)
        hands.close()
        yield

    assert "--resume-id" in in_window("--players ana,bo --seed 1", some_moves).out
    assert len(json.loads(saves()[0].read_text())["moves"]) == 4
    assert run(f"{FORT} --resume", typed=f"{next(lines)}\n{next(lines)}\n/quit\n").code == 0
    in_window("--resume", the_rest)
    run(f"{FORT} --players ana,bo --seed 1", typed=typed)
    pieced, whole = logged()
    assert timeless(pieced) == timeless(whole)


def test_closing_during_the_last_animation_still_records_the_game(in_window):
    def script(hands):
        yield from hands.play(right_answer, False, moves=1)
        assert hands.window.is_animating
        hands.close()
        yield

    in_window("--players ana --challenge treasure", script)
    assert (logged()[0]["winners"], saves()) == (["ana"], [])


def test_a_bad_answer_is_explained_and_help_costs_nothing(in_window):
    def script(hands):
        yield from hands.play(lambda view: "1", False, moves=1)
        yield from hands.settle()
        cell = hands.scene
        hands.type("1+1\n")
        yield
        assert '"1+1" cannot be read' in cell.notice  # without the 1 that chose the door
        hands.click(HELP)
        yield
        assert isinstance(hands.scene, HelpScene)
        hands.press(pygame.K_ESCAPE)
        yield
        assert hands.scene is cell
        hands.click(QUIT)
        yield

    in_window("--players ana", script)
    assert json.loads(saves()[0].read_text())["moves"] == ["math"]


def test_arrows_move_over_the_grid_and_a_taken_cell_is_refused(in_window):
    def script(hands):
        yield from hands.play(None, False, until=CellScene)
        yield from hands.settle()
        hands.type(" ")
        for key in (pygame.K_RIGHT, pygame.K_DOWN, pygame.K_RIGHT, pygame.K_RETURN):
            hands.press(key)
        yield
        while hands.window.is_animating:  # it also ends by itself
            yield
        hands.click("5")
        yield
        assert "Cell 5 is taken" in hands.scene.notice
        hands.press(pygame.K_ESCAPE)
        yield

    in_window("--players ana --challenge tic-tac-toe", script)
    assert json.loads(saves()[0].read_text())["moves"] == ["5"]


def test_the_form_explains_what_is_wrong_and_leaving_it_keeps_nothing(in_window):
    def script(hands):
        hands.type(" ")
        yield
        assert isinstance(hands.scene, StoryScene)
        yield from hands.play(None, False, until=FormScene)
        for typed, clicked, complaint in (
            ("", (), "at least one name"),
            ("José\n\nJOSÉ", (), "same player"),
            ("\b\b\b\ba,b", (), "no comma"),
            ("\b\b\b\tcook", (), "Player 2 has a profession"),
            ("\b\b\b\b", ("leader 2",), "leader's row"),
        ):
            yield from hands.settle()
            hands.type(typed)
            hands.click(*clicked, GO_ON)
            yield
            assert complaint in hands.scene.notice
        hands.close()
        yield

    assert in_window("", script).out == ""
    assert (logged(), saves()) == ([], [])


def test_random_clicks_and_keys_end_in_a_record_that_replays(in_window):
    rng = random.Random(0)
    keys = (pygame.K_UP, pygame.K_DOWN, pygame.K_LEFT, pygame.K_F1, pygame.K_LSHIFT)

    def script(hands):
        for _ in range(5000):
            if logged():
                break
            hands.click_at(rng.uniform(-20, WIDTH + 20), rng.uniform(60, HEIGHT + 20))
            hands.press(rng.choice(keys))
            hands.type(rng.choice("123456789 -/.ré太\n\n\n\t\b"))
            yield
        pygame.event.clear()
        hands.close()
        yield

    in_window("--players ana,bo --seed 1", script, size=(160, 100))
    assert len(logged()) == 1
    assert run("replay").code == 0


@pytest.fixture
def window():
    opened = Window()
    yield opened
    opened.close()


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


def test_a_challenge_with_no_picture_gets_buttons(window):
    coin = SimpleNamespace(name="coin", title="The Coin", rules="Call it.", reply=Reply.CHOICE)
    board = Board(answers=(), question="Which side?", choices=("heads", "tails"))
    scene = CellScene(replace(VIEW, phase=Phase.ANSWER, challenge=coin, board=board), RULES)
    window.draw(scene)
    assert [button.label for button in scene.buttons] == ["Heads", "Tails"]


def test_letters_that_the_font_lacks_are_noticed(window):
    assert [lacking(None, words) for words in ("José", "Жλ", "a太郎")] == [0, 0, 2]


def test_pygame_prints_no_banner_into_the_data(tmp_path):
    hook = "import pygame.event as e; e.poll = lambda: e.Event(256)"  # 256 is QUIT
    (tmp_path / "sitecustomize.py").write_text(
        f"import tuple_out_cli.screens.fort_boyard.window; {hook}"
    )
    ran = run_process(
        f"{FORT} --gui --players ana --format json", env={"PYTHONPATH": str(tmp_path)}
    )
    assert ran.json == []
    assert len(saves()) == 1
