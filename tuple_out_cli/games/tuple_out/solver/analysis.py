"""An analysis says how fair, skilful, long and risky a set of rules is."""

from collections.abc import Collection
from typing import Literal

import msgspec
import numpy as np
from msgspec import UNSET, UnsetType

from tuple_out_cli.core.chance import GAMMA, WORDS
from tuple_out_cli.core.match import MAX_MOVES
from tuple_out_cli.core.progress import long_task
from tuple_out_cli.games.tuple_out.rules import (
    MOST_PLAY_OFF_ROUNDS,
    Dice,
    Move,
    Rules,
    ends_with_turn,
    merit,
    rolls_left,
)
from tuple_out_cli.games.tuple_out.scoring import score_after, simply_adds
from tuple_out_cli.games.tuple_out.simulator.vector_dice import mixed
from tuple_out_cli.games.tuple_out.solver import turn_solver as turn
from tuple_out_cli.games.tuple_out.solver.game_end import win_share, winners_of
from tuple_out_cli.games.tuple_out.solver.limits import NeverEndingError, TooLargeError, never_ends
from tuple_out_cli.games.tuple_out.solver.turn_graph import (
    Bools,
    Floats,
    Ints,
    TurnGraph,
    turn_graph,
)
from tuple_out_cli.games.tuple_out.solver.valuation import Valuation
from tuple_out_cli.games.tuple_out.solver.win_chances import (
    EstimatedChances,
    ExactChances,
    GameFigures,
    valuation_for,
)

# Games that average more rolls than this are often stopped by the limit of moves.
_MOST_ROLLS = MAX_MOVES / 2
# A turn score with no more chance than this is rounding error.
_LEAST_CHANCE = 1e-15
_MOST_SAMPLED_GAMES = 40_000
_MOST_SAMPLED_TURNS = 20_000_000
_TRIAL_GAMES = 50


class TurnScore(msgspec.Struct):
    points: int  # This is below 0 where a penalty took more than the turn added.
    chance: float


class Analysis(msgspec.Struct):
    """These are the figures of `variants analyze`. docs/solver.md says what each one means."""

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
        """Say how far the best or worst seat is from an equal share."""
        equal_share = 1 / len(self.seat_chances)
        return max(abs(chance - equal_share) for chance in self.seat_chances)


class BestMove(msgspec.Struct):
    dice: Dice
    points: int
    reroll: Move
    expected_points: float
    rolls_left: int | UnsetType = UNSET


def analyze(rules: Rules, seats: int = 2, patience: float | None = None) -> Analysis:
    """Work out the figures of a greedy turn, and of whole games at a table of so many seats.

    A game that would take more than `patience` seconds to solve is estimated.
    """
    valuation = valuation_for(rules, seats)
    if patience is not None and not valuation.is_quick(patience):
        valuation = EstimatedChances(valuation.rules, valuation.graph, seats, surplus=0)
    graph = valuation.graph
    gains, greedy = turn.usual_turn(graph, rules)
    landings = turn.landings(graph, greedy.policy)[0]
    offers_choice = [bool(hand.free) for hand in graph.hands]
    game = _game_figures(valuation, seats)
    rolls_a_game = game.expected_turns * landings.sum()
    return Analysis(
        expected_points=float(greedy.keep_values[0, 0]),
        tuple_out_chance=float(landings[graph.tupled_out].sum()),
        first_player_win_chance=game.seat_chances[0],
        tie_chance=game.tie_chance,
        expected_turns=game.expected_turns,
        skill=game.skill,
        decisions_per_turn=float(landings[offers_choice].sum()),
        exact=valuation.exact,
        turn_scores=_turn_scores(gains, turn.ending_chances(graph, greedy.policy)[0]),
        status="ok" if rolls_a_game <= _MOST_ROLLS else "unplayable",
        seat_chances=game.seat_chances,
    )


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
    for place, hand in enumerate(graph.hands):
        if not hand.free:
            continue
        move = graph.moves[place][policy[place]]
        points = int(gains[graph.ending_of[place]])
        expected_points = float(points)
        if move:
            expected_points = float(greedy.keep_values[0, keeps[place]])
        left = rolls_left(hand, rules) or UNSET
        moves.append(BestMove(hand.dice, points, move, expected_points, left))
    return moves


def _game_figures(valuation: Valuation, seats: int) -> GameFigures:
    if isinstance(valuation, ExactChances):
        return valuation.game_figures()
    sampled = _Sampler(valuation.rules, valuation.graph, seats).game_figures()
    if isinstance(valuation, EstimatedChances) and valuation.race:
        return sampled._replace(seat_chances=valuation.start([0] * seats))
    return sampled


class _Sample(msgspec.Struct):
    win_shares: list[float]
    tie_share: float
    average_turns: float


