"""`tuple-out tournament`."""

from pathlib import Path
from typing import Annotated

import typer

from tuple_out_cli.cli.options.common import (
    FormatOption,
    PlainOption,
    PlotOption,
    new_app,
    with_option_groups,
)
from tuple_out_cli.cli.options.completion import seats
from tuple_out_cli.cli.options.playing import (
    RUN,
    BotTimeoutOption,
    JobsOption,
    SeedOption,
    check_timeout,
)
from tuple_out_cli.cli.options.rules import RuleFlags, VariantOption
from tuple_out_cli.cli.playing import seated
from tuple_out_cli.core.chance import choose_seed
from tuple_out_cli.core.files import user_path
from tuple_out_cli.games import preset_for
from tuple_out_cli.games.tuple_out.game import GAME
from tuple_out_cli.records.log import Log
from tuple_out_cli.runs.tournament.contest import USUAL_GAMES, Contest, contest_run
from tuple_out_cli.runs.tournament.entrants import read_field
from tuple_out_cli.runs.tournament.ranking import ranking
from tuple_out_cli.screens.formats import Format, write_data
from tuple_out_cli.screens.plots.page import page_for
from tuple_out_cli.screens.terminal import Terminal, warn
from tuple_out_cli.screens.tournament import live_standings, show_tournament, warn_of_failures

app = new_app()


@app.command(epilog="Example: tuple-out tournament class/ bot:greedy bot:optimal --games 1000")
@with_option_groups
def tournament(
    *,
    entrants: Annotated[
        list[str],
        typer.Argument(
            metavar="ENTRANT...",
            help="Bots, their files, or folders of them.",
            autocompletion=seats,
        ),
    ],
    games: Annotated[int, typer.Option(metavar="N", help="The games for each pair.")] = USUAL_GAMES,
    against: Annotated[
        str | None,
        typer.Option(
            metavar="SEAT", help="Play everybody against this one instead.", autocompletion=seats
        ),
    ] = None,
    until_decided: Annotated[
        bool, typer.Option("--until-decided", help="End a pairing once one is clearly better.")
    ] = False,
    seed: SeedOption = None,
    jobs: JobsOption = None,
    bot_timeout: BotTimeoutOption = None,
    records: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Record the games in this file.", rich_help_panel=RUN),
    ] = None,
    variant: VariantOption = None,
    flags: RuleFlags,
    plot: PlotOption = None,
    output: FormatOption = Format.TEXT,
    plain: PlainOption = False,
) -> None:
    """Rank bots against one another, with the luck taken out."""
    field, preset = read_field(entrants, against), flags.apply(preset_for(GAME, variant))
    run = contest_run(
        field,
        preset,
        choose_seed(seed),
        games,
        check_timeout(bot_timeout),
        jobs,
        flags.as_typed(variant),
    )
    page, log = page_for(plot), Log(user_path(records)) if records else None
    if games % 2:
        warn(f"Each deal is played from both seats, so each pair plays {games + 1:,} games.")

    def report() -> None:
        result = ranking(contest)
        if output is Format.TEXT:
            show_tournament(Terminal(plain=plain or None), result, run.label)
        else:
            warn_of_failures(result)
            write_data(result, output, result.players)
        if page:
            from tuple_out_cli.screens.plots.ranking import draw_ranking

            page.draw(lambda figure: draw_ranking(figure, result, run.label))
            page.announce()

    with seated(run) as seating:
        if log:
            log.check()
        contest = Contest(run, field.yardstick, until_decided)
        try:
            with live_standings(contest, plain) as changed:
                contest.play(seating, log, changed)
        except KeyboardInterrupt:
            warn(f"{contest.share_done:.0%} of the games were finished.", "Stopped")
            report()
            raise
    report()
