"""The computer's throws, as the chance of a seeded game."""

from typing import Protocol

from tuple_out_cli.core.chance import Stream
from tuple_out_cli.games.rps.engine import State
from tuple_out_cli.games.rps.rules import PREDICTOR, THROWS, Rules, Throw
from tuple_out_cli.games.rps.streams import turn_stream


class Opponent(Protocol):
    def throw(self) -> Throw: ...

    def observe(self, their_throw: str) -> None: ...


class _RandomOpponent:
    def __init__(self, stream: Stream) -> None:
        self._stream = stream

    def throw(self) -> Throw:
        return self._stream.choice(THROWS)

    def observe(self, their_throw: str) -> None:
        """It learns nothing."""


class Computer:
    """Meets each player afresh. It is asked once a round, and knows only the rounds before."""

    def __init__(self, rules: Rules, seed: int, number: int) -> None:
        self._rules, self._seed, self._number = rules, seed, number
        self._opponent: Opponent

    def __call__(self, state: State) -> Throw:
        if state.last is None:
            self._opponent = self._meet(state.seat)
        else:
            self._opponent.observe(state.last.throw)
        return self._opponent.throw()

    def _meet(self, seat: int) -> Opponent:
        if self._rules.opponent == PREDICTOR:
            from tuple_out_cli.games.rps.predictor import Predictor

            return Predictor(self._seed, number=self._number, seat=seat)
        return _RandomOpponent(turn_stream(self._seed, self._number, seat))
