"""Melds, contracts and the search for openings."""

import random
from itertools import combinations

import pytest

from tests.games.quaranta import oracle
from tests.games.quaranta.tables import Table, cards, meld
from tuple_out_cli.core.cards import DECK
from tuple_out_cli.core.errors import IllegalMoveError
from tuple_out_cli.games.quaranta.contracts import contract
from tuple_out_cli.games.quaranta.melds import make_meld, room
from tuple_out_cli.games.quaranta.moves import Lay
from tuple_out_cli.games.quaranta.openings import openings
from tuple_out_cli.games.quaranta.pack import PACK, hand_points


def melds_among(choices):
    for faces in choices:
        try:
            yield make_meld(faces)
        except IllegalMoveError:
            continue


def test_three_cards_make_the_52_sets_and_48_runs():
    found = list(melds_among(combinations(DECK, 3)))
    assert (len(found), sum(each.is_set for each in found)) == (13 * 4 + 4 * 12, 13 * 4)
    assert all(oracle.is_meld(each.faces) for each in found)


def test_every_choice_from_one_suit_is_judged_as_the_oracle_does():
    choices = [faces for size in range(1, 14) for faces in combinations(DECK[:13], size)]
    runs = list(melds_among(choices))
    assert {frozenset(run.faces) for run in runs} == set(
        map(frozenset, filter(oracle.is_run, choices))
    )
    for run in runs:
        assert set(room(run)) == {face for face in DECK if oracle.is_run((*run.faces, face))}


@pytest.mark.parametrize(
    ("text", "worth"),
    [("Ac 2c 3c", 6), ("Qc Kc Ac", 31), ("Ac Ad Ah", 33), ("9c Tc Jc", 29), ("2c 2d 2h 2s", 8)],
)
def test_an_ace_is_worth_11_but_1_below_a_two(text, worth):
    assert meld(text).worth == worth


@pytest.mark.parametrize(
    ("text", "rule"),
    [
        ("7c", "one card alone"),
        ("7c 7c 7d", "different suits"),
        ("7c 7d *=7d", "different suits"),
        ("7c 8c", "three cards or more"),
        ("7c 8c Tc", "no gap"),
        ("7c 8c 8c 9c", "each rank once"),
        ("Kc Ac 2c", "does not wrap"),
        ("7c 8d 9c", "a run is one suit"),
    ],
)
def test_what_is_no_meld_is_told_why(text, rule):
    with pytest.raises(IllegalMoveError, match=rule):
        meld(text)


def opening(number, melds, spare="9d"):
    hand = [word.partition("=")[0] for word in f"{melds} {spare}".replace("/", "").split()]
    return Table(" ".join(hand), contract=number).play(f"lay {melds}")


@pytest.mark.parametrize(
    ("number", "melds"),
    [
        (1, "Jh Js"),
        (1, "Ac Ad"),
        (2, "2c 2d / Kh Ks"),
        (2, "Qc Qd / Ah As"),
        (3, "2c 2d 2s"),
        (4, "2h 2s / 7c 7d 7s"),
        (5, "Tc Jc Qc Kc"),
        (5, "Ac Ad Ah / 2s 3s 4s"),
        (5, "Ac 2c 3c 4c / Kd Kh Ks"),
        (6, "5c 5d 5h 5s"),
        (7, "Ac 2c 3c 4c 5c"),
        (7, "Th Jh Qh Kh Ah"),
        (8, "2c 3c 4c 5c / 7c 7d 7h / Jh Qh Kh / 5d 5h 5s"),
        (8, "2c 3c *=4c 5c / 7c 7d *=7h / 9h Th Jh Qh Kh Ah"),
    ],
)
def test_openings_that_pass(number, melds):
    state = opening(number, melds)
    assert state.opened[0]
    assert state.hands[0] == ("9d",)
    assert len(state.table) == melds.count("/") + 1


@pytest.mark.parametrize(
    ("number", "melds", "rule"),
    [
        (1, "Th Ts", "too low"),
        (1, "Jh Jh", "different suits"),
        (1, "Jh Js Jd", "exactly"),
        (1, "Jh *=Js", "no joker"),
        (1, "Jh Js / Qh Qs", "exactly"),
        (2, "2c 2d / Th Ts", "too low"),
        (2, "Kc Kd / Kh Ks", "different ranks"),
        (2, "Kc Kd", "exactly"),
        (2, "Kc Kd / 2c 2d 2h", "exactly"),
        (3, "2c 3c 4c", "exactly"),
        (3, "2c 2d 2h 2s", "exactly"),
        (3, "2c 2d *=2h", "no joker"),
        (4, "7c 7d 7s / 7h 7c", "different ranks"),
        (4, "7c 8c 9c / 2h 2s", "exactly"),
        (4, "7c 7d 7s / 2c 2h 2s", "exactly"),
        (5, "9c Tc Jc Qc", "only 39"),
        (5, "Ac 2c 3c / Ad Ah As", "only 39"),
        (5, "Kc Kd Kh / Qc Qd", "pair is too short"),
        (5, "Tc Jc Qc *=Kc", "no joker"),
        (6, "5c 5d 5h", "exactly"),
        (6, "5c 5d 5h 5h", "different suits"),
        (6, "5c 6c 7c 8c", "exactly"),
        (6, "5c 5d 5h *=5s", "no joker"),
        (7, "2c 3c 4c 5c", "exactly"),
        (7, "2c 3c 4c 5c 6c 7c", "exactly"),
        (7, "Qc Kc Ac 2c 3c", "does not wrap"),
        (7, "2c 3c 4c 5c *=6c", "no joker"),
        (8, "2c 3c 4c 5c / 7c 7d", "pair is too short"),
        (8, "2c *=3c *=4c 5c", "at most one joker"),
    ],
)
def test_near_misses_fail_with_their_rule(number, melds, rule):
    with pytest.raises(IllegalMoveError, match=rule):
        opening(number, melds)


@pytest.mark.parametrize(("spare", "rule"), [("9d 9h", "leaves 2 cards"), ("", "must remain")])
def test_all_down_leaves_exactly_one_card(spare, rule):
    with pytest.raises(IllegalMoveError, match=rule):
        opening(8, "2c 3c 4c / 7c 7d 7h", spare)


@pytest.mark.parametrize("number", range(1, 9))
def test_the_search_finds_an_opening_exactly_when_brute_force_does(number):
    rng, verdicts = random.Random(number), set()
    for _ in range(120):
        ranks = (oracle.RANKS * 2)[rng.randrange(13) :][: rng.randint(4, 8)]
        suits = "cdhs"[: rng.randint(2, 4)]
        pool = [card for card in PACK if card == "*" or (card[0] in ranks and card[1] in suits)]
        hand = rng.sample(pool, rng.randint(7, 10))
        table = Table(" ".join(hand), contract=number)
        found = openings(tuple(hand), contract(number))
        assert bool(found) == oracle.can_open(number, hand), hand
        assert all(table.engine.apply(table.state, Lay(melds))[0].opened[0] for melds in found)
        verdicts.add(bool(found))
    assert verdicts == {True, False}


@pytest.mark.parametrize(
    ("hand", "points"),
    [
        ("", 0),
        ("2c 9d Th", 21),
        ("Jc Qd Kh", 30),
        ("Ac 5d", 6),
        ("Ac Ac", 22),
        ("Ac Ad Ah 2c", 35),
        ("* Ac", 26),
        ("* * * Kc Kd 4c", 99),
        ("* * * Kc Kd 6c", 100),
    ],
)
def test_scoring(hand, points):
    assert hand_points(cards(hand)) == points
