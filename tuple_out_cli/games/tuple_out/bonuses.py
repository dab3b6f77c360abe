"""Bonus rules. A kind of condition is one row of `CONDITIONS`: its test, its key and its words."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field, replace
from typing import Annotated, NamedTuple

from tuple_out_cli.core.fields import Fields, Json, as_integer, plain_key
from tuple_out_cli.core.rule_keys import Key, version_needed
from tuple_out_cli.core.text import UNSAFE, listed, plain_typing, quote

Dice = tuple[int, ...]  # face values, lowest first
MAX_DICE = 10
MAX_FACE = 1000


EVERYTHING = 10**15  # as a penalty: more than any score


@dataclass(frozen=True)
class Bonus:
    when: Annotated[str, Key(since=1)]  # the condition
    points: Annotated[int, Key(since=1)] = 0
    multiplier: Annotated[int, Key(since=1)] = 1
    face: Annotated[int | None, Key(since=1)] = None
    total: Annotated[int | None, Key(since=1)] = None
    dice: Annotated[Dice | None, Key(since=1)] = None
    unless: Annotated[bool, Key(since=2)] = False  # it applies when the condition does not hold
    penalty: Annotated[int, Key(since=2)] = 0
    ends_turn: Annotated[bool, Key(since=2)] = False
    name: Annotated[str, Key(since=1)] = field(default="", compare=False)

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
    def format_version(self) -> int:
        return max(version_needed(self), CONDITIONS[self.when].since)

    @property
    def is_house_rule(self) -> bool:
        return self.format_version > 1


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


MAX_BONUS_POINTS = 1_000_000
MAX_MULTIPLIER = 1000
MAX_BONUS_NAME = 40
_COMMON_KEYS = ("when", "unless", "points", "multiplier", "penalty", "ends_turn", "name")
_DETAIL_KEYS = {row.takes.key for row in CONDITIONS.values() if row.takes}
_SYNONYMS = {"if": "when", "cost": "penalty", "lose": "penalty", "label": "name"}


def read_bonus_keys(fields: Fields, outer_keys: Collection[str]) -> Bonus:
    """`outer_keys` are the preset's own, which may have slipped below the table's header."""
    if "when" not in fields and "unless" not in fields:
        fields.allow_only([*_COMMON_KEYS, *_DETAIL_KEYS], _SYNONYMS, outer_keys)
        fields.refuse(f'"when" is missing. Set it to {listed(map(quote, CONDITIONS), "or")}.')
    if "when" in fields and "unless" in fields:
        fields.refuse('"when" and "unless" cannot stand in one rule. Remove one.')
    link = "when" if "when" in fields else "unless"
    when = fields.choice(link, list(CONDITIONS), "")
    detail = CONDITIONS[when].takes
    for key in fields.keys():  # noqa: SIM118 - Fields is no dict
        takers = [name for name, row in CONDITIONS.items() if row.takes and row.takes.key == key]
        if takers and when not in takers and key not in outer_keys:
            which = listed(map(quote, takers), "or")
            fields.refuse(f"{quote(key)} goes only with {link} = {which}. Remove it.")
    fields.allow_only([*_COMMON_KEYS, *([detail.key] if detail else [])], _SYNONYMS, outer_keys)
    if detail and detail.required and detail.key not in fields:
        example = f"{detail.key} = {detail.example}"
        fields.refuse(f'{link} = "{when}" needs {quote(detail.key)} too, as in {example}.')
    bonus = Bonus(
        when,
        points=fields.integer("points", -MAX_BONUS_POINTS, MAX_BONUS_POINTS, 0),
        multiplier=fields.integer("multiplier", 0, MAX_MULTIPLIER, 1),
        unless=link == "unless",
        penalty=_read_penalty(fields),
        ends_turn=fields.boolean("ends_turn", False),
        name=_read_name(fields),
    )
    if CONDITIONS[when].of_tuple_out:
        _refuse_senseless_tuple_out(bonus, fields)
    details: Json = {detail.key: detail.read(fields)} if detail else {}
    return replace(bonus, **details)


def write_bonus_keys(bonus: Bonus) -> Json:
    keys = {
        "unless" if bonus.unless else "when": bonus.when,
        "points": bonus.points,
        "multiplier": bonus.multiplier,
        "face": bonus.face,
        "total": bonus.total,
        "dice": None if bonus.dice is None else list(bonus.dice),
        "penalty": "all" if bonus.penalty == EVERYTHING else bonus.penalty or None,
        "ends_turn": bonus.ends_turn or None,
        "name": bonus.name or None,
    }
    return {key: value for key, value in keys.items() if value is not None}


def _read_penalty(fields: Fields) -> int:
    value = fields.raw("penalty", 0)
    if isinstance(value, str) and plain_key(plain_typing(value)) == "all":
        return EVERYTHING
    if (penalty := as_integer(value)) is None or not 0 <= penalty <= MAX_BONUS_POINTS:
        fields.refuse_value(
            "penalty", f'the points to lose, from 0 to {MAX_BONUS_POINTS:,}, or "all"'
        )
    return penalty


def _read_name(fields: Fields) -> str:
    name = " ".join(fields.text("name").split())
    if len(name) > MAX_BONUS_NAME or UNSAFE.search(name):
        fields.refuse_value("name", f"plain text of at most {MAX_BONUS_NAME} characters")
    return name


def _refuse_senseless_tuple_out(bonus: Bonus, fields: Fields) -> None:
    if bonus.unless:
        fields.refuse(f'"{bonus.when}" goes only with "when". Change "unless", or its condition.')
    if bonus.multiplier != 1:
        fields.refuse('a tuple out counts 0, which no "multiplier" changes. Use "points".')
    if bonus.ends_turn:
        fields.refuse('a tuple out always ends the turn. Remove "ends_turn".')
