"""`tuple-out play`."""

import re
from typing import Annotated

import typer

from tuple_out_cli.cli.options.common import new_app, with_option_groups
from tuple_out_cli.cli.options.playing import (
    RUN,
    BatchOptions,
    BotTimeoutOption,
    PlayersOption,
    PlayOptions,
    check_timeout,
)
from tuple_out_cli.cli.options.rules import RuleFlags, VariantOption
from tuple_out_cli.cli.playing import play_run, resume_run, seat_players
from tuple_out_cli.core.chance import Script, choose_seed
from tuple_out_cli.core.errors import UsageError
from tuple_out_cli.core.seats import Player
from tuple_out_cli.core.text import plain_typing, quote
from tuple_out_cli.games import preset_for
from tuple_out_cli.games.tuple_out.game import GAME
from tuple_out_cli.runs.run import Run

app = new_app()


@app.command(epilog="Example: tuple-out play --players ana,bo --target 50")
@with_option_groups
def play(
    *,
    players: PlayersOption = None,
    coach: Annotated[
        bool, typer.Option("--coach", help="After a costly move, name the better one.")
    ] = False,
    variant: VariantOption = None,
    flags: RuleFlags,
    options: PlayOptions,
    batch: BatchOptions,
    auto: Annotated[
        bool, typer.Option("--auto", help="bot:greedy plays for every person.", rich_help_panel=RUN)
    ] = False,
    rolls: Annotated[
        str | None,
        typer.Option(
            metavar="LIST|ask", help="Use these dice values, or real dice.", rich_help_panel=RUN
        ),
    ] = None,
    bot_timeout: BotTimeoutOption = None,
) -> None:
    """Play Tuple Out, with people, bots or both."""
    script = None if rolls is None else _read_script(rolls)
    patience = check_timeout(bot_timeout)
    if options.resuming:
        setup_given = flags.given or variant is not None or auto or batch != BatchOptions()
        resume_run(
            GAME,
            players,
            options,
            coach,
            setup_given=setup_given,
            more_rolls=script,
            bot_timeout=patience,
        )
        return
    preset = flags.apply(preset_for(GAME, variant))
    rules = GAME.read_rules(preset.fields)
    seed, numbers = choose_seed(options.seed), batch.numbers()
    seated = seat_players(GAME, rules, players, options, "ana,bo", "ana,bot:greedy")
    if auto:
        seated = tuple(
            Player(seat.name, "bot:greedy") if seat.is_person else seat for seat in seated
        )
    run = Run(
        GAME,
        preset.name,
        rules,
        seated,
        seed,
        numbers,
        not batch.no_rotate,
        script,
        flags.as_typed(variant),
        bot_timeout=patience,
        jobs=batch.jobs,
        preset=preset,
    )
    play_run(run, options, coach)


def _read_script(text: str) -> Script:
    if text.strip().lower() == "ask":
        return Script([], ask=True)
    values = plain_typing(text).replace(",", " ").split()
    if not values or not all(re.fullmatch(r"[0-9]{1,9}", value) for value in values):
        raise UsageError(f'--rolls takes dice values such as 2,2,5,6, or "ask", not {quote(text)}.')
    return Script([int(value) for value in values])
