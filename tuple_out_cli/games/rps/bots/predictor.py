"""The predictor is an opponent that learns. It chooses each throw in three steps.

1. `Guessers` make some hundreds of simple guesses at the next round.
2. `VoterScores`, `LeastSquares` and `BayesianMixture` weigh the evidence in different ways.
   The throw that each way would make is called a plan.
3. The plans vote by how well they have done. Without a clear case, the throw is random.

Throws are numbered 0 to 2 here. "Theirs" is the player's throw, and "mine" is the predictor's.

What a seed throws is a promise to users, so no number in this module may change: a better learner
would be a new opponent with a new name. For the same reason all arithmetic is on whole numbers,
which every machine and every NumPy computes alike.
"""

from collections.abc import Sequence
from enum import IntEnum
from math import isqrt
from operator import index
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tuple_out_cli.core.chance import choose_seed
from tuple_out_cli.core.errors import UnreadableMoveError
from tuple_out_cli.games.rps.bots import turn_stream
from tuple_out_cli.games.rps.rules import THROWS, Throw, read_throw

Integers = NDArray[np.int64]

POINT = 1 << 12  # This is the worth of one round, in fixed point.
CERTAIN = 1 << 16  # This is a chance of 1, in fixed point.
FOR_EVER = 1000  # A memory is the number of thousandths of a count that outlast each round.
# This is what the predictor wins, by [their throw, my throw].
PAYOFFS = np.array([[0, 1, -1], [-1, 0, 1], [1, -1, 0]], np.int64)


def _faded(values: Integers, memory: Integers) -> Integers:
    return values * memory // FOR_EVER


# Step 1: the guesses


class Feature(IntEnum):
    """Each feature sums up a round in one number. A step is how far a side's throw has moved on."""

    NOTHING = 0
    THEIRS = 1
    MINE = 2
    SUM = 3
    RESULT = 4
    THEIR_STEP = 5
    MY_STEP = 6
    BOTH = 7  # From here on, a feature has nine values instead of three.
    RESULT_AND_STEP = 8
    STEP_AND_ANSWER = 9  # An answer is their throw, measured from my throw of the round before.


def features_of(theirs: int, mine: int, before: Integers) -> Integers:
    """Give every `Feature` of a round, from its throws and the features of the round before."""
    their_last = int(before[Feature.THEIRS])
    my_last = int(before[Feature.MINE])
    result = (theirs - mine) % 3
    their_step = (theirs - their_last) % 3
    my_step = (mine - my_last) % 3
    answer = (theirs - my_last) % 3
    singles = [0, theirs, mine, (theirs + mine) % 3, result, their_step, my_step]
    pairs = [3 * theirs + mine, 3 * result + their_step, 3 * their_step + answer]
    return np.array(singles + pairs, np.int64)


class TallyKind(NamedTuple):
    """A tally counts one side's throws, apart for each context that the latest rounds can form."""

    side: Feature
    context: Feature = Feature.NOTHING  # A context is this feature of the last `depth` rounds.
    depth: int = 0
    origin: Feature = Feature.NOTHING  # Throws count as steps from this feature of the last round.
    memory: int = FOR_EVER


def tally_kinds() -> list[TallyKind]:
    """List every tally that the predictor keeps."""
    sides = (Feature.THEIRS, Feature.MINE)
    greatest_depths = {Feature.THEIRS: 4, Feature.MINE: 4, Feature.BOTH: 3}
    step_contexts = (Feature.RESULT, Feature.THEIR_STEP, Feature.MY_STEP, Feature.RESULT_AND_STEP)
    lasting = [TallyKind(Feature.THEIRS, Feature.STEP_AND_ANSWER, 1, origin) for origin in sides]
    for side in sides:
        for origin in (Feature.NOTHING, *sides, Feature.SUM):
            lasting.append(TallyKind(side, origin=origin))
        for context, deepest in greatest_depths.items():
            lasting += [TallyKind(side, context, depth) for depth in range(1, deepest + 1)]
        for context in step_contexts:
            lasting += [TallyKind(side, context, depth, origin=side) for depth in (1, 2)]
    kinds = []
    for kind in lasting:
        kinds += [kind, kind._replace(memory=960)]
    for side in sides:
        kinds += [TallyKind(side, memory=memory) for memory in (990, 900, 750)]
    return kinds


