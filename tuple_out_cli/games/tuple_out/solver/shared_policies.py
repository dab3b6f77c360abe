"""The best play for very many turns at once, from the few ways to play that they share.

The 125,000 positions of a three-player race need only some hundreds of policies. Each is kept as
its chances of each ending, so that one matrix product picks a way for every position. The pick is
believed only if no single move would improve it, which is the Bellman equation. The rest are
solved one by one.
"""

from collections.abc import Callable
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from tuple_out_cli.games.tuple_out.solver import turn_solver as turn
from tuple_out_cli.games.tuple_out.solver.turn_graph import Floats, Ints, TurnGraph

# Given some of the positions, what else hangs on each ending there [position, ending, figure].
Stakes = Callable[[Ints], Floats]
_MOST_WAYS = 500
_FEWEST_WAYS = 50  # with room for fewer, keeping them costs more than it saves
_LIBRARY_CELLS = 8_000_000
_BATCH_CELLS = 1_500_000
_SAMPLE = 40
_LESSONS = 3
_HASTE = 1e-12  # of two equal ways, this favours the one with fewer rolls
_HARMLESS = 1e-7
_CLEAR = 1e-3  # with so much to play for, moves tie exactly or not at all


class SharedPolicies:
    def __init__(self, graph: TurnGraph) -> None:
        self._graph, endings = graph, len(graph.ending_points)
        self._hand, self._move = np.nonzero(graph.options[:, 1:] != graph.stop)
        self._move += 1
        cells = endings * max(len(self._hand), len(graph.link_hand))
        room = min(_MOST_WAYS, _LIBRARY_CELLS // cells)
        self._room = room if room >= _FEWEST_WAYS and len(self._hand) else 0
        self._first_roll = turn.cautious_chances(graph)
        self._known: dict[bytes, int] = {}
        self._policies = np.zeros((self._room, len(graph.hands)), np.intp)
        # The last column of these two meets a 1 after each position's worths.
        self._chances = np.zeros((self._room, endings + 1))
        self._swaps = np.zeros((self._room, endings + 1, len(self._hand)))
        self._last_used, self._clock = np.zeros(self._room, np.intp), 0
        self._batch = max(_SAMPLE, _BATCH_CELLS // max(len(self._hand), self._room, 1))

    def guess(self, worth: Floats) -> Floats | None:
        """The chances of each ending by the best way known, which need not be the best there is."""
        if not self._known:
            return None
        parts = np.array_split(worth, len(worth) // self._batch + 1)
        return self._chances[np.concatenate([self._pick(_with_ones(part)) for part in parts]), :-1]

    def policies(self, worth: Floats) -> Ints:
        """The very policies that `best_play` gives."""
        return self._play(worth, None, with_policies=True)[0]

    def chances(self, worth: Floats, stakes: Stakes) -> Floats:
        """The chances of each ending. Ties are broken as a bot would, where that moves a stake."""
        return self._play(worth, stakes, with_policies=False)[1]

    def _play(
        self, worth: Floats, stakes: Stakes | None, with_policies: bool
    ) -> tuple[Ints, Floats]:
        graph = self._graph
        policies = turn.always_stop(graph, len(worth) if with_policies else 0)
        chances = np.empty(worth.shape)

        # Where nothing can be gained, a bot stops.
        is_moot = np.ptp(worth, axis=1) <= turn.TIE / 2
        chances[is_moot] = self._first_roll

        def solve(rows: Ints) -> Ints:
            found = self._solve(worth[rows])
            if with_policies:
                policies[rows] = found
            else:
                chances[rows] = turn.ending_chances(graph, found)
            return found

        going, left = np.flatnonzero(~is_moot), []
        for rows in np.array_split(going, len(going) // self._batch + 1):
            for _ in range(_LESSONS if self._room else 0):
                if self._known and len(rows):
                    ways, is_right, is_close = self._try(worth[rows], rows, stakes)
                    if with_policies:
                        policies[rows[is_right]] = self._policies[ways[is_right]]
                    else:
                        chances[rows[is_right]] = self._chances[ways[is_right], :-1]
                    left.append(rows[is_close & ~is_right])
                    rows = rows[~is_close]
                if len(rows):
                    sample = slice(None, None, len(rows) // _SAMPLE + 1)
                    self._learn(solve(rows[sample]))
                    rows = np.delete(rows, sample)
            left.append(rows)
        rest = np.concatenate(left)
        for batch in graph.batches(len(rest)):
            found = solve(rest[batch])
            if self._room:  # a tie that is exact will come again
                self._learn(found[np.ptp(worth[rest[batch]], axis=1) > _CLEAR][:_SAMPLE])
        return policies, chances

    def _pick(self, worth_and_one: Floats) -> Ints:
        ways: Ints = (worth_and_one @ self._chances[: len(self._known)].T).argmax(axis=1)
        return ways

    def _try(
        self, worth: Floats, rows: Ints, stakes: Stakes | None
    ) -> tuple[Ints, NDArray[np.bool_], NDArray[np.bool_]]:
        """Each position's best known way, whether it is right, and whether it is but for ties."""
        worth = _with_ones(worth)
        ways = self._pick(worth)
        order = ways.argsort(kind="stable")
        used, starts = np.unique(ways[order], return_index=True)
        self._clock += 1
        self._last_used[used] = self._clock
        in_order, gains = worth[order], np.empty((len(worth), len(self._hand)))
        for way, (start, end) in zip(used, pairwise([*starts.tolist(), len(ways)]), strict=True):
            np.dot(in_order[start:end], self._swaps[way], out=gains[start:end])
        worst = np.empty(len(ways))
        worst[order] = gains.max(axis=1)
        is_right, is_close = worst <= 0, worst <= 2 * turn.TIE
        if stakes is not None and len(tied := np.flatnonzero(~is_right & is_close)):
            swaps = self._swaps[ways[tied]]
            gains = np.matmul(worth[tied, None], swaps)[:, 0]
            moved = np.abs(np.matmul(stakes(rows[tied]).transpose(0, 2, 1), swaps[:, :-1]))
            matters = (gains - swaps[:, -1] > turn.TIE) | (gains > 0) & (
                moved.max(axis=1) > _HARMLESS
            )
            is_right[tied] = ~matters.any(axis=1)
        return ways, is_right, is_close

    def _solve(self, worth: Floats) -> Ints:
        start = self._policies[self._pick(_with_ones(worth))] if self._known else None
        if start is None and worth.size > _SAMPLE * worth.shape[1]:
            start = np.tile(turn.greedy_play(self._graph).policy, (len(worth), 1))
        return turn.best_play(self._graph, worth, start).policy

    def _learn(self, policies: Ints) -> None:
        """Keep each way with what every swap of one move would do to the chances of each ending."""
        graph, endings = self._graph, len(self._graph.ending_points)
        found = {policy.tobytes(): policy for policy in policies}
        policies = np.array([policy for key, policy in found.items() if key not in self._known])
        if not len(policies):
            return
        stopping = np.eye(endings)[:, graph.ending_of]
        rewards = np.broadcast_to(stopping, (len(policies), *stopping.shape))
        from_keeps = turn.evaluate(graph, policies, rewards)
        rolls = turn.landings(graph, policies).sum(axis=1)
        for policy, by_keep, roll_count in zip(policies, from_keeps, rolls, strict=True):
            way = len(self._known)
            if way == self._room:
                way = int(self._last_used.argmin())
                del self._known[self._policies[way].tobytes()]
            self._known[policy.tobytes()], self._policies[way] = way, policy
            self._last_used[way] = self._clock + 1
            self._chances[way] = [*by_keep[:, 0].clip(0), -_HASTE * roll_count]
            # A hand has as many swaps as re-rolls: stopping takes the place of the one it makes.
            outcomes = np.hstack([by_keep, stopping])
            hand, made = self._hand, policy[self._hand]
            stop = graph.stop + hand
            chosen = np.where(made == 0, stop, graph.options[hand, made])
            other = np.where(made == self._move, stop, graph.options[hand, self._move])
            self._swaps[way, :-1] = outcomes[:, other] - outcomes[:, chosen]
            # Stopping wins a tie, and a re-roll has to be clearly the best.
            self._swaps[way, -1] = np.where(made == 0, -turn.NOISE, turn.TIE + turn.NOISE)


def _with_ones(worth: Floats) -> Floats:
    return np.hstack([worth, np.ones((len(worth), 1))])
