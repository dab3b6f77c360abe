"""The exact worth of a hold comes from counting its draws, without dealing any of them.

`count_finals` does the counting. `rank_holds` gives every figure of one deal's 32 holds, and
`loss_of` gives just one figure, quickly enough for a whole log of hands.
"""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import combinations
from math import comb, lcm, prod
from typing import NamedTuple

from tuple_out_cli.core.cards import DECK, RANKS, SUITS, rank_of, suit_of
from tuple_out_cli.core.fields import Json
from tuple_out_cli.games.poker.rules import (
    HAND_SIZE,
    JACK,
    PLACES,
    STRAIGHTS,
    Cards,
    Hand,
    Hold,
    Matches,
    Rules,
    held_cards,
    judge,
    matched_hand,
    straight_hand,
)

# Counting the draws

_ALL_RANKS = range(2, 2 + len(RANKS))


def count_finals(held: Cards, discarded: Cards = ()) -> Counter[Hand]:
    """Count the ways to fill the hand from the rest of the deck, by the class that each makes."""
    if len(held) == HAND_SIZE:
        return Counter([judge(held)])
    ranks = [rank_of(card) for card in held]
    gone = [(rank_of(card), suit_of(card)) for card in held + discarded]
    left = dict.fromkeys(_ALL_RANKS, len(SUITS))
    for rank, _ in gone:
        left[rank] -= 1
    finals = _count_by_matches(ranks, left)
    if finals[Hand.HIGH_CARD]:
        suited_left = []
        for suit in SUITS:
            if all(suit_of(card) == suit for card in held):
                suited_left.append({rank for rank in _ALL_RANKS if (rank, suit) not in gone})
        made = _count_straights_and_flushes(set(ranks), left, suited_left)
        finals[Hand.HIGH_CARD] -= made.total()
        finals.update(made)
    return +finals  # The plus drops the classes that no draw makes.


def _count_by_matches(held: list[int], left: dict[int, int]) -> Counter[Hand]:
    """Count the draws by their groups of equal rank. A draw with none counts as a high card.

    This goes through the ranks, deciding how many of each are drawn. Partial draws are merged if
    they have the same cards still due, the same matches, and alike have a high match or none.
    """
    partial: dict[tuple[int, Matches, bool], int] = {(HAND_SIZE - len(held), (), False): 1}
    for rank, available in left.items():
        kept = held.count(rank)
        extended: dict[tuple[int, Matches, bool], int] = {}
        for (due, matches, is_high), ways in partial.items():
            for drawn in range(min(due, available) + 1):
                size = kept + drawn
                if size < 2:
                    key = (due - drawn, matches, is_high)
                else:
                    more_matches = tuple(sorted((*matches, size)))
                    key = (due - drawn, more_matches, is_high or rank >= JACK)
                extended[key] = extended.get(key, 0) + ways * comb(available, drawn)
        partial = extended
    finals: Counter[Hand] = Counter()
    for (due, matches, is_high), ways in partial.items():
        if due:
            continue
        if matches:
            finals[matched_hand(matches, is_high)] += ways
        else:
            finals[Hand.HIGH_CARD] += ways
    return finals


def _count_straights_and_flushes(
    held: set[int], left: dict[int, int], suited_left: list[set[int]]
) -> Counter[Hand]:
    """Count the draws that make five ranks in a row, or five cards of a suit, or both.

    `suited_left` has the ranks still to be drawn in each suit that could make a flush.
    """
    made: Counter[Hand] = Counter()
    made[Hand.FLUSH] = sum(comb(len(ranks), HAND_SIZE - len(held)) for ranks in suited_left)
    for run in STRAIGHTS:
        if held <= run:
            missing = run - held
            in_any_suits = prod(left[rank] for rank in missing)
            in_one_suit = sum(missing <= ranks for ranks in suited_left)
            made[straight_hand(run, suited=True)] += in_one_suit
            made[straight_hand(run, suited=False)] += in_any_suits - in_one_suit
            made[Hand.FLUSH] -= in_one_suit
    return made


def _total_paid(finals: Counter[Hand], rules: Rules) -> int:
    return sum(ways * rules.pay(hand) for hand, ways in finals.items())


# Ranking the holds of a deal


def _all_holds() -> tuple[Hold, ...]:
    """List the holds in the order that settles ties: more cards first, then those further right."""
    holds: list[Hold] = []
    for size in range(HAND_SIZE + 1):
        holds += combinations(PLACES, size)
    return tuple(reversed(holds))


HOLDS = _all_holds()


