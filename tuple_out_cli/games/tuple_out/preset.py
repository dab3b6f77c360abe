"""Between preset keys and `Rules`."""

from collections.abc import Mapping
from itertools import combinations_with_replacement, islice

import msgspec

from tuple_out_cli.core.errors import Spelling, UsageError, as_flag
from tuple_out_cli.core.fields import Fields, as_integer
from tuple_out_cli.core.json_type import Json
from tuple_out_cli.core.presets import SHARED_KEYS
from tuple_out_cli.core.text import counted, listed, plain_typing, quote, spelled
from tuple_out_cli.games.tuple_out.conditions import CONDITIONS, MAX_DICE, MAX_FACE, Bonus
from tuple_out_cli.games.tuple_out.rules import (
    Dice,
    Rules,
    different_rolls,
    every_roll,
    judge,
    score,
)

MAX_SIDES = 100
MAX_LISTED_FACES = 1000
MAX_TARGET = 10_000
MAX_TURNS = 1000
MAX_BONUSES = 100
MAX_BONUS_POINTS = 1_000_000
MAX_MULTIPLIER = 1000
_DEFAULT_TARGET = 50
_ROLLS_SEARCHED = 10_000

_KEYS = (*SHARED_KEYS, *Rules.__struct_fields__)
_SYNONYMS = {"sides": "faces", "rounds": "turns", "goal": "target", "name": "description"}


class UnplayableError(UsageError):
    """Each value is allowed, but together they make no game."""

    def __init__(self, fields: Fields, cause: str) -> None:
        super().__init__(f"{fields.origin}: {cause}")
        self.cause = cause


def read_rules(fields: Fields) -> Rules:
    fields.allow_only(_KEYS, _SYNONYMS)
    dice = fields.integer("dice", 2, MAX_DICE, 3)
    faces = _read_faces(fields)
    tuple_at = _read_at_most(fields, "tuple_at", dice, "the number of dice", min(3, dice))
    turns = fields.optional_integer("turns", 1, MAX_TURNS)
    target = fields.optional_integer("target", 1, MAX_TARGET)
    bonuses = fields.tables("bonus")
    if len(bonuses) > MAX_BONUSES:
        fields.refuse(f"{len(bonuses)} bonus rules are too many: the limit is {MAX_BONUSES}.")
    rules = Rules(
        dice=dice,
        faces=faces,
        tuple_at=tuple_at,
        fix_at=_read_at_most(fields, "fix_at", tuple_at, "tuple_at", 2),
        reroll="all" if fields.choice("reroll", ("any", "all"), "any") == "all" else "any",
        target=_DEFAULT_TARGET if target is None and turns is None else target,
        turns=turns,
        finish_round=fields.boolean("finish_round", False),
        bonus=tuple(_read_bonus(bonus) for bonus in bonuses),
    )
    _refuse_scoreless(rules, fields)
    return rules


def override(fields: Fields, values: Mapping[str, object], spell: Spelling = as_flag) -> None:
    """Lay flags over a preset's keys. Defaults are worked out later, so they follow the flags."""
    if values.get("target") is not None or values.get("turns") is not None:
        fields.drop("target", "turns")
    for key, value in values.items():
        if key != "bonus":
            fields.override(key, list(value) if isinstance(value, tuple | range) else value, spell)
        elif value:
            more = value if isinstance(value, list | tuple) else [value]
            fields.override(key, [*fields.tables(key), *more], spell)


def write_rules(rules: Rules) -> Json:
    keys: Json = msgspec.json.decode(msgspec.json.encode(rules))
    keys["bonus"] = [
        {key: value for key, value in bonus.items() if value is not None} for bonus in keys["bonus"]
    ]
    return keys


def is_plain_die(faces: Dice) -> bool:
    """Whether the faces are simply 1 to N."""
    return len(faces) <= MAX_SIDES and faces == tuple(range(1, len(faces) + 1))


def _read_at_most(fields: Fields, key: str, most: int, what: str, default: int) -> int:
    if (value := fields.integer(key, 2, MAX_DICE, default)) > most:
        raise UnplayableError(fields, f"{key} is {value}, but can be at most {what}, {most}.")
    return value


