"""What every command that plays a game does, once it has read its own options."""

import io
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from tuple_out_cli.cli.options.playing import PlayOptions
from tuple_out_cli.cli.options.rules import warn_of_doubts
from tuple_out_cli.core.chance import Script
from tuple_out_cli.core.errors import TupleOutError
from tuple_out_cli.core.game import AnyGame
from tuple_out_cli.core.names import name_key
from tuple_out_cli.core.presets import DEFAULT_GAME
from tuple_out_cli.core.progress import watched_by
from tuple_out_cli.core.seats import read_players
from tuple_out_cli.core.text import quote
from tuple_out_cli.records.log import Log
from tuple_out_cli.records.log_files import corrections_path
from tuple_out_cli.records.record import new_id
from tuple_out_cli.records.saves import Save
from tuple_out_cli.runs.batch import Batch
from tuple_out_cli.runs.commands import again_command, replay_command
from tuple_out_cli.runs.hosting.display import Display
from tuple_out_cli.runs.hosting.last_table import remember
from tuple_out_cli.runs.hosting.resume import find_save, run_of, save_of
from tuple_out_cli.runs.hosting.series import new_sitting, play_series, skip_finished
from tuple_out_cli.runs.run import AnyRun
from tuple_out_cli.runs.runners import EngineRunner, GameFailedError
from tuple_out_cli.runs.seating import Seating
from tuple_out_cli.runs.summary import Summary, summarize
from tuple_out_cli.screens.formats import Format
from tuple_out_cli.screens.game_screen import Stage, open_screen
from tuple_out_cli.screens.record_stream import RecordStream
from tuple_out_cli.screens.standings import show_summary
from tuple_out_cli.screens.terminal import Terminal, warn

ScreenOpener = Callable[[Stage[Any]], Display]
_USUAL_PACE = 0.6


def audited_batch(seating: Seating, wanted: bool, however_slow: bool) -> Batch:
    batch = Batch(seating, wanted, however_slow)
    if batch.audit_is_too_slow:
        warn(
            "Your bot's mistakes are not listed, since solving this game would take a while. "
            "To wait for them, use simulate with --mistakes."
        )
    return batch


@contextmanager
def seated(run: AnyRun) -> Iterator[Seating]:
    """The run's bots, with their caveats told. A game that fails is given its command."""
    with Seating(run) as seating:
        warn_of_doubts(run.game, run.rules)
        for caveat in seating.caveats:
            warn(caveat)
        try:
            yield seating
        except GameFailedError as failure:
            if run.script is None:
                again = (
                    f"To play game {failure.number} again:\n  {again_command(run, failure.number)}"
                )
                failure.tip = f"{failure.tip}\n{again}".lstrip()
            raise


@contextmanager
def summed_up(batch: Batch, sum_up: Callable[[Summary], None]) -> Iterator[None]:
    """Sum the batch up after this block or, after Ctrl-C, what was finished of it."""
    try:
        yield
    except KeyboardInterrupt:
        finished = f"{batch.standings.games:,} of {len(batch.run.numbers):,}"
        warn(f"{finished} games were finished.", "Stopped")
        sum_up(summarize(batch))
        raise
    sum_up(summarize(batch))


def play_run(
    run: AnyRun,
    options: PlayOptions,
    coach: bool = False,
    opener: ScreenOpener = open_screen,
    best_of: int | None = None,
) -> None:
    sitting = new_sitting(len(run.players), best_of)
    with seated(run) as seating:
        log = options.new_log()
        if log and run.has_people and os.path.lexists(corrections_path(log.path)):
            _warn_of_renames(run, log)
        if run.has_people or best_of or (len(run.numbers) == 1 and options.output is Format.TEXT):
            save = save_of(
                new_id(), run, run.numbers.start, log.path if log else None, coach, sitting
            )
            _show_games(seating, options, log, opener, save, is_resumed=False)
        else:
            _play_batch(seating, options, log)


def _warn_of_renames(run: AnyRun, log: Log) -> None:
    from tuple_out_cli.records.corrections import Corrections, read_corrections

    keys = {name_key(player.name) for player in run.players}
    with suppress(TupleOutError):
        for rename in Corrections(read_corrections(corrections_path(log.path))[0]).renames:
            if name_key(rename.old) in keys and name_key(rename.new) not in keys:
                warn(
                    f"{quote(rename.old)} was renamed, so this game counts for {quote(rename.new)}."
                )


def resume_run(
    game: AnyGame,
    named: Sequence[str] | None,
    options: PlayOptions,
    coach: bool = False,
    opener: ScreenOpener = open_screen,
    *,
    setup_given: bool = False,
    more_rolls: Script | None = None,
    bot_timeout: float | None = None,
) -> None:
    """Go on with a saved game. `setup_given` says that flags tried to set up a new one."""
    save = find_save(game, options.resume_id, read_players(named or ()), warn)
    saved_log = save.log
    log = options.log(lambda: Path(saved_log) if saved_log else None)
    if (going := skip_finished(save, log)) is None:
        with RecordStream(options.output):
            warn(f"That game is finished and on record. Watch it with: tuple-out replay {save.id}")
        return
    run = replace(run_of(going), bot_timeout=bot_timeout)
    if more_rolls is not None and run.script is not None:
        longer = Script(run.script.values + more_rolls.values, run.script.ask or more_rolls.ask)
        run = replace(run, script=longer)
    elif more_rolls is not None:
        setup_given = True
    if setup_given or options.seed not in (None, run.seed):
        warn("A saved game keeps its own rules, seats and seed, so flags for those are not used.")
    going.coach, going.log = coach or going.coach, str(log.path) if log else None
    with seated(run) as seating:
        _show_games(seating, options, log, opener, going, is_resumed=True)


def _show_games(
    seating: Seating,
    options: PlayOptions,
    log: Log | None,
    opener: ScreenOpener,
    save: Save,
    is_resumed: bool,
) -> None:
    terminal, pace, is_live = options.terminal(), options.pace, seating.run.has_people or is_resumed
    if not is_live and options.output is not Format.TEXT:  # only the records are wanted
        terminal = Terminal(io.StringIO())
    if pace is None:
        pace = _USUAL_PACE if is_live and not terminal.plain else 0

    def open_display(number: int) -> Display:
        run = seating.run
        stage = Stage(
            terminal,
            run.game,
            run.label,
            run.rules,
            run.in_order(run.players, number),
            run.starter(number),
            pace if terminal.is_tty else 0,
            save.coach,
            live=is_live,
            replay_command=partial(replay_command, [log.path]) if log else None,
            starts=run.starts(number),
            real_dice=run.asks_for_chance,
        )
        if run.game.name == DEFAULT_GAME:
            remember(first_run, number)
        return opener(stage)

    first_run = seating.run  # whoever leaves is expected back another day
    with RecordStream(options.output) as stream:
        for line in play_series(seating, open_display, log, save, is_resumed):
            stream.write([line])


def _play_batch(seating: Seating, options: PlayOptions, log: Log | None) -> None:
    is_text = options.output is Format.TEXT
    batch = audited_batch(seating, is_text, False)
    runner = EngineRunner(keep_lines=log is not None or not is_text or bool(batch.audits))

    def sum_up(summary: Summary) -> None:
        if is_text:
            show_summary(options.terminal(), batch.run, summary)

    # Records that stream to the same terminal would tear a progress bar.
    bars = nullcontext() if is_text or not sys.stdout.isatty() else watched_by(None)
    with RecordStream(options.output) as stream, summed_up(batch, sum_up), bars:
        batch.play(runner, log, stream.write)
