"""The library announces work that may keep somebody waiting, and a screen may show it."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar

Report = Callable[[float], None]  # This is told the share of the work that is done.
Watcher = Callable[[str], AbstractContextManager[Report]]  # This is given the work's label.

_watcher: ContextVar[Watcher | None] = ContextVar("watcher", default=None)


def long_task(label: str) -> AbstractContextManager[Report]:
    """Announce the work of a block, which may report its progress from 0 to 1."""
    watcher = _watcher.get()
    if watcher is None:
        return nullcontext(lambda _: None)
    return watcher(label)


@contextmanager
def watched_by(watcher: Watcher | None) -> Iterator[None]:
    """Let this watcher show the long tasks of the block. With None, nothing shows them."""
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)


def part_of(report: Report, index: int, parts: int) -> Report:
    """Give the report for one of several equal parts of the work."""
    return lambda share: report((index + share) / parts)
