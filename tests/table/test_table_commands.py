"""The words that every table knows, and what leaving and coming back do to the record."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.harness import logged, new_home, run, saves

DICE = ",".join(["1,2,4"] * 4 + ["5,6,6"] * 20)
TWO = "play --players ana,bo --turns 2"
CARDS = "arcade quaranta --players ana,bo --hands 1 --seed 5"
TABLES = {
    "play --players ana,bo --head-start bo=9 --rolls 1,2,4": ("tuple out", "bo 9"),
    "play --players ana,bo --head-start bo=9 --rolls ask": ("tuple out", "bo 9"),
    "arcade rps --players ana": ("scissors", "ana 0"),
    "arcade poker --players ana --funds 77": ("hold", "ana has $77"),
    CARDS: ("open", "Nobody has scored"),
    "arcade fort-boyard --players ana": ("treasure", "0 keys"),
    "arcade fort-boyard --players ana --challenge riddle": ("practice", "0 keys"),
}


def agents():
    return [seat["agent"] for seat in logged()[-1]["players"]]


@pytest.mark.parametrize("table", TABLES)
def test_every_table_knows_the_same_words(table):
    played = run(table, typed="rules\nscores\nhelp\nquit\n")
    assert (played.code, len(saves())) == (0, 1)
    after_rules = played.out.split(" rules\n", 1)[1]
    rules, after_scores = after_rules.split(" scores\n", 1)
    scores, help_text = after_scores.split(" help\n", 1)
    assert TABLES[table][0] in rules.lower()
    assert TABLES[table][1] in scores
    assert "rules" in help_text
    assert "scores" in help_text


@pytest.mark.parametrize("table", TABLES)
def test_no_table_pauses_for_a_pipe(table):
    assert "--pace has no effect" in run(f"{table} --pace 60", typed="quit\n").err


def test_a_seat_that_a_bot_played_any_of_stays_the_bots_on_record():
    played = run(f"{TWO} --rolls 5,6,6,1,2,4,1,2,3,1,2,5", typed="leave\nback ana\ns\ns\ns\n")
    assert "ana is back" in played.out
    assert [turn["points"] for turn in logged()[0]["turns"]] == [17, 7, 6, 8]
    assert agents() == ["bot:greedy", "human"]


def test_that_holds_after_a_resume_and_ends_with_the_game():
    dice = ",".join(["5,6,6"] * 8)
    run(f"{TWO} --games 2 --no-rotate --rolls {dice}", typed="leave\nq\n")
    run("play --resume", typed="back\nq\n")
    run("play --resume", typed="s\n" * 7)
    assert [game["players"][0]["agent"] for game in logged()] == ["bot:greedy", "human"]


@pytest.mark.parametrize(
    "typed", ["leave bo\nback bo\n", "leave\nback\nundo\nundo\n", "back\nback cy\n"]
)
def test_a_seat_in_which_no_bots_move_stands_is_still_the_persons(typed):
    run(f"{TWO} --rolls {','.join(['5,6,6'] * 4)}", typed=typed + "s\n" * 4)
    assert agents() == ["human", "human"]


def test_only_somebody_who_left_can_come_back():
    played = run("play --players ana,bo,hal=bot:greedy", typed="leave bo\nback hal\nq\n")
    assert "the name of who has left: bo." in played.out


@pytest.mark.slow
@settings(max_examples=8)
@given(st.integers(0, 500), st.sampled_from(["", "draw\n", "take\n"]))
def test_a_bot_can_take_over_quaranta_in_mid_turn(seed, so_far):
    with new_home():
        command = f"arcade quaranta --players ana,bot:steady --hands 1 --seed {seed}"
        played = run(command, typed=f"{so_far}leave\n")
        assert played.code == 0
        assert agents() == ["bot:steady", "bot:steady"]
        assert run("replay").code == 0


def test_coming_back_to_quaranta():
    played = run(CARDS, typed="leave bo\nback bo\nq\n")
    assert "bot:steady plays for bo" in played.out
    assert "bo is back" in played.out


def test_a_strict_game_has_no_hint_or_undo_even_after_a_resume():
    first = run(f"{TWO} --strict --rolls {DICE}", typed="s\nundo\nq\n")
    second = run("play --resume", typed="h\nundo\ns\ns\ns\n")
    assert "A strict game has no undo" in first.out
    assert "A strict game has no undo" in second.out
    assert "A strict game has no hints" in second.out
    assert "undos" not in logged()[0]


def test_a_strict_game_takes_back_a_mistyped_die_and_no_move():
    typed = "1 2 4\nr 1\nundo\n2\nundo\nundo\n6\ns\n"
    played = run("play --players ana --turns 1 --strict --rolls ask", typed=typed)
    assert played.out.count("only dice that were just typed") == 2
    assert logged()[0]["turns"][0]["rolls"] == [[1, 2, 4], [2, 4, 6]]
