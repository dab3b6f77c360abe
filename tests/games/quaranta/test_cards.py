"""What is a meld, and what it is worth."""

from itertools import combinations

import pytest

from tests.games.quaranta import oracle
from tests.games.quaranta.tables import meld
from tuple_out_cli.core.cards import DECK
from tuple_out_cli.core.errors import IllegalMoveError
from tuple_out_cli.games.quaranta.cards import addable_faces, make_meld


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


@pytest.mark.slow
def test_every_choice_from_one_suit_is_judged_as_the_oracle_does():
    choices = [faces for size in range(1, 14) for faces in combinations(DECK[:13], size)]
    runs = list(melds_among(choices))
    assert {frozenset(run.faces) for run in runs} == set(
        map(frozenset, filter(oracle.is_run, choices))
    )
    for run in runs:
        assert set(addable_faces(run)) == {
            face for face in DECK if oracle.is_run((*run.faces, face))
        }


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
