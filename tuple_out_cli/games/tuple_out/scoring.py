"""A turn is scored here, for the engine, the solver, the simulator and the screens alike.

`judge_roll` says what the dice are worth, and `score_turn` says what that does to a player's score.
"""

from collections.abc import Sequence
from functools import lru_cache
from math import prod

from tuple_out_cli.games.tuple_out.bonuses import Bonus, Ending, ending_of
from tuple_out_cli.games.tuple_out.rules import (
    MAX_POINTS,
    Dice,
    Hand,
    Numbers,
    Rules,
    different_rolls,
    every_roll,
    is_fixed,
    merit,
    where,
)

MOST_ROLLS_LISTED = 100_000

# What a roll is worth


def judge_roll(dice: Dice, rules: Rules, roll: int = 1) -> Hand:
    """Say what a full set of dice is worth, and which of them may be re-rolled."""
    tupled = tuple(face for face in dice if dice.count(face) >= rules.tuple_at)
    bonuses = tuple(bonus for bonus in rules.bonus if bonus.applies(dice, tupled))
    total = tuple_out_total(rules) if tupled else sum(dice)
    must_end = tupled or roll == rules.max_rolls or any(bonus.ends_turn for bonus in bonuses)
    free: Dice = ()
    if not must_end:
        free = tuple(face for face in dice if not is_fixed(face, dice, rules))
    if rules.max_rolls is None:
        roll = 1
    ending = ending_of(score_dice(total, bonuses), bonuses)
    return Hand(dice, bool(tupled), free, ending, bonuses, roll)


def tuple_out_total(rules: Rules) -> int:
    """Give what the dice count in a tuple out, which is the worst that they could."""
    if rules.lowest_wins:
        return rules.dice * rules.faces[-1]
    return 0


def score_dice(total: int, bonuses: Sequence[Bonus]) -> int:
    """Multiply the dice's total by every bonus's multiplier, and then add every bonus's points."""
    points = total * prod(bonus.multiplier for bonus in bonuses)
    points += sum(bonus.points for bonus in bonuses)
    return min(max(0, points), MAX_POINTS)


@lru_cache(4)
def turn_endings(rules: Rules) -> list[Ending]:
    """List the different ways in which a turn can end, those with the fewest points first."""
    return sorted({judge_roll(dice, rules).ending for dice in every_roll(rules)})


# What a turn does to its player's score


def score_turn(before: Numbers, ending: Ending, rules: Rules) -> tuple[Numbers, Numbers]:
    """Give what a turn takes from a score of `before`, and what it then adds to it."""
    points = ending.points
    if rules.simply_adds:
        return 0, points
    taken = where(ending.penalty > before, before, ending.penalty)
    counts = (before > 0) | (points >= rules.opening)
    if rules.exact_finish:
        counts = counts & can_finish_from(before - taken + points, rules)
    return taken, where(counts, points, 0)


def score_after(before: Numbers, ending: Ending, rules: Rules) -> Numbers:
    """Give the score that a turn makes of `before`."""
    taken, added = score_turn(before, ending, rules)
    return before + (added - taken)


@lru_cache(1024)
def can_reach(gain: int, score: int, rules: Rules) -> bool:
    """Say whether one turn can change this score by so much, or better. It errs toward yes."""
    if different_rolls(rules) <= MOST_ROLLS_LISTED:
        endings = turn_endings(rules)
    else:
        endings = [Ending(_points_beyond_any_roll(rules))]
    gains = [score_after(score, ending, rules) - score for ending in endings]
    return any(merit(each, rules) >= merit(gain, rules) for each in gains)


def _points_beyond_any_roll(rules: Rules) -> int:
    """Give the points of the best dice, as though every bonus that helps applied to them."""
    better = min if rules.lowest_wins else max
    helps = [
        Bonus(bonus.when, better(bonus.points, 0), better(bonus.multiplier, 1))
        for bonus in rules.bonus
    ]
    # The best dice that do not tuple out show each of the best faces as often as they may.
    faces = sorted(set(rules.faces), reverse=not rules.lowest_wins)
    dice = [face for face in faces for _ in range(rules.tuple_at - 1)][: rules.dice]
    return score_dice(sum(dice), helps)


def can_finish_from(score: Numbers, rules: Rules) -> Numbers:
    """Say whether some sum of turn scores leads from this score exactly to the target."""
    table = _finishing_table(rules)
    index = where(score < len(table), score, len(table) - 1)
    if isinstance(index, int):
        return bool(table[index])
    import numpy as np

    return np.frombuffer(table, bool)[index]


@lru_cache(4)
def _finishing_table(rules: Rules) -> bytes:
    """Give a 1 for each score that can finish, and a last 0 for all that are past the target."""
    target = rules.target or 0
    turn_scores = {each.points for each in turn_endings(rules) if 0 < each.points <= target}
    fillable = 1  # Bit n is set where some turns add up to n.
    up_to_target = (1 << (target + 1)) - 1
    for points in sorted(turn_scores):
        # A turn score may come any number of times, and every number is a sum of powers of two.
        multiple = points
        while multiple <= target:
            fillable |= (fillable << multiple) & up_to_target
            multiple *= 2
    table = [(fillable >> (target - score)) & 1 for score in range(target + 1)]
    return bytes([*table, 0])
