"""A bonus changes what a roll is worth when its condition holds.

Each kind of condition is one row of `CONDITIONS`, which has its test, its words and its key.
Each thing that a bonus can do is one row of `EFFECTS`, which has its limits, version and words.
"""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from tuple_out_cli.core.fields import Fields, Json, as_integer, plain_key
from tuple_out_cli.core.text import UNSAFE, listed, plain_typing, quote

Dice = tuple[int, ...]  # These are face values, lowest first.
MAX_DICE = 10
MAX_FACE = 1000
MAX_BONUS_POINTS = 1_000_000
MAX_MULTIPLIER = 1000
MAX_BONUS_NAME = 40
WHOLE_SCORE = 10**15  # This penalty is more than any score, so it takes all of one.


@dataclass(frozen=True)
class Bonus:
    """Each field is a key of a preset's `[[bonus]]` table."""

    when: str  # This names a row of `CONDITIONS`.
    points: int = 0
    multiplier: int = 1
    face: int | None = None
    total: int | None = None
    dice: Dice | None = None
    unless: bool = False  # This turns the condition round.
    penalty: int = 0
    ends_turn: bool = False
    name: str = field(default="", compare=False)
    wins: bool = False
    steal: int = 0
    miss_turn: bool = False
    extra_turn: bool = False

    def applies(self, dice: Dice, tupled: Dice) -> bool:
        """Say whether this applies to a roll. `tupled` are the dice that tuple out, if any do."""
        condition = CONDITIONS[self.when]
        if condition.of_tuple_out != bool(tupled):
            return False
        return condition.holds(tupled or dice, self) != self.unless

    @property
    def words(self) -> str:
        """Name the rolls that this applies to, as in "a pair of 6s"."""
        condition = CONDITIONS[self.when]
        if not self.unless:
            return condition.words(self)
        if condition.opposite:
            return condition.opposite(self)
        return f"anything but {condition.words(self)}"

    @property
    def effects(self) -> dict[str, int]:
        """Give the value of each effect that this has, in the order of `EFFECTS`."""
        values = {key: getattr(self, key) for key in EFFECTS}
        return {key: value for key, value in values.items() if value != EFFECTS[key].default}

    @property
    def format_version(self) -> int:
        versions = [EFFECTS[key].since for key in self.effects]
        if self.unless:
            versions.append(2)
        return max([CONDITIONS[self.when].since, *versions])

    @property
    def is_house_rule(self) -> bool:
        """Say whether this does anything that the first version of the records could not say."""
        return self.format_version > 1


class Ending(NamedTuple):
    """This is all that a turn's last dice do. Each field but the points adds up an effect."""

    points: int = 0
    penalty: int = 0
    wins: bool = False
    steal: int = 0
    miss_turn: bool = False
    extra_turn: bool = False


def ending_of(points: int, bonuses: Sequence[Bonus]) -> Ending:
    totals: Json = {}
    for key in Ending._fields[1:]:
        total = sum(getattr(bonus, key) for bonus in bonuses)
        totals[key] = bool(total) if EFFECTS[key].is_switch else min(total, WHOLE_SCORE)
    return Ending(points, **totals)


# The effects


class Effect(NamedTuple):
    words: Callable[[int], str]
    since: int  # This is the first version of the records that has the effect.
    default: int = 0  # A switch has False.
    least: int = 0
    most: int = MAX_BONUS_POINTS
    takes_all: bool = False  # If set, the value "all" stands for a whole score.
    between_players: bool = False  # A play-off knows no such effect, and no fast path does.

    @property
    def is_switch(self) -> bool:
        return self.default is False


def _penalty_words(penalty: int) -> str:
    if penalty == WHOLE_SCORE:
        return "lose your whole score"
    return f"lose {penalty:,}"


EFFECTS = {
    "points": Effect(lambda points: f"{points:+}", since=1, least=-MAX_BONUS_POINTS),
    "multiplier": Effect(lambda times: f"x{times}", since=1, default=1, most=MAX_MULTIPLIER),
    "penalty": Effect(_penalty_words, since=2, takes_all=True),
    "ends_turn": Effect(lambda _: "the turn ends", since=2, default=False),
    "wins": Effect(lambda _: "you win the game", since=3, default=False),
    "steal": Effect(
        lambda most: f"steal {most:,} from the top rival", since=4, between_players=True
    ),
    "miss_turn": Effect(lambda _: "miss your next turn", 4, default=False, between_players=True),
    "extra_turn": Effect(lambda _: "go again", since=4, default=False, between_players=True),
}


