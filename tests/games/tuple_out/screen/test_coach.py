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
