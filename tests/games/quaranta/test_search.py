"""The search for openings, checked by brute force."""

import random

import pytest

from tests.games.quaranta import oracle
from tests.games.quaranta.tables import Table
from tuple_out_cli.games.quaranta.cards import PACK
from tuple_out_cli.games.quaranta.rules import contract_numbered
from tuple_out_cli.games.quaranta.search import openings
from tuple_out_cli.games.quaranta.state import Lay


@pytest.mark.parametrize("number", range(1, 9))
@pytest.mark.slow
def test_the_search_finds_an_opening_exactly_when_brute_force_does(number):
    rng, verdicts = random.Random(number), set()
    for _ in range(120):
        ranks = (oracle.RANKS * 2)[rng.randrange(13) :][: rng.randint(4, 8)]
        suits = "cdhs"[: rng.randint(2, 4)]
        pool = [card for card in PACK if card == "*" or (card[0] in ranks and card[1] in suits)]
        hand = rng.sample(pool, rng.randint(7, 10))
        table = Table(" ".join(hand), contract=number)
        found = openings(tuple(hand), contract_numbered(number))
        assert bool(found) == oracle.can_open(number, hand), hand
        assert all(table.engine.apply(table.state, Lay(melds))[0].opened[0] for melds in found)
        verdicts.add(bool(found))
    assert verdicts == {True, False}
