"""A record lists a game's hands. A replay retraces them, and statistics count and judge them."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from typing import Annotated, NamedTuple

import msgspec

from tuple_out_cli.core.cards import DECK
from tuple_out_cli.core.errors import TupleOutError
from tuple_out_cli.core.game import Figures
from tuple_out_cli.core.results import Published
from tuple_out_cli.games.poker.engine import Bet, Event, Keep, Leave, Move, Settled, write_move
from tuple_out_cli.games.poker.odds import loss_of
from tuple_out_cli.games.poker.rules import (
    BANK,
    HAND_SIZE,
    HANDS,
    MAX_HANDS,
    MAX_PAY,
    Cards,
    Hand,
    Rules,
    held_cards,
    is_over,
    judge,
)

_FiveCards = Annotated[Cards, msgspec.Meta(min_length=HAND_SIZE, max_length=HAND_SIZE)]
_KNOWN_CARDS = frozenset(DECK)


class Played(msgspec.Struct, gc=False):
    """This is one hand as a record keeps it."""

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
    id: str


_DECODER = msgspec.json.Decoder(_History)
_TIMED_DECODER = msgspec.json.Decoder(_TimedHistory)


def hands_of(events: Sequence[Event]) -> list[Played]:
    hands = []
    for event in events:
        if isinstance(event, Settled):
            held = held_cards(event.dealt, event.hold)
            hands.append(Played(event.bet, event.dealt, held, event.final, event.hand, event.paid))
    return hands


def retrace(line: bytes, rules: Rules) -> tuple[list[Cards], list[str]]:
    """Give the cards dealt and drawn in a recorded game, and the moves made."""
    hands = _DECODER.decode(line).hands
    fallen: list[Cards] = []
    moves: list[Move] = []
    funds = rules.funds
    for number, played in enumerate(hands, 1):
        hold = tuple(place for place, card in enumerate(played.dealt) if card in played.held)
        drawn = tuple(card for place, card in enumerate(played.final) if place not in hold)
        if not _are_from_one_deck(played.dealt + drawn):
            raise TupleOutError(f"The cards of hand {number} cannot come from one deck.")
        for cards in (played.dealt, played.final):
            if held_cards(cards, hold) != played.held:
                raise TupleOutError(f"The cards held in hand {number} are not those that stayed.")
        if played.hand != judge(played.final) or played.paid != played.bet * rules.pay(played.hand):
            raise TupleOutError(f"Hand {number} is not paid as its cards deserve.")
        fallen += [played.dealt, drawn]
        moves += [Bet(played.bet), Keep(hold)]
        funds += played.paid - played.bet
    if not is_over(funds, len(hands)):
        moves.append(Leave())
    return fallen, [write_move(move) for move in moves]


def _are_from_one_deck(cards: Cards) -> bool:
    return len(_KNOWN_CARDS.intersection(cards)) == len(cards)


# A player's statistics

_MOST_STRETCHES = 10
_FEWEST_HANDS = 20  # A rate of fewer hands says little.
_BUNDLE_SIZE = 10  # So many hands are summed under one key, so that a long game can be cut up.
_BUNDLE_PREFIX = "holds "
_MILLION = 10**6  # Sums are whole numbers, so a loss is kept in millionths of a bet.


class Stretch(msgspec.Struct):
    """This says how well a player held over some consecutive hands."""

    since: str
    until: str
    hands: int
    best_hold_rate: float
    loss_rate: float


class Accuracy(msgspec.Struct):
    """This says how often a player finds the best hold, and how that changes."""

    hands: int
    best_holds: int
    best_hold_rate: float
    loss_rate: float  # The holds give away this share of a bet, on average.
    over_time: list[Stretch]


class HandStatistics(Published):
    """These are the game's own figures in a player's statistics."""

    hands: int
    total_bet: int
    total_paid: int
    return_rate: float | None
    biggest_payout: int
    hands_made: dict[str, int]
    accuracy: Accuracy | None


class HandFigures(Figures[Rules]):
    """This counts a player's bets, payouts and classes of hand, and judges their holds."""

    def add(self, line: bytes, seat: int, rules: Rules) -> None:
        game = _TIMED_DECODER.decode(line)
        moment = _in_utc(game.time)
        for place, played in enumerate(game.hands):
            if _can_be_judged(played):
                loss = loss_of(played.dealt, played.held, rules)
                bundle = f"{_BUNDLE_PREFIX}{moment} {place // _BUNDLE_SIZE} {game.id}"
                self.sums[f"{bundle} hands"] += 1
                self.sums[f"{bundle} best"] += int(loss == 0)
                self.sums[f"{bundle} lost"] += round(loss * _MILLION)
            self.sums["hands"] += 1
            self.sums[played.hand.value] += 1
            self.sums["bet"] += played.bet
            self.sums["paid"] += played.paid
            self.bests["paid"] = max(self.bests["paid"], played.paid)

    def result(self) -> HandStatistics:
        bet = self.sums["bet"]
        paid = self.sums["paid"]
        return HandStatistics(
            hands=self.sums["hands"],
            total_bet=bet,
            total_paid=paid,
            return_rate=paid / bet if bet else None,
            biggest_payout=self.bests["paid"],
            hands_made={hand.value: self.sums[hand.value] for hand in HANDS},
            accuracy=_accuracy_of(_bundles_in(self.sums)),
        )


