"""Choosing how many processes play a run."""

import os
import sys
from collections.abc import Generator

from tuple_out_cli.runs.pacing import Pacer
from tuple_out_cli.runs.run import AnyRun
from tuple_out_cli.runs.runners import Group, Runner
from tuple_out_cli.runs.seating import Seating

_MOST_WORKERS = 61 if sys.platform == "win32" else 256  # Windows cannot wait on more


def run_groups(seating: Seating, runner: Runner) -> Generator[Group, None, None]:
    """The run's games in order. By default a long run of built-in bots uses every core."""
    run = seating.run
    is_long = len(run.numbers) >= run.game.worth_sharing * runner.speed_up
    jobs = min(jobs_for(run, is_long and not run.has_own_bots), len(run.numbers))
    if jobs == 1 or run.script is not None:  # each game's script starts where the last one stopped
        yield from runner.start(seating)(run.numbers)
        return
    from tuple_out_cli.runs.workers import pooled

    pacer = Pacer(runner.largest_task)
    yield from pooled(
        run,
        runner.start,
        pacer.pieces(run.numbers),
        jobs,
        lambda task, seconds: pacer.learn(len(task), seconds),
    )


def jobs_for(run: AnyRun, is_worth_sharing: bool) -> int:
    return min(run.jobs or (_cores() if is_worth_sharing else 1), _MOST_WORKERS)


def _cores() -> int:
    if sys.platform == "linux":  # where a scheduler such as Slurm may grant only some of them
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
