"""`tuple-out simulate`."""

from typing import Annotated

import typer

from tuple_out_cli.cli.options.common import FormatOption, PlainOption, new_app, with_option_groups
from tuple_out_cli.cli.options.completion import seats
from tuple_out_cli.cli.options.playing import (
    BatchOptions,
    BotTimeoutOption,
    MistakesOption,
    SeedOption,
    check_timeout,
)
from tuple_out_cli.cli.options.rules import RuleFlags, VariantOption
from tuple_out_cli.cli.playing import audited_batch, seated, summed_up
from tuple_out_cli.cli.who_plays import read_named_players
from tuple_out_cli.core.chance import choose_seed
from tuple_out_cli.games import preset_for
from tuple_out_cli.games.tuple_out.game import GAME
from tuple_out_cli.runs.run import Run
from tuple_out_cli.runs.simulation import USUAL_GAMES, quickest_runner, require_bots
from tuple_out_cli.runs.summary import Summary
from tuple_out_cli.screens.formats import Format, write_data
from tuple_out_cli.screens.standings import show_summary
from tuple_out_cli.screens.terminal import Terminal

app = new_app()


@app.command(epilog="Example: tuple-out simulate --players bot:optimal,bot:greedy --games 1000000")
@with_option_groups
def simulate(
    *,
    players: Annotated[
        list[str],
        typer.Option(
            metavar="BOTS",
            help="The bots that play, as in bot:greedy,py:mine.py.",
            autocompletion=seats,
        ),
    ],
    seed: SeedOption = None,
    batch: BatchOptions,
    bot_timeout: BotTimeoutOption = None,
    mistakes: MistakesOption = False,
    variant: VariantOption = None,
    flags: RuleFlags,
    output: FormatOption = Format.TEXT,
    plain: PlainOption = False,
) -> None:
    """Play many games between bots, keep none, and say who is better."""
    preset = flags.apply(preset_for(GAME, variant))
    run = Run(
        GAME,
        preset.name,
        GAME.read_rules(preset.fields),
        read_named_players(players),
        choose_seed(seed),
        batch.numbers(USUAL_GAMES),
        not batch.no_rotate,
        rule_flags=flags.as_typed(variant),
        bot_timeout=check_timeout(bot_timeout),
        jobs=batch.jobs,
        preset=preset,
    )
    require_bots(run.players)

    def sum_up(summary: Summary) -> None:
        if output is Format.TEXT:
            show_summary(Terminal(plain=plain or None), run, summary)
        else:
            write_data(summary, output, summary.players)

    with seated(run) as seating:
        games = audited_batch(seating, True, mistakes)
        with summed_up(games, sum_up):
            games.play(quickest_runner(games))
