"""Any rules for one to three players, by plain value iteration over every position at once."""

import numpy as np

from tests.games.tuple_out.brute_force import SlowSolver, new_score


class UnsettledError(Exception):
    pass


class SlowTable:
    """`values[position]` holds each seat's chance or, alone, minus the turns or the final score.

    A position is (round, seat, scores). Only those that play can reach from `start` are listed.
    """

    def __init__(self, rules, start, sweeps=400):
        self.rules, self.dice, self.players = rules, SlowSolver(rules), len(start)
        self.positions, self.places, onward = [(1, 0, start)], {(1, 0, start): 0}, []
        for position in self.positions:
            row = [self.following(position, roll) for roll in self.dice.rolls]
            for reached in row:
                if self.places.setdefault(reached, len(self.positions)) == len(self.positions):
                    self.positions.append(reached)
            onward.append([self.places[reached] for reached in row])
        self.onward = np.array(onward)
        self.movers = np.array([seat or 0 for _, seat, _ in self.positions])
        self.going = np.array([seat is not None for _, seat, _ in self.positions])
        self.values = np.array([self.result(scores) for _, _, scores in self.positions], float)
        self.values[self.going] = 0 if self.players == 1 else 1 / self.players
        self.cost = self.players == 1 and not rules.turns
        for _ in range(sweeps):
            better = np.where(self.going[:, None], self.turns() - self.cost, self.values)
            change, self.values = np.abs(better - self.values).max(), better
            if change < 1e-11:
                return
        raise UnsettledError

    def following(self, position, roll):
        (round_number, seat, scores), rules = position, self.rules
        if seat is None:
            return position
        scores = (*scores[:seat], new_score(scores[seat], roll, rules), *scores[seat + 1 :])
        closes = seat == self.players - 1
        reached = rules.target is not None and max(scores) >= rules.target
        if (reached and (closes or not rules.finish_round)) or (
            closes and round_number == rules.turns
        ):
            return (0, None, scores)
        return (round_number + closes if rules.turns else 1, (seat + 1) % self.players, scores)

    def result(self, scores):
        if self.players == 1:
            return [scores[0] if self.rules.turns else 0]
        return [(score == max(scores)) / scores.count(max(scores)) for score in scores]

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
            better = np.where(
                stops[..., None], stopping, keeps[rows[:, None], options.argmax(axis=2)]
            )
            change, held = np.abs(better - held)[..., :-1].max(), better
            if change < 1e-13:
                break
        return (dice.chance[0] @ held)[:, :-1]
