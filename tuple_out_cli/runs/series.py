"""A run's games shown one after another, and then rematches for as long as they are wanted."""

from collections.abc import Callable, Iterator
from itertools import count

from tuple_out_cli.core.errors import TupleOutError
from tuple_out_cli.core.progress import long_task
from tuple_out_cli.records.log import Log
from tuple_out_cli.records.record import new_id, read_header
from tuple_out_cli.records.saves import Save
from tuple_out_cli.records.stats.personal_bests import new_bests
from tuple_out_cli.runs.display import Display
from tuple_out_cli.runs.hosted_game import HostedGame
from tuple_out_cli.runs.run import AnyRun
from tuple_out_cli.runs.runners import GameFailedError
from tuple_out_cli.runs.seating import Seating


def play_series(
    seating: Seating,
    open_display: Callable[[int], Display],
    log: Log | None,
    coach: bool = False,
    resumed: Save | None = None,
) -> Iterator[bytes]:
    """Each game's record, once it is on disk. `open_display` is given the game's number."""
    run = seating.run
    for number in count(run.numbers.start):
        display = open_display(number)
        if not run.has_people:
            line = _watch_bots(seating, number, display, log)
        elif hosted := HostedGame(seating, number, display, log, coach, resumed).play():
            line = hosted
        else:
            return
        yield line
        resumed, header = None, read_header(line)
        display.finish(header, new_bests(log.path, run.game, run.rules, header) if log else [])
        if number + 1 not in run.numbers and not _wants_rematch(run, display, number + 1):
            return


def _watch_bots(seating: Seating, number: int, display: Display, log: Log | None) -> bytes:
    """Play first and show afterwards, so that an endless game fails in seconds, unseen."""
    try:
        with long_task("Playing"):
            match = seating.start(number)
            steps = list(match.steps(seating.seats(number)))
    except TupleOutError as error:
        raise GameFailedError(str(error), number, error.tip) from error
    line = seating.record(new_id(), number, match)
    if log:
        log.append([line])
    display.introduce()
    for step in steps:
        display.show(step)
    return line


def _wants_rematch(run: AnyRun, display: Display, number: int) -> bool:
    can_deal = run.script is None or run.script.ask
    return run.has_people and can_deal and display.offer_rematch(run.players[run.starter(number)])
