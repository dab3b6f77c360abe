"""A preset's keys are read into `Rules` here, and rules that make no game are refused.

A key that is a switch or a whole number needs nothing here: it is read and written from its field.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import combinations_with_replacement, islice

import msgspec

from tuple_out_cli.core.errors import Spelling, UsageError, as_flag
from tuple_out_cli.core.fields import Fields, Json, as_integer
from tuple_out_cli.core.presets import SHARED_KEYS
from tuple_out_cli.core.rule_keys import keys_of, written_keys
from tuple_out_cli.core.text import counted, plain_typing, spelled
from tuple_out_cli.core.variant import rule_words
from tuple_out_cli.games.tuple_out.bonuses import (
    CONDITIONS,
    EFFECTS,
    MAX_DICE,
    MAX_FACE,
    Bonus,
    Ending,
    read_bonus_keys,
    write_bonus_keys,
)
from tuple_out_cli.games.tuple_out.rules import Dice, Rules, different_rolls, every_roll
from tuple_out_cli.games.tuple_out.scoring import (
    MOST_ROLLS_LISTED,
    judge_roll,
    score_after,
    score_dice,
    turn_endings,
)

MAX_SIDES = 100
MAX_LISTED_FACES = 1000
MAX_TARGET = 10_000
MAX_TURNS = 1000
MAX_BONUSES = 100
_DEFAULT_TARGET = 50

# These bound the searches that tell whether rules can be played.
_MOST_ROLLS_SEARCHED = 10_000
_MOST_TURNS_TRIED = 2_000_000

_KEYS = (*SHARED_KEYS, *Rules.__struct_fields__)
_SYNONYMS = {
    "rolls": "max_rolls",
    "exact": "exact_finish",
    "sides": "faces",
    "rounds": "turns",
    "goal": "target",
    "golf": "lowest_wins",
    "name": "description",
}


class UnplayableError(UsageError):
    """Each value is allowed, but together they make no game."""

    def __init__(self, fields: Fields, cause: str) -> None:
        super().__init__(f"{fields.origin}: {cause}")
        self.cause = cause


# Reading and writing keys


def read_rules(fields: Fields) -> Rules:
    """Make rules from preset keys, or refuse the keys with the cause and the way out."""
    fields.allow_only(_KEYS, _SYNONYMS)
    dice = fields.integer("dice", 2, MAX_DICE, 3)
    faces = _read_faces(fields)
    tuple_at = _read_at_most(fields, "tuple_at", dice, "the number of dice", min(3, dice))
    turns = fields.optional_integer("turns", 1, MAX_TURNS)
    target = fields.optional_integer("target", 1, MAX_TARGET)
    if target is None and turns is None:
        target = _DEFAULT_TARGET
    bonuses = fields.tables("bonus")
    if len(bonuses) > MAX_BONUSES:
        fields.refuse(f"{len(bonuses)} bonus rules are too many: the limit is {MAX_BONUSES}.")
    fix_at = _read_at_most(fields, "fix_at", tuple_at, "tuple_at", 2)
    reroll = fields.choice("reroll", ("any", "all"), "any")
    rules = Rules(
        dice=dice,
        faces=faces,
        tuple_at=tuple_at,
        fix_at=fix_at,
        reroll="all" if reroll == "all" else "any",
        target=target,
        turns=turns,
        finish_round=fields.boolean("finish_round", False),
        bonus=tuple(read_bonus_keys(bonus, _KEYS) for bonus in bonuses),
    )
    later_keys = {key.name: key.read(fields) for key in keys_of(Rules) if key.since > 1}
    rules = msgspec.structs.replace(rules, **later_keys)
    cause = why_unplayable(rules)
    if cause:
        raise UnplayableError(fields, cause)
    return rules


def _read_at_most(fields: Fields, key: str, most: int, what: str, default: int) -> int:
    value = fields.integer(key, 2, MAX_DICE, default)
    if value > most:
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
        wanted = f"a number of sides from 2 to {MAX_SIDES}, or a list of values"
        fields.refuse_value("faces", wanted)
    return tuple(range(1, sides + 1))


def apply_flags(fields: Fields, flags: Mapping[str, object], spell: Spelling = as_flag) -> None:
    """Lay flags over a preset's keys. Defaults are worked out later, so they follow the flags.

    A target or a turn limit replaces both of the preset's, and bonuses are added to its own.
    """
    if flags.get("target") is not None or flags.get("turns") is not None:
        fields.drop("target", "turns")
    for key, value in flags.items():
        if key == "bonus":
            if value:
                added = value if isinstance(value, list | tuple) else [value]
                fields.override(key, [*fields.tables(key), *added], spell)
        elif isinstance(value, tuple | range):
            fields.override(key, list(value), spell)
        else:
            fields.override(key, value, spell)


def with_bonuses_varied(own: Sequence[Fields], swept: Sequence[Fields]) -> list[Fields]:
    """Lay each swept bonus over the first of a preset's own that has its condition, or add it."""
    tables = list(own)
    conditions: list[Bonus | None] = [_condition_of(table) for table in own]
    for table in swept:
        if _condition_of(table) in conditions:
            index = conditions.index(_condition_of(table))
            changes = {key: table.raw(key) for key in (*EFFECTS, "name") if key in table}
            tables[index] = tables[index].but(changes)
            conditions[index] = None
        else:
            tables.append(table)
    return tables


