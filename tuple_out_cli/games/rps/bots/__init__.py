"""The computer throws at random or as the predictor, and the engine takes its throws as chance."""

from tuple_out_cli.core.chance import Purpose, Stream, game_key, splitmix
from tuple_out_cli.games.rps.engine import State
from tuple_out_cli.games.rps.rules import PREDICTOR, THROWS, Rules, Throw


def turn_stream(seed: int, number: int, seat: int) -> Stream:
    """Give one turn its own stream, so that watching an earlier player's gives nothing away."""
    return Stream(splitmix(game_key(seed, number, Purpose.DEAL), seat + 1))


class Computer:
    """The computer starts afresh against each player, and knows only the rounds that are over."""

    def __init__(self, rules: Rules, seed: int, number: int) -> None:
        self._rules = rules
        self._seed = seed
        self._number = number

    def __call__(self, state: State) -> Throw:
        """Choose the next throw. This must be called exactly once for each round."""
        if self._rules.opponent == PREDICTOR:
            return self._predict(state)
        if state.last_round is None:
            self._stream = turn_stream(self._seed, self._number, state.seat)
        return self._stream.choice(THROWS)

    def _predict(self, state: State) -> Throw:
        if state.last_round is None:
            # The predictor needs NumPy, which a game against random throws must not wait for.
            from tuple_out_cli.games.rps.bots.predictor import Predictor

            self._predictor = Predictor(self._seed, number=self._number, seat=state.seat)
        else:
            self._predictor.observe(state.last_round.throw)
        return self._predictor.throw()
