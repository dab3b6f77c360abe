"""House rules from flags and presets to the screen and the records."""

import json

import pytest

from tests.harness import logged, run, saves
from tuple_out_cli import api

PLAY = "play --players ana,bo"


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("--max-rolls 0", "--max-rolls must be a whole number from 1 to 20"),
        ("--turns 3 --exact-finish", "exact_finish needs a target"),
        ("--opening 18", "no turn is worth more than 17"),
        pytest.param(
            "--opening 99 --dice 10 --faces 9 --tuple-at 5",
            "no turn is worth more than",
            marks=pytest.mark.slow,
        ),
        ("--target 3 --exact-finish", "no sum of turn scores makes exactly 3"),
        ("--faces 2,4,6 --target 51 --exact-finish", "makes exactly 51"),
        ("--target 15 --opening 16 --exact-finish", "after a first one of 16"),
        ("--bonus at_least,total=0,penalty=all", "barred by a penalty"),
        ("--bonus unless=tuple_out,points=3", 'goes only with "when"'),
        ("--bonus tuple_out,multiplier=2", '"multiplier"'),
        ("--bonus tuple_out,ends_turn", 'Remove "ends_turn"'),
        ("--bonus pair,unless=pair", '"when" and "unless"'),
        ("--bonus pair,penalty=-3", 'or "all"'),
        ("--bonus contains,points=3", 'needs "dice"'),
        ("--bonus contains,dice=1,2,3,4,points=3", "List 1 to 3"),
        ("--bonus at_most,face=3", '"face" goes only with'),
    ],
)
def test_a_senseless_rule_is_refused_with_its_fix(flags, words):
    ran = run(f"{PLAY} {flags}")
    assert (ran.code, ran.out) == (2, "")
    assert words in " ".join(ran.err.split())


@pytest.mark.slow
@pytest.mark.parametrize(
    ("flags", "rolls", "typed", "turns", "said"),
    [
        ("--turns 1 --max-rolls 2", "1,2,4,3", "r 1", [(9, 0)], "has no roll left and scores 9"),
        ("--turns 2 --opening 11", "1,2,4,2,4,5", "s,s", [(0, 0), (11, 0)], "need 11 to open"),
        (
            "--target 20 --exact-finish",
            "2,4,5,2,4,6,1,2,4,2,3,4",
            "s,s,s,s",
            [(11, 0), (0, 0), (0, 0), (9, 0)],
            "Too many: you need exactly 9",
        ),
        ("--turns 2 --bonus tuple_out,penalty=10", "1,2,4,3,3,3", "s", [(7, 0), (0, 7)], "loses 7"),
        (
            "--turns 2 --bonus tuple_out,face=6,points=50,penalty=all,name=Devil",
            "1,2,4,6,6,6",
            "s",
            [(7, 0), (50, 7)],
            "Tuple out! Devil! That loses 7 and scores 50.",
        ),
        ("--turns 1 --bonus pair,ends_turn", "2,2,5", "", [(9, 0)], "must stop and scores 9"),
    ],
)
def test_a_turn_ends_as_the_rule_says(flags, rolls, typed, turns, said):
    ran = run(f"play --players ana {flags} --rolls {rolls}", typed=typed.replace(",", "\n") + "\n")
    (record,) = logged()
    assert (ran.code, record["v"]) == (0, 2)
    assert [(turn["points"], turn["penalty"]) for turn in record["turns"]] == turns
    assert record["players"][0]["score"] == sum(points - penalty for points, penalty in turns)
    assert said in ran.out
    assert said in run("replay --review --all").out
    assert run("stats --player ana --format json").json["games"] == 1


@pytest.mark.slow
def test_only_games_that_need_it_are_version_2():
    for flags, version in (("--bonus pair,points=2,name=Twins", 1), ("--max-rolls 3", 2)):
        run(f"{PLAY} --seed 1 {flags}", typed="s\nq\n")
        assert json.loads(saves()[0].read_text())["v"] == version
        assert run("play --resume", typed="s\n" * 99).code == 0
        assert logged()[-1]["v"] == version
    assert "max_rolls" not in logged()[0]["rules"]
    assert "penalty" not in logged()[0]["turns"][0]


def test_a_name_is_no_part_of_the_rules_identity():
    for name in ("Twins", "Double"):
        run(f"{PLAY} --auto --bonus at_least,total=3,points=2,name={name}")
    assert run("stats --all").out.count("High scores") == 1
    assert "Double" in run("replay").out


def test_an_own_bot_is_told_what_stopping_would_do():
    game = api.new_game(["ana"], seed=1, opening=17, max_rolls=3)
    assert (game.view["points"], game.view["penalty"], game.view["rolls_left"]) == (0, 0, 2)


def test_a_preset_of_your_own_keeps_a_name_that_a_later_built_in_one_took():
    assert run("variants new ship --dice 2").code == 0
    assert run("variants show ship --format json").json["dice"] == 2
    listing = run("variants --format json")
    assert [each["built_in"] for each in listing.json if each["name"] == "ship"] == [False]
    assert listing.err == ""


def test_new_rules_come_back_from_the_preset_that_was_written():
    flags = "--max-rolls 3 --opening 5 --exact-finish --bonus unless=pair,penalty=all,name=Odd"
    run(f"variants new mine {flags} --bonus tuple_out,points=1 --target 15")
    keys = run("variants show mine --format json").json
    assert (keys["max_rolls"], keys["opening"], keys["exact_finish"]) == (3, 5, True)
    assert keys["bonus"][0] == {
        "unless": "pair",
        "points": 0,
        "multiplier": 1,
        "penalty": "all",
        "name": "Odd",
    }


@pytest.mark.slow
def test_a_sweep_takes_the_new_keys_and_says_how_it_read_a_list():
    ran = run(
        "variants sweep --max-rolls 1-2 --exact-finish --no-exact-finish --target 12 --format json"
    )
    assert len({row["first_player_win_chance"] for row in ran.json}) == 4
    assert "--faces 4 --faces 6 --faces 8" in run("variants sweep --faces 4,6,8").err
