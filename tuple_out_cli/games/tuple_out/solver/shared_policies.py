"""Shared policies give the best play for very many turns at once.

The 125,000 positions of a three-player race need only some hundreds of different policies. So a
library keeps those that have been found, and a position is dealt with in three steps:

1. Pick the best policy in the library. Each is kept as its chance of each ending, so one matrix
   product values every policy in every position.
2. Check the pick. A swap changes the move for one hand, and a policy is the best there is if no
   swap gains anything. Each swap is kept as its change to the chances, so this is a product too.
3. If the check fails, ask the turn solver, and add its answer to the library.

The worths that these products take have an extra last column of ones. It meets a constant in the
last place of each policy and of each swap, which is how ties are broken within the product.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from tuple_out_cli.games.tuple_out.solver import turn_solver as turn
from tuple_out_cli.games.tuple_out.solver.turn_graph import Bools, Floats, Ints, TurnGraph

# Given some rows of the worths, this gives all that hangs on each ending [row, ending, figure].
Stakes = Callable[[Ints], Floats]

_MOST_POLICIES = 500
# With room for fewer policies than this, keeping them costs more than it saves.
_FEWEST_POLICIES = 50
_LIBRARY_CELLS = 8_000_000
_BATCH_CELLS = 1_500_000
# In a lesson, a sample of the positions that no known policy suits is solved for the library.
_LESSONS = 3
_SAMPLE_SIZE = 40
# Each roll costs this much in a pick, so of two equal policies the quicker is picked.
_ROLL_COST = 1e-12
# A tie may be broken either way if that moves no stake by more than this.
_HARMLESS = 1e-7
# When the endings differ in worth by this much, moves tie exactly or not at all.
_CLEAR_SPREAD = 1e-3


class _Picks(NamedTuple):
    """These arrays [position] give the best known policy for each position, and how good it is."""

    slots: Ints
    is_right: Bools  # The policy is the one that a bot would play.
    is_close: Bools  # The policy is right, or is wrong only in how it breaks ties.


class _Answer(NamedTuple):
    """This is the play for some rows: either slots in the library, or policies solved for them."""

    rows: Ints
    slots: Ints | None = None
    solved: Ints | None = None


class SharedPolicies:
    """This is a library of policies for one graph. When it is full, the longest unused one goes."""

    def __init__(self, graph: TurnGraph) -> None:
        self._graph = graph
        self._cautious_chances = turn.cautious_chances(graph)
        # A hand has one swap for each re-roll. The swap for the re-roll that it makes is to stop.
        self._swap_hands, rerolls = np.nonzero(graph.options[:, 1:] != graph.stop)
        self._swap_moves = rerolls + 1
        swaps = len(self._swap_hands)
        endings = len(graph.ending_points)

        cells_each = endings * max(swaps, len(graph.link_hand))
        room = min(_MOST_POLICIES, _LIBRARY_CELLS // cells_each)
        if room < _FEWEST_POLICIES or swaps == 0:
            room = 0
        self._room = room
        self._batch_size = max(_SAMPLE_SIZE, _BATCH_CELLS // max(swaps, room, 1))

        # The first axis of each array is the slot that a policy is kept in.
        self._known: set[bytes] = set()
        self._policies = np.zeros((room, len(graph.hands)), np.intp)
        self._chances = np.zeros((room, endings + 1))
        self._swaps = np.zeros((room, endings + 1, swaps))
        self._last_used = np.zeros(room, np.intp)
        self._clock = 0

    def policies(self, worth: Floats) -> tuple[Ints, Ints]:
        """Give the policies of `best_play` for worth [position, ending].

        Many positions share one, so they come as a list [policy, hand] and an index [position].
        """
        listed = [turn.always_stop(self._graph, 1)]
        indexes = np.zeros(len(worth), np.intp)
        for rows, slots, solved in self._answers(worth, None):
            listed_before = sum(map(len, listed))
            if solved is None:
                assert slots is not None
                used_slots, which = np.unique(slots, return_inverse=True)
                listed.append(self._policies[used_slots])
            else:
                which = np.arange(len(rows))
                listed.append(solved)
            indexes[rows] = listed_before + which
        return np.concatenate(listed), indexes

    def chances(self, worth: Floats, stakes: Stakes) -> Floats:
        """Give the chances [position, ending] that best play brings for worth [position, ending].

        Ties are broken as a bot would break them, wherever that moves one of the stakes.
        """
        chances = np.repeat(self._cautious_chances, len(worth), axis=0)
        for rows, slots, solved in self._answers(worth, stakes):
            if solved is None:
                chances[rows] = self._chances[slots, :-1]
            else:
                chances[rows] = turn.ending_chances(self._graph, solved)
        return chances

    def guess(self, worth: Floats) -> Floats | None:
        """Give the chances [position, ending] of the best known policies, without checking them."""
        if not self._known:
            return None
        parts = np.array_split(worth, self._batch_count(len(worth)))
        slots = [self._pick(_with_ones(part)) for part in parts]
        return self._chances[np.concatenate(slots), :-1]

    def _answers(self, worth: Floats, stakes: Stakes | None) -> Iterator[_Answer]:
        """Yield the best play for the rows of worth [position, ending], a group at a time.

        A slot may be given to another policy as soon as the next group is asked for. Rows where
        nothing can be gained are left out, since a bot stops there.
        """
        contested = np.flatnonzero(np.ptp(worth, axis=1) > turn.TIE / 2)
        lessons = _LESSONS if self._room else 0
        left_over = []
        for rows in np.array_split(contested, self._batch_count(len(contested))):
            for _ in range(lessons):
                if self._known and len(rows):
                    picks = self._pick_and_check(worth, rows, stakes)
                    yield _Answer(rows[picks.is_right], slots=picks.slots[picks.is_right])
                    left_over.append(rows[picks.is_close & ~picks.is_right])
                    rows = rows[~picks.is_close]
                if len(rows):
                    sample = slice(None, None, len(rows) // _SAMPLE_SIZE + 1)
                    solved = self._solve(worth[rows[sample]])
                    yield _Answer(rows[sample], solved=solved)
                    self._learn(solved)
                    rows = np.delete(rows, sample)
            left_over.append(rows)

        unsolved = np.concatenate(left_over)
        for batch in self._graph.batches(len(unsolved)):
            rows = unsolved[batch]
            solved = self._solve(worth[rows])
            yield _Answer(rows, solved=solved)
            if self._room:
                # A tie that is exact will come again, so the policy that breaks it is kept.
                is_clear = np.ptp(worth[rows], axis=1) > _CLEAR_SPREAD
                self._learn(solved[is_clear][:_SAMPLE_SIZE])

    def _batch_count(self, positions: int) -> int:
        return positions // self._batch_size + 1

    def _pick(self, worth_and_one: Floats) -> Ints:
        """Give the slot of the best known policy for each position."""
        values = worth_and_one @ self._chances[: len(self._known)].T
        slots: Ints = values.argmax(axis=1)
        return slots

    def _pick_and_check(self, worth: Floats, rows: Ints, stakes: Stakes | None) -> _Picks:
        worth_and_one = _with_ones(worth[rows])
        slots = self._pick(worth_and_one)
        self._clock += 1
        self._last_used[slots] = self._clock
        best_gains = self._best_swap_gains(worth_and_one, slots)
        is_right = best_gains <= 0
        is_close = best_gains <= 2 * turn.TIE
        tied = np.flatnonzero(is_close & ~is_right)
        if stakes is not None and len(tied):
            at_stake = stakes(rows[tied])
            is_right[tied] = ~self._some_swap_matters(worth_and_one[tied], slots[tied], at_stake)
        return _Picks(slots, is_right, is_close)

    def _best_swap_gains(self, worth_and_one: Floats, slots: Ints) -> Floats:
        """Give the most that any swap gains in each position, against the policy in its slot."""
        # Sorted by slot, the positions need one product for each policy, and no copy of its swaps.
        order = slots.argsort()
        sorted_worth = worth_and_one[order]
        counts = np.bincount(slots)
        best_gains = np.empty(len(slots))
        start = 0
        for slot in np.flatnonzero(counts).tolist():
            end = start + counts[slot]
            gains = self._swaps[slot].T @ sorted_worth[start:end].T
            best_gains[order[start:end]] = gains.max(axis=0)
            start = end
        return best_gains

    def _some_swap_matters(self, worth_and_one: Floats, slots: Ints, at_stake: Floats) -> Bools:
        """Say in which positions a swap truly gains, or wins a tie in a way that moves a stake."""
        swaps = self._swaps[slots]
        # The gains are [position, swap], and the changes are [position, figure, swap].
        gains = np.matmul(worth_and_one[:, None], swaps)[:, 0]
        true_gains = gains - swaps[:, -1]
        changes = np.abs(np.matmul(at_stake.transpose(0, 2, 1), swaps[:, :-1]))
        moves_a_stake = (gains > 0) & (changes.max(axis=1) > _HARMLESS)
        matters: Bools = ((true_gains > turn.TIE) | moves_a_stake).any(axis=1)
        return matters

    def _solve(self, worth: Floats) -> Ints:
        """Ask the turn solver, starting it from the nearest policies at hand."""
        start = None
        if self._known:
            start = self._policies[self._pick(_with_ones(worth))]
        elif len(worth) > _SAMPLE_SIZE:
            start = np.tile(turn.greedy_play(self._graph).policy, (len(worth), 1))
        return turn.best_play(self._graph, worth, start).policy

    def _learn(self, policies: Ints) -> None:
        """Add to the library each of these policies [batch, hand] that it lacks."""
        graph = self._graph
        different = {policy.tobytes(): policy for policy in policies}
        new = np.array([policy for key, policy in different.items() if key not in self._known])
        if len(new) == 0:
            return
        # With a reward of 1 for one ending in each column, values are the chances of the endings.
        on_stopping = np.eye(len(graph.ending_points))[:, graph.ending_of]
        rewards = np.broadcast_to(on_stopping, (len(new), *on_stopping.shape))
        from_keeps = turn.evaluate(graph, new, rewards)
        roll_counts = turn.landings(graph, new).sum(axis=1)
        for policy, from_keep, roll_count in zip(new, from_keeps, roll_counts, strict=True):
            slot = self._free_slot()
            self._known.add(policy.tobytes())
            self._policies[slot] = policy
            self._last_used[slot] = self._clock + 1
            self._chances[slot, :-1] = from_keep[:, 0].clip(min=0)
            self._chances[slot, -1] = -_ROLL_COST * roll_count
            self._keep_swaps(slot, from_keep, on_stopping)

    def _free_slot(self) -> int:
        if len(self._known) < self._room:
            return len(self._known)
        slot = int(self._last_used.argmin())
        self._known.remove(self._policies[slot].tobytes())
        return slot

    def _keep_swaps(self, slot: int, from_keep: Floats, on_stopping: Floats) -> None:
        """Keep what each swap would do to the chances of the endings, for the policy in a slot.

        The chances are given from each keep [ending, keep], and on stopping [ending, hand].
        """
        graph = self._graph
        hands = self._swap_hands
        # A move leads to one column of these: a keep, or further on a hand that is stopped on.
        outcomes = np.hstack([from_keep, on_stopping])
        stopped = graph.stop + hands
        made = self._policies[slot, hands]
        usual = np.where(made == 0, stopped, graph.options[hands, made])
        swapped = np.where(
            made == self._swap_moves, stopped, graph.options[hands, self._swap_moves]
        )
        self._swaps[slot, :-1] = outcomes[:, swapped] - outcomes[:, usual]
        # Stopping wins a tie, so a re-roll passes the check only if it is clearly the best.
        self._swaps[slot, -1] = np.where(made == 0, -turn.NOISE, turn.TIE + turn.NOISE)


def _with_ones(worth: Floats) -> Floats:
    return np.hstack([worth, np.ones((len(worth), 1))])