class _Sampler:
    """This samples games that are too large to solve, with greedy standing in for perfect play.

    A whole turn is drawn at once, from the chances of its endings.
    """

    def __init__(self, rules: Rules, graph: TurnGraph, seats: int) -> None:
        self._rules = rules
        self._graph = graph
        self._seats = seats
        self._cautious_bounds = _bounds(turn.cautious_chances(graph))
        self._greedy_bounds_by_score: dict[int, Floats] = {}

    def game_figures(self) -> GameFigures:
        every_seat = range(self._seats)
        turns = self._rough_length()
        if turns > _MOST_ROLLS:
            raise NeverEndingError(never_ends(turns))
        if turns > MAX_MOVES / 4:
            raise TooLargeError(
                f"A game would last about {turns:,.0f} turns, too near the limit of {MAX_MOVES:,} "
                "moves. Lower the target."
            )
        with long_task("Sampling games"):
            if not simply_adds(self._rules):
                turns = self._sample(every_seat, _TRIAL_GAMES).average_turns
            games = min(_MOST_SAMPLED_GAMES, int(_MOST_SAMPLED_TURNS / turns))
            even = self._sample(every_seat, games)
            games_a_seat = max(1, 2 * games // self._seats)
            skills = [self._sample([seat], games_a_seat).win_shares[seat] for seat in every_seat]
        skill = sum(skills) / self._seats
        return GameFigures(even.win_shares, even.tie_share, even.average_turns, skill)

    def _rough_length(self) -> float:
        """Guess the turns in a game. Where the score matters, only a trial tells: give a round."""
        rules = self._rules
        if not simply_adds(rules):
            return self._seats
        turn_gain = max(turn.usual_gain(self._graph, rules), turn.LEAST_GAIN)
        rounds_to_target = (rules.target or np.inf) / turn_gain + 1
        return self._seats * min(rules.turns or np.inf, rounds_to_target)

    def _sample(self, greedy_seats: Collection[int], games: int) -> _Sample:
        """Play so many games, in which these seats are greedy and the others never re-roll."""
        graph = self._graph
        # These are [seat, game], for the games that are still going on.
        scores = np.zeros((self._seats, games), np.int64)
        results = []  # Each of these [seat, game] says who won some games.
        words_drawn = 0
        played = 0
        while scores.size:
            if played > _MOST_ROLLS:
                raise NeverEndingError(never_ends(words_drawn / games))
            rounds_played, seat = divmod(played, self._seats)
            going = scores.shape[1]
            words = _words_after(words_drawn, going)
            if seat in greedy_seats:
                endings = self._greedy_endings(scores[seat], words)
            else:
                endings = np.searchsorted(self._cautious_bounds, words)
            points = graph.ending_points[endings]
            penalties = graph.ending_penalties[endings]
            scores[seat] = score_after(scores[seat], points, penalties, self._rules)

            over = ends_with_turn(list(scores), seat, rounds_played + 1, self._rules)
            has_won = graph.ending_wins[endings]
            over = over | has_won
            if over.any():
                results.append(winners_of(scores[:, over], seat, has_won[over], self._rules))
                scores = scores[:, ~over]
            words_drawn += going
            played += 1

        leaders = np.concatenate(results, axis=1)
        if self._rules.tie_break:
            words_drawn = self._play_off(leaders, greedy_seats, words_drawn)
        winners = list(leaders)
        shares = np.stack([win_share(winners, seat) for seat in range(self._seats)], axis=1)
        tie_share = float(np.mean(sum(winners) > 1))
        return _Sample(shares.mean(axis=0).tolist(), tie_share, words_drawn / games)

    def _play_off(self, leaders: Bools, greedy_seats: Collection[int], words_drawn: int) -> int:
        """Leave among the leaders [seat, game] those who win, and give the words drawn by then."""
        graph = self._graph
        greedy_bounds = _bounds(turn.ending_chances(graph, turn.greedy_play(graph).policy))
        for _ in range(MOST_PLAY_OFF_ROUNDS):
            is_tied = leaders.sum(axis=0) > 1
            merits = np.where(leaders, 0.0, -np.inf)
            for seat in range(self._seats):
                games = np.flatnonzero(is_tied & leaders[seat])
                bounds = greedy_bounds if seat in greedy_seats else self._cautious_bounds
                endings = np.searchsorted(bounds, _words_after(words_drawn, len(games)))
                words_drawn += len(games)
                has_won = graph.ending_wins[endings]
                points = merit(graph.ending_points[endings], self._rules)
                merits[seat, games] = np.where(has_won, np.inf, points)
                is_tied[games[has_won]] = False
            leaders &= merits == merits.max(axis=0)
        return words_drawn

    def _greedy_endings(self, own_scores: Ints, words: Floats) -> Ints:
        """Give the ending that each game's word draws for a greedy player on that game's score."""
        if simply_adds(self._rules):
            return np.searchsorted(self._greedy_bounds(0), words)
        different_scores, rows = np.unique(own_scores, return_inverse=True)
        bounds = np.array([self._greedy_bounds(score) for score in different_scores.tolist()])
        endings: Ints = (bounds[rows] < words[:, None]).sum(axis=1)
        return endings

    def _greedy_bounds(self, score: int) -> Floats:
        if score not in self._greedy_bounds_by_score:
            graph = self._graph
            policy = turn.greedy_play(graph, graph.gains(score, self._rules)).policy
            self._greedy_bounds_by_score[score] = _bounds(turn.ending_chances(graph, policy))
        return self._greedy_bounds_by_score[score]


def _words_after(drawn: int, count: int) -> Floats:
    counters = np.arange(drawn + 1, drawn + count + 1, dtype=np.uint64)
    return mixed(counters * np.uint64(GAMMA)).astype(float)


def _bounds(chances: Floats) -> Floats:
    """Share the 64-bit words among endings by their chances [1, ending], and give the bounds."""
    bounds: Floats = chances[0].cumsum()[:-1] * float(WORDS)
    return bounds
