"""`tuple-out arcade quaranta`."""

from typing import Annotated, Any

import typer

from tuple_out_cli.cli.options.common import new_app, with_option_groups
from tuple_out_cli.cli.options.completion import seats
from tuple_out_cli.cli.options.playing import BatchOptions, PlayOptions
from tuple_out_cli.cli.options.rules import RULES, VariantOption, rule_option
from tuple_out_cli.cli.playing import play_run, resume_run
from tuple_out_cli.cli.who_plays import seat_players
from tuple_out_cli.core.chance import choose_seed
from tuple_out_cli.games import preset_for
from tuple_out_cli.games.quaranta.game import GAME
from tuple_out_cli.runs.rule_words import rule_words
from tuple_out_cli.runs.run import Run

app = new_app()

_EXAMPLE = "ana,bot:steady,bot:steady"


def _switch(name: str, meaning: str) -> Any:
    return typer.Option(
        f"--{name}/--no-{name}", help=meaning, rich_help_panel=RULES, show_default=False
    )


PlayOnOpeningOption = Annotated[
    bool | None, _switch("play-on-opening", "Play on in the turn of opening.")
]
JokersOption = Annotated[bool | None, _switch("jokers-in-openings", "Let any opening hold jokers.")]


@app.command(epilog=f"Example: tuple-out arcade quaranta --players {_EXAMPLE}")
@with_option_groups
def quaranta(
    *,
    players: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAMES",
            help="Two to five of: names, bot:sharp, bot:steady and bot:random.",
            autocompletion=seats,
        ),
    ] = None,
    variant: VariantOption = None,
    hands: Annotated[str | None, rule_option("Play only the first N hands.")] = None,
    buy_penalty: Annotated[str | None, rule_option("Stock cards that come with a buy.")] = None,
    first_hand: Annotated[str | None, rule_option("Start at contract N, of 1 to 8.")] = None,
    play_on_opening: PlayOnOpeningOption = None,
    jokers_in_openings: JokersOption = None,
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
    typed = rule_words(variant, flags)
    if options.resuming:
        resume_run(GAME, players, options, setup_given=bool(typed) or batch != BatchOptions())
        return
    preset = preset_for(GAME, variant)
    for key, value in flags.items():
        preset.fields.override(key, value)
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
