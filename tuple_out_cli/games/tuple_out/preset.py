"""Between preset keys and `Rules`."""

from collections.abc import Mapping

import msgspec

from tuple_out_cli.core.errors import Spelling, UsageError, as_flag
from tuple_out_cli.core.fields import Fields, as_integer
from tuple_out_cli.core.json_type import Json
from tuple_out_cli.core.presets import SHARED_KEYS
from tuple_out_cli.core.text import plain_typing
from tuple_out_cli.games.tuple_out.bonus_keys import (
    MAX_BONUS_POINTS,
    read_bonus_keys,
    write_bonus_keys,
)
from tuple_out_cli.games.tuple_out.conditions import MAX_DICE, MAX_FACE
from tuple_out_cli.games.tuple_out.playability import why_unplayable
from tuple_out_cli.games.tuple_out.rules import (
    Dice,
    Rules,
)

MAX_SIDES = 100
MAX_LISTED_FACES = 1000
MAX_TARGET = 10_000
MAX_TURNS = 1000
MAX_BONUSES = 100
MAX_ROLLS_A_TURN = 20
_DEFAULT_TARGET = 50

_KEYS = (*SHARED_KEYS, *Rules.__struct_fields__)
_HOUSE_KEYS = ("max_rolls", "opening", "exact_finish")
_SYNONYMS = {
    "rolls": "max_rolls",
    "exact": "exact_finish",
    "sides": "faces",
    "rounds": "turns",
    "goal": "target",
    "name": "description",
}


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
        bonus=tuple(read_bonus_keys(bonus, _KEYS) for bonus in bonuses),
        max_rolls=fields.optional_integer("max_rolls", 1, MAX_ROLLS_A_TURN),
        opening=fields.integer("opening", 0, MAX_BONUS_POINTS, 0),
        exact_finish=fields.boolean("exact_finish", False),
    )
    if cause := why_unplayable(rules):
        raise UnplayableError(fields, cause)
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
    """A house rule that is not in force is left out, so that the rest is format version 1."""
    keys = msgspec.structs.asdict(rules)
    keys |= {"faces": list(rules.faces), "bonus": list(map(write_bonus_keys, rules.bonus))}
    return {key: value for key, value in keys.items() if value or key not in _HOUSE_KEYS}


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
