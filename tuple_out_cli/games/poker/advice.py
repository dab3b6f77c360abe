"""The exact worth of each way to play a deal."""

from collections import Counter
from fractions import Fraction
from itertools import combinations
from typing import NamedTuple

from tuple_out_cli.core.cards import rank_of
from tuple_out_cli.core.fields import Json
from tuple_out_cli.games.poker.hands import HAND_SIZE, PLACES, Cards, Hand, Hold, held_cards
from tuple_out_cli.games.poker.odds import count_finals
from tuple_out_cli.games.poker.rules import Rules

# Of holds that return the same, the earlier here is chosen: more cards, then those further right.
HOLDS: tuple[Hold, ...] = tuple(
    hold for size in range(HAND_SIZE, -1, -1) for hold in reversed([*combinations(PLACES, size)])
)


class Option(NamedTuple):
    hold: Hold
    cards: Cards
    finals: Counter[Hand]  # how many of the possible draws make each class
    expected_return: Fraction  # for each dollar bet, the bet itself included
    paying_chance: Fraction

    def chance(self, hand: Hand) -> Fraction:
        return Fraction(self.finals[hand], self.finals.total())

    def figures(self) -> Json:
        return {
            "hold": list(self.cards),
            "expected_return": float(self.expected_return),
            "fraction": "{}/{}".format(*self.expected_return.as_integer_ratio()),
            "paying_chance": float(self.paying_chance),
            "positions": list(self.hold),
        }


def rank_holds(dealt: Cards, rules: Rules) -> list[Option]:
    """All 32 holds, best first."""
    # Going by rank settles ties as the analysis does, in whatever order the cards were dealt.
    by_rank = sorted(PLACES, key=lambda place: rank_of(dealt[place]))
    holds = (tuple(sorted(by_rank[place] for place in hold)) for hold in HOLDS)
    options = [_weigh(dealt, hold, rules) for hold in holds]
    return sorted(options, key=lambda option: -option.expected_return)


def _weigh(dealt: Cards, hold: Hold, rules: Rules) -> Option:
    held = held_cards(dealt, hold)
    finals = count_finals(held, tuple(card for card in dealt if card not in held))
    paid = sum(ways * rules.pay(hand) for hand, ways in finals.items())
    paying = sum(ways for hand, ways in finals.items() if rules.pay(hand))
    draws = finals.total()
    return Option(hold, held, finals, Fraction(paid, draws), Fraction(paying, draws))
