"""Sharing a run among worker processes. Its games come back in order, however many work on them."""

import multiprocessing
import os
import signal
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import ExitStack, contextmanager, suppress
from multiprocessing.util import Finalize
from typing import NamedTuple

from tuple_out_cli.core.errors import TupleOutError
from tuple_out_cli.core.progress import watched_by
from tuple_out_cli.core.signals import stop_signals
from tuple_out_cli.runs.pacing import Pacer
from tuple_out_cli.runs.run import AnyRun
from tuple_out_cli.runs.runners import Group, Runner
from tuple_out_cli.runs.seating import Seating

_WAIT_SECONDS = 0.1  # Windows cannot interrupt a wait, so none may be long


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
        for number in stop_signals():
            signal.signal(number, self._stop)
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
                        start = time.monotonic()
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


@contextmanager
def _ctrl_c_held_back() -> Iterator[None]:
    """Workers that start now inherit this, so Ctrl-C cannot hit one before it is ready for it."""
    if sys.platform == "win32":
        import ctypes

        ctypes.windll.kernel32.SetConsoleCtrlHandler(None, True)
        try:
            yield
        finally:
            ctypes.windll.kernel32.SetConsoleCtrlHandler(None, False)
    else:
        usual = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        try:
            yield
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, usual)


def pooled_groups(run: AnyRun, runner: Runner, jobs: int) -> Generator[Group, None, None]:
    others = set(multiprocessing.active_children())
    pool = ProcessPoolExecutor(jobs, initializer=_Worker, initargs=(run, runner))
    pending: deque[tuple[int, Future[_Done]]] = deque()
    left, pacer = run.numbers, Pacer(runner.largest_task)
    try:
        while left or pending:
            while left and len(pending) < 2 * jobs:
                with _ctrl_c_held_back():
                    pending.append((pacer.size, pool.submit(_work, left[: pacer.size])))
                left = left[pacer.size :]
            games, task = pending.popleft()
            while not wait([task], _WAIT_SECONDS).done:
                pass
            done = task.result()
            yield from done.groups
            if done.error:
                raise done.error
            pacer.learn(games, done.seconds)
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
