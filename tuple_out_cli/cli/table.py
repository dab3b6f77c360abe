"""What every command that plays a game does, once it has read its own options."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from tuple_out_cli.cli.batch import play_batch, seated_bots
from tuple_out_cli.cli.resume import find_save
from tuple_out_cli.cli.sitting import ScreenOpener, Sitting
from tuple_out_cli.cli.table_options import TableOptions
from tuple_out_cli.core.chance import Script
from tuple_out_cli.core.errors import UnreadableMoveError, UsageError
from tuple_out_cli.core.game import Game
from tuple_out_cli.core.run import BOT_TIMEOUT, Run, check_table
from tuple_out_cli.core.seats import Player, read_players
from tuple_out_cli.screens.formats import Format
from tuple_out_cli.screens.game_screen import open_screen
from tuple_out_cli.screens.keyboard import Keyboard
from tuple_out_cli.screens.record_stream import RecordStream
from tuple_out_cli.screens.terminal import warn


def seat_players(
    game: Game[Any], rules: Any, named: list[str] | None, options: TableOptions, *examples: str
) -> tuple[Player, ...]:
    """The players of `--players`. Without it a terminal asks, and a script gets an error."""
    if named:
        return read_players(named)
    keyboard, example = Keyboard(options.terminal()), "  or  ".join(examples)
    if not keyboard.is_live:
        raise UsageError(f"Say who plays, as in: tuple-out {game.command} --players {examples[0]}")

    def read(typed: str) -> tuple[Player, ...]:
        players = read_players([typed])
        check_table(game, players)
        for player in players:
            if player.runs_code:
                raise UnreadableMoveError("Your own bots can be named only with --players.")
            if not player.is_person:
                game.bot(player.agent, rules, len(players)).leave()
        return players

    keyboard.terminal.say(f"Who is playing? Type names, such as  {example}")
    return keyboard.ask_setup("Players> ", read, f"Type names such as  {example}  or q to leave.")


def play_run(
    run: Run, options: TableOptions, coach: bool = False, opener: ScreenOpener = open_screen
) -> None:
    with seated_bots(run) as bots:
        log = options.new_log()
        if run.has_people or (len(run.numbers) == 1 and options.output is Format.TEXT):
            Sitting(run, options, log, coach, opener).play(bots)
        else:
            play_batch(run, list(bots.values()), log, options.output, options.terminal())


def resume_run(
    game: Game[Any],
    named: Sequence[str] | None,
    options: TableOptions,
    coach: bool = False,
    opener: ScreenOpener = open_screen,
    *,
    setup_given: bool = False,
    more_rolls: Script | None = None,
    bot_timeout: float = BOT_TIMEOUT,
) -> None:
    """Go on with a saved game. `setup_given` says that flags tried to set up a new one."""
    save = find_save(game, options.resume_id, read_players(named or ()))
    run = replace(save.run(), bot_timeout=bot_timeout)
    if more_rolls is not None and run.script is not None:
        longer = Script(run.script.values + more_rolls.values, run.script.ask or more_rolls.ask)
        run = replace(run, script=longer)
    elif more_rolls is not None:
        setup_given = True
    if setup_given or options.seed not in (None, run.seed):
        warn("A saved game keeps its own rules, seats and seed, so flags for those are not used.")
    log = options.log(Path(save.log) if save.log else None)
    if log and log.holds(save.id):
        save.remove()
        with RecordStream(options.output):
            warn(f"That game is finished and on record. Watch it with: tuple-out replay {save.id}")
        return
    with seated_bots(run) as bots:
        Sitting(run, options, log, coach or save.coach, opener).play(bots, save)
