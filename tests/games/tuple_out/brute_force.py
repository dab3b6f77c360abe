"""The game written again from its description, slowly and plainly."""

from collections import Counter
from functools import cache
from itertools import combinations, permutations, product

import numpy as np


def tuples_out(dice, rules):
    return max(Counter(dice).values()) >= rules.tuple_at


def applying(dice, rules):
    counts, low, total = Counter(dice), min(dice), sum(dice)
    if tuples_out(dice, rules):
        return [
            bonus
            for bonus in rules.bonus
            if bonus.when == "tuple_out"
            and (bonus.face is None or counts[bonus.face] >= rules.tuple_at)
        ]
    found = []
    for bonus in rules.bonus:
        holds = {
            "straight": len(counts) == len(dice) and max(dice) - low == len(dice) - 1,
            "pair": len(counts) < len(dice) if bonus.face is None else counts[bonus.face] >= 2,
            "no_pair": len(counts) == len(dice),
            "all_odd": sum(face % 2 for face in dice) == len(dice),
            "all_even": sum(face % 2 for face in dice) == 0,
            "total": total == bonus.total,
            "exact": counts == Counter(bonus.dice or ()),
            "contains": not Counter(bonus.dice or ()) - counts,
            "at_least": total >= (bonus.total or 0),
            "at_most": total <= (bonus.total or 0),
            "two_pair": sum(count >= 2 for count in counts.values()) >= 2,
            "full_house": any(
                counts[a] >= 3 and counts[b] >= 2 for a, b in permutations(counts, 2)
            ),
            "tuple_out": False,
        }
        if bonus.when not in holds:  # one not written here is trusted
            found += [bonus] * bonus.applies(tuple(sorted(dice)), ())
        elif holds[bonus.when] != bonus.unless:
            found.append(bonus)
    return found


def points(dice, rules):
    worst = max(rules.faces) * len(dice) if rules.lowest_wins else 0
    total, extra = worst if tuples_out(dice, rules) else sum(dice), 0
    for bonus in applying(dice, rules):
        total, extra = total * bonus.multiplier, extra + bonus.points
    return max(0, total + extra)


@cache
def wins(dice, rules):
    return any(bonus.wins for bonus in applying(dice, rules))


@cache
def fillable(gap, rules):
    rolls = set(map(tuple, map(sorted, product(set(rules.faces), repeat=rules.dice))))
    scores = {points(dice, rules) for dice in rolls}
    return gap == 0 or any(0 < score <= gap and fillable(gap - score, rules) for score in scores)


@cache
def new_score(score, dice, rules):
    """The three steps at the end of a turn."""
    gained = points(dice, rules)
    left = max(0, score - sum(bonus.penalty for bonus in applying(dice, rules)))
    if score == 0 and gained < rules.opening:
        return left
    if rules.exact_finish and not fillable(rules.target - left - gained, rules):
        return left
    return left + gained


def rerolls(dice, rules):
    """Each set of values that may be re-rolled, with the dice that it keeps."""
    if tuples_out(dice, rules) or any(bonus.ends_turn for bonus in applying(dice, rules)):
        return {}
    free = [place for place, face in enumerate(dice) if Counter(dice)[face] < rules.fix_at]
    sizes = range(1, len(free) + 1) if rules.reroll == "any" else [len(free)] * bool(free)
    return {
        tuple(sorted(dice[place] for place in places)): tuple(
            sorted(face for place, face in enumerate(dice) if place not in places)
        )
        for size in sizes
        for places in combinations(free, size)
    }


class SlowSolver:
    """Value iteration over every roll, and then over every pair of scores."""

    def __init__(self, rules):
        self.rules = rules
        self.rolls = sorted(
            {tuple(sorted(roll)) for roll in product(set(rules.faces), repeat=rules.dice)}
        )
        self.points = [points(roll, rules) for roll in self.rolls]
        moves = [rerolls(roll, rules) for roll in self.rolls]
        self.keeps = sorted({(), *(keep for options in moves for keep in options.values())})
        self.chance = np.zeros((len(self.keeps), len(self.rolls)))
        for row, keep in enumerate(self.keeps):
            throws = list(product(rules.faces, repeat=rules.dice - len(keep)))
            for thrown in throws:
                self.chance[row, self.rolls.index(tuple(sorted(keep + thrown)))] += 1 / len(throws)
        self.allowed = np.array(
            [[keep in options.values() for keep in self.keeps] for options in moves]
        )
        self.mover_wins = cache(self._mover_wins)

    def keep_values(self, worth):
        stopping = values = np.array([worth(score) for score in self.points], float)
        while True:
            keeps = self.chance @ values
            better = np.maximum(stopping, np.where(self.allowed, keeps, -np.inf).max(axis=1))
            if np.abs(better - values).max() < 1e-13:
                return dict(zip(self.keeps, keeps, strict=True))
            values = better

    def turn(self, worth):
        return self.keep_values(worth)[()]

    def is_over(self, seat, round_number, scores):
        rules = self.rules
        if seat == 1 and round_number == rules.turns:
            return True
        if rules.target is None or max(scores) < rules.target:
            return False
        return seat == 1 or not rules.finish_round

    def after(self, seat, round_number, scores, gained):
        """The chance of `seat`, once its turn has gained so much."""
        scores = tuple(score + gained * (place == seat) for place, score in enumerate(scores))
        if self.is_over(seat, round_number, scores):
            lead = scores[seat] - scores[1 - seat]
            return 1 if lead > 0 else 0.5 if lead == 0 else 0
        return 1 - self.mover_wins(1 - seat, round_number + seat if self.rules.turns else 1, scores)

    def _mover_wins(self, seat, round_number, scores):
        def value(seat, of_nothing):
            return self.turn(
                lambda gained: (
                    self.after(seat, round_number, scores, gained) if gained else of_nothing
                )
            )

        if (
            self.rules.turns
            or self.is_over(seat, round_number, scores)
            or max(scores) >= self.rules.target
        ):
            return value(seat, self.after(seat, round_number, scores, 0))
        mine = 0.5  # two scoreless turns come back here, so go round until it settles
        while True:
            previous, mine = mine, value(seat, 1 - value(1 - seat, 1 - mine))
            if abs(mine - previous) < 1e-11:
                return mine