class Tallies:
    """Each tally guesses the best reply to what has followed this context, and the rarest throw."""

    def __init__(self) -> None:
        kinds = tally_kinds()
        self._sides = np.array([kind.side for kind in kinds], np.int64)
        self._context_features = np.array([kind.context for kind in kinds], np.int64)
        self._origin_features = np.array([kind.origin for kind in kinds], np.int64)
        self._memories = np.array([[kind.memory] for kind in kinds], np.int64)
        depths = np.array([kind.depth for kind in kinds], np.int64)
        self._bases = np.where(self._context_features >= Feature.BOTH, 9, 3)
        self._sizes = self._bases**depths
        # All tallies share one table, in which each has a row for each context that it can meet.
        self._first_rows = np.cumsum(self._sizes) - self._sizes
        self._counts = np.zeros((self._sizes.sum(), 3), np.int64)
        self._contexts = np.zeros_like(self._sizes)
        self._origins = np.zeros_like(self._sizes)
        self._of_theirs = np.flatnonzero(self._sides == Feature.THEIRS)

    @property
    def their_sizes(self) -> Integers:
        """Give the number of contexts that each tally of their throws tells apart."""
        sizes: Integers = self._sizes[self._of_theirs]
        return sizes

    def their_counts(self) -> Integers:
        """Give what each tally of their throws has seen in this context, by [tally, throw]."""
        rows = self._first_rows + self._contexts
        steps = (np.arange(3) - self._origins[self._of_theirs, None]) % 3
        counts: Integers = self._counts[rows[self._of_theirs, None], steps]
        return counts

    def guesses(self) -> Integers:
        counts = self._counts[self._first_rows + self._contexts]
        best_replies = (counts @ PAYOFFS).argmax(axis=1)
        rarest = counts.argmin(axis=1)
        throws: Integers = np.array([best_replies, rarest], np.int64) + self._origins
        return throws.ravel()

    def learn(self, features: Integers) -> None:
        rows = self._first_rows + self._contexts
        steps = (features[self._sides] - self._origins) % 3
        self._counts[rows] = _faded(self._counts[rows], self._memories)
        self._counts[rows, steps] += POINT
        # A context has a digit for each round. The latest is added, and the oldest drops out.
        lengthened = self._contexts * self._bases + features[self._context_features]
        self._contexts = lengthened % self._sizes
        self._origins = features[self._origin_features]


class Repeats:
    """These guess that what followed the last time that the rounds ran like this will follow."""

    _WINDOW = 1024  # Only so many rounds are searched, so that a throw's cost does not grow.
    _FEATURES = np.array([Feature.THEIRS, Feature.MINE, Feature.BOTH, Feature.RESULT_AND_STEP])
    # For each of these limits, a longer match counts as no better than one of that length.
    _LIMITS = np.array([1, 2, 3, 4, 6, 20], np.int8)[:, None, None]

    def __init__(self) -> None:
        # Both are held by [feature, rounds ago].
        self._past = np.full((len(self._FEATURES), self._WINDOW + 1), -1, np.int8)
        self._match_lengths = np.zeros((len(self._FEATURES), self._WINDOW), np.int8)

    def guesses(self) -> Integers:
        # A sequel is the round that followed the best match. They are held by [limit, feature].
        sequels = np.minimum(self._match_lengths, self._LIMITS).argmax(axis=2)
        throw_sequels = sequels[:, :-1]
        step_sequels = sequels[:, -1]
        throws = self._past[:2].astype(np.int64)  # These are held by [side, rounds ago].
        same_throws = throws[:, throw_sequels]
        earlier_steps = throws[:, step_sequels] - throws[:, step_sequels + 1]
        same_steps = throws[:, :1] + earlier_steps
        # The last three throws, and sums of two recent ones, are guesses that need no learning.
        recent = throws[:, :3]
        sums = np.append(throws[:, 0] + throws[:, 1], throws[:, 0].sum())
        return np.concatenate([same_throws, same_steps, recent, sums, -sums], axis=None)

    def learn(self, features: Integers) -> None:
        latest = features[self._FEATURES].astype(np.int8)
        still_matches = self._past[:, :-1] == latest[:, None]
        longer = np.minimum(self._match_lengths + 1, self._LIMITS[-1])
        self._match_lengths = longer * still_matches
        self._past[:, 1:] = self._past[:, :-1]
        self._past[:, 0] = latest


class Guessers:
    """This gathers all the guesses.

    A guess need only be wrong in a steady way, since each is later tried in all three shifts. So
    half of them guess the predictor's own throw, as a player who second-guesses it does.
    """

    def __init__(self) -> None:
        self.tallies = Tallies()
        self._repeats = Repeats()
        self._features = np.zeros(len(Feature), np.int64)

    def guesses(self) -> Integers:
        return np.concatenate([self.tallies.guesses(), self._repeats.guesses()]) % 3

    def learn(self, theirs: int, mine: int) -> None:
        self._features = features_of(theirs, mine, self._features)
        self.tallies.learn(self._features)
        self._repeats.learn(self._features)


# Step 2: three ways to weigh the evidence


