"""Bonus rules. A kind of condition is one row of `CONDITIONS`: its test, its key and its words."""

from collections.abc import Callable
from typing import NamedTuple

import msgspec

from tuple_out_cli.core.fields import Fields

Dice = tuple[int, ...]  # face values, lowest first
MAX_DICE = 10
MAX_FACE = 1000


class Bonus(msgspec.Struct, frozen=True):
    when: str
    points: int = 0
    multiplier: int = 1
    face: int | None = None
    total: int | None = None
    dice: Dice | None = None

    def holds(self, dice: Dice) -> bool:
        return CONDITIONS[self.when].holds(dice, self)

    @property
    def words(self) -> str:
        return CONDITIONS[self.when].words(self)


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


FACE = Detail("face", "6", lambda keys: keys.optional_integer("face", 0, MAX_FACE), min, False)
TOTAL = Detail(
    "total", "10", lambda keys: keys.optional_integer("total", 0, MAX_FACE * MAX_DICE), sum
)
DICE = Detail(
    "dice", "[1, 2, 4]", lambda keys: tuple(sorted(keys.integers("dice", 0, MAX_FACE))), tuple
)


def _has_pair(dice: Dice, bonus: Bonus) -> bool:
    return any(dice.count(face) > 1 and bonus.face in (None, face) for face in dice)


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
}
