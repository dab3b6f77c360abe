"""Work that may keep somebody waiting. The library announces it, and a screen may show it."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar

Report = Callable[[float], None]  # told the share of the work that is done, from 0 to 1
Watcher = Callable[[str], AbstractContextManager[Report]]  # given what the work is called

_watcher: ContextVar[Watcher | None] = ContextVar("watcher", default=None)


def long_task(label: str) -> AbstractContextManager[Report]:
    watcher = _watcher.get()
    return nullcontext(lambda _: None) if watcher is None else watcher(label)


@contextmanager
def watched_by(watcher: Watcher | None) -> Iterator[None]:
    """Show the long tasks of this block so or, with None, not at all."""
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)


def part_of(report: Report, place: int, parts: int) -> Report:
    """The report for one of several equal parts of the work."""
    return lambda share: report((place + share) / parts)