def _read_faces(fields: Fields) -> Dice:
    value = fields.raw("faces", 6)
    if isinstance(value, list) or (isinstance(value, str) and "," in plain_typing(value)):
        faces = fields.integers("faces", 0, MAX_FACE)
        if not 2 <= len(faces) <= MAX_LISTED_FACES:
            fields.refuse_value("faces", f"a list of 2 to {MAX_LISTED_FACES:,} values")
        return tuple(sorted(faces))
    sides = as_integer(value)
    if sides is None or not 2 <= sides <= MAX_SIDES:
        fields.refuse_value(
            "faces", f"a number of sides from 2 to {MAX_SIDES}, or a list of values"
        )
    return tuple(range(1, sides + 1))


def _read_bonus(fields: Fields) -> Bonus:
    if "when" not in fields:
        fields.allow_only(Bonus.__struct_fields__, outer_keys=_KEYS)
        fields.refuse(f'"when" is missing. Set it to {listed(map(quote, CONDITIONS), "or")}.')
    when = fields.choice("when", list(CONDITIONS), "")
    detail = CONDITIONS[when].takes
    for key in fields.keys():  # noqa: SIM118 - Fields is no dict
        takers = [name for name, row in CONDITIONS.items() if row.takes and row.takes.key == key]
        if takers and when not in takers and key not in _KEYS:
            which = listed(map(quote, takers), "or")
            fields.refuse(f"{quote(key)} goes only with when = {which}. Remove it.")
    fields.allow_only(
        ["when", "points", "multiplier", *([detail.key] if detail else [])], outer_keys=_KEYS
    )
    if detail and detail.required and detail.key not in fields:
        fields.refuse(
            f'when = "{when}" needs {quote(detail.key)} too, as in {detail.key} = {detail.example}.'
        )
    bonus = Bonus(
        when,
        points=fields.integer("points", -MAX_BONUS_POINTS, MAX_BONUS_POINTS, 0),
        multiplier=fields.integer("multiplier", 0, MAX_MULTIPLIER, 1),
    )
    return msgspec.structs.replace(bonus, **{detail.key: detail.read(fields)}) if detail else bonus


def _refuse_scoreless(rules: Rules, fields: Fields) -> None:
    values = sorted(set(rules.faces), reverse=True)
    if len(values) * (rules.tuple_at - 1) < rules.dice:
        raise UnplayableError(
            fields,
            f"every roll tuples out, because {rules.dice} dice with "
            f"{counted(len(values), 'different face')} always show {spelled(rules.tuple_at)} "
            "alike. Use fewer dice, more faces or a higher tuple_at.",
        )
    if not _may_score(rules, values):
        raise UnplayableError(
            fields,
            "nobody can ever score, because every roll tuples out or is worth 0. "
            "Use higher faces or kinder bonuses.",
        )


def _may_score(rules: Rules, values: list[int]) -> bool:
    """False only where it is certain that no roll scores."""
    if not rules.bonus:
        return True
    rolls = islice(combinations_with_replacement(values, rules.dice), _ROLLS_SEARCHED)
    if any(judge(roll[::-1], rules).points for roll in rolls):
        return True
    if different_rolls(rules) <= _ROLLS_SEARCHED:
        return False
    # Too many rolls to try. Each has a pair or has none, so bound the best score of either kind.
    for kind in ("pair", "no_pair"):
        bonuses = [
            bonus
            if (bonus.when, bonus.face) == (kind, None)
            else Bonus(bonus.when, max(bonus.points, 0), max(bonus.multiplier, 1))
            for bonus in rules.bonus
        ]
        if score(values[0] * rules.dice, bonuses):
            return True
    return False


def idle_bonuses(rules: Rules) -> list[Bonus]:
    """Bonus rules that change nothing, or that name dice which cannot come: likely slips."""
    return [
        bonus
        for bonus in rules.bonus
        if (bonus.points, bonus.multiplier) == (0, 1) or not _may_hold(bonus, rules)
    ]


def _may_hold(bonus: Bonus, rules: Rules) -> bool:
    """False only where it is certain that no scoring roll meets the condition."""
    if different_rolls(rules) <= _ROLLS_SEARCHED:
        return any(
            bonus.holds(dice) and not judge(dice, rules).tupled_out for dice in every_roll(rules)
        )
    return {*(bonus.dice or ()), bonus.face} <= {*rules.faces, None}
