"""Hands, holds and pay tables, against brute force and published figures."""

import random
from collections import Counter
from fractions import Fraction
from itertools import combinations, product
from math import comb, prod

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.games.poker.brute_force import CARDS, CLASSES, every_hand, finals_of_every_hold
from tuple_out_cli.core.presets import find_preset
from tuple_out_cli.core.results import as_json
from tuple_out_cli.games.poker.analysis import final_chances
from tuple_out_cli.games.poker.game import GAME
from tuple_out_cli.games.poker.odds import count_finals, rank_holds
from tuple_out_cli.games.poker.rules import MAX_PAY, Rules, judge

DEALT = [4, 36, 624, 3744, 5108, 10_200, 54_912, 123_552, 337_920, 760_320, 1_302_540]
RARE_DEALS = [
    "Ah Kh Qh Jh Th",
    "5s 4s 3s 2s As",
    "Jc Jd Jh Js 2c",
    "Tc Td Th Ks Kc",
    "Qd Kd Ad 2d 3d",
    "9c Tc Jc Qc Jd",
]
deals = st.lists(st.sampled_from(CARDS), min_size=5, max_size=5, unique=True).map(tuple)


def unwatched(share):
    assert 0 <= share <= 1


def preset(name):
    return GAME.read_rules(find_preset(name).fields)


@pytest.mark.slow
def test_all_2_598_960_hands_fall_into_their_classes():
    judged = list(map(judge, combinations(CARDS, 5)))
    assert Counter(judged) == dict(zip(CLASSES, DEALT, strict=True))
    assert judged == [CLASSES[index] for index in every_hand()[1].tolist()]


def test_counting_from_no_cards_gives_the_same_totals():
    assert count_finals(()) == dict(zip(CLASSES, DEALT, strict=True))


@pytest.mark.slow
@given(deals, st.randoms())
def test_the_order_of_the_cards_does_not_matter(dealt, rng):
    mixed = tuple(rng.sample(dealt, 5))
    assert judge(mixed) == judge(dealt)
    one, other = (
        {frozenset(option.cards): option.finals for option in rank_holds(cards, Rules())}
        for cards in (dealt, mixed)
    )
    assert one == other


def test_the_two_reference_holds():
    options = rank_holds(("Ah", "Qs", "Jd", "7h", "5c"), Rules())
    returns = {option.cards: option.expected_return for option in options}
    assert len(returns) == 32
    assert options[0].cards == ("Qs", "Jd")
    assert returns["Qs", "Jd"] == Fraction(8095, 16215)
    assert returns["Ah", "Qs", "Jd"] == Fraction(493, 1081)


@pytest.mark.slow
@pytest.mark.parametrize("case", [*RARE_DEALS, *range(24)])
def test_every_hold_matches_brute_force_under_any_pay_table(case):
    rng = random.Random(case)
    dealt = tuple(case.split() if isinstance(case, str) else rng.sample(CARDS, 5))
    pays = {name: rng.choice((0, 1, 7, 800, MAX_PAY)) for name in CLASSES}
    options = rank_holds(dealt, Rules(pays=tuple(pays.values())))
    expected = finals_of_every_hold(dealt)
    assert {option.hold: option.finals for option in options} == expected
    for option in options:
        finals = expected[option.hold]
        paid = sum(pays[name] * ways for name, ways in finals.items())
        paying = sum(ways for name, ways in finals.items() if pays[name])
        assert option.expected_return == Fraction(paid, sum(finals.values()))
        assert option.paying_chance == Fraction(paying, sum(finals.values()))
    returns = [option.expected_return for option in options]
    assert returns == sorted(returns, reverse=True)


def test_of_equal_holds_the_one_with_more_cards_comes_first():
    first, second, *_ = rank_holds(("Jc", "2c", "Jd", "Jh", "Js"), Rules())
    assert first.expected_return == second.expected_return == 25
    assert (len(first.hold), second.hold) == (5, (0, 2, 3, 4))


@pytest.mark.slow
@pytest.mark.parametrize(("name", "expected"), [("poker", 0.98373457), ("full-pay", 0.99543904)])
def test_the_two_reference_returns(name, expected):
    analysis = as_json(GAME.analyze(preset(name)))
    assert analysis["expected_return"] == pytest.approx(expected, abs=1e-8)
    assert sum(analysis["frequencies"].values()) == pytest.approx(1, abs=1e-12)
    by_hand = (preset(name).pay(hand) * chance for hand, chance in analysis["frequencies"].items())
    assert sum(by_hand) == pytest.approx(expected, abs=1e-8)


@pytest.mark.slow
def test_full_pay_gives_the_published_table_to_the_last_digit():
    """The Wizard of Odds' combinations for 9/6 Jacks or Better, out of 19,933,230,517,200."""
    chances = final_chances(preset("full-pay"), unwatched)
    *paying, low_pair, high_card = (chance * 19_933_230_517_200 for chance in chances.values())
    assert paying == [
        493_512_264,
        2_178_883_296,
        47_093_167_764,
        229_475_482_596,
        219_554_786_160,
        223_837_565_784,
        1_484_003_070_324,
        2_576_946_164_148,
        4_277_372_890_968,
    ]
    assert low_pair + high_card == 10_872_274_993_896


@pytest.mark.slow
def test_where_every_hand_pays_the_most_allowed_nothing_is_drawn_and_nothing_overflows():
    analysis = as_json(GAME.analyze(Rules(pays=(MAX_PAY,) * 11)))
    assert (analysis["expected_return"], analysis["standard_deviation"]) == (MAX_PAY, 0)
    assert list(analysis["frequencies"].values()) == [ways / 2_598_960 for ways in DEALT]


@pytest.mark.slow
def test_where_only_the_royal_pays_the_analysis_matches_a_direct_count():
    """Here a deal matters only by how many royal cards it has in each suit."""

    royals = Fraction()
    for counts in product(range(6), repeat=4):
        if sum(counts) <= 5:
            ways = prod(comb(5, count) for count in counts) * comb(32, 5 - sum(counts))
            keeping = Fraction(1, comb(47, 5 - max(counts))) if max(counts) else 0
            royals += ways * max(keeping, Fraction(counts.count(0), comb(47, 5)))
    chances = final_chances(Rules(pays=(1, *[0] * 10)), unwatched)
    assert chances["royal_flush"] == royals / 2_598_960
