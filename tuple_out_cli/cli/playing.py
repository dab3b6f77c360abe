"""What every command that plays a game does, once it has read its own options."""

import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from tuple_out_cli.cli.options.playing import PlayOptions
from tuple_out_cli.cli.options.rules import warn_of_doubts
from tuple_out_cli.core.chance import Script
from tuple_out_cli.core.errors import UnreadableMoveError, UsageError
from tuple_out_cli.core.files import user_path
from tuple_out_cli.core.game import AnyGame
from tuple_out_cli.core.progress import watched_by
from tuple_out_cli.core.seats import Player, read_players, seat_for_file
from tuple_out_cli.core.text import quote
from tuple_out_cli.records.log import Log
from tuple_out_cli.records.saves import Save
from tuple_out_cli.runs.batch import Batch
from tuple_out_cli.runs.commands import again_command, replay_command
from tuple_out_cli.runs.display import Display
from tuple_out_cli.runs.resume import find_save, run_of
from tuple_out_cli.runs.run import AnyRun
from tuple_out_cli.runs.runners import EngineRunner, GameFailedError
from tuple_out_cli.runs.seating import Seating
from tuple_out_cli.runs.series import play_series
from tuple_out_cli.runs.summary import Summary, summarize
from tuple_out_cli.screens.formats import Format
from tuple_out_cli.screens.game_screen import Stage, open_screen
from tuple_out_cli.screens.keyboard import Keyboard
from tuple_out_cli.screens.record_stream import RecordStream
from tuple_out_cli.screens.standings import show_summary
from tuple_out_cli.screens.terminal import warn

ScreenOpener = Callable[[Stage[Any]], Display]
_USUAL_PACE = 0.6


def seat_players(
    game: AnyGame, rules: object, named: list[str] | None, options: PlayOptions, *examples: str
) -> tuple[Player, ...]:
    """The players of `--players`. Without it a terminal asks, and a script gets an error."""
    if named:
        return read_named_players(named)
    keyboard, example = Keyboard(options.terminal()), "  or  ".join(examples)
    if not keyboard.is_live:
        raise UsageError(f"Say who plays, as in: tuple-out {game.command} --players {examples[0]}")

    def read(typed: str) -> tuple[Player, ...]:
        players = read_players([typed])
        game.check_seats(len(players))
        for player in players:
            if player.runs_code:
                raise UnreadableMoveError("Your own bots can be named only with --players.")
            if not player.is_person:
                game.bot(player.agent, rules, len(players))
        return players

    keyboard.terminal.say(f"Who is playing? Type names, such as  {example}")
    return keyboard.ask_setup("Players> ", read, f"Type names such as  {example}  or q to leave.")


def read_named_players(named: Sequence[str]) -> tuple[Player, ...]:
    """A person who is called like a bot's file is most likely that bot."""
    players = read_players(named)
    for player in players:
        if player.is_person and (seat := seat_for_file(player.name)):
            advice = f"To seat it as a bot, write {quote(seat)}."
            if os.path.isfile(user_path(player.name)):  # noqa: PTH113 - never raises
                raise UsageError(f"{quote(player.name)} is a file. {advice}")
            warn(f"{quote(player.name)} is taken for a person, but looks like a file. {advice}")
    return players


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
    run: AnyRun, options: PlayOptions, coach: bool = False, opener: ScreenOpener = open_screen
) -> None:
    with seated(run) as seating:
        log = options.new_log()
        if run.has_people or (len(run.numbers) == 1 and options.output is Format.TEXT):
            _show_games(seating, options, log, coach, opener)
        else:
            _play_batch(seating, options, log)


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
    run = replace(run_of(save), bot_timeout=bot_timeout)
    if more_rolls is not None and run.script is not None:
        longer = Script(run.script.values + more_rolls.values, run.script.ask or more_rolls.ask)
        run = replace(run, script=longer)
    elif more_rolls is not None:
        setup_given = True
    if setup_given or options.seed not in (None, run.seed):
        warn("A saved game keeps its own rules, seats and seed, so flags for those are not used.")
    log = options.log(lambda: Path(save.log) if save.log else None)
    if log and log.holds(save.id):
        save.remove()
        with RecordStream(options.output):
            warn(f"That game is finished and on record. Watch it with: tuple-out replay {save.id}")
        return
    with seated(run) as seating:
        _show_games(seating, options, log, coach or save.coach, opener, save)


def _show_games(
    seating: Seating,
    options: PlayOptions,
    log: Log | None,
    coach: bool,
    opener: ScreenOpener,
    resumed: Save | None = None,
) -> None:
    run, terminal, pace = seating.run, options.terminal(), options.pace
    if pace is None:
        pace = _USUAL_PACE if run.has_people and not terminal.plain else 0

    def open_display(number: int) -> Display:
        stage = Stage(
            terminal,
            run.game,
            run.label,
            run.rules,
            run.in_order(run.players, number),
            run.starter(number),
            pace if terminal.is_tty else 0,
            coach,
            live=run.has_people,
            replay_command=partial(replay_command, [log.path]) if log else None,
        )
        return opener(stage)

    with RecordStream(options.output) as stream:
        for line in play_series(seating, open_display, log, coach, resumed):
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
