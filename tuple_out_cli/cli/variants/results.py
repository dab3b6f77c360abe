"""Gathering analyses that come one by one."""

from collections.abc import Callable, Iterable, Sequence
from typing import Protocol, TypeVar

from tuple_out_cli.core.text import counted
from tuple_out_cli.screens.terminal import warn


class Doubted(Protocol):
    @property
    def doubts(self) -> Sequence[str]: ...


Analyzed = TypeVar("Analyzed", bound=Doubted)


def gather(results: Iterable[Analyzed], show: Callable[[list[Analyzed]], None]) -> None:
    """Show them all with any doubts about their rules or, after Ctrl-C, those finished."""
    finished: list[Analyzed] = []
    try:
        for result in results:
            finished.append(result)
    except KeyboardInterrupt:
        warn(f"{counted(len(finished), 'analysis was', 'analyses were')} finished.", "Stopped")
        if finished:
            show(finished)
        raise
    for doubt in dict.fromkeys(doubt for result in finished for doubt in result.doubts):
        warn(doubt)
    show(finished)
