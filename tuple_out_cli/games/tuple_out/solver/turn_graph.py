"""A turn graph lists every hand and every choice within one turn, as arrays.

A turn goes back and forth between two kinds of point. At a hand, the player chooses: to stop,
which gives an ending, or to re-roll, which leaves a keep. At a keep, the dice choose: each link
leads to a hand with a known chance. The turn starts at keep 0, where nothing is kept.

The graph is built by asking the rules' own functions, so it has no rules of its own.
"""

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from itertools import combinations_with_replacement
from math import factorial, prod
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tuple_out_cli.core.progress import long_task
from tuple_out_cli.games.tuple_out.bonuses import Ending
from tuple_out_cli.games.tuple_out.flow import Position, after_turn
from tuple_out_cli.games.tuple_out.rules import (
    Dice,
    Hand,
    Numbers,
    Rules,
    every_roll,
    kept_dice,
    legal_moves,
    turn_rules,
)
from tuple_out_cli.games.tuple_out.scoring import judge_roll, score_after
from tuple_out_cli.games.tuple_out.solver.limits import require_solvable_turn

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Bools = NDArray[np.bool_]

# The largest array that is made for one batch has about this many cells.
_BATCH_CELLS = 400_000

# glibc hands freed arrays back to the system, only to fault their pages in again, until it has
# seen one larger block freed. This block is never touched, so it costs nothing.
np.empty(30 * 2**20, np.uint8)


class Stage(NamedTuple):
    """Where rolls are limited, each roll of the turn has these keeps, links and hands to itself."""

    keeps: slice
    links: slice
    hands: slice


_WHOLE_GRAPH = Stage(slice(0, None), slice(0, None), slice(0, None))


