"""Picked cards are split into melds as a search of every partition would split them."""

from collections import Counter
from contextlib import suppress
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.games.quaranta.tables import Table
from tuple_out_cli.core.cards import DECK
from tuple_out_cli.core.errors import IllegalMoveError, MoveError
from tuple_out_cli.games.quaranta.cards import JOKER, by_suit, cards_in, make_meld, without
from tuple_out_cli.games.quaranta.page.picks import lines_meant, splits

CLOSE_CARDS = [rank + suit for rank in "A234" for suit in "cdh"] * 2 + [JOKER] * 2


def melds_of(cards):
    plain = [card for card in cards if card != JOKER]
    wilds = {0: [None], 1: DECK}.get(len(cards) - len(plain), [])
    for wild in wilds:
        with suppress(IllegalMoveError):
            yield make_meld([*plain, wild] if wild else plain, wild)


def every_split(cards):
    if not cards:
        return {()}
    ways = set()
    for size in range(2, len(cards)):
        for others in set(combinations(cards[1:], size)):
            for meld in melds_of((cards[0], *others)):
                for rest in every_split(without(cards[1:], others)):
                    ways.add(tuple(sorted((str(meld), *rest))))
    return ways


@pytest.mark.slow
@given(st.permutations(CLOSE_CARDS), st.integers(3, 7), st.booleans())
def test_splits_are_those_of_a_search_of_every_partition(pack, size, adds_run):
    cards = by_suit([*pack[:size], *(("2c", "3c", "4c") if adds_run else ())][-7:])
    found = splits(cards, 3)
    assert {tuple(sorted(map(str, melds))) for melds in found} == every_split(cards)
    assert all(Counter(cards_in(melds)) == Counter(cards) for melds in found)


@pytest.mark.parametrize(
    ("table", "tapped", "meant"),
    [
        (Table("4c 4d Jh Js 9s", contract=2), "lay 4c Jh 4d Js", ["lay 4c 4d / Jh Js"]),
        (Table("2c 3c 4c 5c 6c 7c 9s", is_open=True), "lay 2c 3c 4c 5c 6c 7c", None),
        (Table("7c 7d * 9s", is_open=True), "lay 7c 7d *", ["lay 7c 7d *=7h", "lay 7c 7d *=7s"]),
        (Table("4c 6c * 9s", is_open=True), "lay 4c 6c *", ["lay 4c *=5c 6c"]),
        (Table("* 9s", is_open=True, melds="4c 5c 6c"), "add * 1", ["add *=3c 1", "add *=7c 1"]),
        (Table("8c * 9s", is_open=True, melds="4c 5c 6c"), "add 8c * 1", ["add 8c *=7c 1"]),
        (Table("5c 9s", is_open=True, melds="4c *=5c 6c"), "add 5c 1", ["swap 5c 1"]),
    ],
)
def test_what_a_tap_means(table, tapped, meant):
    assert lines_meant(tapped, table.view) == (meant or [tapped])


@pytest.mark.parametrize(
    ("tapped", "rule"),
    [
        ("lay", "Tap the cards to lay"),
        ("add 1", "Tap the cards to add"),
        ("discard 4c 4d", "Only one card"),
        ("lay 4c 4d", "too low"),
        ("lay 4c Jh", "make no melds"),
        ("lay Ah As", "do not hold"),
    ],
)
def test_a_refused_tap_names_the_rule(tapped, rule):
    with pytest.raises(MoveError, match=rule):
        lines_meant(tapped, Table("4c 4d Jh 9s", contract=1).view)


def test_a_stray_card_is_named():
    with pytest.raises(MoveError, match="The 9s fits in none"):
        lines_meant("lay 4c 5c 6c 9s", Table("4c 5c 6c 9s 2h", is_open=True).view)


def test_a_last_joker_is_refused_for_being_last():
    with pytest.raises(MoveError, match="discard"):
        lines_meant("add * 1", Table("*", is_open=True, melds="4c 5c 6c").view)


def test_every_reading_is_offered():
    """Each of the four jokers can be either of two cards."""
    table = Table("3c 4c 8d 9d Qh Qs 6h 6d * * * * 2s", is_open=True)
    assert len(lines_meant("lay 3c 4c 8d 9d Qh Qs 6h 6d * * * *", table.view)) == 2**4
