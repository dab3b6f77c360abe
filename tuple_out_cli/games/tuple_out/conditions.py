"""Bonus rules. A kind of condition is one row of `CONDITIONS`: its test, its key and its words."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from tuple_out_cli.core.fields import Fields
from tuple_out_cli.core.text import listed

Dice = tuple[int, ...]  # face values, lowest first
MAX_DICE = 10
MAX_FACE = 1000


EVERYTHING = 10**15  # as a penalty: more than any score


@dataclass(frozen=True)
class Bonus:
    when: str  # the condition
    points: int = 0
    multiplier: int = 1
    face: int | None = None
    total: int | None = None
    dice: Dice | None = None
    unless: bool = False  # it applies when the condition does not hold
    penalty: int = 0
    ends_turn: bool = False
    name: str = field(default="", compare=False)

    def applies(self, dice: Dice, out: Dice) -> bool:
        """`out` are the dice that tuple out, if any do."""
        condition = CONDITIONS[self.when]
        if condition.of_tuple_out != bool(out):
            return False
        return condition.holds(out or dice, self) != self.unless

    @property
    def words(self) -> str:
        words = CONDITIONS[self.when].words(self)
        return f"anything but {words}" if self.unless else words

    @property
    def is_house_rule(self) -> bool:
        return self.unless or self.ends_turn or self.penalty > 0 or CONDITIONS[self.when].since > 1


class Detail(NamedTuple):
    """The key of a bonus that gives its condition a value."""

    key: str
    example: str
    read: Callable[[Fields], int | Dice | None]
    of_roll: Callable[[Dice], int | Dice]  # a value that this roll has
    required: bool = True


class Condition(NamedTuple):
    holds: Callable[[Dice, Bonus], bool]
    words: Callable[[Bonus], str]
    takes: Detail | None = None
    since: int = 1  # the first format version that has it
    of_tuple_out: bool = False  # it is asked about the dice that tuple out, and about no others


FACE = Detail("face", "6", lambda keys: keys.optional_integer("face", 0, MAX_FACE), min, False)
TOTAL = Detail(
    "total", "10", lambda keys: keys.optional_integer("total", 0, MAX_FACE * MAX_DICE), sum
)
DICE = Detail(
    "dice", "[1, 2, 4]", lambda keys: tuple(sorted(keys.integers("dice", 0, MAX_FACE))), tuple
)


def _has_pair(dice: Dice, bonus: Bonus) -> bool:
    return any(dice.count(face) > 1 and bonus.face in (None, face) for face in dice)


def _contains(dice: Dice, bonus: Bonus) -> bool:
    wanted = bonus.dice or ()
    return all(dice.count(face) >= wanted.count(face) for face in wanted)


def _dashed(dice: Dice | None) -> str:
    return "-".join(map(str, dice or ()))


CONDITIONS = {
    "straight": Condition(
        lambda dice, _: dice == tuple(range(dice[0], dice[0] + len(dice))), lambda _: "a straight"
    ),
    "pair": Condition(
        _has_pair,
        lambda bonus: "a pair" if bonus.face is None else f"a pair of {bonus.face}s",
        FACE,
    ),
    "no_pair": Condition(lambda dice, _: len(set(dice)) == len(dice), lambda _: "no pair"),
    "all_odd": Condition(lambda dice, _: all(face % 2 == 1 for face in dice), lambda _: "all odd"),
    "all_even": Condition(
        lambda dice, _: all(face % 2 == 0 for face in dice), lambda _: "all even"
    ),
    "total": Condition(
        lambda dice, bonus: sum(dice) == bonus.total,
        lambda bonus: f"a total of {bonus.total}",
        TOTAL,
    ),
    "exact": Condition(
        lambda dice, bonus: dice == bonus.dice, lambda bonus: f"exactly {_dashed(bonus.dice)}", DICE
    ),
    "contains": Condition(
        _contains, lambda bonus: f"a roll with {listed(bonus.dice or ())}", DICE, since=2
    ),
    "at_least": Condition(
        lambda dice, bonus: sum(dice) >= (bonus.total or 0),
        lambda bonus: f"a total of {bonus.total} or more",
        TOTAL,
        since=2,
    ),
    "at_most": Condition(
        lambda dice, bonus: sum(dice) <= (bonus.total or 0),
        lambda bonus: f"a total of {bonus.total} or less",
        TOTAL,
        since=2,
    ),
    "tuple_out": Condition(
        lambda out, bonus: bonus.face is None or bonus.face in out,
        lambda bonus: "a tuple out" if bonus.face is None else f"a tuple out on {bonus.face}s",
        FACE,
        since=2,
        of_tuple_out=True,
    ),
}
