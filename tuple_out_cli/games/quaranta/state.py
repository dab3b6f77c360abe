"""A position: the whole of it, and the part that one seat may see."""

from enum import Enum, auto

import msgspec

from tuple_out_cli.core.cards import Card
from tuple_out_cli.games.quaranta.contracts import ALL_DOWN, Contract, contract
from tuple_out_cli.games.quaranta.melds import Meld
from tuple_out_cli.games.quaranta.pack import Cards
from tuple_out_cli.games.quaranta.rules import Rules


class Phase(Enum):
    DEAL = auto()
    RESHUFFLE = auto()
    DRAW = auto()
    BUY = auto()
    PLAY = auto()
    OVER = auto()


class HandResult(msgspec.Struct, frozen=True):
    """A line of the score sheet. Its lists go by seat."""

    contracts: tuple[int, ...]
    points: tuple[int, ...]
    opened: tuple[bool, ...]
    out: int | None


Sheet = tuple[HandResult, ...]


class Thrown(msgspec.Struct, frozen=True, gc=False):
    """A card that has been on top of the discards."""

    card: Card
    seat: int | None  # None for the card that the dealer turned up
    taker: int | None = None


Known = tuple[tuple[int, Card], ...]  # cards that all saw go into a seat's hand, and not leave it


class State(msgspec.Struct, frozen=True):
    actor: int
    phase: Phase
    contracts: tuple[int, ...]
    sheet: Sheet = ()
    hands: tuple[Cards, ...] = ()
    fresh: tuple[Cards, ...] = ()  # what each player has gained since their last discard
    opened: tuple[bool, ...] = ()
    table: tuple[Meld, ...] = ()
    stock: Cards = ()  # top first
    discards: Cards = ()  # top last
    turn: int = 0  # whose turn it is, even while another may buy
    turns: int = 0  # finished in this hand, by all players together
    reshuffles: int = 0  # in this hand
    taken: Card | None = None  # from the discards, this turn
    just_opened: bool = False  # and so may play no more in this turn
    thrown: tuple[Thrown, ...] = ()  # since the stock was last made, oldest first
    known: Known = ()
    debt: tuple[int, int] | None = None  # a buyer, and the stock cards that they have yet to take
    earlier: "State | None" = None  # before this turn's latest table play


class View(msgspec.Struct, frozen=True):
    """One seat's own cards, and what everybody at the table has seen."""

    seat: int
    phase: Phase
    hand: Cards
    fresh: Cards
    contracts: tuple[int, ...]
    opened: tuple[bool, ...]
    held: tuple[int, ...]  # how many cards each player has
    table: tuple[Meld, ...]
    stock: int
    discards: Cards
    turn: int
    turns: int
    taken: Card | None
    just_opened: bool
    can_undo: bool
    sheet: Sheet
    thrown: tuple[Thrown, ...]
    known: Known
    rules: Rules

    @property
    def contract(self) -> Contract:
        return contract(self.contracts[self.seat])

    @property
    def is_open(self) -> bool:
        return self.opened[self.seat]

    @property
    def jokers_open(self) -> bool:
        """Whether this seat's opening may hold jokers."""
        return self.rules.jokers_in_openings or self.contract is ALL_DOWN


def view_of(state: State, seat: int, rules: Rules) -> View:
    return View(
        seat,
        state.phase,
        state.hands[seat] if state.hands and seat >= 0 else (),  # nothing, before the first deal
        state.fresh[seat] if state.hands and seat >= 0 else (),
        state.contracts,
        state.opened,
        tuple(map(len, state.hands)),
        state.table,
        len(state.stock),
        state.discards,
        state.turn,
        state.turns,
        state.taken,
        state.just_opened,
        state.earlier is not None and seat == state.turn,
        state.sheet,
        state.thrown,
        state.known,
        rules,
    )


def totals(sheet: Sheet, players: int) -> tuple[int, ...]:
    return tuple(sum(result.points[seat] for result in sheet) for seat in range(players))
