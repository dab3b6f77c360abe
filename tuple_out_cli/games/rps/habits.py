"""Naming the habit in a player's throws, by counting them and asking whether luck would do as much.

Everything here comes from the rounds alone, so a replay tells what the game told.
"""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from math import comb
from typing import NamedTuple

from tuple_out_cli.core.text import spelled
from tuple_out_cli.games.rps.engine import Round
from tuple_out_cli.games.rps.rules import THROWS, VERDICTS, Throw, Verdict, shifted

Rounds = Sequence[Round]  # one player's turn
Expectation = Callable[[Rounds, int], Throw | None]  # for a round; None where it does not apply

FALSE_ALARMS = Fraction(1, 20)  # how often purely random throws may be accused of a habit
HUNCH = Fraction(1, 100)  # a count that luck gives less often than this is worth a mention
_ROUT = Fraction(1, 1000)  # luck loses a player so many rounds less often than this
LONGEST_LOOP = 12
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
_AFTER: dict[Verdict, str] = {"win": "a win", "loss": "a loss", "draw": "a draw"}


class Pattern(NamedTuple):
    deed: str  # what the player did, in the past tense
    expects: Expectation
    looks_back: int = 1
    can_be_shunned: bool = False  # whether doing it too seldom is a habit too


class Habit(NamedTuple):
    deed: str
    times: int
    chances: int  # the rounds in which the player could have done it
    shunned: bool  # the habit is to do it seldom
    luck: Fraction  # how often random throws give a count so far out on this side
    lost: int  # of the rounds in which the player kept to the habit
    won: int

    @property
    def is_sure(self) -> bool:
        """Whether it stands out even after allowing for how many habits were looked for."""
        return self.luck * _TESTS <= FALSE_ALARMS

    @property
    def was_punished(self) -> bool:
        return self.lost > self.won


def strongest_habit(rounds: Rounds) -> Habit | None:
    """The habit that luck explains worst, the simplest among equals. None without even a hunch."""
    habits = (habit for pattern in PATTERNS if (habit := _measure(pattern, rounds)))
    return min(habits, key=lambda habit: habit.luck, default=None)


def was_read(rounds: Rounds) -> bool:
    """Whether the player lost far too often for luck, whether or not the cause has a name."""
    lost = sum(played.result == "loss" for played in rounds)
    return 3 * lost > len(rounds) and tail(lost, len(rounds)) <= _ROUT


def _measure(pattern: Pattern, rounds: Rounds) -> Habit | None:
    followed: list[Verdict] = []
    broken: list[Verdict] = []
    for place in range(pattern.looks_back, len(rounds)):
        if expected := pattern.expects(rounds, place):
            (followed if rounds[place].throw == expected else broken).append(rounds[place].result)
    times, chances = len(followed), len(followed) + len(broken)
    shunned = 3 * times < chances
    if (shunned and not pattern.can_be_shunned) or (luck := tail(times, chances)) > HUNCH:
        return None
    kept = broken if shunned else followed
    return Habit(pattern.deed, times, chances, shunned, luck, kept.count("loss"), kept.count("win"))


def tail(times: int, chances: int) -> Fraction:
    """The exact chance that a one-in-three event comes this often or more; if seldom, or less."""
    low, high = (0, times) if 3 * times < chances else (times, chances)
    ways, total = comb(chances, low) << (chances - low), 0
    for count in range(low, high + 1):
        total += ways
        ways = ways * (chances - count) // (2 * (count + 1))
    return Fraction(total, 3**chances)


def _favourite(throw: Throw) -> Pattern:
    return Pattern(f"threw {throw}", lambda rounds, place: throw, 0, can_be_shunned=True)


def _step(steps: int, after: Verdict | None = None) -> Pattern:
    def expects(rounds: Rounds, place: int) -> Throw | None:
        last = rounds[place - 1]
        return shifted(last.throw, steps) if after in (None, last.result) else None

    deed = _STEPS_FROM_OWN[steps] + (f" after {_AFTER[after]}" if after else "")
    return Pattern(deed, expects, can_be_shunned=steps == 0)


def _answer(steps: int) -> Pattern:
    return Pattern(
        _STEPS_FROM_COMPUTERS[steps],
        lambda rounds, place: shifted(rounds[place - 1].computer, steps),
    )


def _sequel(first: Throw, then: Throw) -> Pattern:
    return Pattern(
        f"followed {first} with {then}",
        lambda rounds, place: then if rounds[place - 1].throw == first else None,
    )


def _loop(length: int) -> Pattern:
    return Pattern(
        f"repeated the throw of {spelled(length)} rounds before",
        lambda rounds, place: rounds[place - length].throw,
        length,
        can_be_shunned=length == 2,
    )


def _patterns() -> Iterator[Pattern]:
    """Every habit that can be named, the simplest first."""
    yield from map(_favourite, THROWS)
    yield from map(_step, range(3))
    yield from map(_answer, range(3))
    yield from (_step(steps, after) for after in VERDICTS for steps in range(3))
    yield from (_sequel(first, then) for first in THROWS for then in THROWS)
    yield from map(_loop, range(2, LONGEST_LOOP + 1))


PATTERNS = tuple(_patterns())
_TESTS = sum(1 + pattern.can_be_shunned for pattern in PATTERNS)
FEWEST_ROUNDS = next(count for count in range(99) if tail(count, count) * _TESTS <= FALSE_ALARMS)
