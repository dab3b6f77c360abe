"""A score grid numbers the positions between turns, for two or three players under any rules.

A position is seen by the player about to move: its scores, and its values, start with theirs and
go round the table. An index in that order is a seat only when seat 0 is to move.

After the positions come the finished games, one for each set of leaders and each seat that would
have been next.
"""

from collections.abc import Iterator, Sequence
from math import prod
from typing import NamedTuple

import numpy as np

from tuple_out_cli.games.tuple_out.flow import Position, after_turn
from tuple_out_cli.games.tuple_out.rules import Numbers, Rules, may_be_past_target
from tuple_out_cli.games.tuple_out.solver.positions import stacked_scores
from tuple_out_cli.games.tuple_out.solver.turn_graph import Ints, TurnGraph

# Under a turn limit, a layer has about this many successors at most.
_LAYER_CELLS = 100_000


class Turns(NamedTuple):
    """These positions are solved together."""

    numbers: Ints  # [position]
    scores: Ints  # [position, player]
    successors: Ints  # [position, ending]


class ScoreGrid:
    """This has a box of scores for each phase of the game, with a range of scores for each player.

    Under a turn limit, every turn is a phase. Otherwise every seat is one, or the whole game is
    one if the seat makes no difference. `surplus` is the highest score that a game may start on.
    """

    def __init__(self, rules: Rules, graph: TurnGraph, seat_count: int, surplus: int) -> None:
        self.rules = rules
        self.graph = graph
        self.seat_count = seat_count
        self._surplus = surplus
        # A game that goes back can return to a position that it has scored its way out of.
        self.goes_back = graph.has_penalties and rules.turns is None
        # Where only the leads matter, scores are counted from the mover's.
        self._by_lead = rules.target is None and rules.simply_adds

        phases = 1
        if rules.turns or rules.finish_round or rules.tie_break:
            phases = seat_count * (rules.turns or 1)
        self.ignores_seats = phases == 1
        self._boxes = [self._box(phase) for phase in range(phases)]
        self._first_numbers = []
        self.count = 0
        for box in self._boxes:
            self._first_numbers.append(self.count)
            self.count += _size(box)

    @property
    def count_with_finished(self) -> int:
        return self.count + (self.seat_count << self.seat_count)

    def _box(self, phase: int) -> list[range]:
        rounds_played, mover = divmod(phase, self.seat_count)
        seats = from_seat(mover, range(self.seat_count))
        tops = [self._highest_score(seat, mover, rounds_played) for seat in seats]
        if not self._by_lead:
            return [range(top + 1) for top in tops]
        own_top, *other_tops = tops
        leads = [range(-own_top, top + 1) for top in other_tops]
        return [range(1), *leads]

    def _highest_score(self, seat: int, mover: int, rounds_played: int) -> int:
        """Give the highest score that a seat can have while the game goes on."""
        rules = self.rules
        best_points = self.graph.best_points
        limits = []
        if rules.turns:
            turns_played = rounds_played
            if seat < mover:
                turns_played += 1
            limits.append(self._surplus + best_points * turns_played)
        if rules.target:
            highest = rules.target - 1
            if may_be_past_target(seat, mover, rules):
                highest += best_points + self._surplus
            limits.append(highest)
        return min(limits)

    def number(self, position: Position) -> Ints:
        """Give the number of an unfinished position."""
        seat = position.seat
        scores = position.scores
        phase = ((position.round - 1) * self.seat_count + seat) % len(self._boxes)
        number: Numbers = 0
        for span, score in zip(self._boxes[phase], from_seat(seat, scores), strict=True):
            if self._by_lead:
                score = score - scores[seat]
            # Only a finished game, or a corner that no game reaches, leads out of the box.
            coordinate = np.minimum(np.maximum(score - span.start, 0), len(span) - 1)
            number = number * len(span) + coordinate
        return np.asarray(self._first_numbers[phase] + number)

    def finished(self, next_seat: int, winners: Sequence[Numbers]) -> Numbers:
        """Give the number of a finished game, given whether each seat is a winner."""
        number: Numbers = self.count + next_seat * 2**self.seat_count
        for waits, is_winner in enumerate(from_seat(next_seat, winners)):
            number = number + is_winner * 2**waits
        return number

    def leader_bits(self, numbers: Ints) -> Ints:
        """Give bits of which bit n is on where a game is over and player n is among its leaders."""
        return np.where(numbers < self.count, 0, (numbers - self.count) % 2**self.seat_count)

    def layers(self) -> Iterator[Turns]:
        """Yield every position once, from the end of the game back to its start."""
        if self.rules.turns:
            return self._layers_by_turn()
        return self._layers_by_sum()

    def _layers_by_turn(self) -> Iterator[Turns]:
        step = max(1, _LAYER_CELLS // len(self.graph.ending_points))
        for phase in reversed(range(len(self._boxes))):
            size = _size(self._boxes[phase])
            for start in range(0, size, step):
                yield self._turns(phase, np.arange(start, min(start + step, size)))

    def _layers_by_sum(self) -> Iterator[Turns]:
        """Make a layer of all the positions whose scores have the same sum.

        A turn that changes no score then stays within its layer, and only a fall leads to a layer
        that is still to be solved.
        """
        cells_by_phase = [_cells_by_sum(box) for box in self._boxes]
        sums = max(len(cells_by_sum) for cells_by_sum in cells_by_phase)
        for total in reversed(range(sums)):
            parts = []
            for phase, cells_by_sum in enumerate(cells_by_phase):
                if total < len(cells_by_sum):
                    parts.append(self._turns(phase, cells_by_sum[total]))
            yield Turns(
                np.concatenate([part.numbers for part in parts]),
                np.concatenate([part.scores for part in parts]),
                np.concatenate([part.successors for part in parts]),
            )

    def _turns(self, phase: int, cells: Ints) -> Turns:
        """Find where each ending leads from some cells of a phase's box."""
        box = self._boxes[phase]
        rounds_played, mover = divmod(phase, self.seat_count)
        coordinates = np.unravel_index(cells, [len(span) for span in box])
        scores = np.stack(coordinates, axis=1) + np.array([span.start for span in box])
        by_seat = np.roll(scores, mover, axis=1)
        successors = self.successors(stacked_scores(mover, rounds_played + 1, by_seat))
        return Turns(self._first_numbers[phase] + cells, scores, successors)

    def successors(self, positions: Position) -> Ints:
        """Give the number [position, ending] of what follows each turn."""
        after = after_turn(positions, self.graph.endings, self.rules)
        finished = self.finished(after.position.seat, after.leaders(self.rules))
        return np.where(after.is_over, finished, self.number(after.position))


def from_seat(seat: int, by_seat: Sequence[Numbers]) -> list[Numbers]:
    """List something of each seat's, starting with this seat and going round the table."""
    return [*by_seat[seat:], *by_seat[:seat]]


def _size(box: list[range]) -> int:
    return prod(len(span) for span in box)


def _cells_by_sum(box: list[range]) -> list[Ints]:
    """List the cells of a box whose scores add up to 0, then those that add up to 1, and so on."""
    sums = np.zeros(1, np.intp)
    for span in box:
        sums = np.add.outer(sums, np.array(span)).ravel()
    cells = sums.argsort(kind="stable")
    ends = np.bincount(sums).cumsum()
    return np.split(cells, ends[:-1])
