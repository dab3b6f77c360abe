"""Sets and runs: what makes one, what it is worth, and what it can take."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

import msgspec

from tuple_out_cli.core.cards import RANKS, SUITS, Card, suit_of
from tuple_out_cli.core.errors import IllegalMoveError
from tuple_out_cli.games.quaranta.pack import JOKER, LOW_ACE, POINTS, Cards, by_suit

SMALLEST_MELD = 3  # only an opening may hold a pair
LADDER = "A" + RANKS  # the ace stands at both ends, so a run is any stretch that holds it once


class Meld(msgspec.Struct, frozen=True, gc=False):
    faces: Cards  # a run from low to high, a set by suit; a joker shows as its declared card
    wild: Card | None = None  # the face that a joker stands for

    @property
    def is_set(self) -> bool:
        return self.faces[0][0] == self.faces[1][0]

    @property
    def cards(self) -> Cards:
        """The cards as they are in a hand."""
        return tuple(JOKER if face == self.wild else face for face in self.faces)

    @property
    def worth(self) -> int:
        """What it counts toward Forty."""
        worth = sum(POINTS[face] for face in self.faces)
        if self.faces[0][0] == "A" and not self.is_set:
            worth += LOW_ACE - POINTS[self.faces[0]]
        return worth

    def __str__(self) -> str:
        return " ".join(f"{JOKER}={face}" if face == self.wild else face for face in self.faces)


def make_meld(faces: Sequence[Card], wild: Card | None = None) -> Meld:
    """The meld of these cards in any order, or an error with the rule that they break."""
    ranks, suits = {face[0] for face in faces}, {suit_of(face) for face in faces}
    if len(faces) < 2:
        problem = "one card alone is neither a set nor a run"
    elif len(set(faces)) < len(faces):
        twin = next(face for face in faces if faces.count(face) > 1)
        rule = "a set needs different suits" if len(ranks) == 1 else "a run holds each rank once"
        problem = f"{rule}, and {twin} is there twice"
    elif len(ranks) == 1:
        return Meld(by_suit(faces), wild)
    elif len(suits) > 1:
        problem = "a set is one rank, and a run is one suit. Put / between two melds"
    elif len(faces) < SMALLEST_MELD:
        problem = "a run needs three cards or more"
    else:
        suit = suit_of(faces[0])
        for start in range(len(LADDER) - len(faces) + 1):
            if set(stretch := LADDER[start : start + len(faces)]) == ranks:
                return Meld(tuple(rank + suit for rank in stretch), wild)
        wraps = {"K", "A", "2"} <= ranks
        problem = "a run has no gap" + (", and does not wrap from king to 2" if wraps else "")
    raise IllegalMoveError(f"{Meld(tuple(faces), wild)} is not a meld: {problem}.")


@lru_cache(4096)
def room(meld: Meld) -> Cards:
    """The faces that could be added to a meld."""
    first, last = meld.faces[0], meld.faces[-1]
    if meld.is_set:
        faces = [first[0] + suit for suit in SUITS]
    else:
        low = LADDER.index(first[0])
        ends = (low - 1, low + len(meld.faces))
        faces = [LADDER[end] + suit_of(last) for end in ends if 0 <= end < len(LADDER)]
    return tuple(dict.fromkeys(face for face in faces if face not in meld.faces))


def grown(meld: Meld, face: Card, as_joker: bool) -> Meld:
    """The meld with one more card, for which it has room."""
    return make_meld((*meld.faces, face), face if as_joker else meld.wild)


def takes(meld: Meld) -> Cards:
    """The cards that could be added to a meld or replace its joker."""
    faces = room(meld)
    if meld.wild is not None:
        return (*faces, meld.wild)
    return (*faces, JOKER) if faces else ()


def cards_in(melds: Iterable[Meld]) -> Cards:
    return tuple(card for meld in melds for card in meld.cards)