def _condition_of(table: Fields) -> Bonus:
    bonus = read_bonus_keys(table, _KEYS)
    return Bonus(
        bonus.when, face=bonus.face, total=bonus.total, dice=bonus.dice, unless=bonus.unless
    )


def write_rules(rules: Rules) -> Json:
    """Give the keys as a record keeps them."""
    bonuses = [write_bonus_keys(bonus) for bonus in rules.bonus]
    return written_keys(rules) | {"faces": list(rules.faces), "bonus": bonuses}


def flags_for(rules: Rules) -> tuple[str, ...]:
    """Give the flags that turn the default preset into these rules, wherever they came from."""
    usual = write_rules(Rules())
    keys = {key: value for key, value in write_rules(rules).items() if value != usual.get(key)}
    if rules.turns is not None:
        keys["target"] = rules.target  # A turn limit alone would take the usual target away.
    keys["bonus"] = []
    for bonus in rules.bonus:
        # In a flag, a comma in a name could be taken for the start of another key.
        plain = replace(bonus, name=bonus.name.replace(",", " "))
        keys["bonus"].append(Fields(write_bonus_keys(plain), "--bonus"))
    return rule_words(None, keys)


def is_plain_die(faces: Dice) -> bool:
    """Say whether the faces are simply 1 to N, so that a preset can give just N."""
    return len(faces) <= MAX_SIDES and faces == tuple(range(1, len(faces) + 1))


# Rules that make no game


def why_unplayable(rules: Rules) -> str | None:
    """Say why no game can be played under these rules, where that is certain."""
    cause = _why_at_odds(rules) or _why_scoreless(rules) or _why_never_met(rules)
    if cause:
        return cause
    if rules.simply_adds:
        return None
    if different_rolls(rules) <= MOST_ROLLS_LISTED:
        return _why_unwinnable(rules)
    if rules.exact_finish:
        return (
            f"exact_finish needs every turn score, and these dice fall in more than "
            f"{MOST_ROLLS_LISTED:,} ways. Use fewer dice or faces."
        )
    bonuses = [_without_drawbacks(bonus) for bonus in rules.bonus]
    return _why_never_opens(rules, score_dice(rules.faces[-1] * rules.dice, bonuses))


def _why_at_odds(rules: Rules) -> str | None:
    """Say which key cannot stand beside another, or without it."""
    if rules.exact_finish and rules.target is None:
        return "exact_finish needs a target to land on. Set target, or remove exact_finish."
    if rules.last_turn and rules.target is None:
        return "last_turn needs a target to reach. Set target, or remove last_turn."
    if rules.last_turn and rules.finish_round:
        return "last_turn and finish_round are two ways to end a race. Remove one."
    for key in ("lowest_wins", "opening", "exact_finish"):
        if "steal" in rules.effects and getattr(rules, key):
            return (
                f"steal cannot go with {key}, under which a point is not always a gain. Remove one."
            )
    if rules.lowest_wins and not rules.simply_adds:
        other = "a penalty"
        if rules.opening or rules.exact_finish:
            other = "opening" if rules.opening else "exact_finish"
        return f"lowest_wins cannot go with {other}, which would then be a reward. Remove one."
    return None


def _why_scoreless(rules: Rules) -> str | None:
    different_faces = len(set(rules.faces))
    if different_faces * (rules.tuple_at - 1) < rules.dice:
        return (
            f"every roll tuples out, because {rules.dice} dice with "
            f"{counted(different_faces, 'different face')} always show {spelled(rules.tuple_at)} "
            "alike. Use fewer dice, more faces or a higher tuple_at."
        )
    if not _may_score(rules):
        return (
            "nobody can ever score, because every roll tuples out or is worth 0. "
            "Use higher faces or kinder bonuses."
        )
    return None


