"""The questions of `variants new`, and a sweep over a bonus's number."""

import tomllib
from pathlib import Path
from unittest import mock

import pytest

from tests.harness import Pty, home, run, saves
from tuple_out_cli import api
from tuple_out_cli.core.errors import UsageError
from tuple_out_cli.games.tuple_out.command import new_variant


def answered(*answers):
    """Run `variants new` as if on a terminal. Gives the screen's words and the keys written."""
    keyboard = new_variant.StandardInput
    screen = new_variant.Terminal

    def live_keyboard():
        lines = keyboard()
        lines.is_live = True
        return lines

    def live_screen(plain):
        terminal = screen(plain=True)
        terminal.is_tty = True
        return terminal

    with mock.patch.multiple(new_variant, StandardInput=live_keyboard, Terminal=live_screen):
        ran = run("variants new ours", typed="".join(f"{answer}\n" for answer in answers))
    assert ran.code == 0, ran.err
    path = home() / "variants" / "ours.toml"
    return ran.out, tomllib.loads(path.read_text()) if path.exists() else None


@pytest.mark.slow
def test_a_family_makes_its_rules_and_plays_them():
    terminal = Pty("variants new")
    for prompt, typed in (
        ("called?", "fair"),
        ("called?", "Smith rules"),
        ("[3]", "30"),
        ("[3]", ""),
        ("[6]", ""),
        ("[50]", "20"),
        ("[done]", "1, 9 11"),
        ("[done]", ""),
        ("[3]", ""),
        ("[10]", "5"),
        ("[y/N]", "y"),
        ("Players>", "ana,bo"),
    ):
        terminal.answer(prompt, typed)
    terminal.wait_for("ana>", "bo>")  # The first roll may tuple out.
    terminal.child.sendline("q")
    assert terminal.finish() == 0
    for words in ("That must be a whole number from 2 to 10", "3 rolls at most", "starts wins"):
        assert words in " ".join(terminal.text.split())
    assert "penalty = 5" in (home() / "variants" / "Smith rules.toml").read_text()
    assert "Smith rules" in saves()[0].read_text()
    assert run("variants new").code == 2


@pytest.mark.slow
def test_recipes_that_clash_are_refused_in_their_own_words():
    said, keys = answered("", "", "", "1", "2", "99", "4 11", "1 2", "")
    assert 'number of turns" cannot go with "Once somebody has 50' in said
    assert 'as in golf" cannot go with "A tuple out costs ten"' in said
    assert "The rules go from 1 to 18" in said
    assert (keys["last_turn"], "finish_round" in keys, "bonus" in keys) == (True, False, False)
    assert "whoever starts wins 66.0%" in said


def test_only_recipes_that_suit_the_game_are_offered_and_leaving_writes_nothing():
    said, keys = answered("", "4", "5 turns")
    assert "A tie is played off" in said
    for unsuited in ("sixes", "exactly", "last turn", "same number of turns"):
        assert unsuited not in said
    assert keys is None


@pytest.mark.slow
def test_a_game_that_is_slow_to_solve_is_estimated():
    said, _ = answered("", "", "150", "1 11", "", "")
    assert "bot:optimal" in said


@pytest.mark.slow
def test_a_sweep_varies_a_bonus_as_separate_analyses_would():
    flags = "--target 12 --bonus pair,points=1 --bonus straight,points=-1..1"
    rows = run(f"variants sweep {flags} --format json").json
    pair = {"when": "pair", "points": 1}
    swept = api.sweep(target=12, bonus=[pair, {"when": "straight", "points": range(-1, 2)}])
    assert swept == rows
    assert sorted(row["rules"]["bonus"][1]["points"] for row in rows) == [-1, 0, 1]
    for row in rows:
        (alone,) = run(f"variants analyze {row['flags']} --format json").json
        assert alone["skill"] == row["skill"]
        assert row["name"].endswith(f"straight points {alone['rules']['bonus'][1]['points']}")


@pytest.mark.parametrize(
    ("points", "told"), [("9-5", "run upward"), ([], "nothing to try"), (range(10**30), "2,000")]
)
def test_a_senseless_range_for_a_bonus_is_refused(points, told):
    with pytest.raises(UsageError, match=told):
        api.sweep(bonus={"when": "straight", "points": points})


@pytest.mark.slow
def test_a_sweep_tries_the_endings_and_draws_them():
    flags = "--target 8-10 --last-turn --no-last-turn --tie-break --no-lowest-wins"
    rows = run(f"variants sweep {flags} --plot x.svg --format json").json
    assert sorted("last_turn" in row["rules"] for row in rows) == [False] * 3 + [True] * 3
    assert all(row["rules"]["tie_break"] for row in rows)
    for words in ("last_turn = true", "last_turn = false", ">target<", "Turns a game"):
        assert words in Path("x.svg").read_text()
    assert "Nothing was drawn" in run("variants sweep --turns 1 --last-turn --plot y.svg").err
    assert not Path("y.svg").exists()
