"""Whether rules whose values are each allowed make a game together, and what in them is idle."""

from itertools import combinations_with_replacement, islice

import msgspec

from tuple_out_cli.core.text import counted, spelled
from tuple_out_cli.games.tuple_out.conditions import CONDITIONS, Bonus
from tuple_out_cli.games.tuple_out.rules import (
    MAX_POINTS,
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
