"""Progress bars on standard error, shown only on a terminal and only for work that takes time."""

import sys
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import TYPE_CHECKING

from tuple_out_cli.core.progress import Report, watched_by
from tuple_out_cli.screens.terminal import Terminal

if TYPE_CHECKING:
    from rich.progress import Progress, TaskID

_PATIENCE_SECONDS = 0.4


class _Task:
    def __init__(self, label: str) -> None:
        self.label = label
        self.share: float | None = None
        self.row: TaskID | None = None
        self.is_done = False


class ProgressBars:
    """A bar for each long task under way. A timer brings it up, even if the work never reports."""

    def __init__(self) -> None:
        self._bars: Progress | None = None
        self._lock = threading.Lock()

    @contextmanager
    def watch(self, label: str) -> Iterator[Report]:
        task = _Task(label)

        def report(share: float) -> None:
            task.share = share
            if self._bars is not None and task.row is not None:
                self._bars.update(task.row, total=1, completed=share)

        timer = threading.Timer(_PATIENCE_SECONDS, self._show, [task])
        timer.daemon = True
        timer.start()
        try:
            yield report
        finally:
            timer.cancel()
            self._hide(task)

    def _show(self, task: _Task) -> None:
        with self._lock:
            if task.is_done:
                return
            if self._bars is None:
                self._bars = _new_bars()
                self._bars.start()
            total = None if task.share is None else 1
            task.row = self._bars.add_task(task.label, total=total, completed=0)

    def _hide(self, task: _Task) -> None:
        with self._lock:
            task.is_done = True
            if self._bars is None or task.row is None:
                return
            if len(self._bars.tasks) > 1:
                self._bars.remove_task(task.row)
            else:
                self._bars.stop()
                self._bars = None


def _new_bars() -> "Progress":
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TimeRemainingColumn

    columns = ("{task.description}", BarColumn(), TaskProgressColumn(), TimeRemainingColumn())
    console = Terminal(sys.stderr).console
    return Progress(
        *columns, console=console, transient=True, redirect_stdout=False, redirect_stderr=False
    )


def progress_shown() -> AbstractContextManager[None]:
    return watched_by(ProgressBars().watch if sys.stderr.isatty() else None)
