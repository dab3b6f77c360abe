"""From many guesses to a few throws, by how well each guess has paid. Whole numbers only."""

from collections.abc import Sequence

import numpy as np

from tuple_out_cli.games.rps.guessers import PAYOFFS, POINT, Whole, faded

SHARP = 2  # in `Form.votes`, the vote that heeds only voters close to the best
_SHIFTED = np.array([[0, 1, 2], [1, 2, 0], [2, 0, 1]], np.int64)  # [shift, guess] gives a throw
_SHIFT_TO = np.array([[0, 2, 1], [1, 0, 2], [2, 1, 0]], np.int64)  # [throw, guess] gives a shift
_SHARE_BITS = 12  # a share's fourth power, summed over every guess, must fit in 63 bits
_SCALE_BITS = 60
_WEIGHT = 1 << 24  # one point, in a blend's finer fixed point


class Ballot:
    """One round's guesses. Each, shifted by 0, 1 and 2, is three voters: one for every throw."""

    def __init__(self, guesses: Whole) -> None:
        self.throws = _SHIFTED.take(guesses, axis=1)  # [shift, guess]
        # Where each throw's voters stand in a flattened array of that shape: [throw, guess].
        self._places = _SHIFT_TO.take(guesses, axis=1) * len(guesses) + np.arange(len(guesses))

    def by_throw(self, values: Whole) -> Whole:
        """Values held by [row, shift, guess], rearranged by [row, throw, guess]."""
        rearranged: Whole = values.reshape(len(values), -1).take(self._places, axis=1)
        return rearranged


class Form:
    """What every voter would have won lately, over several lengths of memory."""

    def __init__(self, guesses: int, memories: Sequence[int]) -> None:
        self._memories = np.array(memories, np.int64)[:, None, None]
        self._scores = np.zeros((len(memories), 3, guesses), np.int64)

    def best(self) -> int:
        return int(self._scores.max())

    def votes(self, ballot: Ballot) -> Whole:
        """Support by [sharpness, memory, throw], from a broad vote to the best voter's alone."""
        scores = np.maximum(ballot.by_throw(self._scores), 0)
        best = scores.max(2)
        scales = (1 << _SCALE_BITS) // (best.max(1) + 1)  # multiplying is quicker than dividing
        shares = scores * scales[:, None, None] >> _SCALE_BITS - _SHARE_BITS
        squares = shares * shares
        fourths = squares * squares
        eighths = np.square(fourths >> 2 * _SHARE_BITS)
        return np.array([squares.sum(2), fourths.sum(2), eighths.sum(2), best])

    def learn(self, ballot: Ballot, theirs: int) -> None:
        self._scores = faded(self._scores, self._memories)
        self._scores += (PAYOFFS[theirs] * POINT)[ballot.throws]


class Blend:
    """Each throw's payoff as a sum of its voters' weights, fitted online by least squares.

    Unlike a vote, it does not count the same evidence twice, and it adds up habits that overlap.
    """

    def __init__(self, guesses: int, patience: Sequence[int]) -> None:
        """A weight moves by the error over the patience, which must exceed half the guesses."""
        self._patience = np.array(patience, np.int64)[:, None]
        self._weights = np.zeros((len(patience), 3, guesses), np.int64)

    def payoffs(self, ballot: Ballot) -> Whole:
        """What each throw is expected to win, by [patience, throw]."""
        payoffs: Whole = ballot.by_throw(self._weights).sum(2)
        return payoffs

    def learn(self, ballot: Ballot, theirs: int) -> None:
        steps = (PAYOFFS[theirs] * _WEIGHT - self.payoffs(ballot)) // self._patience
        self._weights += steps.take(ballot.throws, axis=1)
