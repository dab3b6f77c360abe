"""Every five-card hand, classed by code that shares nothing with the game's."""

from functools import cache
from itertools import chain, combinations

import numpy as np

CARDS = [rank + suit for rank in "23456789TJQKA" for suit in "cdhs"]
CLASSES = [
    "royal_flush",
    "straight_flush",
    "four_of_a_kind",
    "full_house",
    "flush",
    "straight",
    "three_of_a_kind",
    "two_pair",
    "jacks_or_better",
    "one_pair",
    "high_card",
]


@cache
def every_hand():
    """The hands of `combinations(CARDS, 5)`, with a row for each place, and their classes."""
    cards = np.fromiter(chain.from_iterable(combinations(range(52), 5)), np.int8)
    cards = cards.reshape(-1, 5).T.copy()
    ranks, suits = cards // 4 + 2, cards % 4
    # Equal pairs of cards: 1 in a pair, 2 in two pair, 3 in trips, 4 in a full house, 6 in quads.
    alike = sum((ranks[a] == ranks[b]).astype(np.int8) for a, b in combinations(range(5), 2))
    flush = (suits == suits[0]).all(axis=0)
    straight = (alike == 0) & ((ranks[4] - ranks[0] == 4) | ((ranks[3] == 5) & (ranks[4] == 14)))
    high_pair = ((ranks[1:] == ranks[:-1]) & (ranks[1:] >= 11)).any(axis=0)
    tests = [
        straight & flush & (ranks[0] == 10),
        straight & flush,
        alike == 6,
        alike == 4,
        flush,
        straight,
        alike == 3,
        alike == 2,
        high_pair,
        alike == 1,
    ]
    return cards, np.select(tests, np.arange(10, dtype=np.int16), 10)


def finals_of_every_hold(dealt):
    """Each hand in the deck is a result of just one hold: the dealt cards that it contains."""
    cards, classes = every_hand()
    bits = np.zeros(52, np.int16)
    bits[[CARDS.index(card) for card in dealt]] = 1, 2, 4, 8, 16
    holds = sum(bits[place] for place in cards)
    counts = np.bincount(holds * 11 + classes, minlength=32 * 11).reshape(32, 11).tolist()
    return {
        tuple(place for place in range(5) if mask >> place & 1): {
            name: ways for name, ways in zip(CLASSES, counts[mask], strict=True) if ways
        }
        for mask in range(32)
    }
