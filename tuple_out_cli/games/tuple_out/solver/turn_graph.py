"""Every position and choice within one turn, as arrays built from the rules' own functions."""

from collections import Counter
from collections.abc import Iterator
from enum import Enum, auto
from functools import lru_cache
from itertools import combinations_with_replacement, pairwise
from math import factorial, prod
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from tuple_out_cli.core.progress import long_task
from tuple_out_cli.games.tuple_out.rules import (
    Dice,
    Hand,
    Numbers,
    Rules,
    every_roll,
    judge,
    kept_dice,
    legal_moves,
    score_after,
    simply_adds,
)
from tuple_out_cli.games.tuple_out.solver.limits import UnsolvableError, require_solvable_turn

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
_BATCH_CELLS = 400_000
_SCORES_TRIED = 1000

# glibc hands freed arrays back to the system, only to fault their pages in again, until it has
# seen one larger block freed. This one is never touched, so it costs nothing.
np.empty(30 * 2**20, np.uint8)


class Stage(NamedTuple):
    """The part of a graph that belongs to one roll of the turn."""

    keeps: slice
    links: slice
    hands: slice


_WHOLE = Stage(slice(0, None), slice(0, None), slice(0, None))


class Scoring(Enum):
    """What turns do to a score."""

    ADDS = auto()
    RISES = auto()
    FALLS = auto()


