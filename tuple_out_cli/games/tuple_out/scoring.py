"""A turn is scored here, for the engine, the solver, the simulator and the screens alike.

`judge_roll` says what the dice are worth, and `score_turn` says what that does to a player's score.
"""

from collections.abc import Sequence
from functools import lru_cache
from math import prod
from typing import Literal

from tuple_out_cli.games.tuple_out.bonuses import WHOLE_SCORE, Bonus
from tuple_out_cli.games.tuple_out.rules import (
    MAX_POINTS,
    Dice,
    Hand,
    Numbers,
    PlayOffRules,
    Rules,
    different_rolls,
    ends_with_turn,
    every_roll,
    is_fixed,
    is_last_turn,
    merit,
    where,
    winning_seats,
)

MOST_ROLLS_LISTED = 100_000

# What a roll is worth


def judge_roll(dice: Dice, rules: Rules, roll: int = 1) -> Hand:
    """Say what a full set of dice is worth, and which of them may be re-rolled."""
    tupled = tuple(face for face in dice if dice.count(face) >= rules.tuple_at)
    bonuses = tuple(bonus for bonus in rules.bonus if bonus.applies(dice, tupled))
    total = tuple_out_total(rules) if tupled else sum(dice)
    penalty = min(sum(bonus.penalty for bonus in bonuses), WHOLE_SCORE)
    must_end = tupled or roll == rules.max_rolls or any(bonus.ends_turn for bonus in bonuses)
    free: Dice = ()
    if not must_end:
        free = tuple(face for face in dice if not is_fixed(face, dice, rules))
    if rules.max_rolls is None:
        roll = 1
    points = score_dice(total, bonuses)
    wins = any(bonus.wins for bonus in bonuses)
    return Hand(dice, bool(tupled), free, points, bonuses, penalty, roll, wins)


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
def turn_endings(rules: Rules) -> list[tuple[int, int]]:
    """List the different points and penalties that a turn can end with, lowest first."""
    hands = (judge_roll(dice, rules) for dice in every_roll(rules))
    return sorted({(hand.points, hand.penalty) for hand in hands})


# What a turn does to the scores


def score_turn(
    before: Numbers, points: Numbers, penalty: Numbers, rules: Rules
) -> tuple[Numbers, Numbers]:
    """Give what a turn takes from a score of `before`, and what it then adds to it."""
    if simply_adds(rules):
        return 0, points
    taken = where(penalty > before, before, penalty)
    counts = (before > 0) | (points >= rules.opening)
    if rules.exact_finish:
        counts = counts & can_finish_from(before - taken + points, rules)
    return taken, where(counts, points, 0)


@lru_cache(16)
def simply_adds(rules: Rules) -> bool:
    """Say whether a turn does the same to every score, which is to add its points."""
    has_penalty = any(bonus.penalty for bonus in rules.bonus)
    return not (rules.opening or rules.exact_finish or has_penalty)


def score_after(before: Numbers, points: Numbers, penalty: Numbers, rules: Rules) -> Numbers:
    """Give the score that a turn makes of `before`."""
    taken, added = score_turn(before, points, penalty, rules)
    return before + (added - taken)


@lru_cache(1024)
def can_reach(gain: int, score: int, rules: Rules) -> bool:
    """Say whether one turn can change this score by so much, or better. It errs toward yes."""
    if different_rolls(rules) <= MOST_ROLLS_LISTED:
        endings = turn_endings(rules)
    else:
        endings = [(_points_beyond_any_roll(rules), 0)]
    gains = [score_after(score, points, penalty, rules) - score for points, penalty in endings]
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


def scores_after(scores: Sequence[int], seat: int, hand: Hand, rules: Rules) -> tuple[int, ...]:
    """Give everybody's scores once this seat's turn has ended with this hand."""
    after = list(scores)
    after[seat] = score_after(after[seat], hand.points, hand.penalty, rules)
    return tuple(after)


def fate_of_stopping(
    scores: Sequence[int], seat: int, round_number: int, hand: Hand, rules: Rules
) -> Literal["win", "play-off", "tie", "loss"] | None:
    """Say what stopping with this hand makes certain for its player, if anything."""
    if hand.wins:
        return "win"
    if len(scores) == 1:
        return None
    after = scores_after(scores, seat, hand, rules)
    if ends_with_turn(after, seat, round_number, rules):
        winners = winning_seats(after, rules)
        if not winners[seat]:
            return "loss"
        if sum(winners) == 1:
            return "win"
        return "play-off" if rules.tie_break else "tie"
    if not is_last_turn(scores, round_number, rules):
        return None
    for rival in finished_seats(after, seat, round_number, rules):
        if merit(after[rival], rules) > merit(after[seat], rules):
            return "loss"
    return None


def points_to_beat(scores: Sequence[int], seat: int, round_number: int, rules: Rules) -> int | None:
    """Give the points with which a player's last turn would draw level with the best rival.

    Where the lowest wins, only rivals who have finished set a mark. Nobody does before a last turn.
    """
    if not is_last_turn(scores, round_number, rules):
        return None
    rivals = [score for other, score in enumerate(scores) if other != seat]
    if isinstance(rules, PlayOffRules) or rules.lowest_wins:
        rivals = [scores[other] for other in finished_seats(scores, seat, round_number, rules)]
    if not rivals:
        return None
    return max(rivals, key=lambda score: merit(score, rules)) - scores[seat]


def finished_seats(scores: Sequence[int], seat: int, round_number: int, rules: Rules) -> list[int]:
    """List the rivals who will not play again, once this seat has had its last turn."""
    players = len(scores)
    waiting = [(seat + step) % players for step in range(1, players)]
    mover = seat
    while waiting and not ends_with_turn(scores, mover, round_number + (mover < seat), rules):
        mover = waiting.pop(0)
    return waiting


def can_finish_from(score: Numbers, rules: Rules) -> Numbers:
    """Say whether some sum of turn scores leads from this score exactly to the target."""
    table = _finishing_table(rules)
    place = where(score < len(table), score, len(table) - 1)
    if isinstance(place, int):
        return bool(table[place])
    import numpy as np

    return np.frombuffer(table, bool)[place]


@lru_cache(4)
def _finishing_table(rules: Rules) -> bytes:
    """Give a 1 for each score that can finish, and a last 0 for all that are past the target."""
    target = rules.target or 0
    turn_scores = {points for points, _ in turn_endings(rules) if 0 < points <= target}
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
