"""The 108 cards, their orders, and what they cost when a hand ends."""

from collections.abc import Iterable, Sequence

from tuple_out_cli.core.cards import DECK, Card, rank_of, suit_of

Cards = tuple[Card, ...]

JOKER = "*"
COPIES = 2
PACK: Cards = DECK * COPIES + (JOKER,) * 4
HAND_SIZE = 13
HIGH_RANKS = "JQKA"
LOW_ACE = 1
MOST_POINTS = 100  # for one hand
POINTS = {card: 11 if card[0] == "A" else min(rank_of(card), 10) for card in DECK} | {JOKER: 25}

_BY_SUIT = {card: place for place, card in enumerate((*DECK, JOKER))}
_BY_RANK = {
    card: place
    for place, card in enumerate((*sorted(DECK, key=lambda c: (rank_of(c), suit_of(c))), JOKER))
}


def by_suit(cards: Iterable[Card]) -> Cards:
    return tuple(sorted(cards, key=_BY_SUIT.__getitem__))


def by_rank(cards: Iterable[Card]) -> Cards:
    return tuple(sorted(cards, key=_BY_RANK.__getitem__))


def is_high(card: Card) -> bool:
    return card[0] in HIGH_RANKS


def without(cards: Sequence[Card], gone: Iterable[Card]) -> Cards:
    """The cards less one copy of each that is gone."""
    left = list(cards)
    for card in gone:
        left.remove(card)
    return tuple(left)


def hand_points(hand: Sequence[Card]) -> int:
    """What a player scores for the cards that they are left with."""
    points = sum(POINTS[card] for card in hand)
    aces = [card for card in hand if card[0] == "A"]
    if len(aces) == 1:
        points += LOW_ACE - POINTS[aces[0]]
    return min(points, MOST_POINTS)
