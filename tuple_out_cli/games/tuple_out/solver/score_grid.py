"""The positions between turns, for two or three players under any rules, as one numbered list.

A position is seen by the player about to move: its scores, and its values, start with theirs and
go round the table. After the positions come the finished games, one for each set of winners.
"""

from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import accumulate, pairwise
from math import prod
from typing import NamedTuple

import numpy as np

from tuple_out_cli.games.tuple_out.rules import Numbers, Rules, is_over
from tuple_out_cli.games.tuple_out.solver.turn_graph import Ints, Scoring, TurnGraph

_PART_CELLS = 100_000


class Turns(NamedTuple):
    """Positions that are solved together."""

    numbers: Ints
    own_scores: Ints
    successors: Ints  # [position, ending]


class ScoreGrid:
    """A box of scores for each phase: each turn of a turn limit, else each seat that differs."""

    def __init__(self, rules: Rules, graph: TurnGraph, players: int, surplus: int) -> None:
        self.rules, self.graph, self.players, self._surplus = rules, graph, players, surplus
        scoring = graph.scoring(rules)
        self.goes_back = scoring is Scoring.FALLS and rules.turns is None
        self._by_lead = rules.target is None and scoring is Scoring.ADDS
        phases = players * (rules.turns or 1) if rules.turns or rules.finish_round else 1
        self._boxes = [self._box(phase) for phase in range(phases)]
        self._first = [0, *accumulate(prod(map(len, box)) for box in self._boxes)]
        self.count = self._first[-1]

    def _box(self, phase: int) -> list[range]:
        rules, best = self.rules, self.graph.best_points
        rounds, seat = divmod(phase, self.players)
        tops = []
        for place in range(seat, seat + self.players):
            has_played = place >= self.players
            limits = [self._surplus + best * (rounds + has_played)] if rules.turns else []
            if rules.target:
                overshoot = best + self._surplus if rules.finish_round and has_played else 0
                limits.append(rules.target - 1 + overshoot)
            tops.append(min(limits))
        if self._by_lead:
            return [range(1), *(range(-tops[0], top + 1) for top in tops[1:])]
        return [range(top + 1) for top in tops]

    def number(self, seat: int, round_number: int, scores: Sequence[Numbers]) -> Ints:
        """The number of an unfinished position in which `seat` is to move."""
        phase = ((round_number - 1) * self.players + seat) % len(self._boxes)
        number: Numbers = 0
        for span, score in zip(self._boxes[phase], [*scores[seat:], *scores[:seat]], strict=True):
            coordinate = score - scores[seat] if self._by_lead else score
            # Only a finished game, or a corner that no game reaches, leads out of the box.
            number = number * len(span) + np.minimum(
                np.maximum(coordinate - span.start, 0), len(span) - 1
            )
        return np.asarray(self._first[phase] + number)

    def after(self, seat: int, round_number: int, scores: Sequence[Numbers]) -> Ints:
        """The number of what the next player faces when this seat ends a turn on these scores."""
        top, is_last = reduce(np.maximum, scores), seat == self.players - 1
        onward = [*scores[seat + 1 :], *scores[: seat + 1]]
        winners = sum(np.where(score == top, 1 << place, 0) for place, score in enumerate(onward))
        going = self.number((seat + 1) % self.players, round_number + is_last, scores)
        return np.where(
            is_over(top, is_last, round_number, self.rules), self.count + winners, going
        )

    def layers(self) -> Iterator[Turns]:
        """Every position once, from the end of the game back to its start.

        Without a turn limit, a layer holds all whose scores have the same sum. A turn that changes
        no score then stays within its layer, and only a fall leads to a later one.
        """
        if self.rules.turns:
            step = max(1, _PART_CELLS // len(self.graph.ending_points))
            for phase, (first, end) in reversed(list(enumerate(pairwise(self._first)))):
                for start in range(0, end - first, step):
                    yield self._turns(phase, np.arange(start, min(start + step, end - first)))
            return
        by_sum = []
        for box in self._boxes:
            sums = sum(np.ix_(*map(np.array, box)), np.array(0)).ravel()
            by_sum.append(np.split(sums.argsort(kind="stable"), np.bincount(sums).cumsum()[:-1]))
        for total in reversed(range(max(map(len, by_sum)))):
            parts = [
                self._turns(phase, places[total])
                for phase, places in enumerate(by_sum)
                if total < len(places)
            ]
            yield Turns(*map(np.concatenate, zip(*parts, strict=True)))

    def _turns(self, phase: int, places: Ints) -> Turns:
        box, (rounds, seat) = self._boxes[phase], divmod(phase, self.players)
        coordinates = np.unravel_index(places, [len(span) for span in box])
        own, *others = (each + span.start for each, span in zip(coordinates, box, strict=True))
        around = [self.graph.after(own, self.rules), *(other[:, None] for other in others)]
        turned = self.players - seat
        successors = self.after(seat, rounds + 1, [*around[turned:], *around[:turned]])
        return Turns(self._first[phase] + places, own, successors)
