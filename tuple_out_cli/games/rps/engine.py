"""The game as pure steps. The computer throws first, as chance, and no view shows that throw."""

from typing import Annotated

import msgspec

from tuple_out_cli.core.errors import IllegalMoveError
from tuple_out_cli.core.match import CHANCE, NOBODY, GameEngine, GameStep, Outcome, ranked
from tuple_out_cli.core.text import quote
from tuple_out_cli.games.rps.rules import THROWS, Rules, Throw, Verdict, judge


class Round(msgspec.Struct, frozen=True, gc=False):
    """The game's only event, and an item of its record."""

    player: Annotated[int, msgspec.Meta(ge=0)]
    throw: Throw
    computer: Throw
    result: Verdict  # for the player


class State(msgspec.Struct, frozen=True, gc=False):
    actor: int
    seat: int  # whose turn it is, even while the computer chooses
    round: int  # of that player's turn
    scores: tuple[int, ...]
    last: Round | None = None  # the round before, in this turn
    hidden: Throw | None = None  # what the computer has committed to


Step = GameStep[State, Throw, Round]


class Engine(GameEngine[State, State, Throw, Throw, Round]):
    def __init__(self, rules: Rules, players: int) -> None:
        self.rules = rules
        self.players = players

    def start(self) -> State:
        return State(CHANCE, 0, 1, (0,) * self.players)

    def resolve(self, state: State, computer: Throw) -> tuple[State, tuple[Round, ...]]:
        return msgspec.structs.replace(state, actor=state.seat, hidden=computer), ()

    def view(self, state: State, seat: int) -> State:
        return msgspec.structs.replace(state, hidden=None)

    def legal_moves(self, state: State) -> tuple[Throw, ...]:
        return THROWS

    def apply(self, state: State, throw: Throw) -> tuple[State, tuple[Round, ...]]:
        if throw not in THROWS:
            raise IllegalMoveError(f"{quote(throw)} is not rock, paper or scissors.")
        if state.hidden is None:
            raise IllegalMoveError("The computer has not chosen its throw yet.")
        played = Round(state.seat, throw, state.hidden, judge(throw, state.hidden))
        return self._after(state, played), (played,)

    def outcome(self, state: State) -> Outcome:
        if self.players > 1:
            return ranked(state.scores)
        return Outcome(state.scores, ("win" if state.scores[0] >= self.rules.majority else "loss",))

    def _after(self, state: State, played: Round) -> State:
        seat, scores = state.seat, list(state.scores)
        scores[seat] += played.result == "win"
        if state.round < self.rules.rounds:
            return State(CHANCE, seat, state.round + 1, tuple(scores), played)
        if seat + 1 < self.players:
            return State(CHANCE, seat + 1, 1, tuple(scores))
        return State(NOBODY, seat, state.round, tuple(scores), played)
