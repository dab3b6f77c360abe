"""Choosing how many processes play a run."""

import os
import sys
from collections.abc import Generator

from tuple_out_cli.runs.runners import Group, Runner
from tuple_out_cli.runs.seating import Seating

_MOST_WORKERS = 61 if sys.platform == "win32" else 256  # Windows cannot wait on more


def run_groups(seating: Seating, runner: Runner) -> Generator[Group, None, None]:
    """The run's games in order. By default a long run of built-in bots uses every core."""
    run = seating.run
    if (jobs := run.jobs) is None:
        is_short = len(run.numbers) < run.game.worth_sharing * runner.speed_up
        jobs = 1 if run.has_own_bots or is_short else _cores()
    jobs = min(jobs, _MOST_WORKERS, len(run.numbers))
    if jobs == 1 or run.script is not None:  # each game's script starts where the last one stopped
        yield from runner.start(seating)(run.numbers)
    else:
        from tuple_out_cli.runs.workers import pooled_groups

        yield from pooled_groups(run, runner, jobs)


def _cores() -> int:
    if sys.platform == "linux":  # where a scheduler such as Slurm may grant only some of them
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