class Ballot:
    """This holds one round's guesses. Each is three voters, which shift it by 0, 1 and 2 steps."""

    _THROW_BY_SHIFT_AND_GUESS = np.array([[0, 1, 2], [1, 2, 0], [2, 0, 1]], np.int64)
    _SHIFT_BY_THROW_AND_GUESS = np.array([[0, 2, 1], [1, 0, 2], [2, 1, 0]], np.int64)

    def __init__(self, guesses: Integers) -> None:
        # This is what each voter would throw, by [shift, guess].
        self.throws = self._THROW_BY_SHIFT_AND_GUESS.take(guesses, axis=1)
        # This is where each throw's voters stand when such an array is flattened.
        shifts = self._SHIFT_BY_THROW_AND_GUESS.take(guesses, axis=1)
        self._places = shifts * len(guesses) + np.arange(len(guesses))

    def by_throw(self, values: Integers) -> Integers:
        """Rearrange values that are held by [row, shift, guess] into [row, throw, guess]."""
        rearranged: Integers = values.reshape(len(values), -1).take(self._places, axis=1)
        return rearranged


class VoterScores:
    """This keeps what every voter would have won lately, over several lengths of memory."""

    SHARP_VOTE = 2  # This row of `votes` heeds only the voters that are close to the best.
    _SHARE_BITS = 12  # A share's fourth power, summed over every guess, must fit in 63 bits.
    _SCALE_BITS = 60

    def __init__(self, guesses: int, memories: Sequence[int]) -> None:
        self._memories = np.array(memories, np.int64)[:, None, None]
        self._scores = np.zeros((len(memories), 3, guesses), np.int64)

    def best(self) -> int:
        return int(self._scores.max())

    def votes(self, ballot: Ballot) -> Integers:
        """Give the support by [sharpness, memory, throw], from a broad vote to the best voter's."""
        scores = np.maximum(ballot.by_throw(self._scores), 0)
        best = scores.max(axis=2)
        # A share is a score over the best score. Multiplying by a scale is quicker than dividing.
        scales = (1 << self._SCALE_BITS) // (best.max(axis=1) + 1)
        shares = (scores * scales[:, None, None]) >> (self._SCALE_BITS - self._SHARE_BITS)
        squares = shares * shares
        fourths = squares * squares
        eighths = np.square(fourths >> (2 * self._SHARE_BITS))
        return np.array([squares.sum(axis=2), fourths.sum(axis=2), eighths.sum(axis=2), best])

    def learn(self, ballot: Ballot, theirs: int) -> None:
        payoffs = PAYOFFS[theirs] * POINT
        self._scores = _faded(self._scores, self._memories)
        self._scores += payoffs[ballot.throws]


class LeastSquares:
    """This fits each throw's payoff, round by round, as the sum of its voters' weights.

    Unlike a vote, it does not count the same evidence twice, and it adds up habits that overlap.
    """

    _FINE_POINT = 1 << 24  # Weights are small, so they need a finer fixed point.

    def __init__(self, guesses: int, patiences: Sequence[int]) -> None:
        """A weight moves by the error over the patience, which must exceed half the guesses."""
        self._patiences = np.array(patiences, np.int64)[:, None]
        self._weights = np.zeros((len(patiences), 3, guesses), np.int64)

    def payoffs(self, ballot: Ballot) -> Integers:
        """Give what each throw is expected to win, by [patience, throw]."""
        payoffs: Integers = ballot.by_throw(self._weights).sum(axis=2)
        return payoffs

    def learn(self, ballot: Ballot, theirs: int) -> None:
        errors = PAYOFFS[theirs] * self._FINE_POINT - self.payoffs(ballot)
        corrections = errors // self._patiences
        self._weights += corrections.take(ballot.throws, axis=1)


