from contextlib import suppress
from itertools import combinations_with_replacement, product

import pytest
from hypothesis import Phase, find, given, settings
from hypothesis import strategies as st
from hypothesis.errors import NoSuchExample

from tests.games.tuple_out import brute_force
from tests.games.tuple_out.strategies import rule_sets, rules_of
from tuple_out_cli.core.errors import IllegalMoveError, MoveError, UnreadableMoveError, UsageError
from tuple_out_cli.core.presets import find_preset
from tuple_out_cli.core.rule_keys import keys_of
from tuple_out_cli.games.tuple_out.bonuses import Bonus
from tuple_out_cli.games.tuple_out.game import GAME
from tuple_out_cli.games.tuple_out.notation import read_move, write_move
from tuple_out_cli.games.tuple_out.rules import MAX_POINTS, Rules, kept_dice, legal_moves
from tuple_out_cli.games.tuple_out.scoring import judge_roll

CLASSIC = Rules()


def test_all_216_first_rolls():
    for a, b, c in product(range(1, 7), repeat=3):
        hand = judge_roll(tuple(sorted((a, b, c))), CLASSIC)
        if a == b == c:
            expected = (True, 0, ())
        elif len({a, b, c}) == 2:
            expected = (False, a + b + c, (a ^ b ^ c,))
        else:
            expected = (False, a + b + c, tuple(sorted((a, b, c))))
        assert (hand.tupled_out, hand.points, hand.free) == expected


def assert_agrees_with_brute_force(rules):
    for dice in combinations_with_replacement(sorted(set(rules.faces)), rules.dice):
        hand = judge_roll(dice, rules, roll=0)  # No roll is the last that `max_rolls` allows.
        assert hand.points == brute_force.points(dice, rules)
        stop, *moves = legal_moves(hand, rules)
        assert stop == ()
        assert len(set(moves)) == len(moves)
        assert {move: kept_dice(hand, move, rules) for move in moves} == brute_force.rerolls(
            dice, rules
        )


@pytest.mark.slow
@given(rule_sets(most_dice=5) | rule_sets(house=True))
def test_scores_and_moves_match_a_brute_force(rules):
    assert_agrees_with_brute_force(rules)


@pytest.mark.parametrize("name", ["bonus", "four-dice", "d8", "all-or-nothing"])
def test_built_in_presets_match_a_brute_force(name):
    assert_agrees_with_brute_force(GAME.read_rules(find_preset(name).fields))


@pytest.mark.slow
def test_the_random_rule_sets_use_every_key():
    unused = {*keys_of(Rules), *keys_of(Bonus)}

    def uses_the_last_key(rules):
        for owner in (rules, *rules.bonus):
            unused.difference_update(key for key in keys_of(type(owner)) if key.is_set_in(owner))
        return not unused

    with suppress(NoSuchExample):
        search = settings(max_examples=500, phases=[Phase.generate])
        find(rule_sets(house=True), uses_the_last_key, settings=search)
    assert not unused


@pytest.mark.slow
@given(rule_sets(house=True))
def test_a_record_is_version_1_only_if_that_version_could_say_its_rules(rules):
    first_keys = {"dice", "faces", "tuple_at", "fix_at", "reroll", "target", "turns"}
    first_keys |= {"finish_round", "bonus"}
    first_bonus_keys = {"when", "points", "multiplier", "face", "total", "dice", "name"}
    first_conditions = {"straight", "pair", "no_pair", "all_odd", "all_even", "total", "exact"}
    written = GAME.write_rules(rules)
    is_old = set(written) <= first_keys and all(
        set(bonus) <= first_bonus_keys and bonus["when"] in first_conditions
        for bonus in written["bonus"]
    )
    assert (GAME.format_version(rules) == 1) == is_old


@pytest.mark.slow
@given(rule_sets(house=True))
def test_written_rules_read_back(rules):
    assert GAME.recorded_rules(GAME.write_rules(rules)) == rules
    assert GAME.recorded_rules(GAME.preset_keys(rules)) == rules


