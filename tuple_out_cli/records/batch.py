"""Playing many games without people, and handing them on in groups."""

import time
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple, Protocol

from tuple_out_cli.core.errors import TupleOutError
from tuple_out_cli.core.match import Engine, Match
from tuple_out_cli.core.run import Run
from tuple_out_cli.core.seats import Seat
from tuple_out_cli.core.standings import Standings
from tuple_out_cli.records.record import RecordMaker, new_id

# A group shares one fsync. These keep that cheap, the output lively and the memory flat.
_GROUP_SECONDS = 0.2
_GROUP_GAMES = 2000


class Group(NamedTuple):
    lines: list[bytes]
    standings: Standings


class GameFailedError(TupleOutError):
    """One game of a run went wrong. All the games before it have been handed on."""

    def __init__(self, cause: str, number: int) -> None:
        super().__init__(cause, number)
        self.cause = cause
        self.number = number

    def __str__(self) -> str:
        return self.cause


class Method(Protocol):
    """A way to play a run's games."""

    task_sizes: range  # how few and how many games to give a worker at once
    speed_up: int  # about how many times faster than the engine it is

    def start(self, run: Run, seats: list[Seat]) -> Callable[[range], Iterator[Group]]:
        """Get ready, and give the function that plays the games of given numbers."""


class OnEngine:
    """Move by move, which serves every game and every bot."""

    task_sizes = range(1, _GROUP_GAMES)
    speed_up = 1

    def __init__(self, keep_lines: bool) -> None:
        self._keep_lines = keep_lines

    def start(self, run: Run, seats: list[Seat]) -> Callable[[range], Iterator[Group]]:
        return partial(
            _play_groups, run, seats, run.game.engine(run.rules, len(seats)), self._keep_lines
        )


def _play_groups(
    run: Run, seats: list[Seat], engine: Engine, keep_lines: bool, numbers: range
) -> Iterator[Group]:
    """Finished games in order. After a failure or Ctrl-C, those finished come before the error."""
    records = RecordMaker(run)
    lines: list[bytes] = []
    standings = Standings.empty(len(seats))
    due = time.monotonic() + _GROUP_SECONDS
    for number in numbers:
        try:
            for seat in seats:
                seat.sit(run.seed, number)
            match = Match(engine, run.chance(number))
            match.play(run.in_order(seats, number))
            outcome = engine.outcome(match.state)
            if keep_lines:
                lines.append(records.line(new_id(), number, match, outcome))
            standings.add(outcome, run.starter(number))
        except KeyboardInterrupt:
            yield Group(lines[: standings.games], standings)
            raise
        except TupleOutError as error:
            yield Group(lines, standings)
            raise GameFailedError(str(error), number) from error
        if len(lines) == _GROUP_GAMES or time.monotonic() > due:
            yield Group(lines, standings)
            lines, standings = [], Standings.empty(len(seats))
            due = time.monotonic() + _GROUP_SECONDS
    yield Group(lines, standings)
