"""`tuple-out arcade poker`."""

from typing import Annotated

import typer

from tuple_out_cli.cli.options.common import new_app, with_option_groups
from tuple_out_cli.cli.options.completion import seats
from tuple_out_cli.cli.options.playing import FirstGameOption, PlayOptions
from tuple_out_cli.cli.options.rules import VariantOption, rule_option, warn_of_doubts
from tuple_out_cli.cli.playing import play_run, resume_run
from tuple_out_cli.core.chance import choose_seed
from tuple_out_cli.core.errors import MoveError, UsageError
from tuple_out_cli.core.seats import read_players
from tuple_out_cli.games import label_of, preset_for
from tuple_out_cli.games.poker.advice import rank_holds
from tuple_out_cli.games.poker.game import GAME
from tuple_out_cli.games.poker.moves import read_hand
from tuple_out_cli.games.poker.rules import Rules
from tuple_out_cli.runs.run import Run, game_numbers
from tuple_out_cli.screens.formats import Format, write_data
from tuple_out_cli.screens.poker.advice import card_list, show_advice

UNNAMED = "Player"

app = new_app()


@app.command(epilog="Example: tuple-out arcade poker --players ana --coach")
@with_option_groups
def poker(
    *,
    players: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME", help=f'Who plays. Default: "{UNNAMED}".', autocompletion=seats
        ),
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
        resume_run(GAME, players, options, coach, setup_given=setup_given)
        return
    preset = preset_for(GAME, variant)
    preset.fields.override("funds", funds)
    rules = GAME.read_rules(preset.fields)
    if advise is not None:
        warn_of_doubts(GAME, rules)
        _advise(advise, label_of(GAME, rules, preset), rules, options)
        return
    seated, seed = read_players(players or [UNNAMED]), choose_seed(options.seed)
    numbers = game_numbers(first_game, 1)
    play_run(Run(GAME, preset.name, rules, seated, seed, numbers, preset=preset), options, coach)


def _advise(cards: str, variant: str, rules: Rules, options: PlayOptions) -> None:
    try:
        dealt = read_hand(cards)
    except MoveError as error:
        raise UsageError(f"--advise: {error}") from error
    ranking = rank_holds(dealt, rules)
    if options.output is Format.TEXT:
        terminal = options.terminal()
        terminal.heading("The holds of ", card_list(terminal, dealt), note=variant)
        show_advice(terminal, ranking, rules)
    else:
        holds = [option.figures() for option in ranking]
        write_data({"cards": list(dealt), "holds": holds}, options.output, rows=holds)
