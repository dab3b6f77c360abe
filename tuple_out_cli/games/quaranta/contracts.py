"""The eight ways to open."""

from collections.abc import Sequence
from typing import NamedTuple

from tuple_out_cli.core.errors import IllegalMoveError
from tuple_out_cli.core.text import counted
from tuple_out_cli.games.quaranta.melds import SMALLEST_MELD, Meld, cards_in
from tuple_out_cli.games.quaranta.pack import is_high

FORTY_POINTS = 40
FLUSH_LENGTH = 5


class Contract(NamedTuple):
    number: int
    name: str
    demand: str
    example: str
    sets: tuple[int, ...] = ()  # the sizes of the sets to lay, largest first, if it is all sets
    high: bool = False  # one set must be of J, Q, K or A, and those cannot be discarded


CONTRACTS = (
    Contract(1, "High Pair", "a pair of J, Q, K or A", "Jh Js", (2,), high=True),
    Contract(
        2, "Two Pair", "two pairs, one or both of J, Q, K or A", "4c 4d / Jh Js", (2, 2), True
    ),
    Contract(3, "Three of a Kind", "a set of three", "7c 7d 7s", (3,)),
    Contract(4, "Full House", "a set of three and a pair", "7c 7d 7s / 2h 2s", (3, 2)),
    Contract(5, "Forty", "melds of three or more, worth 40 in all", "3c 4c 5c / Kd Kh Ks"),
    Contract(6, "Four of a Kind", "a set of four", "7c 7d 7h 7s", (4,)),
    Contract(7, "Straight Flush", "a run of five", "4c 5c 6c 7c 8c"),
    Contract(8, "All Down", "all cards but one, in melds of three or more", "4c 5c *=6c / ..."),
)
FORTY, STRAIGHT_FLUSH, ALL_DOWN = CONTRACTS[4], CONTRACTS[6], CONTRACTS[7]


def contract(number: int) -> Contract:
    return CONTRACTS[number - 1]


def check_opening(melds: Sequence[Meld], terms: Contract, held: int, jokers: bool = False) -> None:
    """Refuse melds that are not exactly the contract, for a player who holds so many cards."""
    if problem := _shortfall(melds, terms, held, jokers):
        raise IllegalMoveError(f"{terms.name} opens with {terms.demand}. {problem}.")


def _shortfall(melds: Sequence[Meld], terms: Contract, held: int, jokers: bool) -> str | None:
    sizes = tuple(sorted((len(meld.faces) for meld in melds), reverse=True))
    inexact = f"Lay exactly that, as in: lay {terms.example}"
    if not (jokers or terms is ALL_DOWN) and any(meld.wild for meld in melds):
        return "This opening may hold no joker"
    if terms.sets:
        if sizes != terms.sets or not all(meld.is_set for meld in melds):
            return inexact
        if len({meld.faces[0][0] for meld in melds}) < len(melds):
            return "The two must be of different ranks"
        if terms.high and not any(is_high(meld.faces[0]) for meld in melds):
            return "These cards are too low"
    elif terms is STRAIGHT_FLUSH:
        if sizes != (FLUSH_LENGTH,):
            return inexact
    elif sizes[-1] < SMALLEST_MELD:
        return "A pair is too short"
    elif terms is FORTY:
        if (worth := sum(meld.worth for meld in melds)) < FORTY_POINTS:
            return f"These cards are worth only {worth}"
    elif (left := held - len(cards_in(melds))) > 1:
        return f"This leaves {counted(left, 'card')}"
    return None
