"""An advisor values and ranks the moves of any position, for bot:optimal and for all coaching."""

from collections.abc import Iterable
from functools import cached_property, lru_cache, partial
from itertools import groupby, product
from operator import attrgetter
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from tuple_out_cli.core.progress import long_task
from tuple_out_cli.games.tuple_out.flow import Position, for_gains
from tuple_out_cli.games.tuple_out.rules import Hand, Move, Rules
from tuple_out_cli.games.tuple_out.solver import turn_solver as turn
from tuple_out_cli.games.tuple_out.solver.positions import columns_of, stacked
from tuple_out_cli.games.tuple_out.solver.turn_graph import Floats
from tuple_out_cli.games.tuple_out.solver.valuation import Valuation
from tuple_out_cli.games.tuple_out.solver.win_chances import surplus_of, valuation_for

_REMEMBERED_CELLS = 5_000_000
_MANY_ASKED = 150  # After so many positions one by one, all those of a small duel are solved.


class Choice(NamedTuple):
    """A choice is a move with its figures."""

    move: Move
    value: float  # This is in the valuation's unit, with perfect play to follow.
    cost: float  # The move gives so much away against the best one.
    expected_points: float  # This assumes greedy play for the rest of the turn.
    tuple_out_chance: float  # This counts only the next roll.
    risk: float  # This is the chance that the next roll tuples out, or otherwise loses the turn.


class _Plan(NamedTuple):
    """A plan is one position's turn, solved."""

    ending_of: list[int]  # A play-off has the same hands and keeps as its game, but other endings.
    worth: list[float]  # This has the value of each ending of the turn.
    policy: list[int]  # This has the index of the best move among each hand's moves.
    keep_values: list[float]


