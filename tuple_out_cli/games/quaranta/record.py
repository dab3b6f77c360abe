"""A record keeps each hand of a game, and a player's statistics are drawn from those hands."""

from collections.abc import Sequence
from typing import Annotated

import msgspec

from tuple_out_cli.core.fields import Json
from tuple_out_cli.core.game import Figures
from tuple_out_cli.core.results import Published
from tuple_out_cli.games.quaranta.cards import Cards
from tuple_out_cli.games.quaranta.rules import CONTRACTS, MOST_POINTS, Rules
from tuple_out_cli.games.quaranta.state import (
    Deal,
    Dealt,
    Event,
    Fallen,
    HandEnded,
    Moved,
    Reshuffled,
    Word,
)


def recorded_hands(events: Sequence[Event]) -> list[Json]:
    """Give a game's hands as its record keeps them, without the plays that were undone."""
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


class _PlayedHand(msgspec.Struct):
    deal: Deal
    reshuffles: list[Cards]
    moves: list[str]


class _PlayedGame(msgspec.Struct):
    """A replay reads only these keys of a record."""

    hands: list[_PlayedHand]


def retrace(line: bytes) -> tuple[list[Fallen], list[str]]:
    """Give the shuffles and the moves of a recorded game."""
    shuffles: list[Fallen] = []
    moves: list[str] = []
    for hand in msgspec.json.decode(line, type=_PlayedGame).hands:
        shuffles += [hand.deal, *hand.reshuffles]
        moves += hand.moves
    return shuffles, moves


class _ScoredHand(msgspec.Struct):
    contracts: list[Annotated[int, msgspec.Meta(ge=1, le=len(CONTRACTS))]]
    points: list[Annotated[int, msgspec.Meta(ge=0, le=MOST_POINTS)]]
    opened: list[bool]
    out: int | None


class _ScoredGame(msgspec.Struct):
    """The statistics read only these keys of a record."""

    hands: list[_ScoredHand]


class Rates(msgspec.Struct):
    """These figures say how a player fared over some hands. With no hands, each is None."""

    hands: int
    opening_rate: float | None = None
    out_rate: float | None = None
    points_a_hand: float | None = None


class ContractRates(Published):
    inlined = ("rates",)

    contract: int
    name: str
    rates: Rates


class HandStatistics(Published):
    """These are a player's rates over all hands, and under each contract that they have played."""

    inlined = ("rates",)

    rates: Rates
    contracts: list[ContractRates]


class HandFigures(Figures[Rules]):
    """This counts how often one player opens and goes out, in all and under each contract."""

    def add(self, line: bytes, seat: int, rules: Rules) -> None:
        hands = msgspec.json.decode(line, type=_ScoredGame).hands
        for hand in hands:
            if min(len(hand.contracts), len(hand.points), len(hand.opened)) <= seat:
                raise msgspec.DecodeError("A hand leaves out a player")
        for hand in hands:
            for contract in ("all", hand.contracts[seat]):
                self.sums[f"hands {contract}"] += 1
                self.sums[f"opened {contract}"] += hand.opened[seat]
                self.sums[f"out {contract}"] += hand.out == seat
                self.sums[f"points {contract}"] += hand.points[seat]

    def result(self) -> HandStatistics:
        played = []
        for contract in CONTRACTS:
            rates = self._rates(contract.number)
            if rates.hands:
                played.append(ContractRates(contract.number, contract.name, rates))
        return HandStatistics(self._rates("all"), played)

    def _rates(self, contract: int | str) -> Rates:
        hands = self.sums[f"hands {contract}"]
        if not hands:
            return Rates(hands)
        return Rates(
            hands,
            opening_rate=self.sums[f"opened {contract}"] / hands,
            out_rate=self.sums[f"out {contract}"] / hands,
            points_a_hand=self.sums[f"points {contract}"] / hands,
        )
