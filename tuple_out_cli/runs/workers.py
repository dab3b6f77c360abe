"""Sharing a run among worker processes. Its games come back in order, however many work on them."""

import multiprocessing
import os
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import ExitStack, suppress
from multiprocessing.util import Finalize
from typing import NamedTuple

from tuple_out_cli.core.errors import TupleOutError
from tuple_out_cli.core.progress import watched_by
from tuple_out_cli.runs.run import AnyRun
from tuple_out_cli.runs.runners import Group, Runner
from tuple_out_cli.runs.seating import Seating

_TASK_SECONDS = 0.2


class _Done(NamedTuple):
    groups: list[Group]
    error: TupleOutError | None
    seconds: float


class _Worker:
    """A worker's bots, and its part in an orderly stop."""

    current: "_Worker"

    def __init__(self, run: AnyRun, runner: Runner) -> None:
        _Worker.current = self
        self._run, self._runner = run, runner
        self._play: Callable[[range], Iterator[Group]] | None = None
        self._bots = ExitStack()
        self._busy = self._stopping = False
        os.dup2(2, 1)  # only the parent writes data, whatever a bot may print
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to act on
        signal.signal(signal.SIGTERM, self._stop)
        Finalize(None, self._bots.close, exitpriority=0)  # a forked worker never runs `atexit`
        threading.Thread(target=self._follow_parent, daemon=True).start()

    def _stop(self, *_: object) -> None:
        """Drop the task, but never die half way through sending a result: the pool would hang."""
        self._stopping = True
        if self._busy:
            self._busy = False
            raise KeyboardInterrupt

    def _follow_parent(self) -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            self._bots.close()
            os._exit(1)

    def work(self, numbers: range) -> _Done:
        groups: list[Group] = []
        failure, start = None, time.monotonic()
        with suppress(KeyboardInterrupt):
            try:
                self._busy = True
                if not self._stopping:
                    if self._play is None:
                        seating = self._bots.enter_context(Seating(self._run))
                        self._play = self._runner.start(seating)
                    for group in self._play(numbers):
                        groups.append(group)  # one by one, to keep those before a failure
            except TupleOutError as error:
                failure, self._stopping = error, True
            finally:
                self._busy = False
        if self._stopping:
            self._bots.close()
        return _Done(groups, failure, time.monotonic() - start)


def _work(numbers: range) -> _Done:
    with watched_by(None):  # only the parent shows progress
        return _Worker.current.work(numbers)


def pooled_groups(run: AnyRun, runner: Runner, jobs: int) -> Generator[Group, None, None]:
    others = set(multiprocessing.active_children())
    pool = ProcessPoolExecutor(jobs, initializer=_Worker, initargs=(run, runner))
    pending: deque[tuple[int, Future[_Done]]] = deque()
    left, size = run.numbers, runner.task_sizes.start
    try:
        while left or pending:
            while left and len(pending) < 2 * jobs:
                pending.append((size, pool.submit(_work, left[:size])))
                left = left[size:]
            games, task = pending.popleft()
            done = task.result()
            yield from done.groups
            if done.error:
                raise done.error
            fitting = int(games * _TASK_SECONDS / max(done.seconds, 1e-3))
            size = max(runner.task_sizes.start, min(fitting, runner.task_sizes.stop))
    except BaseException as error:
        for worker in set(multiprocessing.active_children()) - others:
            worker.terminate()
        if isinstance(error, BrokenProcessPool):
            raise TupleOutError(
                "A worker process died.", tip="To see why, try --jobs 1."
            ) from error
        raise
    finally:
        pool.shutdown(cancel_futures=True)
