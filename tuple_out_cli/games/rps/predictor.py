"""An opponent that learns. Each way of weighing the guesses makes a plan, and the plans vote.

What a seed throws is a promise to users, so no number may change here or in the modules that it
learns with. A better learner would be a new opponent with a new name.
"""

from collections.abc import Sequence
from math import isqrt
from operator import index
from typing import NamedTuple

import numpy as np

from tuple_out_cli.core.chance import choose_seed
from tuple_out_cli.core.errors import UnreadableMoveError
from tuple_out_cli.games.rps.belief import CERTAIN, Belief
from tuple_out_cli.games.rps.guessers import FOR_EVER, PAYOFFS, POINT, Guessers, Whole
from tuple_out_cli.games.rps.rules import THROWS, Throw, read_throw
from tuple_out_cli.games.rps.streams import turn_stream
from tuple_out_cli.games.rps.voting import SHARP, Ballot, Blend, Form

_GUESS_MEMORIES = (FOR_EVER, 990, 970, 930, 850, 500)
_BLEND_PATIENCE = (3000, 1000, 330)
_PLAN_MEMORY = 995
_SETTLED_ROUNDS = 100  # by now fading has stopped luck from piling up in a plan's score
_LUCK = POINT * 5 // 2  # times the root of the rounds: more than the luckiest plan tends to score
_LEAST_EDGE = CERTAIN // 16  # an expected gain below this is not worth being predictable for
_BALANCE_MEMORY = 998
_MOST_BEHIND = 12 * POINT  # beyond this its own reasoning is being read, so it stops reasoning


class _Choice(NamedTuple):
    counts: Whole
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
        seed = choose_seed(None) if seed is None else index(seed)
        self._stream = turn_stream(seed, number, seat)
        self._guessers = Guessers()
        guesses = self._guessers.guesses()
        self._guess_form = Form(len(guesses), _GUESS_MEMORIES)
        self._blend = Blend(len(guesses), _BLEND_PATIENCE)
        self._belief = Belief(self._guessers.tallies.contexts)
        plans = self._plan(Ballot(guesses), np.zeros(3, np.int64))
        self._plan_form = Form(len(plans), [_PLAN_MEMORY])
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
        self._belief.learn(choice.counts, theirs)
        self._plan_form.learn(choice.plans, theirs)
        self._rounds += 1
        self._balance = self._balance * _BALANCE_MEMORY // FOR_EVER
        if choice.is_reasoned:
            self._balance += int(PAYOFFS[theirs, choice.throw]) * POINT

    def _commit(self) -> _Choice:
        if self._choice is None:
            counts = self._guessers.tallies.their_counts()
            guesses, believed = Ballot(self._guessers.guesses()), self._belief.payoffs(counts)
            plans = Ballot(self._plan(guesses, believed))
            support = self._support(plans, believed)
            best = [throw for throw in range(3) if support[throw] == max(support)]
            self._choice = _Choice(counts, guesses, plans, self._stream.choice(best), len(best) < 3)
        return self._choice

    def _plan(self, guesses: Ballot, believed: Whole) -> Whole:
        """The throw that each way of weighing the evidence would make."""
        votes = self._guess_form.votes(guesses).reshape(-1, 3)
        throws: Whole = np.vstack([votes, self._blend.payoffs(guesses), believed]).argmax(1)
        return throws

    def _support(self, plans: Ballot, believed: Whole) -> Sequence[int]:
        """The case for each throw. Random throws cannot be beaten, so a weak case is no case."""
        if self._balance > -_MOST_BEHIND:
            if self._plan_form.best() > isqrt(min(self._rounds, _SETTLED_ROUNDS) * _LUCK**2):
                return list(self._plan_form.votes(plans)[SHARP, 0])
            if believed.max() > _LEAST_EDGE:
                return list(believed)
        return (0, 0, 0)
