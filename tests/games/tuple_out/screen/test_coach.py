"""What the coach says at the table, and to whom."""

import json
import re

import pytest

from tests.harness import run, saves

# Whoever stops on 1 2 4 makes a costly move, and the start moves on for the second game.
SLIPS = "play --players ana,bo,kit --turns 1 --games 2 --rolls " + ",".join(["1,2,4"] * 6)


def coached(played):
    """The players whose stop the coach spoke of, in order."""
    return re.findall(r"(\w+)> s\nCoach:", played.out)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("flags", "names"),
    [
        ("--coach", "ana bo kit bo kit ana"),
        ("--coach-for KIT", "kit kit"),
        ("--coach --coach-for kit", "kit kit"),
        ("--coach-for ana --coach-for kit", "ana kit kit ana"),
        ("--coach-for ana,kit", "ana kit kit ana"),
    ],
)
def test_only_those_named_are_coached_wherever_they_sit(flags, names):
    assert coached(run(f"{SLIPS} {flags}", typed="s\n" * 6)) == names.split()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("flags", "names"),
    [("", "kit kit"), ("--coach-for bo", "bo bo"), ("--coach", "ana bo kit bo kit ana")],
)
def test_a_saved_game_keeps_its_pupils_until_others_are_named(flags, names):
    run(f"{SLIPS} --coach-for kit", typed="q\n")
    assert coached(run(f"play --resume {flags}", typed="s\n" * 6)) == names.split()


@pytest.mark.parametrize("command", ["play --players kit,hal=bot:easy", "play --resume"])
@pytest.mark.parametrize(
    ("name", "said"),
    [("kitt", '"kitt" is not playing. Did you mean'), ("hal", "is a bot"), ("", "is not playing")],
)
def test_only_a_person_at_the_table_can_be_coached(command, name, said):
    run("play --players kit,hal=bot:easy --rolls 1,2,4", typed="q\n")
    refused = run(command, "--coach-for", name)
    assert (refused.code, len(saves())) == (2, 1)
    assert said in refused.err


def test_a_save_that_coaches_an_empty_seat_is_refused():
    run(f"{SLIPS} --coach-for kit", typed="q\n")
    (path,) = saves()
    path.write_text(json.dumps(json.loads(path.read_text()) | {"coach_for": [3]}))
    assert "coached who has no seat" in run("play --resume").err


def said(flags, typed):
    played = run(f"play --coach {flags}", typed=typed.replace(";", "\n") + "\nq\n")
    assert played.code == 0
    return re.findall(r"Coach: (.*)", played.out)


ALONE = "--players kit --turns 1 --rolls"
LAST_TO_PLAY = "--players bot:cautious,kit --turns 1 --rolls"


@pytest.mark.parametrize(
    ("flags", "typed", "sentence"),
    [
        (
            f"{ALONE} 6,6,5,1",
            "r",
            "stop. Re-rolling the 5 risks these 17 points one time in six, and cannot score more",
        ),
        (f"{ALONE} 1,5,6", "s", "re-roll the 1. A new die beats a 1 five times in six"),
        (f"{ALONE} 1,5,6,2", "r 6", "re-roll the 1. A new die beats a 1 five times in six"),
        (f"{ALONE} 1,5,6,2,3,4", "r", "re-roll only the 1. No new die can beat a 6"),
        (f"{LAST_TO_PLAY} 1,2,3,1,2,4,2", "r 4", "stop. Stopping wins the game"),
        (
            f"{LAST_TO_PLAY} 4,5,6,5,5,4",
            "s",
            "re-roll the 4. bot:cautious has 15, so stopping loses the game",
        ),
    ],
)
def test_a_slip_gets_one_sentence_with_its_reason(flags, typed, sentence):
    assert said(flags, typed) == [f"better to {sentence}."]


@pytest.mark.parametrize(
    ("flags", "typed", "praise"),
    [
        (f"{LAST_TO_PLAY} 4,5,6,5,5,4,6", "r", "you kept an eye on the score"),
        (f"{ALONE} 2,2,1,3,5", "r;r", "that risk is worth taking"),
        (f"{ALONE} 1,5,6,4", "r 1", "you picked just the right dice"),
    ],
)
def test_a_hard_move_is_praised_once_unless_the_coach_gave_it_away(flags, typed, praise):
    assert said(flags, typed) == [f"well done, {praise}!"]
    assert said(flags, f"h;{typed.split(';')[0]}")[1:] == []


def test_an_obvious_move_gets_no_word():
    assert said(f"{ALONE} 6,6,5", "s") == []


def test_figures_come_only_on_request_and_hold_the_move_that_was_played():
    game = "play --players kit --turns 1 --dice 5 --coach --rolls 1,2,4,5,6,3,3"
    unasked = run(game, typed="h\nr 5 6\nq\n").out
    assert (unasked.count("Coach: "), unasked.count("Type why"), unasked.count("%")) == (2, 1, 0)
    asked = run(game, typed="r 5 6\nwhy\nq\n").out
    assert "kit had 1 2 4 5 6." in asked
    assert re.search(r"\n  re-roll the 5 and 6 +[\d.]+ ", asked)


def test_why_explains_the_dice_on_the_table_unless_the_coach_has_just_spoken():
    game = "play --players kit --turns 1 --rolls 1,5,6,2,4,1"
    assert "Best: re-roll the 1. A new die" in run(game, typed="why\nq\n").out
    coached = run(f"{game} --coach", typed="r 6\nwhy\nwhy\nq\n").out
    assert re.findall(r"(kit had .*\n)?Best: (.*?)\.", coached) == [
        ("kit had 1 5 6.\n", "re-roll the 1"),
        ("", "re-roll the 1 and 2"),
    ]
    strict = run(f"{game} --coach --strict", typed="why\nr 6\nwhy\nq\n").out
    assert (strict.count("has no hints"), strict.count("Best: ")) == (1, 1)


def test_undo_is_mentioned_after_the_first_costly_move_only():
    game = "play --players kit --turns 1 --coach --rolls 1,5,6,2,3"
    played = run(game, typed="r 6\nr 5\nq\n").out
    assert (played.count("Coach: better"), played.count("Type undo")) == (2, 1)
    assert "Type undo" not in run(f"{game} --strict", typed="r 6\nq\n").out
