"""This shares a run among worker processes. Its games come back in order, however many work."""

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
from itertools import islice
from multiprocessing.util import Finalize
from typing import Any, NamedTuple, TypeVar

from tuple_out_cli.core.errors import TupleOutError
from tuple_out_cli.core.programs.program import check_for_shortage
from tuple_out_cli.core.progress import watched_by
from tuple_out_cli.core.signals import stop_signals
from tuple_out_cli.table.run import AnyRun
from tuple_out_cli.table.table import Table

_WAIT_SECONDS = 0.1  # Windows cannot interrupt a wait, so none may be long.

Task = TypeVar("Task")
Piece = TypeVar("Piece")
# A starter gets a worker ready, and gives the function that does one task.
Starter = Callable[[Table], Callable[[Task], Iterator[Piece]]]


class _Done(NamedTuple):
    pieces: list[Any]
    error: TupleOutError | None
    seconds: float


class _Worker:
    """This holds a worker's bots, and does the worker's part in an orderly stop."""

    current: "_Worker"

    def __init__(self, run: AnyRun, start: Starter[Any, Any]) -> None:
        _Worker.current = self
        self._run = run
        self._start = start
        self._play: Callable[[Any], Iterator[Any]] | None = None
        self._bots = ExitStack()
        self._busy = False
        self._stopping = False
        os.dup2(2, 1)  # Only the parent writes data, whatever a bot may print.
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to act on.
        for number in stop_signals():
            signal.signal(number, self._stop)
        Finalize(None, self._bots.close, exitpriority=0)  # A forked worker never runs `atexit`.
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

    def work(self, task: object) -> _Done:
        pieces: list[Any] = []
        failure = None
        start = time.monotonic()
        with suppress(KeyboardInterrupt):
            try:
                self._busy = True
                if not self._stopping:
                    if self._play is None:
                        table = self._bots.enter_context(Table(self._run))
                        self._play = self._start(table)
                        start = time.monotonic()
                    for piece in self._play(task):
                        pieces.append(piece)  # Those before a failure are kept.
            except TupleOutError as error:
                failure = error
                self._stopping = True
            finally:
                self._busy = False
        if self._stopping:
            self._bots.close()
        return _Done(pieces, failure, time.monotonic() - start)


def _work(task: object) -> _Done:
    with watched_by(None):  # Only the parent shows progress.
        return _Worker.current.work(task)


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


def pooled(
    run: AnyRun,
    start: Starter[Task, Piece],
    tasks: Iterator[Task],
    jobs: int,
    timed: Callable[[Task, float], None],
) -> Generator[Piece, None, None]:
    """Give the tasks' pieces in order. Tasks are drawn only a few ahead, and are `timed`."""
    others = set(multiprocessing.active_children())
    pool = None
    pending: deque[tuple[Task, Future[_Done]]] = deque()
    try:
        pool = ProcessPoolExecutor(jobs, initializer=_Worker, initargs=(run, start))
        while True:
            for task in islice(tasks, 2 * jobs - len(pending)):
                with _ctrl_c_held_back():
                    pending.append((task, pool.submit(_work, task)))
            if not pending:
                return
            task, future = pending.popleft()
            while not wait([future], _WAIT_SECONDS).done:
                pass
            done = future.result()
            yield from done.pieces
            if done.error:
                raise done.error
            timed(task, done.seconds)
    except BaseException as error:
        for worker in set(multiprocessing.active_children()) - others:
            worker.terminate()
        if isinstance(error, BrokenProcessPool):
            raise TupleOutError(
                "A worker process died.", tip="To see why, try --jobs 1."
            ) from error
        if isinstance(error, OSError):
            check_for_shortage(error)
        raise
    finally:
        if pool is not None:
            pool.shutdown(cancel_futures=True)
        # A pool that could start only some of its workers would leave them waiting for ever.
        for worker in set(multiprocessing.active_children()) - others:
            worker.kill()
