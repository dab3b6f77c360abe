"""A progress bar on standard error, shown only on a terminal and only for work that takes time."""

import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from tuple_out_cli.core.game import Report
from tuple_out_cli.screens.terminal import Terminal

_PATIENCE_SECONDS = 0.4


@contextmanager
def progress(label: str, wanted: bool = True) -> Iterator[Report]:
    due = time.monotonic() + _PATIENCE_SECONDS if wanted and sys.stderr.isatty() else float("inf")
    update: Report | None = None
    with ExitStack() as stack:

        def report(share: float) -> None:
            nonlocal update
            if update is None and time.monotonic() > due:
                update = stack.enter_context(_bar(label))
            if update is not None:
                update(share)

        yield report


@contextmanager
def _bar(label: str) -> Iterator[Report]:
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TimeRemainingColumn

    columns = (label, BarColumn(), TaskProgressColumn(), TimeRemainingColumn())
    console = Terminal(sys.stderr).console
    with Progress(
        *columns, console=console, transient=True, redirect_stdout=False, redirect_stderr=False
    ) as bar:
        task = bar.add_task(label, total=1)
        yield lambda share: bar.update(task, completed=share)


def part_of(report: Report, place: int, parts: int) -> Report:
    """The report for one of several equal parts of the work."""
    return lambda share: report((place + share) / parts)