class TurnGraph:
    """Hands are full sets of dice. Keeps are what a re-roll leaves; keep 0, nothing, starts a turn.

    `options[hand, n]` is the keep of that hand's move n. Stopping, which is move 0, and the
    padding after a hand's last move both hold `stop`, one more than the last keep.

    Where rolls are limited, each roll of the turn has hands and keeps of its own: a stage.
    """

    def __init__(self, rules: Rules) -> None:
        require_solvable_turn(rules)
        self.rules = rules
        rolls = list(every_roll(rules))
        self.index = {dice: place for place, dice in enumerate(rolls)}
        numbers = range(1, (rules.max_rolls or 1) + 1)
        self.hands = [judge(dice, rules, number) for number in numbers for dice in rolls]
        self.moves = [legal_moves(hand, rules) for hand in self.hands]
        self.tupled_out = np.array([hand.tupled_out for hand in self.hands])
        self.points = np.array([hand.points for hand in self.hands], dtype=np.int64)
        self.penalties = np.array([hand.penalty for hand in self.hands], dtype=np.int64)
        # The different points and penalties that a turn ends with. Ending 0 has none of either.
        endings = sorted({(0, 0), *((hand.points, hand.penalty) for hand in self.hands)})
        self.ending_points, self.ending_penalties = np.array(endings, dtype=np.int64).T.copy()
        places = {ending: place for place, ending in enumerate(endings)}
        self.ending_of = np.array([places[hand.points, hand.penalty] for hand in self.hands])
        self.best_points = endings[-1][0]

        keeps: dict[tuple[Dice, int], int] = {((), 0): 0}
        leads_to = [
            [
                keeps.setdefault(
                    (kept_dice(hand, move, rules), self._stage_after(hand)), len(keeps)
                )
                for move in moves[1:]
            ]
            for hand, moves in zip(self.hands, self.moves, strict=True)
        ]
        self.keeps = [kept for kept, _ in keeps]
        self.first_hand: Ints = np.array([stage * len(rolls) for _, stage in keeps])  # by keep
        self.stop = len(keeps)
        self.options = np.full((len(self.hands), max(map(len, self.moves))), self.stop, np.intp)
        for place, row in enumerate(leads_to):
            self.options[place, 1 : 1 + len(row)] = row
        self.move_count = sum(map(len, self.moves))
        self._link_keeps_to_hands()
        self.stages = self._find_stages() if rules.max_rolls else []
        system = 0 if self.stages else min(self.stop, len(self.hands)) ** 2
        self._batch = max(1, _BATCH_CELLS // max(len(self.link_hand), self.options.size, system))

    def place(self, hand: Hand) -> int:
        return (hand.roll - 1) * len(self.index) + self.index[hand.dice]

    def keeps_of(self, policy: Ints) -> Ints:
        """Where each hand's move leads."""
        keeps: Ints = self.options[np.arange(len(self.hands)), policy]
        return keeps

    def after(self, before: Numbers, rules: Rules) -> Ints:
        """The score that each ending, along a new last axis, makes of these scores."""
        scores = np.asarray(before)[..., None]
        after: Ints = score_after(scores, self.ending_points, self.ending_penalties, rules)
        return after

    def gains(self, before: int, rules: Rules) -> tuple[int, ...]:
        return tuple((self.after(before, rules) - before).tolist())

    def scoring(self, rules: Rules) -> Scoring:
        """The rules are asked, so that a new one cannot be taken for something it is not."""
        scores = np.arange(rules.target or _SCORES_TRIED)
        found = Scoring.ADDS if simply_adds(rules) else Scoring.RISES
        for part in self.batches(len(scores)):
            after = self.after(scores[part], rules)
            gains = after - scores[part, None]
            if after.min() < 0 or gains.max() > self.best_points or gains[:, 0].any():
                raise UnsolvableError(
                    "The solver cannot handle these rules: it needs scores of 0 or more, which "
                    "only a turn's points and penalties change."
                )
            if gains.min() < 0:
                found = Scoring.FALLS
            elif found is Scoring.ADDS and (gains != self.ending_points).any():
                found = Scoring.RISES
        # Two endings with the same points differ on some score, if only past those tried.
        return Scoring.FALLS if self.ending_penalties.any() else found

    def _stage_after(self, hand: Hand) -> int:
        return hand.roll if self.rules.max_rolls else 0

    def _find_stages(self) -> list[Stage]:
        firsts, keep_edges = np.unique(self.first_hand, return_index=True)
        keeps = [*keep_edges.tolist(), self.stop]
        links = [*self.link_start[keep_edges].tolist(), len(self.link_hand)]
        return [
            Stage(slice(*kept), slice(*linked), slice(first, first + len(self.index)))
            for kept, linked, first in zip(pairwise(keeps), pairwise(links), firsts, strict=True)
        ]

    def batches(self, count: int) -> Iterator[slice]:
        """Split so many separate problems into batches that fit in memory."""
        return (slice(start, start + self._batch) for start in range(0, count, self._batch))

    def _link_keeps_to_hands(self) -> None:
        """List each way that a keep can be rolled into a hand, keep by keep, with its chance."""
        dice = self.rules.dice
        sizes = {dice - len(keep) for keep in self.keeps}
        throws = {size: _throw_chances(self.rules.faces, size) for size in sizes}
        hands: list[int] = []
        chances: list[float] = []
        starts = []
        reached = {
            keep: [self.index[tuple(sorted(keep + thrown))] for thrown in throws[dice - len(keep)]]
            for keep in set(self.keeps)
        }
        for keep in self.keeps:
            starts.append(len(hands))
            ways = throws[dice - len(keep)]
            hands += reached[keep]
            chances += ways.values()
        self.link_start: Ints = np.array(starts)
        self.link_chance: Floats = np.array(chances)
        self.link_keep: Ints = np.repeat(np.arange(self.stop), np.diff([*starts, len(hands)]))
        self.link_hand: Ints = np.array(hands) + self.first_hand[self.link_keep]

    def expect(self, by_hand: Floats, stage: Stage = _WHOLE) -> Floats:
        """The average, after rolling from each keep, of values whose last axis is the hand."""
        weighted = by_hand[..., self.link_hand[stage.links]] * self.link_chance[stage.links]
        return np.add.reduceat(weighted, self.link_start[stage.keeps] - stage.links.start, axis=-1)


def _throw_chances(faces: Dice, dice: int) -> dict[Dice, float]:
    weights = Counter(faces)
    chances = {}
    for thrown in combinations_with_replacement(sorted(weights), dice):
        orders = factorial(dice) // prod(map(factorial, Counter(thrown).values()))
        chances[thrown] = orders * prod(weights[face] for face in thrown) / len(faces) ** dice
    return chances


_shared_graph = lru_cache(2)(TurnGraph)


def turn_graph(rules: Rules) -> TurnGraph:
    """The graph for these rules. How scores add up and how the game ends are no part of it."""
    with long_task("Listing the rolls"):
        endless = replace(rules, target=None, turns=None, finish_round=False, exact_finish=False)
        return _shared_graph(replace(endless, opening=0))
