"""The general solver takes any number of seats under any rules, since it only asks `after_turn`.

It lists the positions that play can reach, and solves them from the end of the game back. Where
positions lead to one another, it values the play as it stands and improves it, until nothing gains.
"""

from collections.abc import Iterator, Mapping

import numpy as np

from tuple_out_cli.core.progress import Report
from tuple_out_cli.games.tuple_out.flow import After, Position, after_turn
from tuple_out_cli.games.tuple_out.rules import Numbers, Rules
from tuple_out_cli.games.tuple_out.solver import turn_solver as turn
from tuple_out_cli.games.tuple_out.solver.figures import (
    TURN,
    TURNS_COLUMN,
    finished_figures,
    settle,
)
from tuple_out_cli.games.tuple_out.solver.positions import (
    Numbering,
    OutOfRangeError,
    by_turn,
    stacked,
)
from tuple_out_cli.games.tuple_out.solver.shared_policies import SharedPolicies
from tuple_out_cli.games.tuple_out.solver.turn_graph import Floats, Ints, TurnGraph

_ROWS_AT_ONCE = 4000
_STILL = 1e-13
# Once the free passes are used up, one seat at a time changes its play, and only for a clear gain.
_FREE_PASSES = 8
_MOST_PASSES = 40


class Listing:
    """This finds positions, each known by a key. A finished game's is minus its leaders' bits."""

    def __init__(self, rules: Rules, graph: TurnGraph, seat_count: int) -> None:
        self.rules = rules
        self.graph = graph
        self.seat_count = seat_count
        self._numbering = Numbering(rules, seat_count, most=2**62)

    def key(self, position: Position, is_over: Numbers = False) -> Ints:
        return self._numbering.number(position, is_over)

    def key_after(self, after: After) -> Ints:
        bits = sum(leads * 2**seat for seat, leads in enumerate(after.leaders(self.rules)))
        return np.where(after.is_over, -bits, self.key(after.position, after.is_over))

    def parts(self, keys: Ints) -> Ints:
        """Give the rounds played, the seat and the columns of each position [position, part]."""
        return np.stack(np.unravel_index(keys, self._numbering.shape), axis=1)

    def reach(self, roots: Ints, known: Ints, most: int) -> tuple[Ints, Ints] | None:
        """List the new positions that these lead to, with their successors [position, ending].

        Give None if they are too many, as they are where stealing can raise the scores for ever.
        """
        seen = np.union1d(known, roots)
        # Without a turn limit, only a game that can go on for ever comes to a higher score.
        a_lap = (self.rules.target or 0) + 2 * self.graph.best_points
        highest = (
            np.inf if self.rules.turns else self.seat_count * (a_lap + self.parts(roots).max())
        )
        keys = [np.setdiff1d(roots, known)]
        successors = []
        while len(keys[-1]):
            try:
                successors.append(self._successors(keys[-1]))
            except OutOfRangeError:
                return None
            new = np.setdiff1d(successors[-1], seen)
            seen = np.union1d(seen, new)
            keys.append(new[new >= 0])
            if len(seen) > most or self.parts(keys[-1]).max(initial=0) > highest:
                return None
        return np.concatenate(keys), np.concatenate(successors)

    def _successors(self, keys: Ints) -> Ints:
        parts = self.parts(keys)
        successors = np.empty((len(keys), len(self.graph.ending_points)), np.int64)
        for seat, rounds_played, rows in by_turn(parts[:, 1], parts[:, 0]):
            positions = stacked(seat, rounds_played + 1, parts[rows, 2:])
            successors[rows] = self.key_after(after_turn(positions, self.graph.endings, self.rules))
        return successors

    def progress(self, keys: Ints) -> Ints:
        """Give numbers that rise, or mostly do, as a game goes on."""
        parts = self.parts(keys)
        if self.rules.turns:
            return 2 * (parts[:, 0] * self.seat_count + parts[:, 1]) + parts[:, 2]
        return np.asarray(parts[:, -self.seat_count :].sum(axis=1))


