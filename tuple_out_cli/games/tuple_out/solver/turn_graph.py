"""Every position and choice within one turn, as arrays built from the rules' own functions."""

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from itertools import combinations_with_replacement
from math import factorial, prod

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from tuple_out_cli.core.progress import long_task
from tuple_out_cli.games.tuple_out.rules import (
    Dice,
    Rules,
    every_roll,
    judge,
    kept_dice,
    legal_moves,
    score_after,
)
from tuple_out_cli.games.tuple_out.solver.limits import UnsolvableError, require_solvable_turn

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
_BATCH_CELLS = 400_000
_SCORES_TRIED = 1000

# glibc hands freed arrays back to the system, only to fault their pages in again, until it has
# seen one larger block freed. This one is never touched, so it costs nothing.
np.empty(30 * 2**20, np.uint8)


class TurnGraph:
    """Hands are full sets of dice. Keeps are what a re-roll leaves; keep 0, nothing, starts a turn.

    `options[hand, n]` is the keep of that hand's move n. Stopping, which is move 0, and the
    padding after a hand's last move both hold `stop`, one more than the last keep.
    """

    def __init__(self, rules: Rules) -> None:
        require_solvable_turn(rules)
        self.rules = rules
        self.hands = [judge(dice, rules) for dice in every_roll(rules)]
        self.index = {hand.dice: place for place, hand in enumerate(self.hands)}
        self.moves = [legal_moves(hand, rules) for hand in self.hands]
        self.tupled_out = np.array([hand.tupled_out for hand in self.hands])
        self.points = np.array([hand.points for hand in self.hands], dtype=np.int64)
        # A turn's different scores, lowest first and always with 0, and each hand's among them.
        self.scores = np.array(sorted({0, *self.points.tolist()}), dtype=np.int64)
        self.score_of = np.searchsorted(self.scores, self.points)

        keeps: dict[Dice, int] = {(): 0}
        leads_to = [
            [keeps.setdefault(kept_dice(hand, move, rules), len(keeps)) for move in moves[1:]]
            for hand, moves in zip(self.hands, self.moves, strict=True)
        ]
        self.keeps = list(keeps)
        self.stop = len(keeps)
        self.options = np.full((len(self.hands), max(map(len, self.moves))), self.stop, np.intp)
        for place, row in enumerate(leads_to):
            self.options[place, 1 : 1 + len(row)] = row
        self.move_count = sum(map(len, self.moves))
        self._link_keeps_to_hands()
        cells = max(len(self.link_hand), self.options.size, min(self.stop, len(self.hands)) ** 2)
        self._batch = max(1, _BATCH_CELLS // cells)

    def only_adds(self, rules: Rules) -> bool:
        """Whether every turn just adds its points, none below 0. The rules are asked."""
        before = np.arange(rules.target or _SCORES_TRIED)[:, None]
        return self.scores[0] >= 0 and all(
            np.array_equal(
                score_after(before[part], self.scores, rules), before[part] + self.scores
            )
            for part in self.batches(len(before))
        )

    def require_only_adds(self, rules: Rules) -> None:
        if not self.only_adds(rules):
            raise UnsolvableError(
                "The solver cannot handle these rules: it needs every turn to add its points."
            )

    def batches(self, count: int) -> Iterator[slice]:
        """Split so many separate problems into batches that fit in memory."""
        return (slice(start, start + self._batch) for start in range(0, count, self._batch))

    def _link_keeps_to_hands(self) -> None:
        """List each way that a keep can be rolled into a hand, keep by keep, with its chance."""
        sizes = {self.rules.dice - len(keep) for keep in self.keeps}
        throws = {size: _throw_chances(self.rules.faces, size) for size in sizes}
        hands: list[int] = []
        chances: list[float] = []
        starts = []
        for keep in self.keeps:
            starts.append(len(hands))
            ways = throws[self.rules.dice - len(keep)]
            hands += [self.index[tuple(sorted(keep + thrown))] for thrown in ways]
            chances += ways.values()
        self.link_start: Ints = np.array(starts)
        self.link_hand: Ints = np.array(hands)
        self.link_chance: Floats = np.array(chances)
        self.link_keep: Ints = np.repeat(np.arange(self.stop), np.diff([*starts, len(hands)]))

    def expect(self, by_hand: Floats) -> Floats:
        """The average, after rolling from each keep, of values whose last axis is the hand."""
        weighted = by_hand[..., self.link_hand] * self.link_chance
        return np.add.reduceat(weighted, self.link_start, axis=-1)


def _throw_chances(faces: Dice, dice: int) -> dict[Dice, float]:
    weights = Counter(faces)
    chances = {}
    for thrown in combinations_with_replacement(sorted(weights), dice):
        orders = factorial(dice) // prod(map(factorial, Counter(thrown).values()))
        chances[thrown] = orders * prod(weights[face] for face in thrown) / len(faces) ** dice
    return chances


_shared_graph = lru_cache(2)(TurnGraph)


def turn_graph(rules: Rules) -> TurnGraph:
    """The graph for these rules. How the game ends is no part of a turn, so it is left out."""
    with long_task("Listing the rolls"):
        return _shared_graph(replace(rules, target=None, turns=None, finish_round=False))