def _can_be_judged(played: Played) -> bool:
    """Say whether the deal is possible, and the held cards are different cards of it."""
    held_from_deal = set(played.dealt).intersection(played.held)
    return _are_from_one_deck(played.dealt) and len(held_from_deal) == len(played.held)


def _in_utc(time: datetime) -> str:
    with suppress(OverflowError):  # The first and last hours of the calendar cannot be converted.
        time = time.astimezone(UTC)
    return f"{time.replace(tzinfo=None).isoformat(timespec='seconds')}Z"


class _Bundle(NamedTuple):
    """These are the sums of a few consecutive hands of the game that ended at `moment`."""

    moment: str
    hands: int
    best: int
    lost: int


def _bundles_in(sums: Mapping[str, int]) -> list[_Bundle]:
    """Read the bundles back, oldest first. Those of one second stay in the order of the log."""
    found: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for key, count in sums.items():
        if key.startswith(_BUNDLE_PREFIX):
            bundle, _, figure = key.rpartition(" ")
            found[bundle][figure] = count
    bundles = []
    for bundle, counts in found.items():
        moment = bundle.split()[1]
        bundles.append(_Bundle(moment, counts["hands"], counts["best"], counts["lost"]))
    bundles.sort(key=lambda bundle: bundle.moment)
    return bundles


def _accuracy_of(bundles: Sequence[_Bundle]) -> Accuracy | None:
    if not bundles:
        return None
    whole = _stretch_of(bundles)
    parts = max(1, min(_MOST_STRETCHES, whole.hands // _FEWEST_HANDS))
    bundles_by_part = defaultdict(list)
    hands_before = 0
    for bundle in bundles:
        part = hands_before * parts // whole.hands
        bundles_by_part[part].append(bundle)
        hands_before += bundle.hands
    return Accuracy(
        hands=whole.hands,
        best_holds=sum(bundle.best for bundle in bundles),
        best_hold_rate=whole.best_hold_rate,
        loss_rate=whole.loss_rate,
        over_time=[_stretch_of(some) for some in bundles_by_part.values()],
    )


def _stretch_of(bundles: Sequence[_Bundle]) -> Stretch:
    hands = sum(bundle.hands for bundle in bundles)
    best = sum(bundle.best for bundle in bundles)
    lost = sum(bundle.lost for bundle in bundles)
    return Stretch(
        since=bundles[0].moment,
        until=bundles[-1].moment,
        hands=hands,
        best_hold_rate=best / hands,
        loss_rate=lost / _MILLION / hands,
    )
