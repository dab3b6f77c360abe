"""`tuple-out arcade rps`."""

from typing import Annotated

import typer

from tuple_out_cli.cli.options.common import new_app, with_option_groups
from tuple_out_cli.cli.options.completion import seats
from tuple_out_cli.cli.options.playing import FirstGameOption, PlayOptions
from tuple_out_cli.cli.options.rules import VariantOption, rule_option
from tuple_out_cli.cli.playing import play_run, resume_run
from tuple_out_cli.cli.who_plays import seat_players
from tuple_out_cli.core.chance import choose_seed
from tuple_out_cli.core.errors import UnreadableMoveError
from tuple_out_cli.core.text import whole_number
from tuple_out_cli.games import preset_for
from tuple_out_cli.games.rps.game import GAME
from tuple_out_cli.games.rps.rules import MAX_ROUNDS, Rules
from tuple_out_cli.runs.run import Run, game_numbers
from tuple_out_cli.screens.keyboard import Keyboard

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
        setup_given = (variant, rounds, opponent, first_game) != (None, None, None, 1)
        resume_run(GAME, players, options, setup_given=setup_given)
        return
    preset = preset_for(GAME, variant)
    preset.fields.override("rounds", rounds)
    preset.fields.override("opponent", opponent)
    rules, seed = GAME.read_rules(preset.fields), choose_seed(options.seed)
    numbers = game_numbers(first_game, 1)
    seated = seat_players(GAME, rules, players, options, "ana", "ana,bo")
    keyboard = Keyboard(options.terminal())
    can_ask = keyboard.is_live and all(player.is_person for player in seated)
    if can_ask and rounds is None and variant is None:
        rules = Rules(_ask_rounds(keyboard, rules.rounds), rules.opponent)
    play_run(Run(GAME, preset.name, rules, seated, seed, numbers, preset=preset), options)


def _ask_rounds(keyboard: Keyboard, usual: int) -> int:
    how = f"Type a number from 1 to {MAX_ROUNDS}, just Enter for {usual}, or q to leave."

    def read(typed: str) -> int:
        number = whole_number(typed) if typed else usual
        if number is None or not 1 <= number <= MAX_ROUNDS:
            raise UnreadableMoveError(how)
        return number

    return keyboard.ask_setup(f"How many rounds? [{usual}] ", read, how)
