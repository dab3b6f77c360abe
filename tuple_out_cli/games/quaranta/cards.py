"""The pack has 108 cards, and they are played in melds, which are sets or runs.

A card is its rank and then its suit, as in "7d", so `card[0]` is its rank. A face is the card that
is meant: a joker in a meld has the face of the card that it stands for.
"""

from collections.abc import Iterable, Sequence
from functools import lru_cache

import msgspec

from tuple_out_cli.core.cards import DECK, RANKS, SUITS, Card, rank_of, suit_of
from tuple_out_cli.core.errors import IllegalMoveError

Cards = tuple[Card, ...]

JOKER = "*"
COPIES = 2
PACK: Cards = DECK * COPIES + (JOKER,) * 4
SMALLEST_MELD = 3  # Only an opening may hold a pair.
RUN_ORDER = "A" + RANKS  # A run is any stretch of these ranks that holds the ace at most once.

LOW_ACE = 1  # An ace has these points below a two, or as the only ace left in a hand.
HIGH_ACE = 11
POINTS = {card: min(rank_of(card), 10) for card in DECK}
POINTS |= {"A" + suit: HIGH_ACE for suit in SUITS}
POINTS[JOKER] = 25

_DECK_BY_RANK = [rank + suit for rank in RANKS for suit in SUITS]
_PLACE_BY_SUIT = {card: place for place, card in enumerate((*DECK, JOKER))}
_PLACE_BY_RANK = {card: place for place, card in enumerate((*_DECK_BY_RANK, JOKER))}


def by_suit(cards: Iterable[Card]) -> Cards:
    return tuple(sorted(cards, key=_PLACE_BY_SUIT.__getitem__))


def by_rank(cards: Iterable[Card]) -> Cards:
    return tuple(sorted(cards, key=_PLACE_BY_RANK.__getitem__))


def is_high(card: Card) -> bool:
    return card[0] in "JQKA"


def without(cards: Sequence[Card], gone: Iterable[Card]) -> Cards:
    """Give the cards, less one copy of each that is gone."""
    left = list(cards)
    for card in gone:
        left.remove(card)
    return tuple(left)


class Meld(msgspec.Struct, frozen=True, gc=False):
    """A set is one rank in different suits, and a run is a row of ranks in one suit."""

    faces: Cards  # A run goes from low to high, and a set goes by suit.
    wild: Card | None = None  # A joker stands for this face.

    @property
    def is_set(self) -> bool:
        return self.faces[0][0] == self.faces[1][0]

    @property
    def cards(self) -> Cards:
        """Give the cards as they are in a hand, where a joker is just a joker."""
        if self.wild is None:
            return self.faces
        return tuple(JOKER if face == self.wild else face for face in self.faces)

    @property
    def worth(self) -> int:
        """Give the points that this meld counts toward the contract Forty."""
        worth = sum(POINTS[face] for face in self.faces)
        if self.faces[0][0] == "A" and not self.is_set:
            worth -= HIGH_ACE - LOW_ACE
        return worth

    def __str__(self) -> str:
        return " ".join(written_face(face, face == self.wild) for face in self.faces)


def written_face(face: Card, is_joker: bool) -> str:
    """Write a face as people type it, which is "*=6c" for a joker that stands for 6c."""
    if is_joker:
        return f"{JOKER}={face}"
    return face


def make_meld(faces: Sequence[Card], wild: Card | None = None) -> Meld:
    """Make a meld of faces in any order, or raise `IllegalMoveError` with the rule they break."""
    ranks = {face[0] for face in faces}
    suits = {suit_of(face) for face in faces}
    if len(faces) < 2:
        problem = "one card alone is neither a set nor a run"
    elif len(set(faces)) < len(faces):
        twin = next(face for face in faces if faces.count(face) > 1)
        if len(ranks) == 1:
            problem = f"a set needs different suits, and {twin} is there twice"
        else:
            problem = f"a run holds each rank once, and {twin} is there twice"
    elif len(ranks) == 1:
        return Meld(by_suit(faces), wild)
    elif len(suits) > 1:
        problem = "a set is one rank, and a run is one suit. Put / between two melds"
    elif len(faces) < SMALLEST_MELD:
        problem = "a run needs three cards or more"
    else:
        suit = suit_of(faces[0])
        for stretch in run_ranks(len(faces)):
            if set(stretch) == ranks:
                return Meld(tuple(rank + suit for rank in stretch), wild)
        problem = "a run has no gap"
        if {"K", "A", "2"} <= ranks:
            problem += ", and does not wrap from king to 2"
    raise IllegalMoveError(f"{Meld(tuple(faces), wild)} is not a meld: {problem}.")


def run_ranks(length: int) -> list[str]:
    """List the ranks of each run of this length, from the lowest run to the highest."""
    starts = range(len(RUN_ORDER) - length + 1)
    return [RUN_ORDER[start : start + length] for start in starts]


@lru_cache(4096)
def addable_faces(meld: Meld) -> Cards:
    """Give the faces that could be added to a meld."""
    first = meld.faces[0]
    if meld.is_set:
        faces = [first[0] + suit for suit in SUITS]
    else:
        start = RUN_ORDER.index(first[0])
        ends = (start - 1, start + len(meld.faces))
        faces = [RUN_ORDER[end] + suit_of(first) for end in ends if 0 <= end < len(RUN_ORDER)]
    different = dict.fromkeys(faces)  # A run from 2 to king has the same ace at both ends.
    return tuple(face for face in different if face not in meld.faces)


def extended(meld: Meld, face: Card, as_joker: bool) -> Meld:
    """Give the meld with one of its addable faces added."""
    wild = face if as_joker else meld.wild
    return make_meld((*meld.faces, face), wild)


def cards_that_fit(meld: Meld) -> Cards:
    """Give the cards that could be added to a meld, or could replace its joker."""
    faces = addable_faces(meld)
    if meld.wild is not None:
        return (*faces, meld.wild)
    if faces:
        return (*faces, JOKER)
    return ()


def cards_in(melds: Iterable[Meld]) -> Cards:
    cards: Cards = ()
    for meld in melds:
        cards += meld.cards
    return cards