class Table:
    """This holds a row of `figures` for each solved position, in the order of their keys."""

    def __init__(self, listing: Listing, play_offs: Mapping[int, Floats]) -> None:
        self._listing = listing
        self._library = SharedPolicies(listing.graph)
        self._cautious = turn.cautious_chances(listing.graph)[0]
        seats = range(listing.seat_count)
        self.keys: Ints = np.arange(1 - 2 ** len(seats), 0)
        leads = [[bool(-key >> seat & 1) for seat in seats] for key in self.keys.tolist()]
        self.figures = np.array([finished_figures(each, play_offs) for each in leads])
        self.doubt = 0.0  # The figures may be this far from those of perfect play.

    def add(self, keys: Ints, successors: Ints, report: Report) -> None:
        """Solve new positions, all of whose successors are among them or are solved already."""
        level = self.figures[0]  # This is the game in which everybody ties.
        every_key = np.concatenate([self.keys, keys])
        order = every_key.argsort()
        self.keys = every_key[order]
        self.figures = np.concatenate([self.figures, np.tile(level, (len(keys), 1))])[order]
        # From here on, a position is known by its row in the table.
        self._rows = np.searchsorted(self.keys, keys)
        self._successors = np.searchsorted(self.keys, successors)
        self._movers = self._listing.parts(keys)[:, 1]
        self._best = np.tile(self._cautious, (len(keys), 1))
        done = 0
        for pieces in self._blocks(self._listing.progress(keys)):
            self._solve(pieces)
            done += sum(map(len, pieces))
            report(done / len(keys))
        del self._successors, self._best

    def _blocks(self, progress: Ints) -> Iterator[list[Ints]]:
        """Give the new positions in blocks that lead only to themselves and to earlier blocks."""
        order = np.argsort(-progress, kind="stable")
        layers = np.split(order, np.flatnonzero(np.diff(progress[order])) + 1)
        by_row = np.full(len(self.keys), progress.max())
        by_row[self._rows] = progress
        pieces: list[Ints] = []
        lowest = progress.max()
        for layer in layers:
            pieces += np.array_split(layer, len(layer) // _ROWS_AT_ONCE + 1)
            lowest = min(lowest, by_row[self._successors[layer]].min())
            if lowest >= progress[layer[0]]:  # No score falls to a layer that is yet to come.
                yield pieces
                pieces = []

    def _solve(self, pieces: list[Ints]) -> None:
        block = np.concatenate(pieces)
        has_loops = bool(np.isin(self._successors[block], self._rows[block]).any())
        seat_count = self._listing.seat_count
        unsettled = self._evaluate(pieces, has_loops) if has_loops else 0.0
        played_for = np.full(self._best[block].shape, np.inf)
        for attempt in range(_MOST_PASSES):
            worth = self.figures[self._successors[block], self._movers[block, None]]
            is_stale = np.abs(worth - played_for).max(axis=1) > 10 * turn.NOISE
            if not is_stale.any():
                break
            is_late = attempt >= _FREE_PASSES
            if is_late:
                is_stale &= self._movers[block] == attempt % seat_count
            gain = self._improve(block[is_stale], worth[is_stale], is_late)
            played_for[is_stale] = worth[is_stale]
            unsettled = self._evaluate(pieces, has_loops)
        else:
            # Among three or more, best replies can go round in a circle, as on the grid.
            unsettled += gain * (seat_count <= 2)
        self.doubt = max(self.doubt, unsettled)

    def _improve(self, positions: Ints, worth: Floats, is_late: bool) -> float:
        """Give some positions the best play for this worth, and say how much that gains at most."""
        seat_count = self._listing.seat_count

        def stakes(some: Ints) -> Floats:
            return self.figures[self._successors[positions[some]], : 2 * seat_count]

        chances = self._library.chances(worth, stakes)
        gains = ((chances - self._best[positions]) * worth).sum(axis=1)
        is_taken = gains > (2 * turn.TIE if is_late else -np.inf)
        self._best[positions[is_taken]] = chances[is_taken]
        return float(gains.max(initial=0))

    def _evaluate(self, pieces: list[Ints], has_loops: bool) -> float:
        """Work out a block's figures from its play as it stands, and give their last change."""
        rows = self._rows[np.concatenate(pieces)]

        def value_once(figures: Floats) -> Floats:
            self.figures[rows] = figures
            for piece in pieces:
                self.figures[self._rows[piece]] = self._one_turn_back(piece)
            return np.asarray(self.figures[rows])

        _, change = settle(value_once, self.figures[rows], _STILL if has_loops else np.inf)
        return change * has_loops

    def _one_turn_back(self, piece: Ints) -> Floats:
        seat_count = self._listing.seat_count
        onward = self.figures.take(self._successors[piece], axis=0)
        figures: Floats = np.matmul(self._best[piece, None], onward)[:, 0]
        # In the skill of any other seat, the mover is one of the lesser players.
        skills = slice(seat_count, 2 * seat_count)
        is_own = self._movers[piece, None] == np.arange(seat_count)
        figures[:, skills] = np.where(
            is_own, figures[:, skills], self._cautious @ onward[..., skills]
        )
        figures[:, TURNS_COLUMN] += TURN
        return figures
