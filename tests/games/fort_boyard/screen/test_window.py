"""The window on SDL's dummy driver, driven by events on pygame's own queue."""

import json
import random
from pathlib import Path

import pytest

from tests.games.fort_boyard.players import Tourist, rehearse, right_answer
from tests.games.fort_boyard.screen.hands import Hands
from tests.harness import logged, run, run_process, saves, timeless
from tuple_out_cli.games.fort_boyard.challenges import CHALLENGES
from tuple_out_cli.games.fort_boyard.screen.window.canvas import HEIGHT, WIDTH
from tuple_out_cli.games.fort_boyard.screen.window.indoors import CellScene
from tuple_out_cli.games.fort_boyard.screen.window.outdoors import (
    AGAIN,
    BACK,
    HelpScene,
    SizeScene,
    StoryScene,
    TitleScene,
)
from tuple_out_cli.games.fort_boyard.screen.window.scene import GO_ON, HELP, QUIT
from tuple_out_cli.games.fort_boyard.screen.window.window import Window, pygame

pytestmark = pytest.mark.slow

FORT = "arcade fort-boyard"
SMALL = (480, 300)  # This size is quick to paint.


@pytest.fixture(autouse=True)
def _no_desktop(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")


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


@pytest.mark.slow
@pytest.mark.parametrize("by_mouse", [True, False])
@pytest.mark.parametrize("wins", [True, False])
def test_a_whole_adventure_is_the_same_as_in_the_terminal(in_window, wins, by_mouse):
    def script(hands):
        assert isinstance(hands.scene, TitleScene)
        yield from hands.play(None, by_mouse, until=SizeScene)
        yield from hands.settle(by_mouse)
        hands.choose(by_mouse, button="2", keys=" 42")
        yield
        if by_mouse:
            hands.click(*"anx\ba", "profession 0", *"sea dog", "name 1", *"bo", "leader 1", GO_ON)
        else:
            hands.type("anx\ba\tsea dog\t\tbo\t\t \t\n")
        yield
        yield from hands.play(Tourist(wins), by_mouse)
        assert logged() != []
        yield from hands.settle(by_mouse)
        hands.choose(by_mouse, button=GO_ON, keys="\n")
        yield

    ran = in_window("--seed 1", script, size=(700, 300))
    assert f"Adventure {'won' if wins else 'lost'}" in ran.out
    _, typed = rehearse(Tourist(wins), 1)
    run(f"{FORT} --seed 1 --players ana,bo --leader bo --professions", "sea dog,", typed=typed)
    windowed, piped = logged()
    assert timeless(windowed) == timeless(piped)
    assert (bool(windowed["winners"]), saves()) == (wins, [])


@pytest.mark.slow
@pytest.mark.parametrize("by_mouse", [True, False])
def test_every_challenge_can_be_played_and_play_again_goes_on(in_window, by_mouse):
    def script(hands):
        for button, keys in ((AGAIN, "\t\n"), (AGAIN, "\t\n"), (GO_ON, "\n")):
            yield from hands.play(Tourist(), by_mouse)
            yield from hands.settle(by_mouse)
            hands.choose(by_mouse, button, keys)
            yield

    in_window("--players ana --keys 9 --seed 2", script, size=(320, 200))
    assert [record["number"] for record in logged()] == [1, 2, 3]
    played = {each["challenge"] for record in logged() for each in record["challenges"]}
    assert played == set(CHALLENGES)


@pytest.mark.slow
def test_closing_saves_and_each_front_end_resumes_the_other(in_window):
    _, typed = rehearse(Tourist(), 1)
    lines = iter(typed.splitlines())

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


def test_a_riddle_forgives_and_hints_and_a_waiting_window_is_idle(in_window):
    def script(hands):
        yield from hands.play(None, False, until=CellScene)
        assert not hands.window.is_idle
        yield from hands.settle()
        hands.type("h\nscore\n")
        yield
        assert "6 letters" in hands.scene.hint
        assert "0 keys" in hands.scene.notice
        hands.type("hint\ncadle\n")
        yield
        assert "6 letters" in hands.scene.hint
        assert "nearly" in hands.scene.notice
        hands.type("help\n")
        yield
        assert isinstance(hands.scene, HelpScene)
        hands.type("\nlamp\n")
        for _ in range(30):
            yield
        assert "starts with C" in hands.scene.hint
        assert hands.window.is_idle
        hands.type("I think it is candles\n")
        yield
        hands.close()
        yield

    Path("r.json").write_text('[{"question": "What am I?", "answer": "a candle"}]')
    assert "You won!" in in_window("--players ana --challenge riddle --riddles r.json", script).out
    assert logged()[0]["challenges"][0]["answers"] == ["lamp", "a candle"]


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


def test_a_stray_letter_at_the_dice_names_the_key_that_rolls_them(in_window):
    def script(hands):
        yield from hands.play(None, False, until=CellScene)
        yield from hands.settle()
        hands.type("x")
        yield
        assert hands.scene.notice == "Click your dice, or press space."
        hands.type(" ")
        yield
        assert hands.scene.view.board.answers == ("roll",)
        hands.close()
        yield

    in_window("--players ana --challenge dice", script)


def test_quit_in_the_form_leaves(in_window):
    def script(hands):
        yield from hands.play(None, False, until=SizeScene)
        yield from hands.settle()
        hands.type("1")
        yield
        hands.type("quit\n")
        yield

    assert (in_window("", script).out, saves()) == ("", [])


def test_the_form_explains_what_is_wrong_and_leaving_it_keeps_nothing(in_window):
    def script(hands):
        hands.type(" ")
        yield
        assert isinstance(hands.scene, StoryScene)
        yield from hands.play(None, False, until=SizeScene)
        yield from hands.settle()
        hands.type("1")
        yield
        assert [stop.value for stop in hands.scene.stops] == ["name 0", "profession 0", GO_ON, BACK]
        hands.click(BACK)
        yield
        hands.type("2")
        yield
        for typed, complaint in (
            ("", "Player 1 needs a name"),
            ("José\n\nJOSÉ", "same player"),
            ("\b\b\b\ba,b", "no comma"),
            ("\b\b\b\tcook", "Player 2 needs a name"),
        ):
            yield from hands.settle()
            hands.type(typed)
            hands.click(GO_ON)
            yield
            assert complaint in hands.scene.notice
        hands.close()
        yield

    assert in_window("", script).out == ""
    assert (logged(), saves()) == ([], [])


@pytest.mark.slow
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


@pytest.mark.slow
def test_pygame_prints_no_banner_into_the_data(tmp_path):
    hook = "import pygame.event as e; e.poll = lambda: e.Event(256)"  # 256 is QUIT
    (tmp_path / "sitecustomize.py").write_text(
        f"import tuple_out_cli.games.fort_boyard.screen.window; {hook}"
    )
    ran = run_process(
        f"{FORT} --gui --players ana --format json", env={"PYTHONPATH": str(tmp_path)}
    )
    assert ran.json == []
    assert len(saves()) == 1
