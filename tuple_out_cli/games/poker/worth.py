"""The return of every hold of a deal, quickly enough to judge a whole log of hands."""

from fractions import Fraction
from functools import lru_cache
from math import comb, lcm

from tuple_out_cli.core.cards import DECK, SUITS, suit_of
from tuple_out_cli.games.poker.hands import HAND_SIZE, PLACES, Cards, judge
from tuple_out_cli.games.poker.odds import count_finals
from tuple_out_cli.games.poker.rules import Rules

_MASKS = range(2**HAND_SIZE)
_DRAWS = [comb(len(DECK) - HAND_SIZE, HAND_SIZE - mask.bit_count()) for mask in _MASKS]
_SCALE = lcm(*_DRAWS)
_WITHOUT = [(mask, mask | 1 << place) for place in PLACES for mask in _MASKS if ~mask >> place & 1]
_SHAPES = 20_000  # more than there are sets of up to four cards, once suits are alike


def loss_of(dealt: Cards, held: Cards, rules: Rules) -> Fraction:
    """How much less than the best hold this one returns, for each $1 bet."""
    cards = sorted(dealt)
    subsets: list[Cards] = [()]
    for card in cards:
        subsets += [(*subset, card) for subset in subsets]
    paid = [_paid_with(subset, rules) for subset in subsets[:-1]] + [rules.pay(judge(dealt))]
    # Inclusion and exclusion: take out the hands that contain a discarded card.
    for mask, larger in _WITHOUT:
        paid[mask] -= paid[larger]
    returns = [total * (_SCALE // draws) for total, draws in zip(paid, _DRAWS, strict=True)]
    return Fraction(max(returns) - returns[subsets.index(tuple(sorted(held)))], _SCALE)


@lru_cache(2 * _SHAPES)
def _paid_with(cards: Cards, rules: Rules) -> int:
    """What all the hands that contain these cards pay together."""
    suits: dict[str, str] = {}
    for card in cards:
        suits[suit_of(card)] = suits.get(suit_of(card), "") + card[0]
    return _paid_with_shape(tuple(sorted(suits.values())), rules)


@lru_cache(2 * _SHAPES)
def _paid_with_shape(shape: tuple[str, ...], rules: Rules) -> int:
    cards = tuple(rank + suit for ranks, suit in zip(shape, SUITS, strict=False) for rank in ranks)
    return sum(ways * rules.pay(hand) for hand, ways in count_finals(cards).items())
