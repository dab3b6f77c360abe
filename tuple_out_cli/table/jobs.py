"""Dividing a run's work: how many processes play it, and in pieces of what size."""

import os
import sys
from collections.abc import Iterator
from math import inf

from tuple_out_cli.table.run import AnyRun

_MOST_WORKERS = 61 if sys.platform == "win32" else 256  # Windows cannot wait on more


def jobs_for(run: AnyRun, is_worth_sharing: bool) -> int:
    return min(run.jobs or (_cores() if is_worth_sharing else 1), _MOST_WORKERS)


def _cores() -> int:
    if sys.platform == "linux":  # where a scheduler such as Slurm may grant only some of them
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


_PIECE_SECONDS = 0.2
_MOST_GROWTH = 64


class Pacer:
    def __init__(self, most: int, seconds: float = _PIECE_SECONDS) -> None:
        self.size = 1
        self._most, self._seconds = most, seconds
        self._quickest = inf

    def pieces(self, numbers: range) -> Iterator[range]:
        while piece := numbers[: self.size]:
            numbers = numbers[len(piece) :]
            yield piece

    def learn(self, games: int, seconds: float) -> None:
        """A piece may take a few times the quickest, or its fixed cost would be most of it."""
        self._quickest = min(self._quickest, seconds)
        allowed = max(self._seconds, 3 * self._quickest)
        fitting = int(games * allowed / max(seconds, 1e-6))
        self.size = max(1, min(fitting, _MOST_GROWTH * games, self._most))
