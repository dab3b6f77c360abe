"""A game's hands as its record keeps them, and the figures that statistics draw from them."""

from collections.abc import Sequence
from datetime import datetime
from typing import Annotated

import msgspec

from tuple_out_cli.core.cards import DECK
from tuple_out_cli.core.errors import TupleOutError
from tuple_out_cli.core.game import Figures
from tuple_out_cli.core.results import Published
from tuple_out_cli.games.poker.accuracy import Accuracy, accuracy_of, hold_sums
from tuple_out_cli.games.poker.engine import Bet, Event, Keep, Leave, Move, Settled
from tuple_out_cli.games.poker.hands import HAND_SIZE, HANDS, Cards, Hand, held_cards, judge
from tuple_out_cli.games.poker.moves import write_move
from tuple_out_cli.games.poker.rules import BANK, MAX_HANDS, MAX_PAY, Rules, is_over

_FiveCards = Annotated[Cards, msgspec.Meta(min_length=HAND_SIZE, max_length=HAND_SIZE)]
_KNOWN_CARDS = frozenset(DECK)


class Played(msgspec.Struct, gc=False):
    bet: Annotated[int, msgspec.Meta(ge=1, le=BANK)]
    dealt: _FiveCards
    held: Cards
    final: _FiveCards
    hand: Hand
    paid: Annotated[int, msgspec.Meta(ge=0, le=BANK * MAX_PAY)]


class _History(msgspec.Struct):
    hands: Annotated[list[Played], msgspec.Meta(max_length=MAX_HANDS)]


class _TimedHistory(_History):
    time: datetime


_DECODER = msgspec.json.Decoder(_History)
_TIMED_DECODER = msgspec.json.Decoder(_TimedHistory)


def hands_of(events: Sequence[Event]) -> list[Played]:
    return [
        Played(e.bet, e.dealt, held_cards(e.dealt, e.hold), e.final, e.hand, e.paid)
        for e in events
        if isinstance(e, Settled)
    ]


def retrace(line: bytes, rules: Rules) -> tuple[list[Cards], list[str]]:
    """The cards dealt and drawn, and the moves made, in a recorded game."""
    hands = _DECODER.decode(line).hands
    fallen: list[Cards] = []
    moves: list[Move] = []
    for number, played in enumerate(hands, 1):
        hold = tuple(place for place, card in enumerate(played.dealt) if card in played.held)
        drawn = tuple(card for place, card in enumerate(played.final) if place not in hold)
        seen = played.dealt + drawn
        if len(_KNOWN_CARDS.intersection(seen)) != len(seen):
            raise TupleOutError(f"The cards of hand {number} cannot come from one deck.")
        if not played.held == held_cards(played.dealt, hold) == held_cards(played.final, hold):
            raise TupleOutError(f"The cards held in hand {number} are not those that stayed.")
        if played.hand != judge(played.final) or played.paid != played.bet * rules.pay(played.hand):
            raise TupleOutError(f"Hand {number} is not paid as its cards deserve.")
        fallen += played.dealt, drawn
        moves += Bet(played.bet), Keep(hold)
    if not is_over(rules.funds + sum(played.paid - played.bet for played in hands), len(hands)):
        moves.append(Leave())
    return fallen, [write_move(move) for move in moves]


class HandStatistics(Published):
    newer = ("accuracy",)

    hands: int
    total_bet: int
    total_paid: int
    return_rate: float | None
    biggest_payout: int
    hands_made: dict[str, int]
    accuracy: Accuracy | None


class HandFigures(Figures[Rules]):
    """What one player has bet and been paid, how often each hand came, and how well they held."""

    def add(self, line: bytes, seat: int, rules: Rules) -> None:
        game = _TIMED_DECODER.decode(line)
        for place, played in enumerate(game.hands):
            if _can_be_judged(played):
                self.sums.update(hold_sums(game.time, place, played.dealt, played.held, rules))
            self.sums.update(
                {"hands": 1, played.hand.value: 1, "bet": played.bet, "paid": played.paid}
            )
            self.bests["paid"] = max(self.bests["paid"], played.paid)

    def result(self) -> HandStatistics:
        bet, paid = self.sums["bet"], self.sums["paid"]
        made = {hand.value: self.sums[hand.value] for hand in HANDS}
        rate, accuracy = paid / bet if bet else None, accuracy_of(self.sums)
        return HandStatistics(
            self.sums["hands"], bet, paid, rate, self.bests["paid"], made, accuracy
        )


def _can_be_judged(played: Played) -> bool:
    dealt = _KNOWN_CARDS.intersection(played.dealt)
    return len(dealt) == HAND_SIZE and len(dealt.intersection(played.held)) == len(played.held)
