"""The computer throws at random or as the predictor, and the engine takes its throws as chance."""

from typing import Protocol

from tuple_out_cli.core.chance import Purpose, Stream, game_key, splitmix
from tuple_out_cli.games.rps.engine import State
from tuple_out_cli.games.rps.rules import PREDICTOR, THROWS, Rules, Throw


def turn_stream(seed: int, number: int, seat: int) -> Stream:
    """Give one turn its own stream, so that watching an earlier player's gives nothing away."""
    return Stream(splitmix(game_key(seed, number, Purpose.DEAL), seat + 1))


class Opponent(Protocol):
    """An opponent throws for the computer during one player's turn."""

    def throw(self) -> Throw:
        """Choose this round's throw."""

    def observe(self, their_throw: str) -> None:
        """Take in what the player threw, once the round is over."""


class _RandomOpponent:
    def __init__(self, stream: Stream) -> None:
        self._stream = stream

    def throw(self) -> Throw:
        return self._stream.choice(THROWS)

    def observe(self, their_throw: str) -> None:
        """Ignore the player's throw."""


class Computer:
    """The computer starts afresh against each player, and knows only the rounds that are over."""

    def __init__(self, rules: Rules, seed: int, number: int) -> None:
        self._rules = rules
        self._seed = seed
        self._number = number
        self._opponent: Opponent

    def __call__(self, state: State) -> Throw:
        """Choose the next throw. This must be called exactly once for each round."""
        if state.last_round is None:
            self._opponent = self._new_opponent(state.seat)
        else:
            self._opponent.observe(state.last_round.throw)
        return self._opponent.throw()

    def _new_opponent(self, seat: int) -> Opponent:
        if self._rules.opponent == PREDICTOR:
            # The predictor needs NumPy, which a game against random throws must not wait for.
            from tuple_out_cli.games.rps.bots.predictor import Predictor

            return Predictor(self._seed, number=self._number, seat=seat)
        return _RandomOpponent(turn_stream(self._seed, self._number, seat))
