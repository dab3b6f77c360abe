"""Win chances for games too large to solve: both players are taken to play greedily from here."""

import numpy as np

from tuple_out_cli.games.tuple_out.rules import Numbers, Rules, is_over, score_after
from tuple_out_cli.games.tuple_out.solver.turn_graph import Floats, TurnGraph
from tuple_out_cli.games.tuple_out.solver.turn_solver import greedy_play, score_chances

_OUTCOMES = 32
_LOGISTIC_AS_NORMAL = 1.702  # the scale at which the logistic curve lies closest to the normal one


class Estimate:
    """Looks one greedy turn ahead, then treats the lead at the end as normally distributed."""

    def __init__(self, rules: Rules, graph: TurnGraph) -> None:
        self._rules = rules
        chances = score_chances(graph, greedy_play(graph).policy)[0]
        self._mean = float(chances @ graph.scores)
        self._variance = float(chances @ (graph.scores - self._mean) ** 2)
        self._scores, self._chances = graph.scores, chances
        if len(chances) > _OUTCOMES:
            quantiles = (np.arange(_OUTCOMES) + 0.5) / _OUTCOMES
            self._scores = graph.scores[np.searchsorted(chances.cumsum(), quantiles)]
            self._chances = np.full(_OUTCOMES, 1 / _OUTCOMES)

    def chance_after(self, seat: int, round_number: int, mine: Numbers, theirs: Numbers) -> Floats:
        """The win chance of the player who has just ended a turn on these scores."""
        reply: Numbers = sum(
            chance
            * self._roughly(
                1 - seat, round_number + seat, score_after(theirs, points, self._rules), mine
            )
            for points, chance in zip(self._scores, self._chances, strict=True)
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
