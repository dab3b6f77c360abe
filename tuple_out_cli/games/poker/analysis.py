"""The analysis works out the exact return of a pay table under perfect play.

Call any subset of a deal a *part*. How many hands of each class contain a part depends only on its
ranks and on whether it is all of one suit, so about 11,000 counts serve every part there is.
Inclusion-exclusion over the discards turns the counts of a deal's 32 parts into those of its 32
holds. Deals are taken as 6,175 sets of ranks times 51 ways for five cards to share suits.
All of it is done in whole numbers, so holds that tie really do.
"""

from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations, combinations_with_replacement, cycle, product, repeat
from math import comb, factorial, perm, prod, sqrt

import msgspec
import numpy as np
from numpy.typing import NDArray

from tuple_out_cli.core.cards import DECK, RANKS, SUITS
from tuple_out_cli.core.progress import Report, long_task
from tuple_out_cli.games.poker.odds import COMMON_DRAWS, DISCARD_STEPS, HOLDS, SCALES, count_finals
from tuple_out_cli.games.poker.rules import HAND_SIZE, HANDS, PLACES, Hand, Hold, Rules

Numbers = NDArray[np.int64]
Ranks = tuple[int, ...]  # These are indexes into RANKS, lowest first.
Pattern = tuple[int, ...]  # This has a suit for each place, numbered in order of first appearance.

_BASE = len(SUITS) + 1  # A part's key has a digit for each rank: how many of it the part holds.
_ORDERS = factorial(len(SUITS))


class Returns(msgspec.Struct):
    """These are the figures of one hand under perfect play, for each $1 bet."""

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
    """Give how often each class is the final hand, when every deal gets its best hold."""
    keys, containing = _count_parts()
    part_pays = containing @ np.array(rules.pays, np.int64)
    rank_sets = list(_rank_sets(HAND_SIZE))
    ranks = np.array(rank_sets, np.int64).T  # These are held by [place, set of ranks].
    # Equal ranks can take their suits in any order, so such deals are met several times over.
    shares = np.array([_ORDERS // _orders_of_equal_ranks(each) for each in rank_sets], np.int64)
    digits = _BASE**ranks
    unsuited_keys = [2 * digits[list(hold)].sum(axis=0) for hold in HOLDS]
    unsuited_parts = np.searchsorted(keys, unsuited_keys)
    signs = np.array([[_sign(hold, part) for hold in HOLDS] for part in HOLDS], np.int64)
    scales = np.array(SCALES, np.int64)

    uses = np.zeros(len(keys), np.int64)  # Each part's counts enter the total with this weight.
    patterns = list(_suit_patterns())
    for done, pattern in enumerate(patterns):
        report(done / len(patterns))
        possible = _possible_deals(ranks, pattern)
        suited = np.array([_is_suited(hold, pattern) for hold in HOLDS], np.int64)
        parts = unsuited_parts[:, possible] + suited[:, None]  # These are held by [hold, deal].
        paid = part_pays[parts]
        for row, with_discard in DISCARD_STEPS:
            paid[row] -= paid[with_discard]
        best_holds = (paid * scales[:, None]).argmax(axis=0)
        ways_to_name_suits = perm(len(SUITS), len(set(pattern)))
        weights = shares[possible] * ways_to_name_suits * scales[best_holds]
        signed_weights = signs[:, best_holds] * weights
        np.add.at(uses, parts.ravel(), signed_weights.ravel())
    whole = comb(len(DECK), HAND_SIZE) * COMMON_DRAWS * _ORDERS
    totals = (uses @ containing).tolist()
    return {hand: Fraction(total, whole) for hand, total in zip(HANDS, totals, strict=True)}


def _rank_sets(size: int) -> Iterator[Ranks]:
    """Give every choice of ranks for so many cards, which five of one rank is not."""
    for ranks in combinations_with_replacement(range(len(RANKS)), size):
        if size <= len(SUITS) or ranks[0] != ranks[-1]:
            yield ranks


def _orders_of_equal_ranks(ranks: Ranks) -> int:
    return prod(factorial(ranks.count(rank)) for rank in set(ranks))


def _suit_patterns() -> Iterator[Pattern]:
    """Give every way for five cards to share suits."""
    for pattern in product(range(len(SUITS)), repeat=HAND_SIZE):
        suits_as_they_appear = list(dict.fromkeys(pattern))
        if suits_as_they_appear == list(range(len(suits_as_they_appear))):
            yield pattern


def _is_suited(hold: Hold, pattern: Pattern) -> bool:
    suits = {pattern[place] for place in hold}
    return len(hold) > 1 and len(suits) == 1


def _possible_deals(ranks: Numbers, pattern: Pattern) -> NDArray[np.bool_]:
    """Say which sets of ranks can take these suits without holding one card twice."""
    possible = np.ones(ranks.shape[1], bool)
    for one, other in combinations(PLACES, 2):
        if pattern[one] == pattern[other]:
            possible &= ranks[one] != ranks[other]
    return possible


def _count_parts() -> tuple[Numbers, Numbers]:
    """Give each part's key, in order, and the hands of each class that contain the part.

    A part that is two or more cards of one suit comes right after its unsuited twin.
    """
    rows = {}
    for size in range(HAND_SIZE + 1):
        for ranks in _rank_sets(size):
            key = 2 * sum(_BASE**rank for rank in ranks)
            rows[key] = _hands_containing(ranks, cycle(SUITS))
            if size > 1 and len(set(ranks)) == size:
                rows[key + 1] = _hands_containing(ranks, repeat(SUITS[0]))
    keys = sorted(rows)
    return np.array(keys, np.int64), np.array([rows[key] for key in keys], np.int64)


def _hands_containing(ranks: Ranks, suits: Iterator[str]) -> list[int]:
    finals = count_finals(tuple(RANKS[rank] + next(suits) for rank in ranks))
    return [finals.get(hand, 0) for hand in HANDS]


def _sign(hold: Hold, part: Hold) -> int:
    """Say how the hands that contain a part count toward those that a hold can become."""
    if not set(hold) <= set(part):
        return 0
    discards = len(part) - len(hold)
    return -1 if discards % 2 else 1
