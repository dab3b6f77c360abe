"""A habit is a pattern that a player keeps to, or avoids, more often than luck would explain.

Habits are found from the rounds alone, so a replay names the same habit as the game did.
"""

from collections.abc import Callable, Sequence
from fractions import Fraction
from math import comb
from typing import NamedTuple

from tuple_out_cli.core.text import spelled
from tuple_out_cli.games.rps.engine import Round
from tuple_out_cli.games.rps.rules import RESULTS, THROWS, RoundResult, Throw, shifted

Rounds = Sequence[Round]  # These are the rounds of one player's turn.

_FALSE_ALARMS = Fraction(1, 20)  # Purely random throws are accused of a habit at most this often.
_ROUT = Fraction(1, 1000)  # A defeat that luck gives at most this often is not put down to luck.
_LONGEST_LOOP = 12
# These describe a throw that is 0, 1 or 2 steps on from a throw of the round before.
_STEPS_FROM_OWN = (
    "made the same throw again",
    "moved on in the order rock, paper, scissors",
    "moved on in the order rock, scissors, paper",
)
_STEPS_FROM_COMPUTERS = (
    "copied the computer's last throw",
    "threw what beats the computer's last throw",
    "threw what loses to the computer's last throw",
)


class Pattern(NamedTuple):
    """A pattern is a way of choosing a throw from the rounds before it."""

    description: str  # This says what the player did, in the past tense.
    # This gives the pattern's throw for the round at a place, or None where it does not apply.
    expected_throw: Callable[[Rounds, int], Throw | None]
    looks_back: int = 1
    can_be_avoided: bool = False  # Where this is true, doing it too seldom is a habit too.


def _favourite_throw(throw: Throw) -> Pattern:
    return Pattern(f"threw {throw}", lambda rounds, place: throw, looks_back=0, can_be_avoided=True)


def _step_from_own_throw(steps: int, after: RoundResult | None = None) -> Pattern:
    def expected_throw(rounds: Rounds, place: int) -> Throw | None:
        last = rounds[place - 1]
        if after is None or after == last.result:
            return shifted(last.throw, steps)
        return None

    description = _STEPS_FROM_OWN[steps]
    if after:
        description += f" after a {after}"
    return Pattern(description, expected_throw, can_be_avoided=steps == 0)


def _step_from_computers_throw(steps: int) -> Pattern:
    def expected_throw(rounds: Rounds, place: int) -> Throw:
        return shifted(rounds[place - 1].computer, steps)

    return Pattern(_STEPS_FROM_COMPUTERS[steps], expected_throw)


def _one_throw_after_another(first: Throw, then: Throw) -> Pattern:
    def expected_throw(rounds: Rounds, place: int) -> Throw | None:
        return then if rounds[place - 1].throw == first else None

    return Pattern(f"followed {first} with {then}", expected_throw)


def _loop(length: int) -> Pattern:
    def expected_throw(rounds: Rounds, place: int) -> Throw:
        return rounds[place - length].throw

    description = f"repeated the throw of {spelled(length)} rounds before"
    return Pattern(description, expected_throw, looks_back=length, can_be_avoided=length == 2)


def _all_patterns() -> list[Pattern]:
    """List every pattern that can be named, the simplest first."""
    patterns = [_favourite_throw(throw) for throw in THROWS]
    patterns += [_step_from_own_throw(steps) for steps in range(3)]
    patterns += [_step_from_computers_throw(steps) for steps in range(3)]
    for result in RESULTS:
        patterns += [_step_from_own_throw(steps, after=result) for steps in range(3)]
    for first in THROWS:
        patterns += [_one_throw_after_another(first, then) for then in THROWS]
    patterns += [_loop(length) for length in range(2, _LONGEST_LOOP + 1)]
    return patterns


PATTERNS = _all_patterns()
_HABITS_LOOKED_FOR = len(PATTERNS) + sum(pattern.can_be_avoided for pattern in PATTERNS)


def tail_chance(times: int, chances: int) -> Fraction:
    """Give the exact chance that a one-in-three event comes at least this often.

    For a count below the average, give the chance that it comes at most this often.
    """
    is_seldom = 3 * times < chances
    counts = range(times + 1) if is_seldom else range(times, chances + 1)
    # Each count's ways follow from those of the count before, which is quicker than `comb`.
    ways = comb(chances, counts.start) * 2 ** (chances - counts.start)
    total = 0
    for count in counts:
        total += ways
        ways = ways * (chances - count) // (2 * (count + 1))
    return Fraction(total, 3**chances)


def _is_beyond_luck(luck: Fraction) -> bool:
    """Say whether a count stands out, even allowing for how many habits are looked for."""
    return luck * _HABITS_LOOKED_FOR <= _FALSE_ALARMS


def _fewest_rounds_for_a_habit() -> int:
    rounds = 1
    while not _is_beyond_luck(tail_chance(rounds, rounds)):
        rounds += 1
    return rounds


FEWEST_ROUNDS = _fewest_rounds_for_a_habit()


class Habit(NamedTuple):
    """This says how a player's throws fit one pattern."""

    description: str
    times: int
    chances: int  # The pattern applied in so many rounds.
    is_avoidance: bool  # Where this is true, the habit is to do it seldom.
    luck: Fraction  # Random throws give a count so far out on this side this often.
    # These count the player's results in the rounds in which they kept to the habit.
    lost: int
    won: int


def measure_habit(pattern: Pattern, rounds: Rounds) -> Habit | None:
    """Count how often a player kept to a pattern. A count that luck explains gives None."""
    followed: list[RoundResult] = []
    broken: list[RoundResult] = []
    for place in range(pattern.looks_back, len(rounds)):
        played = rounds[place]
        expected = pattern.expected_throw(rounds, place)
        if expected == played.throw:
            followed.append(played.result)
        elif expected is not None:
            broken.append(played.result)
    times = len(followed)
    chances = times + len(broken)
    is_avoidance = 3 * times < chances
    if is_avoidance and not pattern.can_be_avoided:
        return None
    luck = tail_chance(times, chances)
    if not _is_beyond_luck(luck):
        return None
    results = broken if is_avoidance else followed
    lost = results.count("loss")
    won = results.count("win")
    return Habit(pattern.description, times, chances, is_avoidance, luck, lost, won)


def strongest_habit(rounds: Rounds) -> Habit | None:
    """Give the habit that luck explains worst, the simplest among equals, or None if none shows."""
    measured = [measure_habit(pattern, rounds) for pattern in PATTERNS]
    habits = [habit for habit in measured if habit is not None]
    return min(habits, key=lambda habit: habit.luck, default=None)


def was_routed(rounds: Rounds) -> bool:
    """Say whether the player lost far too often for luck, even if no habit can be named."""
    lost = sum(played.result == "loss" for played in rounds)
    return 3 * lost > len(rounds) and tail_chance(lost, len(rounds)) <= _ROUT
