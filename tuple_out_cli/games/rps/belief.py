"""A Bayesian mixture of the tallies, which finds a plain habit in a dozen rounds.

Votes need a long record to tell a good guess from a lucky one. This starts out trusting the
simplest tallies most, and weighs each by the chance that it gave to the throws that came.
"""

import numpy as np

from tuple_out_cli.games.rps.guessers import PAYOFFS, POINT, Whole

CERTAIN = 1 << 16  # a chance of 1, in fixed point
_ALL_TRUST = 1 << 40
_IMAGINED = POINT  # each count starts at one throw, so that no throw is ever ruled out
_DOUBT = 1000  # one part in this many of the first trust returns each round: habits change


class Belief:
    def __init__(self, contexts: Whole) -> None:
        """`contexts` is how many cases each tally tells apart."""
        simplicity = CERTAIN // contexts
        self._first_trust = self._trust = simplicity * (_ALL_TRUST // int(simplicity.sum()))

    def payoffs(self, counts: Whole) -> Whole:
        """What each throw is expected to win, given each tally's counts of their next throw."""
        payoffs: Whole = self._trust @ _chances(counts) @ PAYOFFS // _ALL_TRUST
        return payoffs

    def learn(self, counts: Whole, theirs: int) -> None:
        earned = self._trust * _chances(counts)[:, theirs]
        self._trust = earned // (int(earned.sum()) // _ALL_TRUST + 1) + self._first_trust // _DOUBT


def _chances(counts: Whole) -> Whole:
    smoothed = counts + _IMAGINED
    chances: Whole = smoothed * CERTAIN // np.sum(smoothed, axis=1, keepdims=True)
    return chances