def _may_score(rules: Rules) -> bool:
    """Give False only where it is certain that no roll scores."""
    if not rules.bonus:
        return True
    highest_first = sorted(set(rules.faces), reverse=True)
    rolls = combinations_with_replacement(highest_first, rules.dice)
    for roll in islice(rolls, _MOST_ROLLS_SEARCHED):
        if judge_roll(tuple(sorted(roll)), rules).points:
            return True
    if different_rolls(rules) <= _MOST_ROLLS_SEARCHED:
        return False
    if tuple_out_may_pay(rules):
        return True
    # There are too many rolls to try, but each has a pair or has none, so bound either kind.
    return _most_points(rules, "pair") > 0 or _most_points(rules, "no_pair") > 0


def _most_points(rules: Rules, condition: str) -> int:
    """Give a number of points that no roll which meets this condition can beat."""
    bonuses = []
    for bonus in rules.bonus:
        surely_applies = bonus.when == condition and bonus.face is None and not bonus.unless
        if surely_applies:
            bonuses.append(bonus)
        else:
            bonuses.append(_without_drawbacks(bonus))
    return score_dice(rules.faces[-1] * rules.dice, bonuses)


def _without_drawbacks(bonus: Bonus) -> Bonus:
    return Bonus(bonus.when, points=max(bonus.points, 0), multiplier=max(bonus.multiplier, 1))


def tuple_out_may_pay(rules: Rules) -> bool:
    """Say whether any bonus gives points for a tuple out."""
    return any(CONDITIONS[bonus.when].of_tuple_out and bonus.points > 0 for bonus in rules.bonus)


def _why_never_met(rules: Rules) -> str | None:
    for bonus in rules.bonus:
        if bonus.is_house_rule and bonus.dice is not None and not 0 < len(bonus.dice) <= rules.dice:
            return (
                f'a bonus lists {counted(len(bonus.dice), "value")} in "dice", and {rules.dice} '
                f"dice are rolled. List 1 to {rules.dice}."
            )
    return None


def _why_unwinnable(rules: Rules) -> str | None:
    endings = turn_endings(rules)
    cause = _why_never_opens(rules, endings[-1].points)
    if cause:
        return cause
    target = rules.target or 0
    if not any(score_after(0, ending, rules) for ending in endings):
        first = ""
        if rules.opening:
            first = f" after a first one of {rules.opening:,} or more"
        return (
            f"no sum of turn scores makes exactly {target:,}{first}, so nobody can ever win. "
            "Change the target, or remove exact_finish."
        )
    if not (rules.turns or rules.between_players or _may_reach(target, endings, rules)):
        return (
            f"every way to {target:,} is barred by a penalty, so nobody can ever win. "
            "Lower the penalty or the target."
        )
    return None


def _why_never_opens(rules: Rules, most_points: int) -> str | None:
    if rules.opening <= most_points:
        return None
    return (
        f"opening is {rules.opening:,}, but no turn is worth more than {most_points:,}, so nobody "
        "can ever score. Lower opening."
    )


def _may_reach(target: int, endings: list[Ending], rules: Rules) -> bool:
    """Give False only where it is certain that no run of turns reaches the target."""
    seen = {0}
    waiting = [0]
    while waiting and len(seen) * len(endings) < _MOST_TURNS_TRIED:
        before = waiting.pop()
        reached = {score_after(before, ending, rules) for ending in endings}
        fresh = reached - seen
        if max(fresh, default=0) >= target:
            return True
        seen |= fresh
        waiting += sorted(fresh)
    return bool(waiting)


def idle_bonuses(rules: Rules) -> list[Bonus]:
    """List the bonuses that change nothing or never apply, which are probably slips."""
    idle = []
    for bonus in rules.bonus:
        if not (bonus.effects and _may_apply(bonus, rules)):
            idle.append(bonus)
    return idle


def _may_apply(bonus: Bonus, rules: Rules) -> bool:
    """Give False only where it is certain that the bonus applies to no roll."""
    if different_rolls(rules) <= _MOST_ROLLS_SEARCHED:
        alone = msgspec.structs.replace(rules, bonus=(bonus,))
        return any(judge_roll(dice, alone).bonuses for dice in every_roll(rules))
    named_faces = set(bonus.dice or ())
    if bonus.face is not None:
        named_faces.add(bonus.face)
    return bonus.unless or named_faces <= set(rules.faces)
