"""The command `tuple-out arcade poker` starts or resumes a game, or advises on one hand."""

from typing import Annotated

import typer

from tuple_out_cli.core.errors import MoveError, UsageError
from tuple_out_cli.core.variant import Variant, choose_variant
from tuple_out_cli.games.poker.engine import read_hand
from tuple_out_cli.games.poker.game import GAME
from tuple_out_cli.games.poker.odds import rank_holds
from tuple_out_cli.games.poker.rules import Rules
from tuple_out_cli.games.poker.screen.advice import card_list, show_advice
from tuple_out_cli.table.run import Roster, Run, new_deals
from tuple_out_cli.ui.commands.completion import seats
from tuple_out_cli.ui.commands.options import (
    VariantOption,
    new_app,
    rule_option,
    warn_of_doubts,
    warn_of_unused,
    with_option_groups,
)
from tuple_out_cli.ui.commands.playing import (
    Aids,
    FirstGameOption,
    PlayOptions,
    play_run,
    resume_run,
)
from tuple_out_cli.ui.commands.who_plays import choose_company
from tuple_out_cli.ui.formats import Format, write_data

UNNAMED = "Player"

app = new_app()


@app.command(epilog="Example: tuple-out arcade poker --players ana --coach")
@with_option_groups
def poker(
    *,
    players: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Who plays.", autocompletion=seats),
    ] = None,
    coach: Annotated[bool, typer.Option("--coach", help="Judge each hold after its draw.")] = False,
    advise: Annotated[
        str | None,
        typer.Option(metavar="CARDS", help="Rank the 32 holds of a hand: Ah,Qs,Jd,7h,5c."),
    ] = None,
    variant: VariantOption = None,
    funds: Annotated[str | None, rule_option("The dollars to start with.")] = None,
    options: PlayOptions,
    first_game: FirstGameOption = 1,
) -> None:
    """Play video poker: bet, hold and draw."""
    if options.resuming:
        if advise is not None:
            raise UsageError("--advise plays no game, so it cannot go with --resume. Drop one.")
        setup_given = variant is not None or funds is not None or first_game != 1
        resume_run(GAME, players, options, setup_given=setup_given, aids=Aids(coach))
        return
    chosen = choose_variant(GAME, variant, {"funds": funds})
    if advise is not None:
        warn_of_doubts(GAME, chosen.rules)
        warn_of_unused(
            "--advise plays no game",
            players=players,
            coach=coach,
            funds=funds,
            seed=options.seed is not None,
            first_game=first_game != 1,
            records=options.records,
            pace=options.pace,
        )
        _advise(advise, chosen, options)
        return
    deals = new_deals(options.seed, first_game)
    prompter = options.prompter()
    is_on_terminal = prompter.is_live and prompter.terminal.is_tty
    if not (players or options.again or is_on_terminal):
        players = [UNNAMED]
    company = choose_company(chosen, players, options, "ana")
    play_run(Run(company.variant, Roster(company.players), deals), options, aids=Aids(coach))


def _advise(cards: str, variant: Variant[Rules], options: PlayOptions) -> None:
    try:
        dealt = read_hand(cards)
    except MoveError as error:
        raise UsageError(f"--advise: {error}") from error
    ranking = rank_holds(dealt, variant.rules)
    if options.output is Format.TEXT:
        terminal = options.terminal()
        terminal.heading("The holds of ", card_list(terminal, dealt), note=variant.label)
        show_advice(terminal, ranking, variant.rules)
    else:
        holds = [option.figures() for option in ranking]
        settings = {"dealt": dealt} | variant.settings
        write_data({"cards": dealt, "holds": holds}, options.output, holds, settings=settings)
