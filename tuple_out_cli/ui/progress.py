"""This shows progress bars on standard error, only on a terminal and for work that takes time."""

import sys
import threading
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext
from typing import TYPE_CHECKING

from tuple_out_cli.core.progress import Report, watched_by
from tuple_out_cli.ui.terminal import Terminal

if TYPE_CHECKING:
    from rich.progress import Progress, TaskID

_PATIENCE_SECONDS = 0.4
_TICK_SECONDS = 0.1


class _Task:
    def __init__(self, label: str) -> None:
        self.label = label
        self.due = time.monotonic() + _PATIENCE_SECONDS
        self.share: float | None = None
        self.row: TaskID | None = None

    def report(self, share: float) -> None:
        self.share = share


class ProgressBars:
    """There is a bar for each long task. Bars go by the clock, even if the work never reports."""

    def __init__(self) -> None:
        self._tasks: list[_Task] = []
        self._bars: Progress | None = None
        self._lock = threading.Lock()
        self._ticker: threading.Thread | None = None

    @contextmanager
    def watch(self, label: str) -> Iterator[Report]:
        task = _Task(label)
        with self._lock:
            self._tasks.append(task)
            if self._ticker is None:
                self._ticker = threading.Thread(target=self._tick, daemon=True)
                self._ticker.start()
        try:
            yield task.report
        finally:
            self._finish(task)

    def close(self) -> None:
        """Take down the bars of work that an error left unfinished."""
        for task in list(self._tasks):
            self._finish(task)

    def _tick(self) -> None:
        while True:
            time.sleep(_TICK_SECONDS)
            with self._lock:
                if not self._tasks:
                    self._ticker = None
                    return
                for task in self._tasks:
                    if time.monotonic() > task.due:
                        self._draw(task)

    def _draw(self, task: _Task) -> None:
        if self._bars is None:
            self._bars = _new_bars()
            self._bars.start()
        if task.row is None:
            task.row = self._bars.add_task(task.label, total=None)
        if task.share is not None:
            self._bars.update(task.row, total=1, completed=task.share)

    def _finish(self, task: _Task) -> None:
        with self._lock:
            if task not in self._tasks:
                return
            self._tasks.remove(task)
            if self._bars is None or task.row is None:
                return
            if len(self._bars.tasks) > 1:
                self._bars.remove_task(task.row)
            else:
                self._bars.stop()
                self._bars = None


def _new_bars() -> "Progress":
    from rich.progress import (
        BarColumn,
        Progress,
        TaskProgressColumn,
        TextColumn,
        TimeRemainingColumn,
    )

    label = TextColumn("{task.description}", markup=False)
    columns = (label, BarColumn(), TaskProgressColumn(), TimeRemainingColumn())
    console = Terminal(sys.stderr).console
    return Progress(
        *columns, console=console, transient=True, redirect_stdout=False, redirect_stderr=False
    )


@contextmanager
def progress_shown() -> Iterator[None]:
    with closing(ProgressBars()) as bars, watched_by(bars.watch if sys.stderr.isatty() else None):
        yield


def clear_of_data() -> AbstractContextManager[None]:
    """Show no bars while data streams to the same terminal, because it would tear them."""
    if sys.stdout.isatty():
        return watched_by(None)
    return nullcontext()
