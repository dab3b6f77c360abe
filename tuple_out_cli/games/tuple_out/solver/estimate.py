"""Win chances for games too large to solve."""

from collections.abc import Sequence
from functools import cache
from math import erfc, prod, sqrt

import numpy as np

from tuple_out_cli.core.progress import long_task
from tuple_out_cli.games.tuple_out.rules import (
    Numbers,
    Rules,
    can_finish_from,
    is_over,
    score_after,
)
from tuple_out_cli.games.tuple_out.solver.turn_graph import Floats, TurnGraph
from tuple_out_cli.games.tuple_out.solver.turn_solver import (
    NOISE,
    always_stop,
    ending_chances,
    greedy_play,
    solve,
    usual_turn,
)

_NEGLIGIBLE = 1e-9
_RACE_WORK = 50_000_000  # turns times scores times the moves in a turn
# Gauss and Hermite's five points for averaging over a normal variable, and their weights.
_LUCKS = (
    (-2.856970013872806, -1.355626179974266, 0.0, 1.355626179974266, 2.856970013872806),
    (0.011257411327721, 0.222075922005613, 0.533333333333332, 0.222075922005613, 0.011257411327721),
)
_OUTCOMES = 32
_SLOWEST = 1e-9  # under harsh penalties, an average turn may gain nothing
_LOGISTIC_AS_NORMAL = 1.702  # the scale at which the logistic curve lies closest to the normal one


class DuelEstimate:
    """Looks one greedy turn ahead, then treats the lead at the end as normally distributed."""

    def __init__(self, rules: Rules, graph: TurnGraph) -> None:
        self._rules = rules
        gains, greedy = usual_turn(graph, rules)
        chances = ending_chances(graph, greedy.policy)[0]
        self._mean = max(float(chances @ gains), _SLOWEST)
        self._variance = float(chances @ (gains - self._mean) ** 2)
        endings = np.arange(len(chances))
        if len(chances) > _OUTCOMES:
            endings = np.searchsorted(chances.cumsum(), (np.arange(_OUTCOMES) + 0.5) / _OUTCOMES)
            chances = np.full(_OUTCOMES, 1 / _OUTCOMES)
        self._replies = list(
            zip(graph.ending_points[endings], graph.ending_penalties[endings], chances, strict=True)
        )

    def chance_after(self, seat: int, round_number: int, mine: Numbers, theirs: Numbers) -> Floats:
        """The win chance of the player who has just ended a turn on these scores."""
        reply: Numbers = sum(
            chance
            * self._roughly(
                1 - seat,
                round_number + seat,
                score_after(theirs, points, penalty, self._rules),
                mine,
            )
            for points, penalty, chance in self._replies
        )
        return self._unless_over(seat, round_number, mine, theirs, np.clip(1 - reply, 0, 1))

    def _roughly(self, seat: int, round_number: int, mine: Numbers, theirs: Numbers) -> Floats:
        rules = self._rules
        owed = 1 - seat  # turns that the other player has in hand this round
        turns_left = np.inf if rules.turns is None else 2 * (rules.turns - round_number) + owed
        tempo: Numbers = owed
        if rules.target is not None:
            to_target = 2 * np.maximum(rules.target - np.maximum(mine, theirs), 0) / self._mean + 1
            if not rules.finish_round:  # in a race, being next to move is worth half a turn
                tempo = np.where(to_target < turns_left, 0.5, owed)
            turns_left = np.minimum(turns_left, to_target)
        lead = mine - theirs - tempo * self._mean
        spread: Numbers = np.sqrt(self._variance * np.maximum(turns_left, 0) + 0.25)
        chance: Numbers = 0.5 + 0.5 * np.tanh(_LOGISTIC_AS_NORMAL * lead / spread / 2)
        return self._unless_over(seat, round_number, mine, theirs, chance)

    def _unless_over(
        self, seat: int, round_number: int, mine: Numbers, theirs: Numbers, chance: Numbers
    ) -> Floats:
        over = is_over(np.maximum(mine, theirs), seat == 1, round_number, self._rules)
        settled: Floats = np.where(over, 0.5 + 0.5 * np.sign(mine - theirs), chance)
        return settled


def against_all(duels: Sequence[Floats]) -> Floats:
    """The chance of beating every rival, from the chance of beating each as if they were alone.

    One's own luck is half of every duel, so they are joined as normal variables correlated by 1/2.
    """
    margins = [np.interp(duel, *_normal_curve()[::-1]) * np.sqrt(2) for duel in duels]
    lucks, weights = _LUCKS
    total: Numbers = 0
    for luck, weight in zip(lucks, weights, strict=True):
        total = total + weight * prod(np.interp(each + luck, *_normal_curve()) for each in margins)
    return np.asarray(total)


@cache
def _normal_curve() -> tuple[Floats, Floats]:
    """The normal distribution's shares, which reach 0 and 1 far enough out to stay certain."""
    places = np.linspace(-7, 7, 281)
    shares = [erfc(-place / sqrt(2)) / 2 for place in places]
    return np.array([-12, *places, 12]), np.array([0, *shares, 1])


class RaceEstimate:
    """Each player's best chance to finish within so many turns is taken as nobody else's affair."""

    def __init__(self, rules: Rules, graph: TurnGraph, players: int) -> None:
        self._target = target = rules.target or 0
        after = np.minimum(graph.after(np.arange(target), rules), target)
        can_finish = (
            can_finish_from(np.arange(target), rules) if rules.exact_finish else slice(None)
        )
        policy = always_stop(graph, target)
        unfinished = [np.append(np.ones(target), 0)]
        with long_task("Estimating the game"):
            # Later turns matter only if nobody at all has finished.
            while unfinished[-1][:-1][can_finish].max() ** players > _NEGLIGIBLE:
                if len(unfinished) * target * graph.move_count > _RACE_WORK:
                    break
                worth = -unfinished[-1][after]
                unfinished.append(np.append(-worth[:, 0], 0))
                open_scores = np.flatnonzero(np.ptp(worth, axis=1) > NOISE)
                for batch in graph.batches(len(open_scores)):
                    rows = open_scores[batch]
                    policy[rows], found = solve(
                        graph, worth[rows][:, graph.ending_of], policy[rows]
                    )
                    unfinished[-1][rows] = -found[:, 0].clip(-1, 0)
        self.is_complete = unfinished[-1][:-1][can_finish].max() ** players <= _NEGLIGIBLE
        self._unfinished = np.array(unfinished).T.copy()  # [score, turns taken]
        self._finishes = -np.diff(self._unfinished, axis=1)  # [score, in which turn]

    @staticmethod
    def suits(rules: Rules, graph: TurnGraph) -> bool:
        if rules.target is None or rules.turns or rules.finish_round:
            return False
        turns = rules.target / max(greedy_play(graph).keep_values[0, 0], _SLOWEST) + 3
        return bool(turns * rules.target * graph.move_count <= _RACE_WORK)

    def chance_after(self, seat: int, scores: Sequence[Numbers], who: int) -> Floats:
        """The win chance of `who`, once `seat` has ended a turn on these scores."""
        players, places = len(scores), [np.minimum(score, self._target) for score in scores]
        others: Numbers = 1
        for rival in set(range(players)) - {who}:
            moves_first = (rival - seat - 1) % players < (who - seat - 1) % players
            others = (
                others
                * (self._unfinished[:, 1:] if moves_first else self._unfinished[:, :-1])[
                    places[rival]
                ]
            )
        chance = np.einsum("...k,...k->...", self._finishes.take(places[who], axis=0), others)
        return np.where(places[who] == self._target, 1.0, chance)
