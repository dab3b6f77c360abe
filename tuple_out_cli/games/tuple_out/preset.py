"""Between preset keys and `Rules`."""

from collections.abc import Mapping
from itertools import combinations_with_replacement, islice

import msgspec

from tuple_out_cli.core.errors import Spelling, UsageError, as_flag
from tuple_out_cli.core.fields import Fields, Json, as_integer
from tuple_out_cli.core.presets import SHARED_KEYS
from tuple_out_cli.core.rule_keys import keys_of, written_keys
from tuple_out_cli.core.text import counted, plain_typing, spelled
from tuple_out_cli.games.tuple_out.bonuses import (
    CONDITIONS,
    MAX_DICE,
    MAX_FACE,
    Bonus,
    read_bonus_keys,
    write_bonus_keys,
)
from tuple_out_cli.games.tuple_out.rules import (
    MAX_POINTS,
    Dice,
    Rules,
    can_finish_from,
    different_rolls,
    every_roll,
    judge,
    score,
    score_after,
    simply_adds,
    turn_endings,
)

MAX_SIDES = 100
MAX_LISTED_FACES = 1000
MAX_TARGET = 10_000
MAX_TURNS = 1000
MAX_BONUSES = 100
_DEFAULT_TARGET = 50

_KEYS = (*SHARED_KEYS, *Rules.__struct_fields__)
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
    )
    rules = msgspec.structs.replace(rules, **_read_simple_keys(fields))
    if cause := why_unplayable(rules):
        raise UnplayableError(fields, cause)
    return rules


def _read_simple_keys(fields: Fields) -> dict[str, object]:
    """Read the keys that came after version 1. Each is a switch, or a number within limits."""
    return {key.name: key.read(fields) for key in keys_of(Rules) if key.since > 1}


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
    bonuses = [write_bonus_keys(bonus) for bonus in rules.bonus]
    return written_keys(rules) | {"faces": list(rules.faces), "bonus": bonuses}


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


_ROLLS_SEARCHED = 10_000
_MOST_ROLLS_LISTED = 100_000
_TRIES = 2_000_000  # of an ending on a score, in the search for a way to the target


def why_unplayable(rules: Rules) -> str | None:
    if why := _why_scoreless(rules) or _why_never_met(rules):
        return why
    if rules.exact_finish and rules.target is None:
        return "exact_finish needs a target to land on. Set target, or remove exact_finish."
    if simply_adds(rules):
        return None
    if different_rolls(rules) <= _MOST_ROLLS_LISTED:
        return _why_unwinnable(rules)
    if rules.exact_finish:
        return (
            f"exact_finish needs every turn score, and these dice fall in more than "
            f"{_MOST_ROLLS_LISTED:,} ways. Use fewer dice or faces."
        )
    bound = score(rules.faces[-1] * rules.dice, list(map(_at_its_kindest, rules.bonus)))
    return _never_opens(rules, bound) if rules.opening > bound else None


def why_no_start(score: int, rules: Rules) -> str | None:
    """Why a player cannot begin on this score."""
    if not 0 <= score <= MAX_POINTS:
        return f"is not from 0 to {MAX_POINTS:,}"
    if rules.target and score >= rules.target:
        return f"would win before the first roll. Keep it under the target, {rules.target:,}"
    if rules.exact_finish and not can_finish_from(score, rules):
        return f"leaves a gap to exactly {rules.target:,} that no turns could fill. Choose another"
    return None


def _why_scoreless(rules: Rules) -> str | None:
    values = sorted(set(rules.faces), reverse=True)
    if len(values) * (rules.tuple_at - 1) < rules.dice:
        return (
            f"every roll tuples out, because {rules.dice} dice with "
            f"{counted(len(values), 'different face')} always show {spelled(rules.tuple_at)} "
            "alike. Use fewer dice, more faces or a higher tuple_at."
        )
    if not _may_score(rules, values):
        return (
            "nobody can ever score, because every roll tuples out or is worth 0. "
            "Use higher faces or kinder bonuses."
        )
    return None


def _why_never_met(rules: Rules) -> str | None:
    for bonus in rules.bonus:
        if bonus.is_house_rule and bonus.dice is not None and not 0 < len(bonus.dice) <= rules.dice:
            return (
                f'a bonus lists {counted(len(bonus.dice), "value")} in "dice", and {rules.dice} '
                f"dice are rolled. List 1 to {rules.dice}."
            )
    return None


def _why_unwinnable(rules: Rules) -> str | None:
    endings, target = turn_endings(rules), rules.target or 0
    if rules.opening > endings[-1][0]:
        return _never_opens(rules, endings[-1][0])
    if not any(score_after(0, *ending, rules) for ending in endings):
        first = f" after a first one of {rules.opening:,} or more" if rules.opening else ""
        return (
            f"no sum of turn scores makes exactly {target:,}{first}, so nobody can ever win. "
            "Change the target, or remove exact_finish."
        )
    if rules.turns is None and not _may_reach_target(rules, endings):
        return (
            f"every way to {target:,} is barred by a penalty, so nobody can ever win. "
            "Lower the penalty or the target."
        )
    return None


def _never_opens(rules: Rules, best: int) -> str:
    return (
        f"opening is {rules.opening:,}, but no turn is worth more than {best:,}, so nobody can "
        "ever score. Lower opening."
    )


def _may_reach_target(rules: Rules, endings: list[tuple[int, int]]) -> bool:
    """False only where it is certain that no run of turns gets there."""
    seen, waiting = {0}, [0]
    while waiting and len(seen) * len(endings) < _TRIES:
        before = waiting.pop()
        fresh = {score_after(before, *ending, rules) for ending in endings} - seen
        if max(fresh, default=0) >= (rules.target or 0):
            return True
        seen |= fresh
        waiting += sorted(fresh)
    return bool(waiting)


def _at_its_kindest(bonus: Bonus) -> Bonus:
    return Bonus(bonus.when, max(bonus.points, 0), max(bonus.multiplier, 1))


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
    if any(CONDITIONS[bonus.when].of_tuple_out and bonus.points > 0 for bonus in rules.bonus):
        return True
    for kind in ("pair", "no_pair"):
        bonuses = [
            bonus
            if (bonus.when, bonus.face, bonus.unless) == (kind, None, False)
            else _at_its_kindest(bonus)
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
        if (bonus.points, bonus.multiplier, bonus.penalty, bonus.ends_turn) == (0, 1, 0, False)
        or not _may_hold(bonus, rules)
    ]


def _may_hold(bonus: Bonus, rules: Rules) -> bool:
    """False only where it is certain that the rule applies to no roll."""
    if different_rolls(rules) <= _ROLLS_SEARCHED:
        alone = msgspec.structs.replace(rules, bonus=(bonus,))
        return any(judge(dice, alone).bonuses for dice in every_roll(rules))
    return bonus.unless or {*(bonus.dice or ()), bonus.face} <= {*rules.faces, None}
