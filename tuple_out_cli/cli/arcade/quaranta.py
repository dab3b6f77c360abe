"""`tuple-out arcade quaranta`."""

from typing import Annotated

import typer

from tuple_out_cli.cli.options.common import new_app, with_option_groups
from tuple_out_cli.cli.options.completion import seats
from tuple_out_cli.cli.options.playing import BatchOptions, PlayOptions
from tuple_out_cli.cli.options.rules import VariantOption, rule_option
from tuple_out_cli.cli.playing import play_run, resume_run
from tuple_out_cli.cli.who_plays import seat_players
from tuple_out_cli.core.chance import choose_seed
from tuple_out_cli.games import preset_for
from tuple_out_cli.games.quaranta.game import GAME
from tuple_out_cli.runs.rule_words import rule_words
from tuple_out_cli.runs.run import Run

app = new_app()

_EXAMPLE = "ana,bot:steady,bot:steady"


@app.command(epilog=f"Example: tuple-out arcade quaranta --players {_EXAMPLE}")
@with_option_groups
def quaranta(
    *,
    players: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAMES",
            help="Two to five of: names, bot:steady and bot:random.",
            autocompletion=seats,
        ),
    ] = None,
    variant: VariantOption = None,
    hands: Annotated[str | None, rule_option("Play only the first N hands.")] = None,
    buy_penalty: Annotated[str | None, rule_option("Stock cards that come with a buy.")] = None,
    options: PlayOptions,
    batch: BatchOptions,
) -> None:
    """Play contract rummy: eight hands, each with its own way to open."""
    typed = rule_words(variant, {"hands": hands, "buy_penalty": buy_penalty})
    if options.resuming:
        resume_run(GAME, players, options, setup_given=bool(typed) or batch != BatchOptions())
        return
    preset = preset_for(GAME, variant)
    preset.fields.override("hands", hands)
    preset.fields.override("buy_penalty", buy_penalty)
    rules = GAME.read_rules(preset.fields)
    seed, numbers, rotate = choose_seed(options.seed), batch.numbers(), not batch.no_rotate
    seated = seat_players(GAME, rules, players, options, _EXAMPLE, "ana,bo")
    run = Run(
        GAME,
        preset.name,
        rules,
        seated,
        seed,
        numbers,
        rotate,
        rule_flags=typed,
        jobs=batch.jobs,
        preset=preset,
    )
    play_run(run, options)
