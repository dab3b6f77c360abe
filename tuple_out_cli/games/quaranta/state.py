"""A game is made of these values: the state, a viewer's share of it, the moves and the events."""

from enum import Enum, StrEnum, auto
from typing import Literal

import msgspec

from tuple_out_cli.core.cards import Card
from tuple_out_cli.games.quaranta.cards import JOKER, Cards, Meld, written_face
from tuple_out_cli.games.quaranta.rules import ALL_DOWN, Contract, Rules, contract_numbered

# The state and its views


class Phase(Enum):
    """A phase says what the game is waiting for."""

    DEAL = auto()
    RESHUFFLE = auto()
    DRAW = auto()
    BUY = auto()
    PLAY = auto()
    OVER = auto()


BETWEEN_HANDS = (Phase.DEAL, Phase.OVER)


class HandResult(msgspec.Struct, frozen=True):
    """This is one line of the score sheet. Its tuples go by seat."""

    contracts: tuple[int, ...]
    points: tuple[int, ...]
    opened: tuple[bool, ...]
    out: int | None


Sheet = tuple[HandResult, ...]


def totals(sheet: Sheet, seat_count: int) -> tuple[int, ...]:
    """Add up each seat's points."""
    sums = [0] * seat_count
    for result in sheet:
        for seat, points in enumerate(result.points):
            sums[seat] += points
    return tuple(sums)


class PastDiscard(msgspec.Struct, frozen=True, gc=False):
    """This card has been on top of the discards."""

    card: Card
    seat: int | None  # This is None for the card that the dealer turned up.
    taker: int | None = None


class Debt(msgspec.Struct, frozen=True):
    """A buyer has yet to take so many stock cards as a penalty."""

    buyer: int
    owed: int


# Each is a seat, and a card that everybody saw go into its hand and has not seen come out.
KnownCards = tuple[tuple[int, Card], ...]


class State(msgspec.Struct, frozen=True):
    """This is all that is true of a game, secrets included. Bots and screens get a `View`."""

    actor: int
    phase: Phase
    contracts: tuple[int, ...]
    sheet: Sheet = ()
    hands: tuple[Cards, ...] = ()
    new_cards: tuple[Cards, ...] = ()  # Each player has gained these since their last discard.
    opened: tuple[bool, ...] = ()
    table: tuple[Meld, ...] = ()
    stock: Cards = ()  # The top card is the first.
    discards: Cards = ()  # The top card is the last.
    turn: int = 0  # It is this seat's turn, even while another is asked to buy.
    turns: int = 0  # The players together have finished so many turns of this hand.
    reshuffles: int = 0  # The stock has been made anew so many times in this hand.
    taken: Card | None = None  # This card was taken from the discards in this turn.
    just_opened: bool = False  # The player has opened in this turn, and so may play no more.
    past_discards: tuple[PastDiscard, ...] = ()  # These date from the latest shuffle, in order.
    known_cards: KnownCards = ()
    debt: Debt | None = None
    before_play: "State | None" = None  # An undo goes back to this state.


class View(msgspec.Struct, frozen=True):
    """A view holds what the whole table has seen, and its own seat's cards.

    A field that `State` has too means the same here.
    """

    seat: int  # This may be `BYSTANDER` or `HINDSIGHT`, who hold no cards and have no contract.
    hand: Cards
    new_cards: Cards
    can_undo: bool
    face_up_hands: tuple[Cards, ...]  # This is empty until a hand is over, except in hindsight.
    rules: Rules
    actor: int
    phase: Phase
    contracts: tuple[int, ...]
    sheet: Sheet
    hand_sizes: tuple[int, ...]
    opened: tuple[bool, ...]
    table: tuple[Meld, ...]
    stock_size: int
    discards: Cards
    turn: int
    turns: int
    taken: Card | None
    just_opened: bool
    past_discards: tuple[PastDiscard, ...]
    known_cards: KnownCards

    @property
    def contract(self) -> Contract:
        if self.seat < 0:
            raise ValueError("Only a seat has a contract.")
        return contract_numbered(self.contracts[self.seat])

    @property
    def is_open(self) -> bool:
        return self.seat >= 0 and self.opened[self.seat]

    @property
    def may_open_with_jokers(self) -> bool:
        return self.rules.jokers_in_openings or self.contract is ALL_DOWN

    @property
    def other_seats(self) -> list[int]:
        return [seat for seat in range(len(self.contracts)) if seat != self.seat]

    def known_cards_of(self, seat: int) -> list[Card]:
        """List the cards that everybody knows a player to hold."""
        return [card for holder, card in self.known_cards if holder == seat]


# The moves, each of which `str` writes as people type it and records keep it


class Word(StrEnum):
    """These moves are a single word, and name no card."""

    DRAW = "draw"
    TAKE = "take"
    BUY = "buy"
    PASS = "pass"
    UNDO = "undo"


class Lay(msgspec.Struct, frozen=True, gc=False):
    """This move puts new melds on the table."""

    melds: tuple[Meld, ...]

    def __str__(self) -> str:
        return "lay " + " / ".join(map(str, self.melds))


class Add(msgspec.Struct, frozen=True, gc=False):
    """This move adds one card to a meld on the table."""

    face: Card
    number: int  # The table's melds are numbered from 1.
    as_joker: bool = False

    @property
    def card(self) -> Card:
        return JOKER if self.as_joker else self.face

    def __str__(self) -> str:
        return f"add {written_face(self.face, self.as_joker)} {self.number}"


class Swap(msgspec.Struct, frozen=True, gc=False):
    """This move gives a card for the joker that stands for it in a meld on the table."""

    card: Card
    number: int

    def __str__(self) -> str:
        return f"swap {self.card} {self.number}"


class Discard(msgspec.Struct, frozen=True, gc=False):
    """This move ends a turn."""

    card: Card

    def __str__(self) -> str:
        return f"discard {self.card}"


TablePlay = Lay | Add | Swap
Move = Word | TablePlay | Discard

# What chance decides, and the events

FACE_DOWN = "?"  # In the events that a viewer is given, this replaces each card kept from them.


class Deal(msgspec.Struct, frozen=True):
    """A deal is the whole pack, as it lies when a hand begins."""

    hands: tuple[Cards, ...]
    upcard: Card
    stock: Cards  # The top card is the first.


Fallen = Deal | Cards  # Chance gives a deal, or the order of a new stock.


class Dealt(msgspec.Struct, frozen=True):
    deal: Deal
    dealer: int


class Reshuffled(msgspec.Struct, frozen=True):
    """All the discards but the top one have become the new stock."""

    stock: Cards


class Moved(msgspec.Struct, frozen=True):
    seat: int
    move: Move
    gained: Card | None = None  # This card was drawn, taken or bought.


class Penalized(msgspec.Struct, frozen=True):
    """A buyer has taken stock cards, which only they see."""

    seat: int
    cards: Cards


Ending = Literal["out", "stock", "turns"]  # Somebody is out, or the stock or the turns ran out.


class HandEnded(msgspec.Struct, frozen=True):
    result: HandResult
    ending: Ending


Event = Dealt | Reshuffled | Moved | Penalized | HandEnded
