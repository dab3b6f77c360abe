"""The duel solver is a fast path for two players whose turns only add points.

It finds the win chance of the player to move in every position, counting a tie as half a win.

The grid solver gives the same chances, but it cannot replace this one. With twenty-sided dice its
library of policies has no room, and it takes from 6 to over 10 times as long. With a finished round
it needs a position for every score past the target, so a large bonus puts it past its limits.
docs/solver.md has the measurements. Callers see both solvers as `win_chances.ExactChances`.

A position is seen by the player about to move, so its scores are called `mine` and `theirs`.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from tuple_out_cli.core.progress import Report
from tuple_out_cli.games.tuple_out.rules import Numbers, Rules, winning_seats
from tuple_out_cli.games.tuple_out.solver import turn_solver as turn
from tuple_out_cli.games.tuple_out.solver.turn_graph import Floats, Ints, TurnGraph

# These are the values of a lost, a tied and a won game, which are numbered after the positions.
FINISHED = (0.0, 0.5, 1.0)
# Both partners may change their policies at once this many times, and then they take turns.
_FREE_IMPROVEMENTS = 6


# Numbering the positions


class Layer(NamedTuple):
    """These positions lead only to layers solved before, or by a scoreless turn to one another."""

    seat: Ints
    round: int
    mine: Ints
    theirs: Ints


class Positions(ABC):
    """This numbers the `count` positions of a duel. Arguments may be arrays that broadcast."""

    count: int

    def __init__(self, rules: Rules, graph: TurnGraph) -> None:
        self.rules = rules
        self.graph = graph

    @abstractmethod
    def number(self, seat: Numbers, round_number: Numbers, mine: Numbers, theirs: Numbers) -> Ints:
        """Give the number of an unfinished position."""

    @abstractmethod
    def layers(self) -> Iterator[Layer]:
        """Yield every position once, from the end of the game back to its start."""

    def after(self, seat: Numbers, round_number: Numbers, mine: Numbers, theirs: Numbers) -> Ints:
        """Give the number of what the other player faces when a turn ends on these scores."""
        # A layer mixes the two seats, which `after_turn` cannot take, so this repeats its endings.
        rules = self.rules
        has_reached = np.maximum(mine, theirs) >= (rules.target or np.inf)
        over = has_reached & (not rules.finish_round)
        over = over | ((seat == 1) & (has_reached | (round_number == rules.turns)))
        i_win, they_win = winning_seats([mine, theirs], self.rules)
        # After the real positions come three finished ones: a loss, a tie and a win.
        tied = self.count + 1
        finished = np.where(i_win, np.where(they_win, tied, tied - 1), tied + 1)
        going_on = self.number(1 - seat, round_number + seat, theirs, mine)
        return np.where(over, finished, going_on)

    def successors(self, layer: Layer) -> Ints:
        """Give the number of what each ending leads to [position, ending]."""
        mine = self.graph.after(layer.mine, self.rules)
        return self.after(layer.seat[:, None], layer.round, mine, layer.theirs[:, None])


class _ByLead(Positions):
    """With no target only the lead matters, and all leads too large to overturn are alike."""

    def __init__(self, rules: Rules, graph: TurnGraph) -> None:
        super().__init__(rules, graph)
        # These arrays are indexed by the turns played so far, up to and including all of them.
        turns_left = np.arange(2 * (rules.turns or 0), -1, -1)
        my_turns_left = (turns_left + 1) // 2
        their_turns_left = turns_left // 2
        self._lowest_lead = -my_turns_left * graph.best_points - 1
        self._highest_lead = their_turns_left * graph.best_points + 1
        lead_counts = self._highest_lead - self._lowest_lead + 1
        self._first_number = np.cumsum(lead_counts) - lead_counts
        self.count = int(self._first_number[-1])

    def number(self, seat: Numbers, round_number: Numbers, mine: Numbers, theirs: Numbers) -> Ints:
        played = 2 * (round_number - 1) + seat
        lowest = self._lowest_lead[played]
        lead = np.clip(mine - theirs, lowest, self._highest_lead[played])
        number: Ints = self._first_number[played] + lead - lowest
        return number

    def layers(self) -> Iterator[Layer]:
        for played in reversed(range(2 * (self.rules.turns or 0))):
            rounds_played, seat = divmod(played, 2)
            leads = np.arange(self._lowest_lead[played], self._highest_lead[played] + 1)
            yield Layer(np.full_like(leads, seat), rounds_played + 1, leads, np.zeros_like(leads))


class _ByScores(Positions):
    """With a target both scores matter, so each kind of turn has a square of them.

    The last turn of a finished round comes after the squares. All that matters there is which
    endings reach or pass the leader, so it has one position for each gap where that changes.
    """

    def __init__(self, rules: Rules, graph: TurnGraph) -> None:
        super().__init__(rules, graph)
        self._target = rules.target or 0
        if rules.turns:
            self._squares = 2 * rules.turns
        elif rules.finish_round:
            self._squares = 2
        else:
            self._squares = 1
        gaps: set[int] = set()
        if rules.finish_round:
            for points in graph.ending_points.tolist():
                gaps.update((points, points + 1))
            gaps.remove(0)
        self._gaps = np.array(sorted(gaps), np.int64)
        self._on_squares = self._squares * self._target**2
        self.count = self._on_squares + len(self._gaps)

    def number(self, seat: Numbers, round_number: Numbers, mine: Numbers, theirs: Numbers) -> Ints:
        square = (2 * (round_number - 1) + seat) % self._squares
        on_square: Ints = (square * self._target + mine) * self._target + theirs
        if not self.rules.finish_round:
            return on_square
        gap_number = np.searchsorted(self._gaps, theirs - mine, "right") - 1
        return np.where(theirs >= self._target, self._on_squares + gap_number, on_square)

    def layers(self) -> Iterator[Layer]:
        top = self._target - 1
        if self.rules.finish_round:
            mine = np.full_like(self._gaps, top)
            yield Layer(np.ones_like(mine), 1, mine, mine + self._gaps)
        if self.rules.turns:
            mine, theirs = np.divmod(np.arange(self._target**2), self._target)
            for played in reversed(range(self._squares)):
                rounds_played, seat = divmod(played, 2)
                yield Layer(np.full_like(mine, seat), rounds_played + 1, mine, theirs)
            return
        # No turn lowers the sum of the scores, so a layer is the same diagonal of every square.
        for total in reversed(range(2 * top + 1)):
            diagonal = np.arange(max(0, total - top), min(total, top) + 1)
            seats = np.repeat(np.arange(self._squares), len(diagonal))
            mine = np.tile(diagonal, self._squares)
            yield Layer(seats, 1, mine, total - mine)


def positions_of(rules: Rules, graph: TurnGraph) -> Positions:
    """Number the positions of a duel in the way that suits its ending."""
    if rules.target:
        return _ByScores(rules, graph)
    return _ByLead(rules, graph)


class _Batch(NamedTuple):
    """This is a part of a layer that fits in memory.

    Without a turn limit, a scoreless turn leads to a position's partner, and a second one leads
    back. Partners are always in the same batch, and `partners` gives their places in it.
    """

    layer: Layer
    numbers: Ints
    successors: Ints
    partners: Ints | None


def _batches(positions: Positions) -> Iterator[_Batch]:
    """Yield every position once, in an order in which they can be solved."""
    for layer in positions.layers():
        numbers = positions.number(*layer)
        after_no_points = positions.after(*layer)
        rows = np.arange(len(numbers))
        is_paired = positions.rules.turns is None and after_no_points[0] < positions.count
        partner_rows = rows
        if is_paired:
            partner_rows = np.searchsorted(numbers, after_no_points)
        first_of_pairs = np.flatnonzero(rows <= partner_rows)
        for batch in positions.graph.batches(len(first_of_pairs)):
            firsts = first_of_pairs[batch]
            is_taken = np.zeros(len(numbers), bool)
            is_taken[firsts] = True
            is_taken[partner_rows[firsts]] = True
            taken = np.flatnonzero(is_taken)
            part = Layer(layer.seat[taken], layer.round, layer.mine[taken], layer.theirs[taken])
            partners = None
            if is_paired:
                partners = np.searchsorted(taken, partner_rows[taken])
            yield _Batch(part, numbers[taken], positions.successors(part), partners)


# Solving the positions


def solve_duel(positions: Positions, report: Report) -> Floats:
    """Give the mover's win chance in each position, followed by the values of finished games."""
    graph = positions.graph
    values = np.concatenate([np.zeros(positions.count), FINISHED])
    # Neighbouring positions are played much alike, so each starts from the latest policy that was
    # found for its seat and its own score.
    rows_a_seat = min(positions.rules.target or 1, positions.count)
    latest_policies = np.tile(turn.greedy_play(graph).policy, (2 * rows_a_seat, 1))
    done = 0
    for batch in _batches(positions):
        rows = batch.layer.seat * rows_a_seat + batch.layer.mine % rows_a_seat
        policy = latest_policies[rows]
        worth = 1 - values[batch.successors]
        if batch.partners is None:
            policy, keep_values = turn.solve(graph, worth[:, graph.ending_of], policy)
            chances = keep_values[:, 0]
        else:
            chances = _solve_pairs(graph, worth, batch.partners, policy)
        values[batch.numbers] = chances.clip(0, 1)
        latest_policies[rows] = policy
        done += len(batch.numbers)
        report(done / positions.count)
    return values


