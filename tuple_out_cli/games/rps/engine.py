"""The engine plays rounds. The computer throws first, as chance, and no view shows that throw."""

from typing import Annotated

import msgspec
from msgspec.structs import replace

from tuple_out_cli.core.errors import IllegalMoveError
from tuple_out_cli.core.match import CHANCE, NOBODY, GameEngine, GameStep, Outcome, ranked
from tuple_out_cli.core.text import quote
from tuple_out_cli.games.rps.rules import THROWS, RoundResult, Rules, Throw, judge_round


class Round(msgspec.Struct, frozen=True, gc=False):
    """A finished round is the game's only event, and an item of its record."""

    player: Annotated[int, msgspec.Meta(ge=0)]
    throw: Throw
    computer: Throw
    result: RoundResult  # This is the player's result, not the computer's.


class State(msgspec.Struct, frozen=True, gc=False):
    """This is where a game stands. A view is the same without `secret_throw`."""

    actor: int
    seat: int  # It is this seat's turn, even while the computer chooses.
    round: int  # Each player's rounds are numbered from 1.
    scores: tuple[int, ...]
    last_round: Round | None = None  # This is None at the start of each player's turn.
    secret_throw: Throw | None = None  # The computer has chosen this, and the player not yet.


Step = GameStep[State, Throw, Round]


class Engine(GameEngine[State, State, Throw, Throw, Round]):
    """Each player in turn plays all of their rounds."""

    def __init__(self, rules: Rules, seat_count: int) -> None:
        self.rules = rules
        self.seat_count = seat_count

    def start(self) -> State:
        return State(CHANCE, seat=0, round=1, scores=(0,) * self.seat_count)

    def resolve(self, state: State, computer: Throw) -> tuple[State, tuple[Round, ...]]:
        return replace(state, actor=state.seat, secret_throw=computer), ()

    def view(self, state: State, viewer: int) -> State:
        """Hide the computer's throw from every viewer. The round's event is what reveals it."""
        return replace(state, secret_throw=None)

    def legal_moves(self, state: State) -> tuple[Throw, ...]:
        return THROWS

    def apply(self, state: State, throw: Throw) -> tuple[State, tuple[Round, ...]]:
        if throw not in THROWS:
            raise IllegalMoveError(f"{quote(throw)} is not rock, paper or scissors.")
        computer = state.secret_throw
        if computer is None:
            raise IllegalMoveError("The computer has not chosen its throw yet.")
        played = Round(state.seat, throw, computer, judge_round(throw, computer))
        return self._after_round(state, played), (played,)

    def _after_round(self, state: State, played: Round) -> State:
        seat = state.seat
        scores = list(state.scores)
        if played.result == "win":
            scores[seat] += 1
        if state.round < self.rules.rounds:
            return State(CHANCE, seat, state.round + 1, tuple(scores), played)
        if seat + 1 < self.seat_count:
            return State(CHANCE, seat + 1, 1, tuple(scores))
        return State(NOBODY, seat, state.round, tuple(scores), played)

    def outcome(self, state: State) -> Outcome:
        if self.seat_count > 1:
            return ranked(state.scores)
        if state.scores[0] >= self.rules.majority:
            return Outcome(state.scores, ("win",))
        return Outcome(state.scores, ("loss",))
