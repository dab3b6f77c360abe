"""This hosts a run's games one after another: so many, the best of some, or until people stop.

A planned game's save is written before the last one's is removed, and its id follows from that
one's. So wherever a crash comes, resuming finds the next game, and finds it only once.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial

from msgspec import UNSET
from msgspec.structs import replace

from tuple_out_cli.core.chance import splitmix
from tuple_out_cli.core.errors import TupleOutError, UsageError
from tuple_out_cli.core.fields import Json
from tuple_out_cli.core.players import HeadStarts
from tuple_out_cli.core.progress import long_task
from tuple_out_cli.records.log import Log
from tuple_out_cli.records.record import (
    RecordHeader,
    SeriesMark,
    looks_like_a_number,
    new_id,
    read_header,
)
from tuple_out_cli.table.batch import GameFailedError
from tuple_out_cli.table.display import Displays
from tuple_out_cli.table.hosted_game import HostedGame
from tuple_out_cli.table.latecomers import with_latecomers
from tuple_out_cli.table.resume import lineup_of, played_so_far, run_of
from tuple_out_cli.table.run import AnyRun, Lineup
from tuple_out_cli.table.saves import OvertakenError, Save, SeriesScore, read_save, saves_folder
from tuple_out_cli.table.table import Table

MOST_IN_A_SERIES = 99


def new_series_score(seat_count: int, best_of: int | None) -> SeriesScore:
    no_wins = (0,) * seat_count
    if best_of is None:
        return SeriesScore(no_wins)
    if best_of % 2 == 0 or not 1 <= best_of <= MOST_IN_A_SERIES:
        raise UsageError(
            f"--best-of takes an odd number from 1 to {MOST_IN_A_SERIES}, not {best_of}."
        )
    if seat_count < 2:
        raise UsageError("--best-of needs two players or more.")
    return SeriesScore(no_wins, match=SeriesMark(new_id(), best_of))


def play_series(
    table: Table,
    open_displays: Callable[[Save, Lineup], Displays],
    log: Log | None,
    save: Save,
    is_resumed: bool,
) -> Iterator[bytes]:
    """Give each game's record, once it is on disk."""
    first_number = save.number
    expected = set(save.away or ())
    while True:
        is_hosted = table.run.has_people or is_resumed
        lineup = lineup_of(save)
        displays = open_displays(save, lineup)
        begin = partial(_begin, displays, save, save.number == first_number)
        if is_hosted:
            line = HostedGame(table, save, lineup, displays, log).play(begin, is_resumed, expected)
        else:
            line = _watch_bots(table, save, begin, displays, log)
        if line is None:
            return
        header = read_header(line)
        following, is_planned = _following(table.run, save, header)
        if is_hosted:
            _pass_on(save, following, is_planned)
        yield line
        table.tell(line)
        news = _news(log, table.run, header)
        for display in displays:
            display.finish(header, news)
        if not (is_planned or _end_or_play_again(table.run, displays, following, lineup)):
            return
        save = with_latecomers(following, lineup.joining, table.run)
        if len(save.players) > len(following.players):
            table.take_in(save.players, save.head_starts or HeadStarts())
            expected = {save.players.index(following.players[place]) for place in expected}
        is_resumed = False


def _begin(displays: Displays, save: Save, is_first: bool) -> None:
    if is_first:
        displays.common.introduce()
    if save.series:
        displays.common.show_series_score(save.players, save.series, False)


def _watch_bots(
    table: Table, save: Save, begin: Callable[[], None], displays: Displays, log: Log | None
) -> bytes:
    """Play first and show afterwards, so that an endless game fails in seconds, unseen."""
    try:
        with long_task("Playing"):
            match = table.start(save.number)
            steps = list(match.steps(table.seats(save.number)))
    except TupleOutError as error:
        raise GameFailedError(str(error), save.number, error.tip) from error
    more: Json = {}
    if save.series and save.series.match:
        more["match"] = save.series.match
    line = table.record(save.id, save.number, match, more)
    if log:
        log.append([line])
    begin()
    for step in steps:
        displays.show(match.engine, step)
    return line


def _news(log: Log | None, run: AnyRun, header: RecordHeader) -> list[str]:
    """List the bests that a game has brought."""
    if log is None:
        return []
    # This is imported late, because a game's start need not wait for the statistics.
    from tuple_out_cli.records.stats.leaderboard import new_bests

    try:
        news = new_bests(log.path, run.game, run.rules, header)
    except TupleOutError:  # The game is on record, whatever else is wrong with the log.
        return []
    if header.daily:
        from tuple_out_cli.table.daily import news_of_the_day

        news += news_of_the_day(log, header)
    return news


def _end_or_play_again(run: AnyRun, displays: Displays, following: Save, lineup: Lineup) -> bool:
    """Show the tally after the last planned game, and say whether a rematch is wanted."""
    score = following.score
    displays.common.show_series_score(following.players, score, True)
    can_deal = (run.deals.script is None or run.deals.are_typed) and not following.daily
    has_people = run.with_players(following.players).has_people and not score.match
    if not (can_deal and (has_people or lineup.joining)):
        return False
    return displays.common.offer_rematch(lineup_of(following).players[0])


def _following(run: AnyRun, save: Save, header: RecordHeader) -> tuple[Save, bool]:
    """Give the game after this one, and whether it is to be played without asking."""
    score = save.score.after(header, lineup_of(save))
    is_planned = save.number + 1 in run.deals.numbers
    if score.match:
        is_planned = not score.is_decided
    following = replace(
        save,
        id=_next_id(save.id) if is_planned else new_id(),
        number=save.number + 1,
        last_number=max(save.number + 1, save.last_number),
        series=score,
        rolls=run.deals.unused_rolls,
        moves=[],
        undos=UNSET,
        stood_in=UNSET,
        last_seen=UNSET,
    )
    return following, is_planned


def _next_id(game_id: str) -> str:
    following = f"{splitmix(int(game_id, 16), 1):016x}"
    if looks_like_a_number(following):
        return _next_id(following)
    return following


def _pass_on(finished: Save, following: Save, is_planned: bool) -> None:
    """Replace a finished game's save. If that fails, it stays, and leads to the next game."""
    with suppress(OSError):
        if is_planned:
            with suppress(OvertakenError):  # Another terminal has begun that game already.
                following.write()
        finished.remove()


def skip_finished(save: Save, log: Log | None) -> Save | None:
    """Give the game to go on with: this one or, if it is on record, the next that was planned."""
    while True:
        planned = saves_folder() / f"{_next_id(save.id)}.json"
        if planned.exists():
            following = read_save(planned)
            save.remove()
        elif log and (header := log.find(save.id)):
            following, is_planned = _following(_played_out(save), save, header)
            _pass_on(save, following, is_planned)
            if not is_planned:
                return None
        else:
            return save
        save = following


def _played_out(save: Save) -> AnyRun:
    """Give a finished game's run, with the values of its script that it used marked as used."""
    run = run_of(save)
    script = run.deals.script
    if script and script.ask:
        script.used = len(script.values)
    elif script:
        played_so_far(run, save)
    return run