class TurnGraph:
    """This holds the hands, keeps, links and endings of a turn, each kind numbered from 0.

    hands, moves [hand]         give each hand and its legal moves. Move 0 is always to stop.
    points [hand]               give what stopping on the hand scores.
    tupled_out, wins [hand]     say whether the hand is a tuple out, and whether it wins the game.
    has_pair [hand]             says whether any two of its dice are alike.
    ending_of [hand]            gives the ending that stopping on the hand makes.
    endings                     is one `Ending` of arrays [ending]. Ending 0 does nothing.
    ending_points [ending]      are its points, which rise.
    keeps [keep]                give the dice that are kept.
    first_hand [keep]           gives the first hand of the stage that the keep is rolled into.
    stop                        is the number of keeps. As a keep, it means that the turn ends.
    options [hand, move]        give the keep that a move leaves. Short rows are padded with `stop`.
    link_keep, link_hand [link] give the two ends of each link, in order of keep.
    link_chance [link]          gives the chance that the keep is rolled into the hand.
    link_start [keep]           gives the keep's first link.
    roll_numbers                give the number of each set of dice within one stage.
    stages                      are empty unless rolls are limited.
    """

    def __init__(self, rules: Rules) -> None:
        require_solvable_turn(rules)
        self.rules = rules
        self._list_hands()
        self._list_endings()
        self._list_keeps()
        self._list_links()
        self.stages = self._find_stages()
        self._batch_size = self._find_batch_size()

    def hand_number(self, hand: Hand) -> int:
        """Give the number of a hand."""
        return (hand.roll - 1) * len(self.roll_numbers) + self.roll_numbers[hand.dice]

    def keeps_of(self, policy: Ints) -> Ints:
        """Turn a policy's moves [..., hand] into the keeps that they leave [..., hand]."""
        keeps: Ints = self.options[np.arange(len(self.hands)), policy]
        return keeps

    def expect(self, by_hand: Floats, stage: Stage = _WHOLE_GRAPH) -> Floats:
        """Average values [..., hand] over the next roll from each keep, giving [..., keep]."""
        by_link = by_hand[..., self.link_hand[stage.links]] * self.link_chance[stage.links]
        starts = self.link_start[stage.keeps] - stage.links.start
        return np.add.reduceat(by_link, starts, axis=-1)

    def after(self, before: Numbers, rules: Rules) -> Ints:
        """Give the score [..., ending] that each ending makes of these scores [...]."""
        return np.asarray(score_after(np.asarray(before)[..., None], self.endings, rules))

    def after_in_a_race(self, before: Numbers, rules: Rules) -> Ints:
        """Give the same as `after`, but the target wherever an ending finishes the race."""
        target = rules.target or 0
        return np.where(self.endings.wins, target, np.minimum(self.after(before, rules), target))

    def gains(self, position: Position, rules: Rules) -> Ints:
        """Give the change [..., ending] that each ending makes to the mover's score."""
        after = after_turn(position, self.endings, rules).position
        return np.asarray(after.scores[position.seat] - position.own_score)

    def batches(self, count: int) -> Iterator[slice]:
        """Split so many separate problems into batches that fit in memory."""
        for start in range(0, count, self._batch_size):
            yield slice(start, start + self._batch_size)

    def _list_hands(self) -> None:
        rules = self.rules
        self.roll_numbers = {dice: number for number, dice in enumerate(every_roll(rules))}
        self.hands: list[Hand] = []
        for roll in range(1, (rules.max_rolls or 1) + 1):
            self.hands += [judge_roll(dice, rules, roll) for dice in self.roll_numbers]
        self.moves = [legal_moves(hand, rules) for hand in self.hands]
        self.move_count = sum(len(moves) for moves in self.moves)
        self.tupled_out: Bools = np.array([hand.tupled_out for hand in self.hands])
        self.wins: Bools = np.array([hand.wins for hand in self.hands])
        self.has_pair: Bools = np.array([len(set(hand.dice)) < rules.dice for hand in self.hands])
        self.has_wins = bool(self.wins.any())
        self.points = np.array([hand.points for hand in self.hands], np.int64)

    def _list_endings(self) -> None:
        endings = sorted({Ending(), *(hand.ending for hand in self.hands)})
        numbers = {ending: number for number, ending in enumerate(endings)}
        self.ending_of: Ints = np.array([numbers[hand.ending] for hand in self.hands])
        self.ending_list = endings
        self.ending_points = np.array([ending.points for ending in endings], np.int64)
        # An effect that no ending has stays one plain value, which costs `after_turn` nothing.
        _, *effects = zip(*endings, strict=True)
        columns: list[Numbers] = [np.array(each) if any(each) else each[0] for each in effects]
        self.endings = Ending._make([self.ending_points, *columns])
        self.has_penalties = bool(np.any(self.endings.penalty))
        self.best_points = int(self.ending_points[-1])

    def _list_keeps(self) -> None:
        # A keep is known by its dice and by the stage that it is rolled into.
        numbers: dict[tuple[Dice, int], int] = {((), 0): 0}
        rerolls_by_hand = []
        for hand, moves in zip(self.hands, self.moves, strict=True):
            next_stage = hand.roll if self.rules.max_rolls else 0
            rerolls = []
            for move in moves[1:]:
                keep = (kept_dice(hand, move, self.rules), next_stage)
                rerolls.append(numbers.setdefault(keep, len(numbers)))
            rerolls_by_hand.append(rerolls)
        self.keeps = [dice for dice, _ in numbers]
        self.first_hand: Ints = np.array([stage * len(self.roll_numbers) for _, stage in numbers])
        self.stop = len(numbers)
        most_moves = max(len(moves) for moves in self.moves)
        self.options: Ints = np.full((len(self.hands), most_moves), self.stop, np.intp)
        for hand_number, rerolls in enumerate(rerolls_by_hand):
            self.options[hand_number, 1 : 1 + len(rerolls)] = rerolls

    def _list_links(self) -> None:
        dice = self.rules.dice
        throw_sizes = {dice - len(kept) for kept in self.keeps}
        throws = {size: _throw_chances(self.rules.faces, size) for size in throw_sizes}
        # The same dice are kept in every stage, so what they are rolled into is found only once.
        rolls_from: dict[Dice, list[int]] = {}
        starts = []
        rolls: list[int] = []
        chances: list[float] = []
        for kept in self.keeps:
            throw_chances = throws[dice - len(kept)]
            if kept not in rolls_from:
                rolls_from[kept] = [
                    self.roll_numbers[tuple(sorted(kept + thrown))] for thrown in throw_chances
                ]
            starts.append(len(rolls))
            rolls += rolls_from[kept]
            chances += throw_chances.values()
        link_counts = np.diff([*starts, len(rolls)])
        self.link_start: Ints = np.array(starts)
        self.link_chance: Floats = np.array(chances)
        self.link_keep: Ints = np.repeat(np.arange(self.stop), link_counts)
        self.link_hand: Ints = np.array(rolls) + self.first_hand[self.link_keep]

    def _find_stages(self) -> list[Stage]:
        if not self.rules.max_rolls:
            return []
        first_hands, first_keeps = np.unique(self.first_hand, return_index=True)
        keep_edges = [*first_keeps.tolist(), self.stop]
        link_edges = [*self.link_start[first_keeps].tolist(), len(self.link_hand)]
        stages = []
        for number, first_hand in enumerate(first_hands):
            keeps = slice(keep_edges[number], keep_edges[number + 1])
            links = slice(link_edges[number], link_edges[number + 1])
            hands = slice(first_hand, first_hand + len(self.roll_numbers))
            stages.append(Stage(keeps, links, hands))
        return stages

    def _find_batch_size(self) -> int:
        cells = max(len(self.link_hand), self.options.size)
        if not self.stages:
            # Such a turn is valued by a linear system, with an equation for each keep in use.
            equations = min(self.stop, len(self.hands))
            cells = max(cells, equations**2)
        return max(1, _BATCH_CELLS // cells)


def _throw_chances(faces: Dice, dice: int) -> dict[Dice, float]:
    """Give the chance of each way that so many dice can fall, their order aside."""
    weights = Counter(faces)
    chances = {}
    for thrown in combinations_with_replacement(sorted(weights), dice):
        repeats = Counter(thrown).values()
        orders = factorial(dice) // prod(map(factorial, repeats))
        weight = prod(weights[face] for face in thrown)
        chances[thrown] = orders * weight / len(faces) ** dice
    return chances


_shared_graph = lru_cache(3)(TurnGraph)


def turn_graph(rules: Rules) -> TurnGraph:
    """Give the graph for these rules, shared with all that differ only in what follows a turn."""
    with long_task("Listing the rolls"):
        return _shared_graph(turn_rules(rules))
