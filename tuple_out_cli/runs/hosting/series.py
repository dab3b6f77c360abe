"""A run's games shown one after another: so many, the best of some, or as long as they are wanted.

A planned game's save is written before the last one's is removed, and its id follows from that
one's. So wherever a crash comes, resuming finds the next game, and finds it only once.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

from msgspec import UNSET

from tuple_out_cli.core.chance import splitmix
from tuple_out_cli.core.errors import TupleOutError, UsageError
from tuple_out_cli.core.game import WrittenMoves
from tuple_out_cli.core.match import Match
from tuple_out_cli.core.progress import long_task
from tuple_out_cli.records.log import Log
from tuple_out_cli.records.record import RecordHeader, SeriesMark, new_id, read_header
from tuple_out_cli.records.saves import Save, Sitting, read_save, saves_folder
from tuple_out_cli.runs.hosting.display import Display
from tuple_out_cli.runs.hosting.hosted_game import HostedGame
from tuple_out_cli.runs.hosting.resume import run_of, save_of
from tuple_out_cli.runs.run import AnyRun
from tuple_out_cli.runs.runners import GameFailedError
from tuple_out_cli.runs.seating import Seating

MOST_IN_A_SERIES = 99


def new_sitting(players: int, best_of: int | None) -> Sitting:
    if best_of is None:
        return Sitting((0,) * players)
    if best_of % 2 == 0 or not 1 <= best_of <= MOST_IN_A_SERIES:
        raise UsageError(
            f"--best-of takes an odd number from 1 to {MOST_IN_A_SERIES}, not {best_of}."
        )
    if players < 2:
        raise UsageError("--best-of needs two players or more.")
    return Sitting((0,) * players, match=SeriesMark(new_id(), best_of))


def play_series(
    seating: Seating,
    open_display: Callable[[int], Display],
    log: Log | None,
    save: Save,
    is_resumed: bool,
) -> Iterator[bytes]:
    """Each game's record, once it is on disk. `open_display` is given the game's number."""
    is_hosted, first = seating.run.has_people or is_resumed, save.number
    while True:
        display = open_display(save.number)
        begin = partial(_begin, display, save, save.number == first)
        if not is_hosted:
            line = _watch_bots(seating, save, begin, display, log)
        elif hosted := HostedGame(seating, save, display, log).play(begin, is_resumed):
            line = hosted
        else:
            return
        run, header, is_resumed = seating.run, read_header(line), False
        following, is_planned = _following(run, save, header)
        if is_hosted:
            _pass_on(save, following if is_planned else None)
        yield line
        seating.tell(line)
        display.finish(header, _news(log, run, header))
        sitting = following.sitting
        assert sitting is not UNSET
        if not is_planned:
            display.show_sitting(run.players, sitting, True)
            if sitting.match or not _wants_rematch(run, display, following.number):
                return
        save = following


def _news(log: Log | None, run: AnyRun, header: RecordHeader) -> list[str]:
    from tuple_out_cli.records.stats.personal_bests import new_bests  # a game's start need not wait

    with suppress(TupleOutError):  # the game is on record, whatever else is wrong
        return new_bests(log.path, run.game, run.rules, header) if log else []
    return []


def skip_finished(save: Save, log: Log | None) -> Save | None:
    """The game to go on with: this one or, if it is on record, the next that was planned."""
    while True:
        planned = saves_folder() / f"{_next_id(save.id)}.json"
        if planned.exists():
            following = read_save(planned)
            save.remove()
        elif log and (header := log.find(save.id)):
            following, is_planned = _following(_played_out(save), save, header)
            _pass_on(save, following if is_planned else None)
            if not is_planned:
                return None
        else:
            return save
        save = following


def _played_out(save: Save) -> AnyRun:
    """A finished game's run, with the dice of a script that it used marked as such."""
    run = run_of(save)
    if run.script is not None and not run.script.ask:
        engine = run.game.engine_from(run.rules, run.starts(save.number))
        match = Match(engine, partial(run.game.scripted_chance, run.rules, run.script, None))
        with suppress(TupleOutError):
            match.play([WrittenMoves(save.moves, run.game, run.rules)] * len(run.players))
    elif run.script is not None:
        run.script.used = len(run.script.values)
    return run


def _following(run: AnyRun, save: Save, header: RecordHeader) -> tuple[Save, bool]:
    """The game after this one, and whether it is to be played without asking."""
    earlier = save.sitting or Sitting((0,) * len(run.players))
    places = run.in_order(range(len(run.players)), save.number)
    winners = {
        place for place, entry in zip(places, header.players, strict=False) if entry.result == "win"
    }
    wins = tuple(count + (place in winners) for place, count in enumerate(earlier.wins))
    sitting = Sitting(wins, earlier.played + 1, earlier.match)
    is_planned = not sitting.is_decided if sitting.match else save.number + 1 in run.numbers
    game_id = _next_id(save.id) if is_planned else new_id()
    log = None if save.log is None else Path(save.log)
    return save_of(game_id, run, save.number + 1, log, save.coach, sitting), is_planned


def _next_id(game_id: str) -> str:
    return f"{splitmix(int(game_id, 16), 1):016x}"


def _pass_on(finished: Save, following: Save | None) -> None:
    with suppress(OSError):  # then the finished game's save stays, and leads to the next
        if following:
            following.write()
        finished.remove()


def _begin(display: Display, save: Save, is_first: bool) -> None:
    if is_first:
        display.introduce()
    if save.sitting:
        display.show_sitting(save.players, save.sitting, False)


def _watch_bots(
    seating: Seating, save: Save, begin: Callable[[], None], display: Display, log: Log | None
) -> bytes:
    """Play first and show afterwards, so that an endless game fails in seconds, unseen."""
    try:
        with long_task("Playing"):
            match = seating.start(save.number)
            steps = list(match.steps(seating.seats(save.number)))
    except TupleOutError as error:
        raise GameFailedError(str(error), save.number, error.tip) from error
    mark = save.sitting and save.sitting.match
    line = seating.record(save.id, save.number, match, {"match": mark} if mark else None)
    if log:
        log.append([line])
    begin()
    for step in steps:
        display.show(step)
    return line


def _wants_rematch(run: AnyRun, display: Display, number: int) -> bool:
    can_deal = run.script is None or run.script.ask
    return run.has_people and can_deal and display.offer_rematch(run.players[run.starter(number)])