class Option(NamedTuple):
    """An option is one way to play a deal, with its exact worth."""

    hold: Hold
    cards: Cards
    finals: Counter[Hand]  # So many of the possible draws make each class.
    expected_return: Fraction  # This is for each dollar bet, the bet itself included.
    paying_chance: Fraction

    def chance(self, hand: Hand) -> Fraction:
        return Fraction(self.finals[hand], self.finals.total())

    def figures(self) -> Json:
        """Give what `--advise` writes as data."""
        exact = self.expected_return
        return {
            "hold": list(self.cards),
            "expected_return": float(exact),
            "fraction": f"{exact.numerator}/{exact.denominator}",
            "paying_chance": float(self.paying_chance),
            "positions": list(self.hold),
        }


def rank_holds(dealt: Cards, rules: Rules) -> list[Option]:
    """Give all 32 holds, best first."""
    # Going by rank settles ties as the analysis does, in whatever order the cards were dealt.
    by_rank = sorted(PLACES, key=lambda place: rank_of(dealt[place]))
    options = []
    for hold_by_rank in HOLDS:
        hold = tuple(sorted(by_rank[place] for place in hold_by_rank))
        options.append(_weigh(dealt, hold, rules))
    return sorted(options, key=lambda option: -option.expected_return)


def option_for(hold: Hold, options: Sequence[Option]) -> Option:
    return next(option for option in options if option.hold == hold)


def _weigh(dealt: Cards, hold: Hold, rules: Rules) -> Option:
    held = held_cards(dealt, hold)
    discarded = tuple(card for card in dealt if card not in held)
    finals = count_finals(held, discarded)
    paid = _total_paid(finals, rules)
    paying = sum(ways for hand, ways in finals.items() if rules.pay(hand))
    draws = finals.total()
    return Option(hold, held, finals, Fraction(paid, draws), Fraction(paying, draws))


# Pricing many holds quickly, by inclusion and exclusion

_DRAWS = [comb(len(DECK) - HAND_SIZE, HAND_SIZE - len(hold)) for hold in HOLDS]
# What a hold's draws pay in all, times its scale, is its return in parts of COMMON_DRAWS.
COMMON_DRAWS = lcm(*_DRAWS)
SCALES = [COMMON_DRAWS // draws for draws in _DRAWS]
_CACHE_SIZE = 40_000  # Each pay table needs fewer than 20,000 shapes.


def _discard_steps() -> list[tuple[int, int]]:
    """For each place in turn, pair each hold without it with the same hold with it.

    Start from a total, for each row of `HOLDS`, over all hands that contain the held cards. Taking
    the second row of each pair from its first leaves only the hands that contain no discard.
    """
    steps = []
    for place in PLACES:
        for row, hold in enumerate(HOLDS):
            if place not in hold:
                with_place = tuple(sorted((*hold, place)))
                steps.append((row, HOLDS.index(with_place)))
    return steps


DISCARD_STEPS = _discard_steps()


def loss_of(dealt: Cards, held: Cards, rules: Rules) -> Fraction:
    """Give how much less than the best hold this one returns, for each $1 bet."""
    cards = sorted(dealt)
    parts: list[Cards] = []
    for size in range(HAND_SIZE):
        parts += combinations(cards, size)
    paid = [_paid_with(part, rules) for part in parts]
    # Whole deals seldom come again, so they are kept out of the cache.
    parts.append(tuple(cards))
    paid.append(rules.pay(judge(dealt)))
    # This puts both lists in the order of HOLDS.
    parts.reverse()
    paid.reverse()
    for row, with_discard in DISCARD_STEPS:
        paid[row] -= paid[with_discard]
    returns = [total * scale for total, scale in zip(paid, SCALES, strict=True)]
    own_return = returns[parts.index(tuple(sorted(held)))]
    return Fraction(max(returns) - own_return, COMMON_DRAWS)


@lru_cache(_CACHE_SIZE)
def _paid_with(cards: Cards, rules: Rules) -> int:
    """Give what all the hands that contain these cards pay together."""
    ranks_by_suit: dict[str, str] = {}
    for card in cards:
        suit = suit_of(card)
        ranks_by_suit[suit] = ranks_by_suit.get(suit, "") + card[0]
    shape = tuple(sorted(ranks_by_suit.values()))
    return _paid_with_shape(shape, rules)


@lru_cache(_CACHE_SIZE)
def _paid_with_shape(shape: tuple[str, ...], rules: Rules) -> int:
    """Do the same for a shape, which lists the ranks in each suit without naming the suits."""
    cards = []
    for ranks, suit in zip(shape, SUITS, strict=False):
        cards += [rank + suit for rank in ranks]
    return _total_paid(count_finals(tuple(cards)), rules)
