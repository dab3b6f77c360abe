"""What five cards make."""

from collections.abc import Sequence
from enum import StrEnum, auto

from tuple_out_cli.core.cards import Card, rank_of, suit_of

Cards = tuple[Card, ...]
Hold = tuple[int, ...]  # the places of the cards kept, from 0, lowest first
Matches = tuple[int, ...]  # the size of each group of two or more of a rank, smallest first

HAND_SIZE = 5
PLACES: Hold = tuple(range(HAND_SIZE))
JACK, ACE = 11, 14
ROYAL = frozenset(range(10, ACE + 1))
STRAIGHTS = (
    frozenset((ACE, 2, 3, 4, 5)),
    *(frozenset(range(low, low + HAND_SIZE)) for low in range(2, 11)),
)


class Hand(StrEnum):
    """Best first. A hand belongs to one class only: a royal flush is not also a flush."""

    ROYAL_FLUSH = auto()
    STRAIGHT_FLUSH = auto()
    FOUR_OF_A_KIND = auto()
    FULL_HOUSE = auto()
    FLUSH = auto()
    STRAIGHT = auto()
    THREE_OF_A_KIND = auto()
    TWO_PAIR = auto()
    JACKS_OR_BETTER = auto()
    ONE_PAIR = auto()
    HIGH_CARD = auto()

    @property
    def words(self) -> str:
        return self.replace("_", " ")

    @property
    def label(self) -> str:
        return self.words.capitalize()


HANDS = tuple(Hand)
_MATCHED = {
    (4,): Hand.FOUR_OF_A_KIND,
    (2, 3): Hand.FULL_HOUSE,
    (3,): Hand.THREE_OF_A_KIND,
    (2, 2): Hand.TWO_PAIR,
}


def judge(cards: Sequence[Card]) -> Hand:
    ranks = [rank_of(card) for card in cards]
    groups = {rank: size for rank in ranks if (size := ranks.count(rank)) > 1}
    if groups:
        return matched_hand(tuple(sorted(groups.values())), max(groups) >= JACK)
    suited = len(set(map(suit_of, cards))) == 1
    if (run := frozenset(ranks)) in STRAIGHTS:
        return straight_hand(run, suited)
    return Hand.FLUSH if suited else Hand.HIGH_CARD


def matched_hand(matches: Matches, high: bool) -> Hand:
    """The class of a hand in which ranks repeat. `high` says that jacks or better do."""
    return _MATCHED.get(matches) or (Hand.JACKS_OR_BETTER if high else Hand.ONE_PAIR)


def straight_hand(run: frozenset[int], suited: bool) -> Hand:
    if not suited:
        return Hand.STRAIGHT
    return Hand.ROYAL_FLUSH if run == ROYAL else Hand.STRAIGHT_FLUSH


def held_cards(cards: Cards, hold: Hold) -> Cards:
    return tuple(cards[place] for place in hold)


def after_draw(cards: Cards, hold: Hold, drawn: Cards) -> Cards:
    """Held cards stay in their places, and new ones fill the gaps from the left."""
    new = iter(drawn)
    return tuple(card if place in hold else next(new) for place, card in enumerate(cards))
