"""`tuple-out tournament` plays bots against one another in pairs, and ranks them."""

from pathlib import Path
from typing import Annotated

import typer

from tuple_out_cli.core.errors import TupleOutError
from tuple_out_cli.core.files import user_path
from tuple_out_cli.games.tuple_out.command.options import RuleFlags
from tuple_out_cli.games.tuple_out.contests.entrants import open_field
from tuple_out_cli.games.tuple_out.contests.feedback import Feedback
from tuple_out_cli.games.tuple_out.contests.ranking import TournamentReport, ranking
from tuple_out_cli.games.tuple_out.contests.tournament import USUAL_GAMES, Contest, contest_run
from tuple_out_cli.games.tuple_out.screen.tournament_report import (
    live_standings,
    show_tournament,
    warn_of_failures,
)
from tuple_out_cli.records.log import Log
from tuple_out_cli.table.run import new_deals
from tuple_out_cli.ui.commands.completion import bot_seats
from tuple_out_cli.ui.commands.options import (
    FormatOption,
    PlainOption,
    PlotOption,
    VariantOption,
    new_app,
    with_option_groups,
)
from tuple_out_cli.ui.commands.playing import (
    RUN,
    BotTimeoutOption,
    JobsOption,
    SeedOption,
    check_timeout,
    seated,
)
from tuple_out_cli.ui.formats import Format, write_data
from tuple_out_cli.ui.plots import page_for
from tuple_out_cli.ui.terminal import ReaderWatch, Terminal, warn

app = new_app()


@app.command(epilog="Example: tuple-out tournament class/ bot:greedy bot:optimal --games 1000")
@with_option_groups
def tournament(
    *,
    entrants: Annotated[
        list[str],
        typer.Argument(
            metavar="ENTRANT...",
            help="Bots, their files, or folders and zips of them.",
            autocompletion=bot_seats,
        ),
    ],
    games: Annotated[int, typer.Option(metavar="N", help="The games for each pair.")] = USUAL_GAMES,
    against: Annotated[
        str | None,
        typer.Option(
            metavar="SEAT",
            help="Play everybody against this one instead.",
            autocompletion=bot_seats,
        ),
    ] = None,
    until_decided: Annotated[
        bool, typer.Option("--until-decided", help="End a pairing once one is clearly better.")
    ] = False,
    feedback: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Write a page for each hand-in, and the marks."),
    ] = None,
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
    chosen = flags.variant(variant)
    deals = new_deals(seed, games=games)
    page = page_for(plot)
    log = None
    if records:
        log = Log(user_path(records))
    if records or feedback:
        ReaderWatch.has_files_to_write = True
    if games % 2:
        warn(f"Each deal is played from both seats, so each pair plays {games + 1:,} games.")

    def report(result: TournamentReport) -> None:
        if output is Format.TEXT:
            show_tournament(Terminal(plain=plain or None), result, chosen.label)
        else:
            warn_of_failures(result)
            settings = {
                "seed": deals.seed,
                "games_a_pair": games,
                "against": result.against,
                "until_decided": until_decided,
                "exact": result.exact,
            }
            write_data(result, output, result.players, settings=settings | chosen.settings)
        if page:
            from tuple_out_cli.games.tuple_out.screen.plots import draw_ranking

            page.draw(lambda figure: draw_ranking(figure, result, chosen.label))
            page.announce()

    with open_field(entrants, against, feedback) as field:
        run = contest_run(chosen, field, deals, check_timeout(bot_timeout), jobs)
        pages = Feedback(feedback, run, field.hand_ins) if feedback else None
        for hand_in in field.passed_over:
            warn(f"{hand_in.name}: {hand_in.why}.", "Passed over")
        with seated(run) as table:
            if log:
                log.check()
            contest = Contest(run, field, until_decided)
            try:
                with live_standings(contest, plain) as changed:
                    contest.play(table, log, changed)
            except KeyboardInterrupt:
                warn(f"{contest.share_done:.0%} of the games were finished.", "Stopped")
                result = ranking(contest)
                if pages:
                    warn(pages.write(result, is_finished=False), "Feedback")
                report(result)
                raise
    result = ranking(contest)
    news = pages.write(result) if pages else None
    report(result)
    if news:
        warn(news, "Feedback")
    if why := result.why_void():
        raise TupleOutError(why)
