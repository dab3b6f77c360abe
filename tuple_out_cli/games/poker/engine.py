"""The game as pure steps: bet, deal, hold, draw, and then another bet or the door."""

from collections.abc import Iterator
from enum import Enum, auto
from itertools import combinations

import msgspec
from msgspec.structs import replace

from tuple_out_cli.core.errors import IllegalMoveError
from tuple_out_cli.core.match import CHANCE, NOBODY, GameEngine, GameStep, Outcome, ranked
from tuple_out_cli.games.poker.hands import HAND_SIZE, PLACES, Cards, Hand, Hold, after_draw, judge
from tuple_out_cli.games.poker.rules import Rules, is_over
from tuple_out_cli.games.poker.wording import money


class Phase(Enum):
    BET = auto()
    DEAL = auto()
    HOLD = auto()
    DRAW = auto()
    PAID = auto()  # the player is asked about another hand, and may answer with its bet
    OVER = auto()


_ACTORS = {Phase.DEAL: CHANCE, Phase.DRAW: CHANCE, Phase.OVER: NOBODY}


class State(msgspec.Struct, frozen=True, gc=False):
    """The deck belongs to chance, so this is also the player's view.

    Between hands, `bet`, `dealt` and `hold` are still those of the hand just played.
    """

    phase: Phase
    funds: int
    played: int = 0
    bet: int = 0
    dealt: Cards = ()
    hold: Hold = ()

    @property
    def actor(self) -> int:
        return _ACTORS.get(self.phase, 0)

    @property
    def cards_due(self) -> int:
        return HAND_SIZE - len(self.hold)


class Bet(msgspec.Struct, frozen=True):
    amount: int


class Keep(msgspec.Struct, frozen=True):
    hold: Hold


class Again(msgspec.Struct, frozen=True):
    """Yes to another hand."""


class Leave(msgspec.Struct, frozen=True):
    """No more hands: the funds become the score."""


class Dealt(msgspec.Struct, frozen=True, gc=False):
    cards: Cards


class Settled(msgspec.Struct, frozen=True, gc=False):
    bet: int
    dealt: Cards
    hold: Hold
    final: Cards
    hand: Hand
    paid: int


Move = Bet | Keep | Again | Leave
Event = Dealt | Settled
Stepped = tuple[State, tuple[Event, ...]]
_BETWEEN_HANDS = (Phase.BET, Phase.PAID)
_PHASES = {Bet: _BETWEEN_HANDS, Keep: (Phase.HOLD,), Again: (Phase.PAID,), Leave: _BETWEEN_HANDS}


def check_move(move: Move, state: State) -> None:
    """Raise `IllegalMoveError` with the rule that the move breaks, if it breaks one."""
    if state.phase not in _PHASES[type(move)]:
        raise IllegalMoveError("That cannot be done at this point of a hand.")
    if isinstance(move, Keep):
        for place in move.hold:
            if place not in PLACES:
                raise IllegalMoveError(f"There is no card {place}: they are numbered 0 to 4.")
            if move.hold.count(place) > 1:
                raise IllegalMoveError(f"Card {place} is named twice. Name each card once.")
    elif isinstance(move, Leave) and not state.played:
        raise IllegalMoveError("No hand has been played yet. Type a bet, or q to leave.")
    elif isinstance(move, Bet) and move.amount < 1:
        raise IllegalMoveError("The smallest bet is $1.")
    elif isinstance(move, Bet) and move.amount > state.funds:
        raise IllegalMoveError(f"You have only {money(state.funds)}. Bet that or less.")


Step = GameStep[State, Move, Event]


class Engine(GameEngine[State, State, Move, Cards, Event]):
    def __init__(self, rules: Rules) -> None:
        self.rules = rules

    def start(self) -> State:
        return State(Phase.BET, self.rules.funds)

    def resolve(self, state: State, cards: Cards) -> Stepped:
        if state.phase is Phase.DEAL:
            return replace(state, phase=Phase.HOLD, dealt=cards), (Dealt(cards),)
        final = after_draw(state.dealt, state.hold, cards)
        hand = judge(final)
        paid = state.bet * self.rules.pay(hand)
        funds, played = state.funds + paid, state.played + 1
        phase = Phase.OVER if is_over(funds, played) else Phase.PAID
        settled = Settled(state.bet, state.dealt, state.hold, final, hand, paid)
        return replace(state, phase=phase, funds=funds, played=played), (settled,)

    def view(self, state: State, seat: int) -> State:
        return state

    def legal_moves(self, state: State) -> Iterator[Move]:
        """One by one, since there is a bet for every dollar."""
        if state.phase is Phase.HOLD:
            for size in range(HAND_SIZE + 1):
                yield from map(Keep, combinations(PLACES, size))
            return
        if state.played:
            yield Leave()
        if state.phase is Phase.PAID:
            yield Again()
        yield from map(Bet, range(1, state.funds + 1))

    def apply(self, state: State, move: Move) -> Stepped:
        check_move(move, state)
        if isinstance(move, Bet):
            return State(Phase.DEAL, state.funds - move.amount, state.played, move.amount), ()
        if isinstance(move, Keep):
            return replace(state, phase=Phase.DRAW, hold=move.hold), ()
        return replace(state, phase=Phase.BET if isinstance(move, Again) else Phase.OVER), ()

    def outcome(self, state: State) -> Outcome:
        return ranked([state.funds])
