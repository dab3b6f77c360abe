"""A player who is alone plays for the fewest turns or, with a turn limit, the best final score.

Where the lowest wins, the fewest turns become the most.
Past the limit for solving, later turns are taken to gain what a greedy turn does on average.
"""

from math import prod

import numpy as np

from tuple_out_cli.core.progress import Report
from tuple_out_cli.games.tuple_out.flow import Position, after_turn
from tuple_out_cli.games.tuple_out.rules import Numbers, Rules, merit
from tuple_out_cli.games.tuple_out.solver import turn_solver as turn
from tuple_out_cli.games.tuple_out.solver.limits import MAX_SOLO_FALLING_TARGET
from tuple_out_cli.games.tuple_out.solver.turn_graph import Floats, TurnGraph
from tuple_out_cli.games.tuple_out.solver.valuation import Tabled

# This stands in for no chance at all of leaving a score, so that nothing is divided by 0.
_NEXT_TO_NEVER = 1e-13


class SoloTurns(Tabled):
    """The table holds the turns that are expected to remain, for each score below the target."""

    unit = "turns"

    def __init__(self, rules: Rules, graph: TurnGraph) -> None:
        self._target = rules.target or 0
        self._can_fall = graph.has_penalties
        super().__init__(rules, graph, "solo turns", self._target)

    @property
    def solvable(self) -> bool:
        if self._can_fall and self._target > MAX_SOLO_FALLING_TARGET:
            return False
        return super().solvable

    @property
    def why_inexact(self) -> str | None:
        if "extra_turn" in self.rules.effects and not self.rules.is_race:
            return "alone, they leave out an extra turn that comes after the target is reached"
        return super().why_inexact

    def value(self, position: Position, who: int) -> Floats:
        score = position.own_score
        if self.values is None:
            turns = np.maximum((self._target - score) / self.turn_points + 0.5, 1)
        else:
            turns = self.values[np.minimum(score, self._target - 1)]
        return np.asarray(merit(-turns, self.rules))

    def _compute(self, report: Report) -> Floats:
        if self._can_fall:
            return self._solve_all_at_once(report)
        return self._solve_backward(report)

    def _solve_backward(self, report: Report) -> Floats:
        """Solve one score at a time from the target down, since no turn lowers a score."""
        graph = self.graph
        turns = np.zeros(self._target + 1)
        policy = turn.always_stop(graph, 1)
        sign = merit(-1, self.rules)  # This is the worth of a turn.
        for score in reversed(range(self._target)):
            after = graph.after_in_a_race(score, self.rules)[graph.ending_of]
            is_scoring = after != score
            later_turns = turns[after] * is_scoring
            rewards = np.stack([later_turns, is_scoring])[None]
            for _ in range(turn.MAX_IMPROVEMENTS):
                later_by_keep, scoring_by_keep = turn.evaluate(graph, policy, rewards)[0]
                # A scoreless turn is simply taken again.
                turns[score] = (1 + later_by_keep[0]) / max(scoring_by_keep[0], _NEXT_TO_NEVER)
                stop_turns = np.where(is_scoring, later_turns, turns[score])
                keep_turns = later_by_keep + (1 - scoring_by_keep) * turns[score]
                values = turn.move_values(graph, sign * stop_turns[None], sign * keep_turns[None])
                if not turn.improve(policy, values, scale=turns[score]).any():
                    break
            report(1 - score / self._target)
        return turns[:-1]

    def _solve_all_at_once(self, report: Report) -> Floats:
        """Use policy iteration over all the scores together, since any may lead to any other."""
        graph = self.graph
        target = self._target
        scores = np.arange(target)
        after = graph.after_in_a_race(scores, self.rules)
        policy = turn.always_stop(graph, target)
        turns = np.full(target + 1, np.inf)
        for attempt in range(turn.MAX_IMPROVEMENTS):
            # These are the chances of going from each score to each other in one turn.
            steps = np.zeros((target, target + 1))
            for batch in graph.batches(target):
                chances = turn.ending_chances(graph, policy[batch])
                np.add.at(steps, (scores[batch, None], after[batch]), chances)
            system = np.eye(target) * (1 + _NEXT_TO_NEVER) - steps[:, :-1]
            earlier_turns = turns
            turns = np.append(np.linalg.solve(system, np.ones(target)), 0)
            if np.allclose(turns, earlier_turns, rtol=1e-11, atol=0):
                break
            for batch in graph.batches(target):
                stop_values = -turns[after[batch]][:, graph.ending_of]
                policy[batch] = turn.solve(graph, stop_values, policy[batch]).policy
            report(1 - 0.5**attempt)
        return turns[:-1]


class SoloPoints(Tabled):
    """The table holds the merit of the final score to expect [goes played, kind of turn, score].

    With no target, and turns that only add points, greedy play is perfect and the table is empty.
    """

    unit = "points"

    def __init__(self, rules: Rules, graph: TurnGraph, surplus: int) -> None:
        self._turns = rules.turns or 0
        # A turn is a usual one, an extra one, or an extra one before a go that will be missed.
        self._kinds = [(False, 0), (True, 0), (True, 1)] if rules.between_players else [(False, 0)]
        turns_a_go = 2 if rules.between_players else 1
        if rules.target:
            self._score_count = rules.target + graph.best_points * (turns_a_go - 1)
        elif rules.simply_adds and not (graph.has_wins or rules.between_players):
            self._score_count = 0
        else:
            self._score_count = surplus + graph.best_points * (turns_a_go * self._turns - 1) + 1
        self._shape = (self._turns, len(self._kinds), self._score_count)
        super().__init__(rules, graph, f"solo points {self._score_count}", prod(self._shape))

    @property
    def solvable(self) -> bool:
        return self._score_count > 0 and super().solvable

    @property
    def why_inexact(self) -> str | None:
        if self._score_count == 0:
            return None
        return super().why_inexact

    def value(self, position: Position, who: int) -> Floats:
        if self.values is not None:
            return self._look_up(self.values.reshape(self._shape), position)
        goes_left = self._turns - (position.round - 1)
        final_score = position.own_score + goes_left * self.turn_points
        if self.rules.target:
            final_score = np.minimum(final_score, self.rules.target + self.turn_points / 2)
        return np.asarray(merit(final_score, self.rules), float)

    def _look_up(self, table: Floats, position: Position) -> Floats:
        played = np.minimum(position.round, self._turns) - 1
        kind = position.is_extra * (1 + position.missing)
        return np.asarray(
            table[played, kind, np.minimum(position.scores[0], self._score_count - 1)]
        )

    def _compute(self, report: Report) -> Floats:
        graph = self.graph
        scores: Numbers = np.arange(self._score_count)[:, None]
        table = np.zeros(self._shape)
        for played, kind in reversed(list(np.ndindex(self._shape[:2]))):
            for batch in graph.batches(self._score_count):
                position = Position(0, played + 1, (scores[batch],), None, *self._kinds[kind])
                after = after_turn(position, graph.endings, self.rules)
                going_on = self._look_up(table, after.position)
                worth = np.where(after.is_over, self.result(after, 0), going_on)
                solution = turn.solve(graph, worth[:, graph.ending_of])
                table[played, kind, batch] = solution.keep_values[:, 0]
            report(1 - played / self._turns)
        return table
