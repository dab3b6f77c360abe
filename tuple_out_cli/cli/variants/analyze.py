"""`tuple-out variants analyze`."""

from collections.abc import Sequence
from typing import Annotated

import typer

from tuple_out_cli.cli.options.common import FormatOption, PlainOption, new_app, with_option_groups
from tuple_out_cli.cli.options.rules import RuleFlags, preset_names
from tuple_out_cli.cli.variants.results import gather
from tuple_out_cli.core.errors import UsageError
from tuple_out_cli.core.presets import DEFAULT_GAME, find_preset
from tuple_out_cli.games import game_of, load_game
from tuple_out_cli.runs.comparison import compare
from tuple_out_cli.screens.formats import Format, write_data
from tuple_out_cli.screens.game_screen import analysis_screen_of
from tuple_out_cli.screens.terminal import Terminal

app = new_app()


@app.command(epilog="Example: tuple-out variants analyze classic fair d8")
@with_option_groups
def analyze(
    *,
    variants: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="NAME|FILE...",
            help="The presets to compare. Default: classic.",
            autocompletion=preset_names,
        ),
    ] = None,
    strategy: Annotated[bool, typer.Option("--strategy", help="Add the best-move table.")] = False,
    flags: RuleFlags,
    output: FormatOption = Format.TEXT,
    plain: PlainOption = False,
) -> None:
    """Work out exactly how fair, skilful, long and risky variants are."""
    names = variants or [load_game(DEFAULT_GAME).default_variant]
    presets = [flags.apply(find_preset(name)) for name in names]
    game = game_of(presets[0])
    if strategy and game.name != DEFAULT_GAME:
        raise UsageError(
            f"--strategy is for Tuple Out. In {game.title}, ask for a hint as you play."
        )

    def show(analyses: Sequence[object]) -> None:
        if output is Format.TEXT:
            analysis_screen_of(game).show_analysis(Terminal(plain=plain or None), analyses)
        else:
            write_data(analyses, output)

    gather(compare(presets, strategy), show)
