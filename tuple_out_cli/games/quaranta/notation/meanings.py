"""Settling what a short cut leaves unsaid, or asking where it could mean two things."""

from collections.abc import Sequence
from typing import NamedTuple

from tuple_out_cli.core.cards import Card, suit_of
from tuple_out_cli.core.errors import IllegalMoveError, UnreadableMoveError
from tuple_out_cli.core.text import listed
from tuple_out_cli.games.quaranta.melds import LADDER
from tuple_out_cli.games.quaranta.pack import JOKER


class Typed(NamedTuple):
    """A card as it was typed."""

    card: Card
    face: Card | None  # None for a joker that has not been declared


def joker_face(faces: Sequence[Card], typed: Sequence[Typed] = ()) -> Card:
    """Which of the faces that fit a joker is meant.

    Its place only chooses among several, so a line with one meaning keeps it in any order.
    """
    placed = [face for face in faces if _in_order([each.face or face for each in typed])]
    if len(meant := placed or faces) > 1:
        choices = listed((f"{JOKER}={face}" for face in meant), "or")
        raise UnreadableMoveError(f"Say which card the joker stands for: write {choices}.")
    return meant[0]


def _in_order(faces: Sequence[Card]) -> bool:
    ranks = "".join(face[0] for face in faces)
    return len(set(map(suit_of, faces))) == 1 and (ranks in LADDER or ranks[::-1] in LADDER)


def only_number(numbers: Sequence[int], when_none: str) -> int:
    if not numbers:
        raise IllegalMoveError(when_none)
    if len(numbers) > 1:
        raise UnreadableMoveError(f"End with the number of the meld: {listed(numbers, 'or')}.")
    return numbers[0]
