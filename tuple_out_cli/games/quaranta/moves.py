"""The moves. `str` gives each in the notation that people type and records keep."""

from enum import StrEnum

import msgspec

from tuple_out_cli.core.cards import Card
from tuple_out_cli.games.quaranta.melds import Meld
from tuple_out_cli.games.quaranta.pack import JOKER


class Word(StrEnum):
    """The moves that name no card."""

    DRAW = "draw"
    TAKE = "take"
    BUY = "buy"
    PASS = "pass"
    UNDO = "undo"


class Lay(msgspec.Struct, frozen=True, gc=False):
    melds: tuple[Meld, ...]

    def __str__(self) -> str:
        return "lay " + " / ".join(map(str, self.melds))


class Add(msgspec.Struct, frozen=True, gc=False):
    face: Card
    number: int  # of a table meld, from 1
    as_joker: bool = False

    @property
    def card(self) -> Card:
        return JOKER if self.as_joker else self.face

    def __str__(self) -> str:
        card = f"{JOKER}={self.face}" if self.as_joker else self.face
        return f"add {card} {self.number}"


class Swap(msgspec.Struct, frozen=True, gc=False):
    card: Card
    number: int

    def __str__(self) -> str:
        return f"swap {self.card} {self.number}"


class Discard(msgspec.Struct, frozen=True, gc=False):
    card: Card

    def __str__(self) -> str:
        return f"discard {self.card}"


TablePlay = Lay | Add | Swap
Move = Word | TablePlay | Discard