class Advisor:
    """This solves the turn of each position that it is asked about, and remembers the plan."""

    def __init__(self, valuation: Valuation) -> None:
        graph = valuation.graph
        self.valuation = valuation
        self.graph = graph
        self._plans: dict[Position, _Plan] = {}
        cells_in_a_plan = len(graph.hands) + 4 * (graph.stop + len(graph.ending_points)) + 50
        self._most_plans = _REMEMBERED_CELLS // cells_in_a_plan
        self._lone_plans = 0
        self._play_offs: dict[tuple[Rules, int], Advisor] = {}
        # These are lists because they are read one item at a time, at which NumPy is slow.
        self._ending_of: list[int] = graph.ending_of.tolist()
        self._reroll_keeps: list[list[int]] = []
        for keeps, moves in zip(graph.options.tolist(), graph.moves, strict=True):
            self._reroll_keeps.append(keeps[1 : len(moves)])
        self._gains = lru_cache(1024)(self._find_gains)
        self._greedy_values = lru_cache(1024)(self._solve_greedy)
        self._endings_from = lru_cache(1024)(self._find_endings_from)
        self._chances_to_gain = lru_cache(1024)(self._solve_chance_to_gain)

    def within(self, position: Position) -> "tuple[Advisor, Position]":
        """Give who to ask about a position, and how. A round of a play-off is a game of its own."""
        play_off = position.play_off
        if play_off is None:
            return self, position
        game = (play_off.rules, len(play_off.seats))
        if game not in self._play_offs:
            self._play_offs[game] = Advisor(valuation_for(*game))
        return self._play_offs[game], play_off.position

    def best_move(self, position: Position, hand: Hand) -> Move:
        hand_number = self.graph.hand_number(hand)
        best: Move = self.graph.moves[hand_number][self._plan(position).policy[hand_number]]
        return best

    def value(self, position: Position, hand: Hand) -> float:
        """Give the worth of holding this hand, with the best move to follow."""
        return max(self._move_values(self._plan(position), self.graph.hand_number(hand)))

    def standing_after(self, position: Position, hand: Hand) -> list[float]:
        """Give the worth to each player of this position's turn ending on this hand."""
        if position.play_off is not None:
            advisor, inner = self.within(position)
            by_leader = advisor.standing_after(inner, hand)
            by_seat = dict(zip(position.play_off.seats, by_leader, strict=True))
            return [by_seat.get(seat, 0.0) for seat in range(len(position.scores))]
        seats = range(len(position.scores))
        return [float(self.valuation.after(position, hand.ending, who)) for who in seats]

    def cost(self, position: Position, hand: Hand, move: Move) -> float:
        """Say what a move gives away against the best one."""
        return self.costs(position, [(hand, move)])[0]

    def costs(self, position: Position, decisions: Iterable[tuple[Hand, Move]]) -> list[float]:
        """Say what each move of one turn gives away against the best one."""
        plan = self._plan(position)
        costs = []
        for hand, move in decisions:
            hand_number = self.graph.hand_number(hand)
            moves = self.graph.moves[hand_number]
            if move == moves[plan.policy[hand_number]]:
                costs.append(0.0)
            else:
                values = self._move_values(plan, hand_number)
                costs.append(_shortfall(values[moves.index(move)], max(values)))
        return costs

    def choices(self, position: Position, hand: Hand) -> list[Choice]:
        """List every move, best first. Of equally good moves, bot:optimal's comes first."""
        plan = self._plan(position)
        hand_number = self.graph.hand_number(hand)
        values = self._move_values(plan, hand_number)
        best_value = max(values)
        choices = []
        for move, value in zip(self.graph.moves[hand_number], values, strict=True):
            points = self.expected_points(position, hand, move)
            risks = [0.0, 0.0]
            if move:
                risks = self._risks[self._keep(hand_number, move)].tolist()
            choices.append(Choice(move, value, _shortfall(value, best_value), points, *risks))
        best = choices.pop(plan.policy[hand_number])
        choices.sort(key=lambda choice: (choice.cost, -choice.expected_points))
        return [best._replace(cost=0.0), *choices]

    def expected_points(self, position: Position, hand: Hand, move: Move) -> float:
        """Give the turn's average gain after this move, with greedy play to follow."""
        if position.play_off is not None:
            advisor, inner = self.within(position)
            return advisor.expected_points(inner, hand, move)
        hand_number = self.graph.hand_number(hand)
        position = for_gains(position, self.valuation.rules)
        if move:
            return self._greedy_values(position)[self._keep(hand_number, move)]
        return float(self._gains(position)[self._ending_of[hand_number]])

    def chance_to_gain(self, points: int, position: Position) -> float:
        """Give the best chance that a turn from this position adds so many points."""
        return self._chances_to_gain(points, self.gains(position))

    def gains(self, position: Position) -> tuple[int, ...]:
        """Give the change that each ending of the turn would make to the mover's score."""
        return self._gains(for_gains(position, self.valuation.rules))

    def next_endings(self, hand: Hand, move: Move) -> Floats:
        """Give the chance of each ending, if the turn were to end on the roll that a move makes."""
        return self._endings_from(self._keep(self.graph.hand_number(hand), move))

    def _find_endings_from(self, keep: int) -> Floats:
        graph = self.graph
        links = slice(*np.searchsorted(graph.link_keep, [keep, keep + 1]))
        endings = graph.ending_of[graph.link_hand[links]]
        chances = np.bincount(endings, graph.link_chance[links], len(graph.ending_points))
        return np.asarray(chances, float)

    def outright_chance(self, hand: Hand, move: Move) -> float:
        """Give the chance that this move leads straight to dice which win the game."""
        if not move or not self.graph.has_wins:
            return float(hand.wins)
        return float(self._outright_chances[self._keep(self.graph.hand_number(hand), move)])

    def plan_ahead(self, positions: Iterable[Position]) -> None:
        """Solve these positions' turns together, which is far quicker than one by one."""
        outside_play_offs = [position for position in positions if position.play_off is None]
        different = list(dict.fromkeys(map(self._plan_key, outside_play_offs)))
        wanted = different[: self._most_plans]
        new = [position for position in wanted if position not in self._plans]
        if len(self._plans) + len(new) > self._most_plans:
            self._plans.clear()
            new = wanted
        new.sort(key=attrgetter("seat", "round", "scores"))
        for _, group in groupby(new, key=attrgetter("seat", "round")):
            alike = list(group)
            for batch in self.graph.batches(len(alike)):
                self._solve_together(alike[batch])

    def _solve_together(self, positions: list[Position]) -> None:
        """Make the plans of positions that have the same seat and round."""
        first = positions[0]
        rows = np.array([columns_of(position) for position in positions])
        worth = self.valuation.worth(stacked(first.seat, first.round, rows))
        solution = turn.best_play(self.graph, worth)
        new_plan = partial(_Plan, self._ending_of)
        plans = map(
            new_plan, worth.tolist(), solution.policy.tolist(), solution.keep_values.tolist()
        )
        self._plans.update(zip(positions, plans, strict=True))

    def _plan_key(self, position: Position) -> Position:
        """Let all rounds share their plans where there is no turn limit to tell them apart."""
        if self.valuation.rules.turns:
            return position
        return replace(position, round=1)

    def _plan(self, position: Position) -> _Plan:
        if position.play_off is not None:
            advisor, inner = self.within(position)
            return advisor._plan(inner)
        key = self._plan_key(position)
        plan = self._plans.get(key)
        if plan is not None:
            return plan
        wanted = [key]
        self._lone_plans += 1
        if self._lone_plans == _MANY_ASKED and len(position.scores) == 2:
            wanted += self._positions_of_a_small_duel()
        self.plan_ahead(wanted)
        return self._plans[key]

    def _positions_of_a_small_duel(self) -> list[Position]:
        """List every position of a race between two players, or none if they are too many."""
        rules = self.valuation.rules
        target = rules.target or 0
        if rules.turns or rules.between_players or 2 * target**2 > self._most_plans // 2:
            return []
        pairs = list(product(range(target), repeat=2))
        return [Position(seat, 1, scores) for seat in (0, 1) for scores in pairs]

    def _keep(self, hand_number: int, move: Move) -> int:
        """Give the keep that a re-roll leads to, from the hand of this number."""
        rerolls_before = self.graph.moves[hand_number].index(move) - 1
        return self._reroll_keeps[hand_number][rerolls_before]

    def _move_values(self, plan: _Plan, hand_number: int) -> list[float]:
        """Give the value of each move of the hand of this number."""
        values = [plan.worth[plan.ending_of[hand_number]]]
        for keep in self._reroll_keeps[hand_number]:
            values.append(plan.keep_values[keep])
        if self.graph.hands[hand_number].wins:  # No number of points is better than the game.
            return [min(value, values[0]) for value in values]
        # Rounding errors can take a chance just outside 0 to 1.
        if self.valuation.unit == "chance" and (min(values) < 0 or max(values) > 1):
            return [min(max(value, 0.0), 1.0) for value in values]
        return values

    def _find_gains(self, position: Position) -> tuple[int, ...]:
        return tuple(self.graph.gains(position, self.valuation.rules).tolist())

    def _solve_chance_to_gain(self, points: int, gains: tuple[int, ...]) -> float:
        is_enough = np.array([np.array(gains)[self.graph.ending_of] >= points], float)
        with long_task("Solving a turn"):
            return float(turn.solve(self.graph, is_enough).keep_values[0, 0])

    def _solve_greedy(self, position: Position) -> list[float]:
        """Give each keep's average gain under greedy play."""
        greedy = turn.greedy_play(self.graph, self._gains(position))
        values: list[float] = greedy.keep_values[0].tolist()
        return values

    @cached_property
    def _outright_chances(self) -> Floats:
        by_keep: Floats = self.graph.expect(np.array([self.graph.wins], float))[0]
        return by_keep

    @cached_property
    def _risks(self) -> Floats:
        """Give each keep's chances that the next roll tuples out, and that it loses the turn."""
        graph = self.graph
        rule_ends_turn = [any(bonus.ends_turn for bonus in hand.bonuses) for hand in graph.hands]
        loses_turn = (graph.tupled_out | rule_ends_turn) & ~graph.wins
        if graph.rules.lowest_wins:
            loses_turn &= graph.tupled_out
        else:
            loses_turn &= graph.points <= [hand.ending.penalty for hand in graph.hands]
        return graph.expect(np.array([graph.tupled_out, loses_turn], float)).T


def _shortfall(value: float, best_value: float) -> float:
    """Say how far a value is below the best, where a rounding error counts as nothing."""
    if best_value - value > turn.TIE:
        return best_value - value
    return 0.0


def advisor_for(rules: Rules, seat_count: int, start: Position | None = None) -> Advisor:
    """Give the advisor that all who ask about this game share. It solves only when it has to.

    `start` is a position to be covered, which play from scores of 0 might never reach.
    """
    surplus = 0
    if start and seat_count:
        surplus = surplus_of(start, rules)
    return _shared_advisor(rules, seat_count, surplus)


@lru_cache(2)
def _shared_advisor(rules: Rules, seat_count: int, surplus: int) -> Advisor:
    return Advisor(valuation_for(rules, seat_count, surplus))
