"""The ways to play many games without people, handing them on in groups."""

import time
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple, Protocol

from tuple_out_cli.core.errors import TupleOutError
from tuple_out_cli.core.standings import Standings
from tuple_out_cli.records.record import new_id
from tuple_out_cli.runs.seating import Seating

# A group shares one fsync. These keep that cheap, the output lively and the memory flat.
_GROUP_SECONDS = 0.2
_GROUP_GAMES = 2000


class Group(NamedTuple):
    lines: list[bytes]
    standings: Standings


class GameFailedError(TupleOutError):
    """One game of a run went wrong. All the games before it have been handed on."""

    def __init__(self, cause: str, number: int, tip: str = "") -> None:
        super().__init__(cause, number, tip=tip)
        self.cause = cause
        self.number = number

    def __str__(self) -> str:
        return self.cause


class Runner(Protocol):
    """A way to play a run's games."""

    largest_task: int  # the most games to give a worker at once
    speed_up: int  # about how many times faster than the engine it is

    def start(self, seating: Seating) -> Callable[[range], Iterator[Group]]:
        """Get ready, and give the function that plays the games of given numbers."""


class EngineRunner:
    """Move by move, which serves every game and every bot."""

    largest_task = _GROUP_GAMES
    speed_up = 1

    def __init__(self, keep_lines: bool) -> None:
        self._keep_lines = keep_lines

    def start(self, seating: Seating) -> Callable[[range], Iterator[Group]]:
        return partial(self._play, seating)

    def _play(self, seating: Seating, numbers: range) -> Iterator[Group]:
        """Finished games in order. After a failure or Ctrl-C, they come before the error."""
        run, has_own_bots = seating.run, seating.run.has_own_bots
        lines: list[bytes] = []
        standings = Standings.empty(len(run.players))
        due = time.monotonic() + _GROUP_SECONDS
        for number in numbers:
            try:
                match = seating.play(number)
                if self._keep_lines or has_own_bots:
                    lines.append(seating.record(new_id(), number, match))
                standings.add(match.outcome(), run.starter(number))
                if has_own_bots:
                    seating.tell(lines[-1])
            except KeyboardInterrupt:
                yield Group(lines[: standings.games], standings)
                raise
            except TupleOutError as error:
                yield Group(lines, standings)
                raise GameFailedError(str(error), number, error.tip) from error
            if len(lines) == _GROUP_GAMES or time.monotonic() > due:
                yield Group(lines, standings)
                lines, standings = [], Standings.empty(len(run.players))
                due = time.monotonic() + _GROUP_SECONDS
        yield Group(lines, standings)
