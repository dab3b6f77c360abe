"""The command `tuple-out arcade quaranta` sets up a game from its flags, or resumes one."""

from typing import Annotated

import typer

from tuple_out_cli.core.variant import choose_variant, rule_words
from tuple_out_cli.games.quaranta.game import GAME
from tuple_out_cli.share.options import ShareOptions
from tuple_out_cli.table.run import Roster, Run
from tuple_out_cli.ui.commands.completion import seats
from tuple_out_cli.ui.commands.options import (
    VariantOption,
    new_app,
    rule_option,
    rule_switch,
    with_option_groups,
)
from tuple_out_cli.ui.commands.playing import BatchOptions, PlayOptions, play_run, resume_run
from tuple_out_cli.ui.commands.who_plays import choose_company

app = new_app()

_EXAMPLE = "ana,bot:easy"


PlayOnOpeningOption = Annotated[
    bool | None, rule_switch("play-on-opening", "Play on in the turn of opening.")
]
JokersOption = Annotated[
    bool | None, rule_switch("jokers-in-openings", "Let any opening hold jokers.")
]


@app.command(epilog=f"Example: tuple-out arcade quaranta --players {_EXAMPLE}")
@with_option_groups
def quaranta(
    *,
    ctx: typer.Context,
    players: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAMES",
            help="Two to five of: names, bot:easy, bot:steady, bot:sharp and bot:random.",
            autocompletion=seats,
        ),
    ] = None,
    variant: VariantOption = None,
    hands: Annotated[str | None, rule_option("Play only the first N hands.")] = None,
    buy_penalty: Annotated[str | None, rule_option("Stock cards that come with a buy.")] = None,
    first_hand: Annotated[str | None, rule_option("Start at contract N, of 1 to 8.")] = None,
    play_on_opening: PlayOnOpeningOption = None,
    jokers_in_openings: JokersOption = None,
    sharing: ShareOptions,
    options: PlayOptions,
    batch: BatchOptions,
) -> None:
    """Play contract rummy: eight hands, each with its own way to open."""
    flags = {
        "hands": hands,
        "buy_penalty": buy_penalty,
        "first_hand": first_hand,
        "play_on_opening": play_on_opening,
        "jokers_in_openings": jokers_in_openings,
    }
    venue = ctx.with_resource(sharing.venue())
    if options.resuming:
        setup_given = bool(rule_words(variant, flags)) or batch != BatchOptions()
        resume_run(GAME, players, options, setup_given=setup_given, venue=venue)
        return
    chosen = choose_variant(GAME, variant, flags)
    deals = batch.deals(options.seed)
    company = choose_company(chosen, players, options, "ana,bo", "ana,computer", venue=venue)
    roster = Roster(company.players, rotate=not batch.no_rotate)
    play_run(Run(company.variant, roster, deals, batch.jobs), options, venue=venue)
