"""Every command that plays a game shares these options, and this way to play or resume a run."""

import io
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import typer
from msgspec import UNSET

from tuple_out_cli.core.chance import Script
from tuple_out_cli.core.errors import UsageError
from tuple_out_cli.core.files import user_path
from tuple_out_cli.core.game import AnyGame
from tuple_out_cli.core.match import BYSTANDER, HINDSIGHT
from tuple_out_cli.core.players import name_key, read_players
from tuple_out_cli.core.text import plain_typing, quote, suggest
from tuple_out_cli.records.corrections import renames_of
from tuple_out_cli.records.log import Log
from tuple_out_cli.records.log_files import default_log
from tuple_out_cli.records.replay import replay_command
from tuple_out_cli.table.batch import Batch, EngineRunner, GameFailedError, Summary
from tuple_out_cli.table.display import CommonDisplay, Displays
from tuple_out_cli.table.last_table import remember
from tuple_out_cli.table.resume import find_save, new_save, run_of
from tuple_out_cli.table.run import AnyRun, Deals, Lineup, new_deals
from tuple_out_cli.table.saves import Save
from tuple_out_cli.table.series import new_series_score, play_series, skip_finished
from tuple_out_cli.table.table import Table
from tuple_out_cli.ui.commands.completion import save_ids, seats
from tuple_out_cli.ui.commands.options import (
    RECORDS,
    FormatOption,
    PaceOption,
    PlainOption,
    RecordsOption,
    warn_of_doubts,
    warn_of_unused,
)
from tuple_out_cli.ui.formats import Format, RecordStream
from tuple_out_cli.ui.game_screens import open_screen, screens_of
from tuple_out_cli.ui.lines import LineSource, StandardInput
from tuple_out_cli.ui.progress import clear_of_data
from tuple_out_cli.ui.prompts import Prompter
from tuple_out_cli.ui.screen import Stage, Station
from tuple_out_cli.ui.terminal import ReaderWatch, Terminal, warn

RUN = "Seeds and batches"
_LONGEST_TIMEOUT = 86_400
_USUAL_PACE = 0.6

ScreenOpener = Callable[[Stage[Any]], CommonDisplay]


class Lobby(NamedTuple):
    """People may join on their phones while the terminal asks who plays."""

    lines: LineSource
    names: list[str]  # This grows as they join.


class Venue(NamedTuple):
    """This is where a run's games are shown."""

    open: Callable[[Stage[Any], Save], Displays]
    open_lobby: Callable[[AnyGame, Terminal], Lobby] | None = None

    @property
    def is_elsewhere(self) -> bool:
        """Say whether people watch away from this terminal, whatever that is."""
        return self.open_lobby is not None


def on_one_screen(opener: ScreenOpener) -> Venue:
    return Venue(lambda stage, save: Displays(opener(stage)))


ON_THIS_TERMINAL = on_one_screen(open_screen)

PlayersOption = Annotated[
    list[str] | None,
    typer.Option(
        metavar="NAMES", help="Who plays, in order: ana,bo or ana,bot:easy.", autocompletion=seats
    ),
]
SeedOption = Annotated[
    int | None,
    typer.Option(metavar="N", help="Deal the same game again.", rich_help_panel=RUN),
]
FirstGameOption = Annotated[
    int, typer.Option(metavar="K", help="The seed's game to start at.", rich_help_panel=RUN)
]
BotTimeoutOption = Annotated[
    float | None,
    typer.Option(metavar="SECONDS", help="How long your own bot may think.", rich_help_panel=RUN),
]
JobsOption = Annotated[
    int | None,
    typer.Option(metavar="N", min=1, help="Worker processes for bots' games.", rich_help_panel=RUN),
]


def check_timeout(seconds: float | None) -> float | None:
    if seconds is not None and not 0 < seconds <= _LONGEST_TIMEOUT:
        raise UsageError(
            f"--bot-timeout must be above 0 and at most {_LONGEST_TIMEOUT:,}, not {seconds:g}."
        )
    return seconds


@dataclass(frozen=True)
class PlayOptions:
    seed: SeedOption = None
    resume: Annotated[
        bool,
        typer.Option("--resume", help="Go on with the latest saved game.", rich_help_panel=RECORDS),
    ] = False
    again: Annotated[
        bool, typer.Option("--again", help="Seat the last table again.", rich_help_panel=RECORDS)
    ] = False
    resume_id: Annotated[
        str | None,
        typer.Option(
            metavar="ID",
            help="Go on with this saved game.",
            autocompletion=save_ids,
            rich_help_panel=RECORDS,
        ),
    ] = None
    no_record: Annotated[
        bool, typer.Option("--no-record", help="Leave the records alone.", rich_help_panel=RECORDS)
    ] = False
    records: RecordsOption = None
    output: FormatOption = Format.TEXT
    plain: PlainOption = False
    pace: PaceOption = None

    def __post_init__(self) -> None:
        if self.no_record:
            warn_of_unused("--no-record keeps no game", records=self.records)
        if self.resuming:
            warn_of_unused("a saved game has its own table", again=self.again)

    @property
    def resuming(self) -> bool:
        return self.resume or self.resume_id is not None

    def terminal(self) -> Terminal:
        """Give the place to show the game: standard error, if standard output is for data."""
        stream = sys.stdout if self.output is Format.TEXT else sys.stderr
        return Terminal(stream, plain=self.plain or None)

    def prompter(self) -> Prompter:
        return Prompter(self.terminal(), StandardInput())

    def log(self, usual_path: Callable[[], Path | None]) -> Log | None:
        """Give the log that games go to, if any, after checking that it can be written."""
        if self.no_record:
            return None
        path = user_path(self.records) if self.records else usual_path()
        if path is None:
            return None
        if self.records:
            ReaderWatch.has_files_to_write = True
        log = Log(path)
        log.check()
        return log

    def new_log(self) -> Log | None:
        return self.log(default_log)