def without_effects(bonuses: Sequence[Bonus], keys: Iterable[str]) -> tuple[Bonus, ...]:
    """Take some effects out of these bonuses, and drop those that then do nothing."""
    defaults: Json = {key: EFFECTS[key].default for key in keys}
    reduced = [replace(bonus, **defaults) for bonus in bonuses]
    return tuple(bonus for bonus in reduced if bonus.effects)


# The conditions


class Detail(NamedTuple):
    """A detail is the key of a bonus that gives its condition a value, such as `total = 10`."""

    key: str
    example: str
    read: Callable[[Fields], int | Dice | None]
    required: bool = True


class Condition(NamedTuple):
    holds: Callable[[Dice, Bonus], bool]
    words: Callable[[Bonus], str]
    takes: Detail | None = None
    since: int = 1  # This is the first version of the records that has the condition.
    of_tuple_out: bool = False  # If set, only dice that tuple out are tested.
    opposite: Callable[[Bonus], str] | None = None  # These words say it better than "anything but".


_FACE = Detail(
    "face",
    example="6",
    read=lambda fields: fields.optional_integer("face", 0, MAX_FACE),
    required=False,
)
_TOTAL = Detail(
    "total",
    example="10",
    read=lambda fields: fields.optional_integer("total", 0, MAX_FACE * MAX_DICE),
)
_DICE = Detail(
    "dice",
    example="[1, 2, 4]",
    read=lambda fields: tuple(sorted(fields.integers("dice", 0, MAX_FACE))),
)


def _has_pair(dice: Dice, bonus: Bonus) -> bool:
    return any(dice.count(face) > 1 and bonus.face in (None, face) for face in dice)


def _has_groups(dice: Dice, largest: int, second: int) -> bool:
    counts = sorted(Counter(dice).values(), reverse=True)
    return len(counts) > 1 and counts[0] >= largest and counts[1] >= second


def _contains(dice: Dice, bonus: Bonus) -> bool:
    wanted = bonus.dice or ()
    return all(dice.count(face) >= wanted.count(face) for face in wanted)


def _with_face(words: str, link: str, bonus: Bonus) -> str:
    if bonus.face is None:
        return words
    return f"{words} {link} {bonus.face}s"


CONDITIONS = {
    "straight": Condition(
        holds=lambda dice, _: dice == tuple(range(dice[0], dice[0] + len(dice))),
        words=lambda _: "a straight",
    ),
    "pair": Condition(
        holds=_has_pair,
        words=lambda bonus: _with_face("a pair", "of", bonus),
        opposite=lambda bonus: _with_face("no pair", "of", bonus),
        takes=_FACE,
    ),
    "no_pair": Condition(
        holds=lambda dice, _: len(set(dice)) == len(dice),
        words=lambda _: "no pair",
        opposite=lambda _: "a pair",
    ),
    "all_odd": Condition(
        holds=lambda dice, _: all(face % 2 == 1 for face in dice),
        words=lambda _: "all odd",
    ),
    "all_even": Condition(
        holds=lambda dice, _: all(face % 2 == 0 for face in dice),
        words=lambda _: "all even",
    ),
    "total": Condition(
        holds=lambda dice, bonus: sum(dice) == bonus.total,
        words=lambda bonus: f"a total of {bonus.total}",
        takes=_TOTAL,
    ),
    "exact": Condition(
        holds=lambda dice, bonus: dice == bonus.dice,
        words=lambda bonus: "exactly " + "-".join(map(str, bonus.dice or ())),
        takes=_DICE,
    ),
    "contains": Condition(
        holds=_contains,
        words=lambda bonus: f"a roll with {listed(bonus.dice or ())}",
        opposite=lambda bonus: f"a roll that lacks {listed(bonus.dice or (), 'or')}",
        takes=_DICE,
        since=2,
    ),
    "at_least": Condition(
        holds=lambda dice, bonus: sum(dice) >= (bonus.total or 0),
        words=lambda bonus: f"a total of {bonus.total} or more",
        opposite=lambda bonus: f"a total under {bonus.total}",
        takes=_TOTAL,
        since=2,
    ),
    "at_most": Condition(
        holds=lambda dice, bonus: sum(dice) <= (bonus.total or 0),
        words=lambda bonus: f"a total of {bonus.total} or less",
        opposite=lambda bonus: f"a total over {bonus.total}",
        takes=_TOTAL,
        since=2,
    ),
    "two_pair": Condition(
        holds=lambda dice, _: _has_groups(dice, 2, 2),
        words=lambda _: "two pairs",
        since=4,
    ),
    "full_house": Condition(
        holds=lambda dice, _: _has_groups(dice, 3, 2),
        words=lambda _: "a full house",
        since=4,
    ),
    "tuple_out": Condition(
        holds=lambda tupled, bonus: bonus.face is None or bonus.face in tupled,
        words=lambda bonus: _with_face("a tuple out", "on", bonus),
        takes=_FACE,
        since=2,
        of_tuple_out=True,
    ),
}


