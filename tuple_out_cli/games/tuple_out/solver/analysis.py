"""Is it a good game? Fairness, skill, length and risk of one set of rules."""

from typing import Literal

import msgspec
import numpy as np
from msgspec import UNSET, UnsetType

from tuple_out_cli.games.tuple_out.bonuses import Dice
from tuple_out_cli.games.tuple_out.rules import Move, Rules, rolls_left
from tuple_out_cli.games.tuple_out.solver import turn_solver as turn
from tuple_out_cli.games.tuple_out.solver.game_figures import (
    MOST_ROLLS,
    GameFigures,
    duel_figures,
    sampled_figures,
)
from tuple_out_cli.games.tuple_out.solver.turn_graph import turn_graph
from tuple_out_cli.games.tuple_out.solver.valuation import Valuation
from tuple_out_cli.games.tuple_out.solver.win_chances import (
    DuelChances,
    EstimatedChances,
    GridChances,
    valuation_for,
)


class TurnScore(msgspec.Struct):
    points: int  # below 0 where a penalty took more than the turn added
    chance: float


class Analysis(msgspec.Struct):
    expected_points: float
    tuple_out_chance: float
    first_player_win_chance: float
    tie_chance: float
    expected_turns: float
    skill: float
    decisions_per_turn: float
    exact: bool
    turn_scores: list[TurnScore]
    status: Literal["ok", "unplayable"]
    seat_chances: list[float]

    @property
    def unfairness(self) -> float:
        """How far the best or worst seat is from an equal share."""
        return max(abs(chance - 1 / len(self.seat_chances)) for chance in self.seat_chances)


class BestMove(msgspec.Struct):
    dice: Dice
    points: int
    reroll: Move
    expected_points: float
    rolls_left: int | UnsetType = UNSET


def analyze(rules: Rules, seats: int = 2) -> Analysis:
    valuation = valuation_for(rules, seats)
    graph = valuation.graph
    gains, greedy = turn.usual_turn(graph, rules)
    landings = turn.landings(graph, greedy.policy)[0]
    changes, which = np.unique(gains, return_inverse=True)
    chances = np.bincount(which, turn.ending_chances(graph, greedy.policy)[0])
    game = _game_figures(valuation, seats)
    return Analysis(
        expected_points=float(greedy.keep_values[0, 0]),
        tuple_out_chance=float(landings[graph.tupled_out].sum()),
        first_player_win_chance=game.seat_chances[0],
        tie_chance=game.tie_chance,
        expected_turns=game.expected_turns,
        skill=game.skill,
        decisions_per_turn=float(landings[[bool(hand.free) for hand in graph.hands]].sum()),
        exact=valuation.exact,
        turn_scores=[
            TurnScore(points, chance)
            for points, chance in zip(changes.tolist(), chances.tolist(), strict=True)
            if chance > 1e-15
        ],
        status="ok" if game.expected_turns * landings.sum() <= MOST_ROLLS else "unplayable",
        seat_chances=game.seat_chances,
    )


def _game_figures(valuation: Valuation, seats: int) -> GameFigures:
    if isinstance(valuation, DuelChances):
        return duel_figures(valuation)
    if isinstance(valuation, GridChances):
        _, ties, turns, skill, _ = valuation.solution
        return GameFigures(valuation.start([0] * seats), ties, turns, skill)
    sampled = sampled_figures(valuation.rules, valuation.graph, seats)
    if isinstance(valuation, EstimatedChances) and valuation.race:
        return sampled._replace(seat_chances=valuation.start([0] * seats))
    return sampled


def best_moves(rules: Rules) -> list[BestMove]:
    """Greedy's move, and the points to expect from it, for every roll that offers a choice."""
    graph = turn_graph(rules)
    gains, ((policy,), (keep_values,)) = turn.usual_turn(graph, rules)
    keeps, stopping = graph.keeps_of(policy), gains[graph.ending_of].tolist()
    return [
        BestMove(
            hand.dice,
            stopping[place],
            graph.moves[place][move],
            float(keep_values[keeps[place]] if move else stopping[place]),
            rolls_left(hand, rules) or UNSET,
        )
        for place, (hand, move) in enumerate(zip(graph.hands, policy, strict=True))
        if hand.free
    ]