@dataclass(frozen=True)
class BatchOptions:
    games: Annotated[
        int | None, typer.Option(metavar="N", help="How many games to play.", rich_help_panel=RUN)
    ] = None
    first_game: FirstGameOption = 1
    no_rotate: Annotated[
        bool,
        typer.Option("--no-rotate", help="The first player always starts.", rich_help_panel=RUN),
    ] = False
    jobs: JobsOption = None

    def deals(self, seed: int | None, usual_games: int = 1) -> Deals:
        games = usual_games if self.games is None else self.games
        return new_deals(seed, self.first_game, games)


@dataclass(frozen=True)
class Aids:
    """These flags say what help the people at a table get."""

    coach: bool = False
    coach_for: Sequence[str] = ()  # Commas may join several names.
    strict: bool = False

    def add_to(self, save: Save) -> None:
        """Turn on what was asked for. A save keeps whatever else it had."""
        save.strict = self.strict or save.strict
        if self.coach or self.coach_for:
            save.coach = True
            names = [name for wish in self.coach_for for name in plain_typing(wish).split(",")]
            save.coach_for = sorted({_place_to_coach(name, save) for name in names}) or UNSET


_NO_AIDS = Aids()


def _place_to_coach(name: str, save: Save) -> int:
    keys = [name_key(player.name) for player in save.players]
    if name_key(name) not in keys:
        advice = suggest(name, [player.name for player in save.players])
        raise UsageError(f"--coach-for: {quote(name)} is not playing. {advice}")
    place = keys.index(name_key(name))
    if not save.players[place].is_person and place not in (save.away or ()):
        raise UsageError(f"--coach-for: {quote(name)} is a bot. Only people are coached.")
    return place


def play_run(
    run: AnyRun,
    options: PlayOptions,
    *,
    aids: Aids = _NO_AIDS,
    best_of: int | None = None,
    venue: Venue = ON_THIS_TERMINAL,
    new_batch: Callable[[Table], Batch] = Batch,
) -> None:
    """Show a new run's games one by one or, if they are a batch of bots' games, sum them up."""
    series = new_series_score(len(run.players), best_of)
    is_text = options.output is Format.TEXT
    is_shown = bool(
        run.has_people or best_of or venue.is_elsewhere or (len(run.deals.numbers) == 1 and is_text)
    )
    save = new_save(run, series)
    aids.add_to(save)
    _warn_of_unused_flags(run, options, aids, is_shown)
    with seated(run) as table:
        log = options.new_log()
        if log and run.has_people:
            _warn_of_renames(run, log)
        if is_shown:
            _show_games(table, options, log, venue, save, is_resumed=False)
        elif is_text:
            _sum_up_batch(new_batch(table), options, log)
        else:
            _stream_batch(Batch(table), options, log)


def _warn_of_unused_flags(run: AnyRun, options: PlayOptions, aids: Aids, is_shown: bool) -> None:
    if not any(player.is_person for player in run.players):
        warn_of_unused("only a person's moves are coached", coach=aids.coach)
    if not run.has_people:
        warn_of_unused("only people take hints or undo", strict=aids.strict)
    if not is_shown:
        warn_of_unused("a batch shows no moves", pace=options.pace)
    if is_shown or run.deals.script is not None:
        warn_of_unused("these games are played one after another", jobs=run.jobs not in (None, 1))


def resume_run(
    game: AnyGame,
    named: Sequence[str] | None,
    options: PlayOptions,
    *,
    setup_given: bool,
    aids: Aids = _NO_AIDS,
    venue: Venue = ON_THIS_TERMINAL,
    more_rolls: Script | None = None,
    bot_timeout: float | None = None,
) -> None:
    """Go on with a saved game. `setup_given` says that flags tried to set up a new one."""
    found = find_save(game, options.resume_id, read_players(named or ()), warn)
    log = options.log(found.log_path)
    save = skip_finished(found, log)
    if save is None:
        with RecordStream(options.output, game):
            warn(f"That game is finished and on record. Watch it with: tuple-out replay {found.id}")
        return
    if more_rolls is not None:
        if save.rolls is None:
            setup_given = True
        else:
            save.rolls += more_rolls.values
            save.ask_rolls |= more_rolls.ask
    if setup_given or options.seed not in (None, save.seed):
        warn("A saved game keeps its own rules, seats and seed, so flags for those are not used.")
    if save.daily and (aids.coach or aids.coach_for or venue.is_elsewhere):
        raise UsageError("The game of the day is played at this keyboard, and without the coach.")
    aids.add_to(save)
    with seated(run_of(save, bot_timeout)) as table:
        _show_games(table, options, log, venue, save, is_resumed=True)


