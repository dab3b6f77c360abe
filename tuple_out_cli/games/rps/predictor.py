"""An opponent that learns: guessers feed ways of voting, and the ways in best form decide.

What a seed throws is a promise to users, so no number here, in guessers.py or in voting.py may
change. A better learner would be a new opponent with a new name.
"""

from math import isqrt
from operator import index
from typing import NamedTuple

import numpy as np

from tuple_out_cli.core.chance import new_seed
from tuple_out_cli.core.errors import UnreadableMoveError
from tuple_out_cli.games.rps.computer import turn_stream
from tuple_out_cli.games.rps.guessers import FOR_EVER, PAYOFFS, POINT, Guessers
from tuple_out_cli.games.rps.rules import THROWS, Throw, read_throw
from tuple_out_cli.games.rps.voting import SHARP, Ballot, Blend, Form

_GUESS_MEMORIES = (FOR_EVER, 990, 970, 930, 850, 500)
_BLEND_PATIENCE = (3000, 1000, 330)
_PLAN_MEMORY = 995
_SETTLED_ROUNDS = 100  # by now fading has stopped luck from piling up in a plan's score
_BALANCE_MEMORY = 998
_MOST_BEHIND = 12 * POINT


class _Choice(NamedTuple):
    guesses: Ballot
    plans: Ballot
    throw: int
    is_reasoned: bool


class Predictor:
    """Call `throw()`, then `observe()` with the other side's throw, once each for every round.

    It throws just as the computer does in `arcade rps --opponent predictor` with that seed, in
    game `number` against the player at `seat`, counted from 0.
    """

    def __init__(self, seed: int | None = None, *, number: int = 1, seat: int = 0) -> None:
        self._stream = turn_stream(new_seed() if seed is None else index(seed), number, seat)
        self._guessers = Guessers()
        guesses = self._guessers.guesses()
        self._guess_form = Form(len(guesses), _GUESS_MEMORIES)
        self._blend = Blend(len(guesses), _BLEND_PATIENCE)
        self._plan_form = Form(self._plan(Ballot(guesses)).throws.shape[1], [_PLAN_MEMORY])
        self._rounds = 0
        self._balance = 0  # wins less losses, in the rounds where it did not throw at random
        self._choice: _Choice | None = None

    def throw(self) -> Throw:
        """This round's throw, which stays the same until `observe` ends the round."""
        return THROWS[self._commit().throw]

    def observe(self, their_throw: str) -> None:
        """End the round. Anything but a throw is a `ValueError`, and changes nothing."""
        try:
            theirs = THROWS.index(read_throw(str(their_throw)))
        except UnreadableMoveError:
            raise ValueError(f'{their_throw!r} is not "rock", "paper" or "scissors".') from None
        choice, self._choice = self._commit(), None
        self._guessers.learn(theirs, choice.throw)
        self._guess_form.learn(choice.guesses, theirs)
        self._blend.learn(choice.guesses, theirs)
        self._plan_form.learn(choice.plans, theirs)
        self._rounds += 1
        self._balance = self._balance * _BALANCE_MEMORY // FOR_EVER
        if choice.is_reasoned:
            self._balance += int(PAYOFFS[theirs, choice.throw]) * POINT

    def _commit(self) -> _Choice:
        if self._choice is None:
            guesses = Ballot(self._guessers.guesses())
            plans = self._plan(guesses)
            is_reasoned = self._has_an_edge()
            support = self._plan_form.votes(plans)[SHARP, 0].tolist() if is_reasoned else [0, 0, 0]
            best = [throw for throw in range(3) if support[throw] == max(support)]
            self._choice = _Choice(guesses, plans, self._stream.choice(best), is_reasoned)
        return self._choice

    def _plan(self, guesses: Ballot) -> Ballot:
        """The throw that each way of weighing the guesses would make."""
        votes = self._guess_form.votes(guesses).reshape(-1, 3)
        return Ballot(np.concatenate([votes, self._blend.payoffs(guesses)]).argmax(1))

    def _has_an_edge(self) -> bool:
        """Random throws cannot be beaten, so reasoning must be doing better than luck would."""
        luck = isqrt(min(self._rounds, _SETTLED_ROUNDS) * POINT * POINT)
        return self._plan_form.best() > luck and self._balance > -_MOST_BEHIND