class BayesianMixture:
    """This mixes the tallies of their throws, and finds a plain habit in a dozen rounds.

    Votes need a long record to tell a good guess from a lucky one. This starts out trusting the
    simplest tallies most, and weighs each by the chance that it gave to the throws that came.
    """

    _ALL_TRUST = 1 << 40
    _DOUBT = 1000  # Habits change, so one part in this many of the first trust returns each round.

    def __init__(self, sizes: Integers) -> None:
        """`sizes` holds the number of contexts that each tally tells apart."""
        simplicity = CERTAIN // sizes
        self._first_trust = simplicity * (self._ALL_TRUST // int(simplicity.sum()))
        self._trust = self._first_trust

    def payoffs(self, counts: Integers) -> Integers:
        """Give what each throw is expected to win, from each tally's counts of their next throw."""
        mixed_chances = self._trust @ _chances(counts)
        payoffs: Integers = (mixed_chances @ PAYOFFS) // self._ALL_TRUST
        return payoffs

    def learn(self, counts: Integers, theirs: int) -> None:
        earned = self._trust * _chances(counts)[:, theirs]
        scale = int(earned.sum()) // self._ALL_TRUST + 1
        self._trust = earned // scale + self._first_trust // self._DOUBT


def _chances(counts: Integers) -> Integers:
    """Turn counts into chances. Each count starts at one, so that no throw is ever ruled out."""
    smoothed = counts + POINT
    chances: Integers = smoothed * CERTAIN // np.sum(smoothed, axis=1, keepdims=True)
    return chances


# Step 3: the choice

_GUESS_MEMORIES = (FOR_EVER, 990, 970, 930, 850, 500)
_PATIENCES = (3000, 1000, 330)
_PLAN_MEMORY = 995
_BALANCE_MEMORY = 998
# The luckiest plan tends to score less than this, times the square root of the rounds.
_LUCK = POINT * 5 // 2
_SETTLED_ROUNDS = 100  # After so many rounds, fading stops luck from piling up in a plan's score.
_LEAST_EDGE = CERTAIN // 16  # An expected gain below this is not worth being predictable for.
_MOST_BEHIND = 12 * POINT  # Beyond this its reasoning is being read, so it throws at random.
_NO_PREFERENCE = (0, 0, 0)


class _Choice(NamedTuple):
    """This is a round's throw with the evidence for it, which is kept to be learnt from."""

    counts: Integers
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
        if seed is None:
            seed = choose_seed(None)
        self._stream = turn_stream(index(seed), number, seat)
        self._guessers = Guessers()
        guesses = self._guessers.guesses()
        self._guess_scores = VoterScores(len(guesses), _GUESS_MEMORIES)
        self._least_squares = LeastSquares(len(guesses), _PATIENCES)
        self._mixture = BayesianMixture(self._guessers.tallies.their_sizes)
        plans = self._plans(Ballot(guesses), np.zeros(3, np.int64))
        self._plan_scores = VoterScores(len(plans), [_PLAN_MEMORY])
        self._rounds = 0
        self._balance = 0  # This is wins less losses, in the rounds whose throw was reasoned.
        self._choice: _Choice | None = None

    def throw(self) -> Throw:
        """Give this round's throw, which stays the same until `observe` ends the round."""
        return THROWS[self._choose_once().throw]

    def observe(self, their_throw: str) -> None:
        """End the round. Anything but a throw is a `ValueError`, and changes nothing."""
        try:
            theirs = THROWS.index(read_throw(str(their_throw)))
        except UnreadableMoveError:
            raise ValueError(f'{their_throw!r} is not "rock", "paper" or "scissors".') from None
        choice = self._choose_once()
        self._choice = None
        self._guessers.learn(theirs, choice.throw)
        self._guess_scores.learn(choice.guesses, theirs)
        self._least_squares.learn(choice.guesses, theirs)
        self._mixture.learn(choice.counts, theirs)
        self._plan_scores.learn(choice.plans, theirs)
        self._rounds += 1
        self._balance = self._balance * _BALANCE_MEMORY // FOR_EVER
        if choice.is_reasoned:
            self._balance += int(PAYOFFS[theirs, choice.throw]) * POINT

    def _choose_once(self) -> _Choice:
        """Give this round's choice, and make it first if it has not been made."""
        if self._choice is None:
            counts = self._guessers.tallies.their_counts()
            guesses = Ballot(self._guessers.guesses())
            mixture_payoffs = self._mixture.payoffs(counts)
            plans = Ballot(self._plans(guesses, mixture_payoffs))
            support = self._support(plans, mixture_payoffs)
            best = [throw for throw in range(3) if support[throw] == max(support)]
            throw = self._stream.choice(best)
            self._choice = _Choice(counts, guesses, plans, throw, is_reasoned=len(best) < 3)
        return self._choice

    def _plans(self, guesses: Ballot, mixture_payoffs: Integers) -> Integers:
        """Give the throw that each way of weighing the evidence would make."""
        votes = self._guess_scores.votes(guesses).reshape(-1, 3)
        fitted_payoffs = self._least_squares.payoffs(guesses)
        throws: Integers = np.vstack([votes, fitted_payoffs, mixture_payoffs]).argmax(axis=1)
        return throws

    def _support(self, plans: Ballot, mixture_payoffs: Integers) -> Sequence[int]:
        """Give the case for each throw. Random throws cannot be beaten, so a weak case is none."""
        if self._balance <= -_MOST_BEHIND:
            return _NO_PREFERENCE
        lucky_score = isqrt(min(self._rounds, _SETTLED_ROUNDS) * _LUCK**2)
        if self._plan_scores.best() > lucky_score:
            votes = self._plan_scores.votes(plans)
            return list(votes[VoterScores.SHARP_VOTE, 0])
        if mixture_payoffs.max() > _LEAST_EDGE:
            return list(mixture_payoffs)
        return _NO_PREFERENCE
