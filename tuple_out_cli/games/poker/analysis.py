"""The exact return of a pay table under perfect play.

Call any subset of a deal a *part*. How many hands of each class contain a part depends only on its
ranks and on whether it is all of one suit, so about 11,000 counts serve every part there is.
Inclusion-exclusion over the discards turns the counts of a deal's 32 parts into those of its 32
holds. Deals are taken as 6,175 sets of ranks times 51 ways for five cards to share suits.
All of it is done in whole numbers, so holds that tie really do.
"""

from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations, combinations_with_replacement, cycle, product
from math import comb, factorial, lcm, perm, prod, sqrt

import msgspec
import numpy as np
from numpy.typing import NDArray

from tuple_out_cli.core.cards import DECK, RANKS, SUITS
from tuple_out_cli.core.progress import Report, long_task
from tuple_out_cli.games.poker.advice import HOLDS
from tuple_out_cli.games.poker.hands import HAND_SIZE, HANDS, PLACES, Hand
from tuple_out_cli.games.poker.odds import count_finals
from tuple_out_cli.games.poker.rules import Rules

Numbers = NDArray[np.int64]
Ranks = tuple[int, ...]  # indexes into RANKS, lowest first
Pattern = tuple[int, ...]  # a suit for each place, numbered in order of first appearance

_BASE = len(SUITS) + 1  # a part's key has a digit for each rank: how many of it the part holds
_ORDERS = factorial(len(SUITS))
_DRAWS = [comb(len(DECK) - HAND_SIZE, HAND_SIZE - len(hold)) for hold in HOLDS]
_COMMON_DRAWS = lcm(*_DRAWS)


class Returns(msgspec.Struct):
    expected_return: float
    standard_deviation: float
    paying_chance: float
    exact: bool
    frequencies: dict[str, float]


def analyze(rules: Rules) -> Returns:
    with long_task("Solving the game") as report:
        chances = final_chances(rules, report)
    mean = sum(chance * rules.pay(hand) for hand, chance in chances.items())
    variance = sum(chance * (rules.pay(hand) - mean) ** 2 for hand, chance in chances.items())
    return Returns(
        expected_return=float(mean),
        standard_deviation=sqrt(variance),
        paying_chance=float(sum(chances[hand] for hand in HANDS if rules.pay(hand))),
        exact=True,
        frequencies={hand.value: float(chance) for hand, chance in chances.items()},
    )


def final_chances(rules: Rules, report: Report) -> dict[Hand, Fraction]:
    """How often each class is the final hand, when every deal gets its best hold."""
    keys, containing = _count_parts()
    part_pays = containing @ np.array(rules.pays, np.int64)
    rank_sets = list(_rank_sets(HAND_SIZE))
    ranks = np.array(rank_sets, np.int64).T
    # Equal ranks can take their suits in any order, so such deals are met several times over.
    shares = np.array([_ORDERS // _orders_of_equal_ranks(each) for each in rank_sets], np.int64)
    digits = _BASE**ranks
    unsuited = np.searchsorted(keys, [2 * digits[list(hold)].sum(axis=0) for hold in HOLDS])
    signs = np.array([[_sign(hold, part) for part in HOLDS] for hold in HOLDS], np.int64)
    per_draw = _COMMON_DRAWS // np.array(_DRAWS, np.int64)

    uses = np.zeros(len(keys), np.int64)  # of each part's counts in the total, signed and weighted
    patterns = list(_suit_patterns())
    for done, pattern in enumerate(patterns):
        report(done / len(patterns))
        possible = _possible_deals(ranks, pattern)
        suited = [[len({pattern[place] for place in hold}) == 1 < len(hold)] for hold in HOLDS]
        parts = unsuited[:, possible] + np.array(suited)
        best = (_without_discards(part_pays[parts]) * per_draw[:, None]).argmax(axis=0)
        weights = shares[possible] * perm(len(SUITS), len(set(pattern))) * per_draw[best]
        np.add.at(uses, parts.ravel(), (signs.T[:, best] * weights).ravel())
    whole = comb(len(DECK), HAND_SIZE) * _COMMON_DRAWS * _ORDERS
    totals = (uses @ containing).tolist()
    return {hand: Fraction(total, whole) for hand, total in zip(HANDS, totals, strict=True)}


def _rank_sets(size: int) -> Iterator[Ranks]:
    for ranks in combinations_with_replacement(range(len(RANKS)), size):
        if size <= len(SUITS) or ranks[0] != ranks[-1]:
            yield ranks


def _orders_of_equal_ranks(ranks: Ranks) -> int:
    return prod(factorial(ranks.count(rank)) for rank in set(ranks))


def _suit_patterns() -> Iterator[Pattern]:
    for pattern in product(range(len(SUITS)), repeat=HAND_SIZE):
        if all(pattern[place] <= max(pattern[:place], default=-1) + 1 for place in PLACES):
            yield pattern


def _possible_deals(ranks: Numbers, pattern: Pattern) -> NDArray[np.bool_]:
    """The sets of ranks that can wear these suits without holding one card twice."""
    possible = np.ones(ranks.shape[1], bool)
    for one, other in combinations(PLACES, 2):
        if pattern[one] == pattern[other]:
            possible &= ranks[one] != ranks[other]
    return possible


def _count_parts() -> tuple[Numbers, Numbers]:
    """Each part's key, in order, and the hands of each class that contain the part.

    A part that is two or more cards of one suit comes right after its unsuited twin.
    """
    rows = {}
    for size in range(HAND_SIZE + 1):
        for ranks in _rank_sets(size):
            key = 2 * sum(_BASE**rank for rank in ranks)
            can_be_suited = len(set(ranks)) == size > 1
            for suited, suits in enumerate((SUITS, SUITS[0])[: 1 + can_be_suited]):
                part = zip(ranks, cycle(suits))
                finals = count_finals(tuple(RANKS[rank] + suit for rank, suit in part))
                rows[key + suited] = [finals.get(hand, 0) for hand in HANDS]
    keys = sorted(rows)
    return np.array(keys, np.int64), np.array([rows[key] for key in keys], np.int64)


def _sign(hold: tuple[int, ...], part: tuple[int, ...]) -> int:
    """How the hands that contain a part count toward those that a hold can become."""
    return (-1) ** (len(part) - len(hold)) if set(hold) <= set(part) else 0


# For each place in turn, each hold without it and the same hold with it.
_STEPS = [
    (row, HOLDS.index(tuple(sorted((*hold, place)))))
    for place in PLACES
    for row, hold in enumerate(HOLDS)
    if place not in hold
]


def _without_discards(totals: Numbers) -> Numbers:
    """Apply `_sign` to rows of parts in place, in 80 subtractions where a product takes 1,024."""
    for row, with_discard in _STEPS:
        totals[row] -= totals[with_discard]
    return totals
