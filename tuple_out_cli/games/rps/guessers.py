"""Some hundreds of simple guesses at the next round, each a throw numbered 0 to 2.

A guess need only be wrong in a steady way, since each is later tried in all three shifts. So half
of them guess the predictor's own throw, which is what an opponent who second-guesses it does.

All arithmetic is on whole numbers, which every machine and every NumPy computes alike.
"""

from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Whole = NDArray[np.int64]

POINT = 1 << 12  # one round's worth, in fixed point
PAYOFFS = np.array([[0, 1, -1], [-1, 0, 1], [1, -1, 0]], np.int64)  # [their throw, my throw]
FOR_EVER = 1000  # a memory is the thousandths of a count that outlast each round
WINDOW = 1024  # the rounds searched for an echo, which keeps a throw's cost the same for ever


def faded(values: Whole, memory: Whole | int) -> Whole:
    return values * memory // FOR_EVER


class Sign(IntEnum):
    """The ways of summing up a round in one number."""

    NOTHING = 0
    THEIRS = 1
    MINE = 2
    SUM = 3
    RESULT = 4
    THEIR_STEP = 5  # from their throw before
    MY_STEP = 6
    BOTH = 7  # from here on, a sign has nine values instead of three
    RESULT_AND_STEP = 8
    STEP_AND_ANSWER = 9  # their throw, measured from each side's throw before


def signs_of(theirs: int, mine: int, before: Whole) -> Whole:
    """A round by every `Sign`, given the round before it likewise."""
    their_last, my_last = int(before[Sign.THEIRS]), int(before[Sign.MINE])
    result, step, answer = (theirs - mine) % 3, (theirs - their_last) % 3, (theirs - my_last) % 3
    singles = [0, theirs, mine, (theirs + mine) % 3, result, step, (mine - my_last) % 3]
    return np.array([*singles, 3 * theirs + mine, 3 * result + step, 3 * step + answer], np.int64)


_SIDES = (Sign.THEIRS, Sign.MINE)


class _Tally(NamedTuple):
    """Counts of one side's throws, kept apart by a sign of each of the last `depth` rounds."""

    side: Sign
    context: Sign = Sign.NOTHING
    depth: int = 0
    origin: Sign = Sign.NOTHING  # throws are counted as steps from this sign of the round before
    memory: int = FOR_EVER


def _tallies() -> list[_Tally]:
    throws = [(Sign.THEIRS, 4), (Sign.MINE, 4), (Sign.BOTH, 3)]
    steps = [Sign.RESULT, Sign.THEIR_STEP, Sign.MY_STEP, Sign.RESULT_AND_STEP]
    kinds = [_Tally(Sign.THEIRS, Sign.STEP_AND_ANSWER, 1, origin) for origin in _SIDES]
    for side in _SIDES:
        kinds += [_Tally(side, origin=origin) for origin in (Sign.NOTHING, *_SIDES, Sign.SUM)]
        kinds += [_Tally(side, sign, depth + 1) for sign, most in throws for depth in range(most)]
        kinds += [_Tally(side, sign, depth, side) for sign in steps for depth in (1, 2)]
    return [
        *(kind._replace(memory=memory) for kind in kinds for memory in (FOR_EVER, 960)),
        *(_Tally(side, memory=memory) for side in _SIDES for memory in (990, 900, 750)),
    ]


class Tallies:
    """Guesses from what has followed the same few rounds: the best reply, and the rarest throw."""

    def __init__(self) -> None:
        self._side, self._context, depth, self._origin, memory = np.array(_tallies(), np.int64).T
        self._memory = memory[:, None]
        self._base = np.where(self._context >= Sign.BOTH, 9, 3)
        self._size = self._base**depth
        # All tallies share one table, in which each has a row for each context that it can meet.
        self._first_row = np.cumsum(self._size) - self._size
        self._counts = np.zeros((self._size.sum(), 3), np.int64)
        self._row = np.zeros_like(self._size)
        self._start = np.zeros_like(self._size)
        self._of_theirs = np.flatnonzero(self._side == Sign.THEIRS)

    @property
    def contexts(self) -> Whole:
        """How many cases each tally of their throws tells apart."""
        sizes: Whole = self._size[self._of_theirs]
        return sizes

    def their_counts(self) -> Whole:
        """What each tally of their throws has seen in the present case, by [tally, throw]."""
        rows = (self._first_row + self._row)[self._of_theirs, None]
        counts: Whole = self._counts[rows, (np.arange(3) - self._start[self._of_theirs, None]) % 3]
        return counts

    def guesses(self) -> Whole:
        counts = self._counts[self._first_row + self._row]
        steps = np.array([(counts @ PAYOFFS).argmax(1), counts.argmin(1)], np.int64)
        throws: Whole = steps + self._start
        return throws.ravel()

    def learn(self, signs: Whole) -> None:
        rows = self._first_row + self._row
        self._counts[rows] = faded(self._counts[rows], self._memory)
        self._counts[rows, (signs[self._side] - self._start) % 3] += POINT
        self._row = (self._row * self._base + signs[self._context]) % self._size
        self._start = signs[self._origin]


class Echoes:
    """Guesses that history repeats: what came next, the last time that the rounds ran like this."""

    _SIGNS = np.array([Sign.THEIRS, Sign.MINE, Sign.BOTH, Sign.RESULT_AND_STEP])
    _LENGTHS = np.array([1, 2, 3, 4, 6, 20], np.int8)[:, None, None]  # a longer echo is no better

    def __init__(self) -> None:
        self._past = np.full((len(self._SIGNS), WINDOW + 1), -1, np.int8)  # the latest round first
        self._echo = np.zeros((len(self._SIGNS), WINDOW), np.int8)  # its length, by distance

    def guesses(self) -> Whole:
        sequels = np.minimum(self._echo, self._LENGTHS).argmax(2)
        throws = self._past[:2].astype(np.int64)
        by_throws, by_steps = sequels[:, :-1], sequels[:, -1]
        same_steps = throws[:, :1] + throws[:, by_steps] - throws[:, by_steps + 1]
        # Too plain to need learning: each side's last three throws, and sums of the last two.
        sums = np.append(throws[:, 0] + throws[:, 1], throws[:, 0].sum())
        return np.concatenate([throws[:, by_throws], same_steps, throws[:, :3], sums, -sums], None)

    def learn(self, signs: Whole) -> None:
        latest = signs[self._SIGNS].astype(np.int8)
        longer = np.minimum(self._echo + 1, self._LENGTHS[-1])
        self._echo = longer * (self._past[:, :-1] == latest[:, None])
        self._past[:, 1:] = self._past[:, :-1]
        self._past[:, 0] = latest


class Guessers:
    """All the guesses together."""

    def __init__(self) -> None:
        self.tallies = Tallies()
        self._families = (self.tallies, Echoes())
        self._signs = np.zeros(len(Sign), np.int64)

    def guesses(self) -> Whole:
        return np.concatenate([family.guesses() for family in self._families]) % 3

    def learn(self, theirs: int, mine: int) -> None:
        self._signs = signs_of(theirs, mine, self._signs)
        for family in self._families:
            family.learn(self._signs)