# A bonus's keys

_COMMON_KEYS = ("when", "unless", *EFFECTS, "name")
_DETAIL_KEYS = {row.takes.key for row in CONDITIONS.values() if row.takes}
_SYNONYMS = {
    "if": "when",
    "cost": "penalty",
    "lose": "penalty",
    "label": "name",
    "win": "wins",
    "again": "extra_turn",
    "skip": "miss_turn",
}


def read_bonus_keys(fields: Fields, outer_keys: Collection[str]) -> Bonus:
    """Read one bonus. `outer_keys` are the preset's own, which may have slipped into its table."""
    if "when" not in fields and "unless" not in fields:
        fields.allow_only([*_COMMON_KEYS, *_DETAIL_KEYS], _SYNONYMS, outer_keys)
        fields.refuse(f'"when" is missing. Set it to {listed(map(quote, CONDITIONS), "or")}.')
    if "when" in fields and "unless" in fields:
        fields.refuse('"when" and "unless" cannot stand in one rule. Remove one.')
    link = "when" if "when" in fields else "unless"
    when = fields.choice(link, list(CONDITIONS), "")
    _check_keys(fields, link, when, outer_keys)
    effects: Json = {key: _read_effect(fields, key) for key in EFFECTS}
    bonus = Bonus(when, unless=link == "unless", name=_read_name(fields), **effects)
    condition = CONDITIONS[when]
    if condition.of_tuple_out:
        _refuse_senseless_tuple_out(bonus, fields)
    if condition.takes is None:
        return bonus
    detail: Json = {condition.takes.key: condition.takes.read(fields)}
    return replace(bonus, **detail)


def _check_keys(fields: Fields, link: str, when: str, outer_keys: Collection[str]) -> None:
    """Refuse keys that do not go with this condition, and the lack of one that it needs."""
    given = fields.keys()
    for key in given:
        takers = [name for name, row in CONDITIONS.items() if row.takes and row.takes.key == key]
        if takers and when not in takers and key not in outer_keys:
            which = listed(map(quote, takers), "or")
            fields.refuse(f"{quote(key)} goes only with {link} = {which}. Remove it.")
    detail = CONDITIONS[when].takes
    if detail is None:
        fields.allow_only(_COMMON_KEYS, _SYNONYMS, outer_keys)
        return
    fields.allow_only([*_COMMON_KEYS, detail.key], _SYNONYMS, outer_keys)
    if detail.required and detail.key not in fields:
        example = f"{detail.key} = {detail.example}"
        fields.refuse(f'{link} = "{when}" needs {quote(detail.key)} too, as in {example}.')


def _read_effect(fields: Fields, key: str) -> int:
    effect = EFFECTS[key]
    if effect.is_switch:
        return fields.boolean(key, False)
    if not effect.takes_all:
        return fields.integer(key, effect.least, effect.most, effect.default)
    value = fields.raw(key, 0)
    if isinstance(value, str) and plain_key(plain_typing(value)) == "all":
        return WHOLE_SCORE
    points = as_integer(value)
    if points is None or not 0 <= points <= effect.most:
        fields.refuse_value(key, f'the points to lose, from 0 to {effect.most:,}, or "all"')
    return points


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


def write_bonus_keys(bonus: Bonus) -> Json:
    """Give the keys that `read_bonus_keys` turns back into this bonus."""
    link = "unless" if bonus.unless else "when"
    keys: Json = {link: bonus.when, "points": bonus.points, "multiplier": bonus.multiplier}
    if bonus.face is not None:
        keys["face"] = bonus.face
    if bonus.total is not None:
        keys["total"] = bonus.total
    if bonus.dice is not None:
        keys["dice"] = list(bonus.dice)
    for key, value in bonus.effects.items():
        keys[key] = "all" if value == WHOLE_SCORE else value
    if bonus.name:
        keys["name"] = bonus.name
    return keys
