"""A game's hands as its record keeps them, and the figures that statistics draw from them."""

from collections.abc import Sequence
from typing import Annotated

import msgspec

from tuple_out_cli.core.fields import Json
from tuple_out_cli.core.game import Figures
from tuple_out_cli.core.results import Published
from tuple_out_cli.games.quaranta.contracts import CONTRACTS
from tuple_out_cli.games.quaranta.deals import Deal
from tuple_out_cli.games.quaranta.engine import Dealt, Event, HandEnded, Moved, Reshuffled
from tuple_out_cli.games.quaranta.moves import Word
from tuple_out_cli.games.quaranta.pack import MOST_POINTS, Cards
from tuple_out_cli.games.quaranta.rules import Rules


class _Scored(msgspec.Struct):
    contracts: list[Annotated[int, msgspec.Meta(ge=1, le=len(CONTRACTS))]]
    points: list[Annotated[int, msgspec.Meta(ge=0, le=MOST_POINTS)]]
    opened: list[bool]
    out: int | None


class _Played(msgspec.Struct):
    deal: Deal
    reshuffles: list[Cards]
    moves: list[str]


class _Sheet(msgspec.Struct):
    hands: list[_Scored]


class _History(msgspec.Struct):
    hands: list[_Played]


def hands_of(events: Sequence[Event]) -> list[Json]:
    """Plays that were undone are left out, along with the undoing."""
    hands: list[Json] = []
    played: Json = {}
    for event in events:
        match event:
            case Moved(move=Word.UNDO):
                played["moves"].pop()
            case Moved(move=move):
                played["moves"].append(str(move))
            case Dealt(deal, dealer):
                played = {"dealer": dealer, "deal": deal, "reshuffles": [], "moves": []}
            case Reshuffled(stock):
                played["reshuffles"].append(stock)
            case HandEnded(result):
                hands.append(msgspec.structs.asdict(result) | played)
    return hands


def retrace(line: bytes) -> tuple[list[Deal | Cards], list[str]]:
    """The shuffles and the moves of a recorded game."""
    fallen: list[Deal | Cards] = []
    moves: list[str] = []
    for hand in msgspec.json.decode(line, type=_History).hands:
        fallen += [hand.deal, *hand.reshuffles]
        moves += hand.moves
    return fallen, moves


class Rates(msgspec.Struct):
    hands: int
    opening_rate: float | None
    out_rate: float | None
    points_a_hand: float | None


class ContractRates(Published):
    inlined = ("rates",)

    contract: int
    name: str
    rates: Rates


class HandStatistics(Published):
    inlined = ("rates",)

    rates: Rates
    contracts: list[ContractRates]


_COUNTED = ("hands", "opened", "out", "points")


class HandFigures(Figures[Rules]):
    """How often one player opens and goes out, in all and under each contract."""

    def add(self, line: bytes, seat: int, rules: Rules) -> None:
        hands = msgspec.json.decode(line, type=_Sheet).hands
        for hand in hands:
            if min(len(hand.contracts), len(hand.points), len(hand.opened)) <= seat:
                raise msgspec.DecodeError("A hand leaves out a player")
        for hand in hands:
            counted = (1, hand.opened[seat], hand.out == seat, hand.points[seat])
            for part in ("all", hand.contracts[seat]):
                for what, count in zip(_COUNTED, counted, strict=True):
                    self.sums[f"{what} {part}"] += count

    def result(self) -> HandStatistics:
        contracts = [
            ContractRates(terms.number, terms.name, self._rates(terms.number))
            for terms in CONTRACTS
        ]
        return HandStatistics(
            self._rates("all"), [each for each in contracts if self.sums[f"hands {each.contract}"]]
        )

    def _rates(self, part: object) -> Rates:
        hands, *sums = (self.sums[f"{what} {part}"] for what in _COUNTED)
        return Rates(hands, *(total / hands if hands else None for total in sums))