def _solve_pairs(graph: TurnGraph, worth: Floats, partners: Ints, policy: Ints) -> Floats:
    """Give the win chances of positions that depend on their partners, improving `policy` in place.

    The worth of a scoreless turn is not known yet. So a policy is valued in two columns that do
    not need it: the wins that come by scoring, and the chance of scoring.
    """
    is_scoring = graph.points > 0
    rewards = np.empty((len(worth), 2, len(graph.hands)))
    rewards[:, 0] = worth[:, graph.ending_of] * is_scoring
    rewards[:, 1] = is_scoring
    by_keep = np.empty((len(worth), 2, graph.stop))
    # These two are views, so they follow the changes to `by_keep`.
    wins_by_keep = by_keep[:, 0]
    scoring_by_keep = by_keep[:, 1]
    rows = np.arange(len(worth))
    stale = rows
    for attempt in range(turn.MAX_IMPROVEMENTS):
        by_keep[stale] = turn.evaluate(graph, policy[stale], rewards[stale])
        wins = wins_by_keep[:, 0]
        scoring = scoring_by_keep[:, 0]
        partner_losses = scoring[partners] - wins[partners]
        values = _solve_loop(wins, scoring, partner_losses, scoring[partners])

        scoreless_worth = 1 - values[partners, None]
        stop_values = np.where(is_scoring, rewards[:, 0], scoreless_worth)
        keep_values = wins_by_keep + (1 - scoring_by_keep) * scoreless_worth
        better = policy.copy()
        has_changed = turn.improve(better, turn.move_values(graph, stop_values, keep_values))
        if attempt >= _FREE_IMPROVEMENTS:
            # Two players who both switch can chase each other for ever. Letting one wait until
            # the other has settled (Hoffman and Karp's method) always ends.
            must_wait = has_changed[partners] & (partners < rows)
            has_changed &= ~must_wait
        stale = np.flatnonzero(has_changed)
        if len(stale) == 0:
            break
        policy[stale] = better[stale]
    return values


