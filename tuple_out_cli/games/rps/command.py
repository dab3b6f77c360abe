"""The command `tuple-out arcade rps` starts or resumes a game."""

from dataclasses import replace
from typing import Annotated

import typer

from tuple_out_cli.core.errors import UnreadableMoveError
from tuple_out_cli.core.text import whole_number
from tuple_out_cli.core.variant import choose_variant
from tuple_out_cli.games.rps.game import GAME
from tuple_out_cli.games.rps.rules import MAX_ROUNDS, Rules
from tuple_out_cli.table.run import Roster, Run, new_deals
from tuple_out_cli.ui.commands.completion import seats
from tuple_out_cli.ui.commands.options import (
    VariantOption,
    new_app,
    rule_option,
    with_option_groups,
)
from tuple_out_cli.ui.commands.playing import FirstGameOption, PlayOptions, play_run, resume_run
from tuple_out_cli.ui.commands.who_plays import choose_company
from tuple_out_cli.ui.prompts import Prompter

app = new_app()


@app.command(epilog="Example: tuple-out arcade rps --players ana --rounds 30 --opponent predictor")
@with_option_groups
def rps(
    *,
    players: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAMES", help="Who plays, in order: ana or ana,bo.", autocompletion=seats
        ),
    ] = None,
    variant: VariantOption = None,
    rounds: Annotated[str | None, rule_option("The rounds that each player gets.")] = None,
    opponent: Annotated[
        str | None, rule_option("The predictor learns your habits.", "random|predictor")
    ] = None,
    options: PlayOptions,
    first_game: FirstGameOption = 1,
) -> None:
    """Play Rock Paper Scissors against the computer."""
    if options.resuming:
        rules_given = any(flag is not None for flag in (variant, rounds, opponent))
        setup_given = rules_given or first_game != 1
        resume_run(GAME, players, options, setup_given=setup_given)
        return
    chosen = choose_variant(GAME, variant, {"rounds": rounds, "opponent": opponent})
    deals = new_deals(options.seed, first_game)
    company = choose_company(chosen, players, options, "ana", "ana,bo")
    chosen = company.variant
    prompter = options.prompter()
    can_ask = prompter.is_live and all(player.is_person for player in company.players)
    if can_ask and not chosen.flags and not company.is_again:
        wanted = _ask_rounds(prompter, chosen.rules.rounds)
        chosen = replace(chosen, rules=Rules(wanted, chosen.rules.opponent))
    play_run(Run(chosen, Roster(company.players), deals), options)


def _ask_rounds(prompter: Prompter, usual: int) -> int:
    how = f"Type a number from 1 to {MAX_ROUNDS}, just Enter for {usual}, or q to leave."

    def read(typed: str) -> int:
        number = whole_number(typed) if typed else usual
        if number is None or not 1 <= number <= MAX_ROUNDS:
            raise UnreadableMoveError(how)
        return number

    return prompter.ask_setup(f"How many rounds? [{usual}] ", read, how)
