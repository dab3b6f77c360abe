"""An analysis says how fair, skilful, long and risky a set of rules is."""

from collections.abc import Sequence
from typing import Literal

import msgspec
from msgspec import UNSET, UnsetType

from tuple_out_cli.core.results import Published
from tuple_out_cli.core.standings import wilson_interval
from tuple_out_cli.games.tuple_out.flow import starting_on
from tuple_out_cli.games.tuple_out.rules import Dice, Move, Rules, rolls_left
from tuple_out_cli.games.tuple_out.solver import turn_solver as turn
from tuple_out_cli.games.tuple_out.solver.limits import MOST_ROLLS_A_GAME
from tuple_out_cli.games.tuple_out.solver.turn_graph import Floats, Ints, turn_graph
from tuple_out_cli.games.tuple_out.solver.win_chances import (
    ExactChances,
    estimate_for,
    valuation_for,
)

Interval = tuple[float, float]
# A turn score with no more chance than this is rounding error.
_LEAST_CHANCE = 1e-15


class TurnScore(msgspec.Struct):
    points: int  # This is below 0 where a penalty took more than the turn added.
    chance: float


class Analysis(Published):
    """These are the figures of `variants analyze`. docs/solver.md says what each one means."""

    unpublished = ("turns_reach",)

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

    seat_intervals: list[Interval] | None
    games_played: int | None  # Figures that are not solved come from so many games.
    head_starts: list[int]
    turns_reach: float

    def interval(self, share: float) -> Interval:
        """Give the 95% interval of a share of the games, which is a point if they were solved."""
        if self.games_played is None:
            return share, share
        return wilson_interval(share * self.games_played, self.games_played)

    @property
    def unfairness(self) -> float:
        """Say how far the best or worst seat is from an equal share."""
        equal_share = 1 / len(self.seat_chances)
        return max(abs(chance - equal_share) for chance in self.seat_chances)

    @property
    def unfairness_interval(self) -> Interval:
        equal_share = 1 / len(self.seat_chances)
        least = 0.0
        most = 0.0
        for low, high in map(self.interval, self.seat_chances):
            least = max(least, low - equal_share, equal_share - high)
            most = max(most, high - equal_share, equal_share - low)
        return least, most

    @property
    def turns_interval(self) -> Interval:
        return self.expected_turns - self.turns_reach, self.expected_turns + self.turns_reach


class BestMove(msgspec.Struct):
    dice: Dice
    points: int
    reroll: Move
    expected_points: float
    rolls_left: int | UnsetType = UNSET


def analyze(
    rules: Rules, starts: Sequence[int] = (0, 0), patience: float | None = None
) -> Analysis:
    """Work out the figures of a greedy turn, and of whole games whose seats begin on these scores.

    A game that would take more than `patience` seconds to solve is estimated.
    """
    valuation = valuation_for(rules, len(starts), max(starts))
    if patience is not None and not valuation.is_quick(patience):
        valuation = estimate_for(valuation.rules, valuation.graph, len(starts), max(starts))
    graph = valuation.graph
    gains, greedy = turn.usual_turn(graph, rules)
    landings = turn.landings(graph, greedy.policy)[0]
    offers_choice = [bool(hand.free) for hand in graph.hands]
    games = None
    turns_reach = 0.0
    if isinstance(valuation, ExactChances) and valuation.exact:
        game = valuation.game_figures(starting_on(starts))
    else:
        # This is imported late, because a game that is solved has no need of the simulator.
        from tuple_out_cli.games.tuple_out.analysis.sampling import sample_games

        game, games, turns_reach = sample_games(valuation, starts, patience)
    rolls_a_game = game.expected_turns * landings.sum()
    figures = Analysis(
        expected_points=float(greedy.keep_values[0, 0]),
        tuple_out_chance=float(landings[graph.tupled_out].sum()),
        first_player_win_chance=game.seat_chances[0],
        tie_chance=game.tie_chance,
        expected_turns=game.expected_turns,
        skill=game.skill,
        decisions_per_turn=float(landings[offers_choice].sum()),
        exact=valuation.exact,
        turn_scores=_turn_scores(gains, turn.ending_chances(graph, greedy.policy)[0]),
        status="ok" if rolls_a_game <= MOST_ROLLS_A_GAME else "unplayable",
        seat_chances=game.seat_chances,
        seat_intervals=None,
        games_played=games,
        head_starts=list(starts),
        turns_reach=turns_reach,
    )
    if games:
        figures.seat_intervals = list(map(figures.interval, game.seat_chances))
    return figures


def _turn_scores(gains: Ints, chances: Floats) -> list[TurnScore]:
    """Add up the chances of the endings that have the same gain, lowest gain first."""
    by_gain: dict[int, float] = {}
    for gain, chance in zip(gains.tolist(), chances.tolist(), strict=True):
        by_gain[gain] = by_gain.get(gain, 0.0) + chance
    return [
        TurnScore(gain, chance)
        for gain, chance in sorted(by_gain.items())
        if chance > _LEAST_CHANCE
    ]


def best_moves(rules: Rules) -> list[BestMove]:
    """List greedy's move, and the points to expect from it, for every roll that offers a choice."""
    graph = turn_graph(rules)
    gains, greedy = turn.usual_turn(graph, rules)
    policy = greedy.policy[0]
    keeps = graph.keeps_of(policy)
    moves = []
    for hand_number, hand in enumerate(graph.hands):
        if not hand.free:
            continue
        move = graph.moves[hand_number][policy[hand_number]]
        points = int(gains[graph.ending_of[hand_number]])
        expected_points = float(points)
        if move:
            expected_points = float(greedy.keep_values[0, keeps[hand_number]])
        left = rolls_left(hand, rules) or UNSET
        moves.append(BestMove(hand.dice, points, move, expected_points, left))
    return moves
