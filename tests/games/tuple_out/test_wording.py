"""What is said of rules, moves and results agrees with the figures beside it."""

import re
from itertools import combinations_with_replacement
from pathlib import Path

import pytest
from hypothesis import given

from tests.games.tuple_out.strategies import rule_sets
from tests.harness import ROOT, logged, run
from tuple_out_cli import api
from tuple_out_cli.games.tuple_out import preset, wording
from tuple_out_cli.games.tuple_out.bonuses import Bonus
from tuple_out_cli.games.tuple_out.rules import Rules

PAGE = (ROOT / "docs" / "house-rules.md").read_text("utf-8")
RECIPES = dict(re.findall(r'\*\*"(.*?)"\*\*.*?```toml\n(.*?)```', PAGE, re.S))
STRAIGHT = "--bonus straight,points=10"
# Add a new key here once the coach's reasons and a strategy card's lines are true under it, too.
UNUSUAL_VALUES = {
    "dice": 4,
    "faces": (1, 2, 3, 4),
    "tuple_at": 2,
    "fix_at": 3,
    "reroll": "all",
    "target": 60,
    "turns": 5,
    "finish_round": True,
    "bonus": (Bonus("straight", points=1),),
    "max_rolls": 3,
    "opening": 9,
    "exact_finish": True,
    "lowest_wins": True,
    "last_turn": True,
    "tie_break": True,
}


@pytest.mark.parametrize("key", Rules.__struct_fields__)
def test_no_rule_goes_untold(key):
    rules = Rules(**{key: UNUSUAL_VALUES[key]})
    assert wording.explain(rules) != wording.explain(Rules())
    assert wording.summarize(rules) != wording.summarize(Rules())


@pytest.mark.parametrize(
    ("sentence", "roll", "score"),
    [
        ("Snake eyes wipe out your score.", "1,1,1", 0),
        ("Snake eyes wipe out your score.", "1,1,4", 0),
        ("Any 1 scores nothing.", "1,2,3", 13),
        ("Nothing under 10 counts, and 16 or more counts double.", "2,3,4", 13),
        ("Nothing under 10 counts, and 16 or more counts double.", "5,5,6", 45),
        ("A tuple out costs ten.", "2,2,2", 3),
        ("Three sixes pay 50.", "6,6,6", 63),
    ],
)
def test_a_recipe_does_what_its_sentence_says(sentence, roll, score):
    Path("recipe.toml").write_text(RECIPES[sentence])
    line = f"play --players ana --variant recipe.toml {STRAIGHT} --turns 2 --rolls 2,5,6,{roll}"
    run(line, typed="s\ns\n")
    assert logged()[0]["players"][0]["score"] == score


@pytest.mark.parametrize(
    ("flags", "example"),
    [
        (
            "--bonus pair,face=1,penalty=all,name=Eyes",
            "With 1 1 1, the tuple out undoes Eyes: nothing is lost.",
        ),
        (
            f"{STRAIGHT} --bonus contains,dice=1,multiplier=0,name=Bite",
            "undoes Bite: the turn scores 10.",
        ),
        (
            "--bonus straight,multiplier=2 --bonus at_most,total=9,multiplier=0",
            "With 1 2 3, the rule for a total of 9 or less undoes",
        ),
    ],
)
def test_a_rule_that_undoes_another_is_shown_with_a_roll(flags, example):
    assert example in run(f"variants new mine {flags}").out
    assert example in run("variants show mine").out
    assert example in run("variants check mine").err
    assert "undoes" not in run("variants check bonus ship jackpot snake-eyes").err


@pytest.mark.slow
@given(rule_sets(house=True))
def test_any_rules_can_be_searched_for_clashes_and_asked_for_by_flags(rules):
    assert len(wording.clashes(rules)) <= len(rules.bonus)
    assert run("variants new mine --force", *preset.flags_for(rules)).code == 0
    shown = run("variants show mine --format json").json
    assert shown == shown | preset.write_rules(rules)


@pytest.mark.slow
def test_no_hint_sets_a_figure_against_itself():
    whys = [
        api.advise(roll, scores=[score, 20])["why"]
        for roll in combinations_with_replacement(range(1, 7), 3)
        for score in range(0, 40, 2)
    ]
    pairs = re.findall(r"([\d.]+)(?: points|% of games), against ([\d.]+)", "\n".join(whys))
    assert len(pairs) > 30
    assert [pair for pair in pairs if float(pair[0]) <= float(pair[1])] == []


def test_a_hint_names_a_move_that_is_as_good():
    assert "Just as good: re-roll the 1;" in run("advise 1,2,3 --scores 0,0 --target 3").out


@pytest.mark.parametrize(
    ("rolls", "said"),
    [
        ("4,5,6,4,5,6,1,1,1,4,5,3,1,2,3,1,1,1", "ana and bo shared the best turn of the game: 15"),
        ("1,2,4,1,2,3,1,2,3,1,2,3,1,2,3,1,2,3", "bo and cy were only 1 point behind"),
    ],
)
def test_equals_share_the_credit_after_a_game(rolls, said):
    assert said in run(f"play --players ana,bo,cy --turns 2 --rolls {rolls}", typed="s\n" * 6).out


def test_a_batchs_verdict_names_all_who_are_level():
    players = "a=bot:cautious,b=bot:cautious,c=bot:cautious"
    batch = run(f"play --players {players} --games 3 --target 1 --rolls 1,2,3,1,2,3,1,2,3")
    assert "Too close to call between a, b and c." in batch.out


@pytest.mark.parametrize(
    ("variant", "rolls", "score"),
    [("jackpot", "6,6,6", 65), ("jackpot", "5,5,5", 5), ("snake-eyes", "1,1,1", 0)],
)
def test_a_built_in_preset_does_what_its_sentence_says(variant, rolls, score):
    run(f"play --players ana --turns 2 --variant {variant} --rolls 4,5,6,{rolls}", typed="s\n")
    assert logged()[0]["players"][0]["score"] == score


@pytest.mark.parametrize(
    ("flags", "sentence"),
    [
        ("--from ship", "Not sailing (a roll that lacks 4, 5 or 6): the dice count 0."),
        ("--from ship", "Only the cargo counts (a roll with 4, 5 and 6): 15 points off."),
        ("--from jackpot", "For a tuple out on 1s, 2s, 3s, 4s or 5s: lose 10."),
        ("--bonus straight,points=-12", "For a straight: 12 points off."),
        ("--bonus straight,points=12 --lowest-wins", "For a straight: +12."),
        ("--bonus unless=at_least,total=9,penalty=2", "For a total under 9: lose 2."),
    ],
)
def test_a_rule_is_worded_as_a_person_would_say_it(flags, sentence):
    assert f"  {sentence}\n" in run(f"variants new mine {flags}").out
