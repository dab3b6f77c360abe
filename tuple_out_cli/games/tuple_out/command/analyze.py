"""`tuple-out variants analyze` compares variants of any game that has exact figures."""

from collections.abc import Sequence
from typing import Annotated

import typer
from msgspec import UNSET

from tuple_out_cli.core.errors import UsageError
from tuple_out_cli.core.presets import find_preset
from tuple_out_cli.core.variant import game_of
from tuple_out_cli.games.tuple_out.command.options import (
    HeadStartOption,
    RuleFlags,
    SeatsOption,
    finish_and_show,
    rows_with_rules,
)
from tuple_out_cli.games.tuple_out.game import GAME
from tuple_out_cli.games.tuple_out.variants import AnalyzedRules, compare_rules
from tuple_out_cli.ui.commands.completion import preset_names
from tuple_out_cli.ui.commands.options import (
    FormatOption,
    PlainOption,
    PlotOption,
    new_app,
    rule_option,
    with_option_groups,
)
from tuple_out_cli.ui.formats import Format, write_data
from tuple_out_cli.ui.game_screens import screens_of
from tuple_out_cli.ui.plots import page_for
from tuple_out_cli.ui.terminal import Terminal

_MOST_ON_A_PAGE = 8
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
    variant: Annotated[
        list[str] | None,
        rule_option("The same as naming it.", "NAME|FILE", autocompletion=preset_names),
    ] = None,
    strategy: Annotated[bool, typer.Option("--strategy", help="Add a strategy card.")] = False,
    seats: SeatsOption = 2,
    head_start: HeadStartOption = None,
    plot: PlotOption = None,
    flags: RuleFlags,
    output: FormatOption = Format.TEXT,
    plain: PlainOption = False,
) -> None:
    """Work out exactly how fair, skilful, long and risky variants are."""
    names = (variants or []) + (variant or [])
    if not names:
        names = [GAME.default_variant]
    presets = [flags.apply(find_preset(name)) for name in names]
    game = game_of(presets[0])
    if strategy and game is not GAME:
        raise UsageError(
            f"--strategy is for Tuple Out. In {game.title}, ask for a hint as you play."
        )
    if (plot or seats != 2 or head_start) and game is not GAME:
        raise UsageError(
            f"--plot, --seats and --head-start are for Tuple Out, and not for {game.title}."
        )
    page = page_for(plot)
    if page and len(presets) > _MOST_ON_A_PAGE:
        raise UsageError(
            f"A page holds {_MOST_ON_A_PAGE} variants, not {len(presets)}. Plot fewer."
        )

    def show(analyses: Sequence[AnalyzedRules]) -> None:
        if page:
            from tuple_out_cli.games.tuple_out.screen.handout import draw_handout

            page.draw(lambda figure: draw_handout(figure, analyses))
        if not strategy:  # Any strategies were worked out for the page alone.
            for analysis in analyses:
                analysis.strategy = UNSET
                analysis.card = UNSET
        if output is Format.TEXT:
            screens_of(game).show_analysis(Terminal(plain=plain or None), analyses)
        else:
            write_data(analyses, output, rows_with_rules(analyses, game))

    needs_strategy = strategy or page is not None
    finish_and_show(compare_rules(presets, seats, needs_strategy, head_start or ()), show)
    if page:
        page.announce()
