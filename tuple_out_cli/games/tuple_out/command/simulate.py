"""`tuple-out simulate` counts the results of many games between bots."""

from typing import Annotated

import typer

from tuple_out_cli.games.tuple_out.command.options import HeadStartOption, RuleFlags, audited_batch
from tuple_out_cli.games.tuple_out.contests.simulation import (
    USUAL_GAMES,
    quickest_runner,
    require_bots,
)
from tuple_out_cli.games.tuple_out.head_starts import read_head_starts
from tuple_out_cli.games.tuple_out.screen.simulation_report import show_summary
from tuple_out_cli.table.batch import Summary
from tuple_out_cli.table.run import Roster, Run
from tuple_out_cli.ui.commands.completion import bot_seats
from tuple_out_cli.ui.commands.options import (
    FormatOption,
    PlainOption,
    VariantOption,
    new_app,
    with_option_groups,
)
from tuple_out_cli.ui.commands.playing import (
    RUN,
    BatchOptions,
    BotTimeoutOption,
    SeedOption,
    check_timeout,
    seated,
    summed_up,
)
from tuple_out_cli.ui.commands.who_plays import read_named_players
from tuple_out_cli.ui.formats import Format, write_data
from tuple_out_cli.ui.terminal import Terminal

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
            autocompletion=bot_seats,
        ),
    ],
    head_start: HeadStartOption = None,
    seed: SeedOption = None,
    batch: BatchOptions,
    bot_timeout: BotTimeoutOption = None,
    mistakes: Annotated[
        bool,
        typer.Option(
            "--mistakes",
            help="List your bot's mistakes, however slow that is.",
            rich_help_panel=RUN,
        ),
    ] = False,
    variant: VariantOption = None,
    flags: RuleFlags,
    output: FormatOption = Format.TEXT,
    plain: PlainOption = False,
) -> None:
    """Play many games between bots, keep none, and say who is better."""
    chosen = flags.variant(variant)
    bots = read_named_players(players)
    deals = batch.deals(seed, USUAL_GAMES)
    head_starts = read_head_starts(head_start or (), [bot.name for bot in bots], chosen.rules)
    roster = Roster(bots, not batch.no_rotate, head_starts, bot_timeout=check_timeout(bot_timeout))
    run = Run(chosen, roster, deals, batch.jobs)
    require_bots(run.players)

    def sum_up(summary: Summary) -> None:
        if output is Format.TEXT:
            show_summary(Terminal(plain=plain or None), run, summary)
        else:
            settings = {
                "seed": deals.seed,
                "first_game": deals.numbers.start,
                "rotate": roster.rotate,
                "players": ",".join(player.seat_text for player in bots),
                "head_start": ",".join(roster.head_start_words),
                "exact": summary.exact,
            }
            write_data(summary, output, summary.players, settings=settings | chosen.settings)

    with seated(run) as table:
        games = audited_batch(table, however_slow=mistakes)
        with summed_up(games, sum_up):
            games.play(quickest_runner(games))
