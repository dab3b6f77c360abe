"""Any rules and any number of players, by plain value iteration over every position at once."""

from typing import NamedTuple

import numpy as np

from tests.games.tuple_out.brute_force import SlowSolver, applying, new_score, points, wins

MOST_POSITIONS = 6000


class UnsettledError(Exception):
    pass


class Going(NamedTuple):
    round: int
    seat: int
    scores: tuple
    is_extra: bool = False
    missing: frozenset = frozenset()


class PlayingOff(NamedTuple):
    round: int
    seat: int
    leaders: tuple
    points: tuple
    kind: str = "play-off"


class Over(NamedTuple):
    winners: tuple
    solo_score: int
    seat: None = None


def best_of(seats, scores, rules):
    best = min(scores) if rules.lowest_wins else max(scores)
    return tuple(seat for seat, score in zip(seats, scores, strict=True) if score == best)


def following(position, roll, rules):
    """Give what follows a turn that ends on this roll, as the rules' description has it."""
    if isinstance(position, Over):
        return position
    seat = position.seat
    if isinstance(position, PlayingOff):
        scored = (*position.points, points(roll, rules))
        if wins(roll, rules):
            return Over((seat,), 0)
        if len(scored) < len(position.leaders):
            return position._replace(seat=position.leaders[len(scored)], points=scored)
        level = best_of(position.leaders, scored, rules)
        if len(level) == 1 or position.round == 10:
            return Over(level, 0)
        return PlayingOff(position.round + 1, level[0], level, ())
    scores = list(position.scores)
    seats = len(scores)
    bonuses = applying(roll, rules)
    scores[seat] = new_score(scores[seat], roll, rules)
    if seats > 1:
        victim = max(((seat + step) % seats for step in range(1, seats)), key=scores.__getitem__)
        loot = min(scores[victim], sum(bonus.steal for bonus in bonuses))
        scores[victim] -= loot
        scores[seat] += loot
    scores = tuple(scores)
    solo_score = scores[0] if seats == 1 else 0
    if wins(roll, rules):
        return Over((seat,), solo_score)

    at_target = [score >= (rules.target or np.inf) for score in scores]
    is_over = any(at_target) and not (rules.finish_round or rules.last_turn)
    missing = position.missing | {seat for bonus in bonuses if bonus.miss_turn}
    if not (is_over or position.is_extra) and any(bonus.extra_turn for bonus in bonuses):
        return Going(position.round, seat, scores, True, missing)
    round_number = position.round
    while not is_over:  # A go has just been played, or passed over.
        seat = (seat + 1) % seats
        if seat == 0:
            is_over = round_number == rules.turns or (rules.finish_round and any(at_target))
            round_number += bool(rules.turns)
        is_over = is_over or (rules.last_turn and at_target[seat])
        if not is_over and seat not in missing:
            return Going(round_number, seat, scores, False, missing)
        missing -= {seat}
    level = best_of(range(len(scores)), scores, rules)
    if rules.tie_break and len(level) > 1:
        return PlayingOff(1, level[0], level, ())
    return Over(level, solo_score)


class SlowTable:
    """`values[position]` holds each seat's chance or, alone, the worth of the turns or the score.

    Only the positions that play can reach from `start` are listed.
    """

    def __init__(self, rules, start, sweeps=400):
        self.rules, self.dice, self.players = rules, SlowSolver(rules), len(start)
        self.sign = -1 if rules.lowest_wins else 1
        self.positions, self.places, onward = [Going(1, 0, start)], {Going(1, 0, start): 0}, []
        for position in self.positions:
            row = [following(position, roll, rules) for roll in self.dice.rolls]
            for reached in row:
                if self.places.setdefault(reached, len(self.positions)) == len(self.positions):
                    self.positions.append(reached)
            if len(self.positions) > MOST_POSITIONS:  # Stealing can raise the scores for ever.
                raise UnsettledError
            onward.append([self.places[reached] for reached in row])
        self.onward = np.array(onward)
        self.movers = np.array([position.seat or 0 for position in self.positions])
        self.going = np.array([position.seat is not None for position in self.positions])
        self.values = np.array([self.result(position) for position in self.positions], float)
        self.cost = self.sign * (self.players == 1 and not rules.turns)
        for _ in range(sweeps):
            better = np.where(self.going[:, None], self.turns() - self.cost, self.values)
            change, self.values = np.abs(better - self.values).max(), better
            if change < 1e-11:
                return
        raise UnsettledError

    def result(self, position):
        if not isinstance(position, Over):
            return [0 if self.players == 1 else 1 / self.players] * self.players
        if self.players == 1:
            return [self.sign * position.solo_score if self.rules.turns else 0]
        return [(seat in position.winners) / len(position.winners) for seat in range(self.players)]

    def turns(self):
        """Every position's values, if its mover plays for their own. Ties: stop, then haste."""
        dice, rows = self.dice, np.arange(len(self.onward))
        stopping = self.values[self.onward]  # [position, roll, seat]
        stopping = np.concatenate([stopping, np.zeros((*stopping.shape[:2], 1))], axis=2)
        held, limit = stopping, self.rules.max_rolls
        for _ in range(limit - 1 if limit else 3000):
            keeps = dice.chance @ held
            keeps[..., -1] += 1  # the rolls to come
            own = keeps[rows, :, self.movers] - 1e-11 * keeps[..., -1]
            own = own + 1e-14 * np.array([len(keep) * 50 + sum(keep) for keep in dice.keeps])
            options = np.where(dice.allowed, own[:, None], -np.inf)
            stops = stopping[rows, :, self.movers] >= options.max(axis=2) - 1e-10
            stops |= np.array([wins(roll, self.rules) for roll in dice.rolls])
            better = np.where(
                stops[..., None], stopping, keeps[rows[:, None], options.argmax(axis=2)]
            )
            change, held = np.abs(better - held)[..., :-1].max(), better
            if change < 1e-13:
                break
        return (dice.chance[0] @ held)[:, :-1]