def _solve_loop(gain: Floats, scoring: Floats, other_gain: Floats, other_scoring: Floats) -> Floats:
    """Solve x = gain + (1 - scoring) y and y = other_gain + (1 - other_scoring) x, for x.

    `scoring` is the chance that a turn scores. Two players who never would are called level.
    """
    either_scores = scoring + other_scoring - scoring * other_scoring
    total = gain + (1 - scoring) * other_gain
    level = np.full_like(total, 0.5)
    values: Floats = np.divide(total, either_scores, out=level, where=either_scores > 0)
    return values


# Following the solved game


def follow_duel(positions: Positions, values: Floats, start: Ints, report: Report) -> Floats:
    """Give the starter's chance, the chance of a tie, the turns in a game, and the skill.

    `values` are those of `solve_duel`. The skill is a perfect player's chance against one who
    never re-rolls, averaged over both seats.
    """
    graph = positions.graph
    ties = np.zeros(len(values))
    ties[positions.count + 1] = 1
    turns = np.zeros(len(values))
    # These are the perfect player's chances when it is their turn, and when it is not.
    skill_to_move = np.zeros(len(values))
    skill_to_move[positions.count :] = FINISHED
    skill_waiting = np.zeros(len(values))
    skill_waiting[positions.count :] = 1 - np.array(FINISHED)

    cautious_chances = turn.cautious_chances(graph)
    done = 0
    for batch in _batches(positions):
        policy = turn.best_play(graph, 1 - values[batch.successors]).policy
        perfect = turn.ending_chances(graph, policy)
        cautious = np.broadcast_to(cautious_chances, perfect.shape)

        to_tie = _Turn(perfect, ties)
        ties[batch.numbers] = _step_back(batch, to_tie, to_tie)
        to_count = _Turn(perfect, turns, adds=1)
        turns[batch.numbers] = _step_back(batch, to_count, to_count)
        by_perfect = _Turn(perfect, skill_waiting)
        by_cautious = _Turn(cautious, skill_to_move)
        skill_to_move[batch.numbers] = _step_back(batch, by_perfect, by_cautious)
        skill_waiting[batch.numbers] = _step_back(batch, by_cautious, by_perfect)
        done += len(batch.numbers)
        report(done / positions.count)

    skill = (skill_to_move[start] + skill_waiting[start]) / 2
    return np.array([values[start], ties[start], turns[start], skill])


class _Turn(NamedTuple):
    """This says how one player's turn bears on a figure that is being worked out."""

    chances: Floats  # These are the chances of the turn's endings [position in batch, ending].
    figure_after: Floats  # This is the figure in whatever position the turn leads to.
    adds: int = 0  # The turn itself adds this much to the figure.


def _step_back(batch: _Batch, mover: _Turn, other: _Turn) -> Floats:
    """Give a figure in the positions of a batch, from that figure one turn later."""
    by_ending = mover.chances * mover.figure_after[batch.successors]
    if batch.partners is None:
        return np.asarray(mover.adds + by_ending.sum(axis=1))
    # Ending 0 is the scoreless turn, which leads to the partner and is left to `_solve_loop`.
    other_by_ending = other.chances * other.figure_after[batch.successors]
    gain = mover.adds + by_ending[:, 1:].sum(axis=1)
    other_gain = other.adds + other_by_ending[:, 1:].sum(axis=1)
    scoring = mover.chances[:, 1:].sum(axis=1)
    other_scoring = other.chances[:, 1:].sum(axis=1)
    return _solve_loop(gain, scoring, other_gain[batch.partners], other_scoring[batch.partners])