@contextmanager
def seated(run: AnyRun) -> Iterator[Table]:
    """Seat the run's bots and tell their caveats. A game that fails is given its command."""
    with Table(run) as table:
        warn_of_doubts(run.game, run.rules)
        if not run.roster.has_own_bots:
            warn_of_unused("only your own bots are timed", bot_timeout=run.roster.bot_timeout)
        for caveat in table.caveats:
            warn(caveat)
        try:
            yield table
        except GameFailedError as failure:
            if run.deals.script is None:
                failure.tip = f"{failure.tip}\n{_how_to_repeat(run, failure.number)}".lstrip()
            raise


def _how_to_repeat(run: AnyRun, number: int) -> str:
    """Give the command that plays a failed game again, and one for a bot that has a memory."""
    alone = f"To play game {number} again:\n  {run.command_for(number)}"
    if not run.roster.has_own_bots or number == run.deals.numbers.start:
        return alone
    if run.jobs not in (None, 1):
        return (
            "A bot that remembers earlier games may not fail again, since workers share them out "
            f"differently each time. With --jobs 1 it repeats.\n{alone}"
        )
    whole = run.command_for(number, with_earlier=True)
    return f"If the bot remembers earlier games, only this repeats it:\n  {whole}\n{alone}"


def _warn_of_renames(run: AnyRun, log: Log) -> None:
    keys = {name_key(player.name) for player in run.players}
    for rename in renames_of(log.path):
        if name_key(rename.old) in keys and name_key(rename.new) not in keys:
            warn(f"{quote(rename.old)} was renamed, so this game counts for {quote(rename.new)}.")


def _show_games(
    table: Table,
    options: PlayOptions,
    log: Log | None,
    venue: Venue,
    save: Save,
    is_resumed: bool,
) -> None:
    is_home_log = options.records is None and (not is_resumed or save.log_path() == default_log())
    station = _station(options, table.run.has_people or is_resumed, venue.is_elsewhere)
    save.log = None
    replay = None
    if log:
        save.log = str(log.path)
        save.is_home_log = is_home_log
        replay = partial(replay_command, [log.path])

    def open_displays(save: Save, lineup: Lineup) -> Displays:
        run = table.run
        remember(run, save, venue.is_elsewhere)
        pupils = [save.players[place].name for place in save.coach_for or ()]
        stage = Stage(
            station,
            run.variant,
            lineup,
            save.coach,
            run.deals.are_typed,
            replay,
            pupils,
            bool(save.strict),
            is_daily=bool(save.daily),
            score=save.score,
        )
        return venue.open(stage, save)

    with RecordStream(options.output, table.run.game) as stream:
        for line in play_series(table, open_displays, log, save, is_resumed):
            stream.write([line])


def _station(options: PlayOptions, is_live: bool, is_elsewhere: bool) -> Station:
    """Give this terminal's place at the table. A game between bots is shown once it is over."""
    terminal = options.terminal()
    if not (is_live or is_elsewhere) and options.output is not Format.TEXT:
        terminal = Terminal(io.StringIO())  # Only the records are wanted.
    if not (terminal.is_tty or is_elsewhere):
        warn_of_unused("no moves are shown on a terminal", pace=options.pace)
        pace = 0.0
    elif options.pace is not None:
        pace = options.pace
    elif is_elsewhere or (is_live and not terminal.plain):
        pace = _USUAL_PACE
    else:
        pace = 0.0
    viewer = BYSTANDER if is_live else HINDSIGHT
    return Station(terminal, StandardInput(), viewer, pace)


@contextmanager
def summed_up(batch: Batch, sum_up: Callable[[Summary], None]) -> Iterator[None]:
    """Sum the batch up after this block or, after Ctrl-C, what was finished of it."""
    try:
        yield
    except KeyboardInterrupt:
        finished = f"{batch.standings.games:,} of {len(batch.run.deals.numbers):,}"
        warn(f"{finished} games were finished.", "Stopped")
        sum_up(batch.summary())
        raise
    sum_up(batch.summary())


def _sum_up_batch(batch: Batch, options: PlayOptions, log: Log | None) -> None:
    def show(summary: Summary) -> None:
        screens_of(batch.run.game).show_summary(options.terminal(), batch.run, summary)

    with summed_up(batch, show):
        batch.play(EngineRunner(keep_lines=log is not None or batch.needs_lines), log)


def _stream_batch(batch: Batch, options: PlayOptions, log: Log | None) -> None:
    stream = RecordStream(options.output, batch.run.game)
    with stream, summed_up(batch, lambda _: None), clear_of_data():
        batch.play(EngineRunner(keep_lines=True), log, stream.write)