def test_multipliers_come_before_points_and_scores_have_bounds():
    bonus = [{"when": "straight", "points": 10}, {"when": "no_pair", "multiplier": 3}]
    assert judge_roll((1, 2, 3), rules_of(bonus=bonus)).points == 6 * 3 + 10
    assert judge_roll((1, 1, 2), rules_of(bonus=[{"when": "pair", "points": -9}])).points == 0
    assert judge_roll((1, 1, 1), rules_of(bonus=[{"when": "pair", "points": 9}])).points == 0
    assert (
        judge_roll((1, 1, 2), rules_of(bonus=[{"when": "pair", "multiplier": 1000}] * 9)).points
        == MAX_POINTS
    )


@pytest.mark.slow
@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"dice": 7, "faces": 3}, "every roll tuples out"),
        ({"faces": [4, 4, 4]}, "every roll tuples out"),
        ({"faces": 2, "bonus": [{"when": "pair", "multiplier": 0}]}, "nobody can ever score"),
        (
            {
                "dice": 10,
                "faces": 100,
                "bonus": [{"when": when, "points": -1000} for when in ("pair", "no_pair")],
            },
            "nobody can ever score",
        ),
    ],
)
def test_rules_under_which_nobody_scores_are_refused(keys, cause):
    with pytest.raises(UsageError, match=cause):
        rules_of(**keys)


@pytest.mark.slow
def test_one_scoring_roll_among_trillions_is_enough():
    nothing = [{"when": when, "multiplier": 0} for when in ("pair", "no_pair")]
    needle = {"when": "exact", "dice": list(range(1, 11)), "points": 1}
    rules = rules_of(dice=10, faces=100, bonus=[*nothing, needle])
    assert judge_roll(tuple(range(1, 11)), rules).points == 1


@pytest.mark.parametrize(
    ("typed", "move"),
    [("S", ()), (" stop ", ()), ("Roll", (1, 3, 6)), ("r", (1, 3, 6))]
    + [
        (typed, (1, 3))
        for typed in ("r 1 3", "3 1", "1,3", "R1, 3", "13", "re-roll 1 3", "\uff11 \uff13")
    ],
)
def test_moves_as_people_type_them(typed, move):
    assert read_move(typed, judge_roll((1, 3, 6), CLASSIC), CLASSIC) == move


@pytest.mark.parametrize(
    ("typed", "error", "cause"),
    [
        *(
            (typed, UnreadableMoveError, "not a move")
            for typed in ("y", "r,", "s 5", "r -5", "rs", "5.0")
        ),
        ("", UnreadableMoveError, "Nothing was typed"),
        ("r 9", IllegalMoveError, "No die shows 9"),
        ("2", IllegalMoveError, "The 2s are fixed"),
        ("5 5", IllegalMoveError, "Only one die shows 5"),
    ],
)
def test_a_typo_is_no_move(typed, error, cause):
    with pytest.raises(error, match=cause):
        read_move(typed, judge_roll((2, 2, 5), CLASSIC), CLASSIC)


def test_run_together_digits_are_one_value_on_large_dice():
    d20 = rules_of(faces=20)
    assert read_move("13", judge_roll((1, 3, 13), d20), d20) == (13,)


def test_all_or_nothing_refuses_part_of_the_dice():
    rules = rules_of(reroll="all")
    with pytest.raises(IllegalMoveError, match="every free die"):
        read_move("1", judge_roll((1, 3, 6), rules), rules)


@pytest.mark.slow
@given(rule_sets(), st.data())
def test_any_text_is_a_legal_move_or_a_clear_error(rules, data):
    dice = data.draw(
        st.lists(st.sampled_from(rules.faces), min_size=rules.dice, max_size=rules.dice)
    )
    hand = judge_roll(tuple(sorted(dice)), rules)
    moves = legal_moves(hand, rules)
    assert [read_move(write_move(move), hand, rules) for move in moves] == moves
    for typed in data.draw(
        st.lists(st.text("rs 012345,-\xb2\u0663") | st.text(), min_size=10, max_size=10)
    ):
        try:
            assert read_move(typed, hand, rules) in moves
        except MoveError as error:
            assert str(error).endswith(".")
