"""Every move of a position, valued and ranked."""

from collections.abc import Iterable
from functools import cached_property, lru_cache, partial
from itertools import groupby, product
from typing import NamedTuple

import numpy as np

from tuple_out_cli.core.progress import long_task
from tuple_out_cli.games.tuple_out.engine import Position
from tuple_out_cli.games.tuple_out.rules import Hand, Move, Rules
from tuple_out_cli.games.tuple_out.solver import turn_solver as turn
from tuple_out_cli.games.tuple_out.solver.turn_graph import Floats
from tuple_out_cli.games.tuple_out.solver.valuation import Valuation
from tuple_out_cli.games.tuple_out.solver.win_chances import surplus_of, valuation_for

_REMEMBERED_CELLS = 5_000_000
_MANY_ASKED = 150


class Choice(NamedTuple):
    move: Move
    value: float  # in the valuation's unit, with perfect play to follow
    cost: float  # what it gives away against the best move
    expected_points: float  # with greedy play to follow
    tuple_out_chance: float  # on this very roll
    risk: float  # that this very roll ends the turn badly, by a tuple out or a house rule


class _Plan(NamedTuple):
    worth: list[float]
    policy: list[int]
    keep_values: list[float]


class Advisor:
    def __init__(self, valuation: Valuation) -> None:
        self.valuation = valuation
        self.graph = valuation.graph
        self._gains = lru_cache(1024)(partial(self.graph.gains, rules=valuation.rules))
        self._plans: dict[Position, _Plan] = {}
        graph = self.graph
        size = len(graph.hands) + 4 * (graph.stop + len(graph.ending_points)) + 50
        self._room, self._lone_plans = _REMEMBERED_CELLS // size, 0
        self._outcomes = [  # by hand: its ending, and the keeps that its re-rolls lead to
            (ending, keeps[1 : len(moves)])
            for ending, keeps, moves in zip(
                graph.ending_of.tolist(), graph.options.tolist(), graph.moves, strict=True
            )
        ]
        self._greedy = lru_cache(1024)(self._greedy_points)

    def _shared(self, position: Position) -> Position:
        """Without a turn limit one round is like another, so they share their plans."""
        return position if self.valuation.rules.turns else Position(position[0], 1, position[2])

    def plan_ahead(self, positions: Iterable[Position]) -> None:
        """Solve these turns together, which is far quicker than one by one."""
        wanted = list(dict.fromkeys(map(self._shared, positions)))[: self._room]
        if len(self._plans) + sum(each not in self._plans for each in wanted) > self._room:
            self._plans.clear()
        new = sorted(each for each in wanted if each not in self._plans)
        for (seat, round_number), group in groupby(new, key=lambda position: position[:2]):
            alike = list(group)
            for batch in self.graph.batches(len(alike)):
                scores = np.array([position.scores for position in alike[batch]])
                worth = self.valuation.worth(seat, round_number, scores)
                policies, keep_values = turn.best_play(self.graph, worth)
                plans = map(_Plan, worth.tolist(), policies.tolist(), keep_values.tolist())
                self._plans.update(zip(alike[batch], plans, strict=True))

    def _planned(self, position: Position) -> _Plan:
        if (plan := self._plans.get(shared := self._shared(position))) is None:
            self._lone_plans += 1
            self.plan_ahead(
                [shared, *(self._all_positions(shared) if self._lone_plans == _MANY_ASKED else ())]
            )
            plan = self._plans[shared]
        return plan

    def _all_positions(self, like: Position) -> list[Position]:
        """Those of a small duel, most of which a long run will come to."""
        rules = self.valuation.rules
        if len(like.scores) != 2 or rules.turns or 2 * (rules.target or 0) ** 2 > self._room // 2:
            return []
        pairs = list(product(range(rules.target or 0), repeat=2))
        return [Position(seat, 1, scores) for seat in (0, 1) for scores in pairs]

    def best_move(self, position: Position, held: Hand) -> Move:
        hand = self.graph.place(held)
        best: Move = self.graph.moves[hand][self._planned(position).policy[hand]]
        return best

    def cost(self, position: Position, held: Hand, move: Move) -> float:
        """What a move gives away against the best."""
        return self.costs(position, [(held, move)])[0]

    def costs(self, position: Position, decisions: Iterable[tuple[Hand, Move]]) -> list[float]:
        """The same for each move of one turn."""
        graph, plan, costs = self.graph, self._planned(position), []
        for held, move in decisions:
            moves, cost = graph.moves[hand := graph.place(held)], 0.0
            if move != moves[plan.policy[hand]]:
                values = self._values(plan, hand)
                cost = max(values) - values[moves.index(move)]
            costs.append(cost if cost > turn.TIE else 0.0)
        return costs

    def value(self, position: Position, held: Hand) -> float:
        """With this hand, and the best move to follow."""
        return max(self._values(self._planned(position), self.graph.place(held)))

    def expected_points(self, position: Position, held: Hand, move: Move) -> float:
        hand = self.graph.place(held)
        gains, onward = self._greedy(position.scores[position.seat])
        ending, keeps = self._outcomes[hand]
        return (
            onward[keeps[self.graph.moves[hand].index(move) - 1]] if move else float(gains[ending])
        )

    def _greedy_points(self, score: int) -> tuple[tuple[int, ...], list[float]]:
        gains = self._gains(score)
        return gains, turn.greedy_play(self.graph, gains).keep_values[0].tolist()

    def _values(self, plan: _Plan, hand: int) -> list[float]:
        ending, keeps = self._outcomes[hand]
        values = [plan.worth[ending], *map(plan.keep_values.__getitem__, keeps)]
        if self.valuation.unit == "chance" and not 0 <= min(values) <= max(values) <= 1:
            return [min(max(value, 0.0), 1.0) for value in values]
        return values

    def choices(self, position: Position, held: Hand) -> list[Choice]:
        """Best first. Of equally good moves, the first is the one that bot:optimal makes."""
        graph, plan, hand = self.graph, self._planned(position), self.graph.place(held)
        moves = graph.moves[hand]
        keeps = graph.options[hand, 1 : len(moves)]
        values = self._values(plan, hand)
        points = [self.expected_points(position, held, move) for move in moves]
        risks = [(0.0, 0.0), *self._risks[keeps].tolist()]
        top = max(values)
        choices = [
            Choice(move, value, top - value if top - value > turn.TIE else 0.0, expected, *risk)
            for move, value, expected, risk in zip(moves, values, points, risks, strict=True)
        ]
        best = choices.pop(plan.policy[hand])._replace(cost=0.0)
        return [best, *sorted(choices, key=lambda choice: (choice.cost, -choice.expected_points))]

    def chance_to_gain(
        self, points: int, score: int, held: Hand | None = None, move: Move = ()
    ) -> float:
        """The best chance of adding so many to a score: in a fresh turn, or after this re-roll."""
        graph, keep = self.graph, 0
        if held and move:
            hand = graph.place(held)
            keep = graph.options[hand, graph.moves[hand].index(move)]
        enough = (np.array(self._gains(score))[graph.ending_of] >= points)[None].astype(float)
        with long_task("Solving a turn"):
            return float(turn.solve(graph, enough).keep_values[0, keep])

    @cached_property
    def _risks(self) -> Floats:
        """By keep, the chances that the next roll tuples out, and that it ends the turn badly."""
        graph = self.graph
        is_sudden = graph.tupled_out | [
            any(bonus.ends_turn for bonus in hand.bonuses) for hand in graph.hands
        ]
        is_bad = is_sudden & (graph.points <= graph.penalties)
        return graph.expect(np.array([graph.tupled_out, is_bad], float)).T


@lru_cache(2)
def _shared_advisor(rules: Rules, players: int, surplus: int) -> Advisor:
    return Advisor(valuation_for(rules, players, surplus))


def advisor_for(rules: Rules, players: int, start: Position | None = None) -> Advisor:
    """One advisor for all who ask about a game. It solves that when first it has to.

    `start` is a position to be covered, which play from nothing might never have reached.
    """
    return _shared_advisor(rules, players, surplus_of(start, rules) if start and players else 0)
