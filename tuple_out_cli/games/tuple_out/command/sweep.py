"""`tuple-out variants sweep` ranks every combination of some rule values."""

from collections.abc import Sequence
from typing import Annotated

import typer

from tuple_out_cli.core.errors import as_flag
from tuple_out_cli.core.text import spelled, visible, whole_number
from tuple_out_cli.games.tuple_out.command.options import (
    SeatsOption,
    finish_and_show,
    read_bonuses,
    rows_with_rules,
)
from tuple_out_cli.games.tuple_out.game import GAME
from tuple_out_cli.games.tuple_out.screen.analysis_report import show_sweep
from tuple_out_cli.games.tuple_out.variants import Ranking, SweepRow, ranked_rows, written_out
from tuple_out_cli.games.tuple_out.variants import sweep as run_sweep
from tuple_out_cli.ui.commands.options import (
    FormatOption,
    PlainOption,
    PlotOption,
    VariantOption,
    new_app,
    rule_option,
    rule_switch,
)
from tuple_out_cli.ui.formats import Format, write_data
from tuple_out_cli.ui.plots import page_for
from tuple_out_cli.ui.terminal import Terminal, warn

Values = list[str] | None
Settings = list[bool] | None
app = new_app()


@app.command(epilog="Example: tuple-out variants sweep --dice 2-4 --faces 6 --faces 8 --by skill")
def sweep(
    by: Annotated[
        Ranking, typer.Option(help="What to rank by.", case_sensitive=False)
    ] = Ranking.FAIRNESS,
    variant: VariantOption = None,
    dice: Annotated[Values, rule_option("How many dice.", "N|A-B")] = None,
    faces: Annotated[
        Values, rule_option("Sides, or one die's list of faces.", "N|A-B|LIST")
    ] = None,
    tuple_at: Annotated[Values, rule_option("This many alike tuple out.", "N|A-B")] = None,
    fix_at: Annotated[Values, rule_option("This many alike are fixed.", "N|A-B")] = None,
    reroll: Annotated[Values, rule_option("Which free dice a re-roll takes.", "any|all")] = None,
    target: Annotated[Values, rule_option("The points that end the game.", "N|A-B")] = None,
    turns: Annotated[Values, rule_option("The turns each player gets.", "N|A-B")] = None,
    finish_round: Annotated[Settings, rule_switch("finish-round", "Play the round out.")] = None,
    bonus: Annotated[Values, rule_option("Add a bonus: straight,points=5-15.", "RULE")] = None,
    max_rolls: Annotated[Values, rule_option("The most rolls in a turn.", "N|A-B")] = None,
    opening: Annotated[Values, rule_option("The least that counts from 0.", "N|A-B")] = None,
    exact_finish: Annotated[Settings, rule_switch("exact-finish", "Land on the target.")] = None,
    lowest_wins: Annotated[Settings, rule_switch("lowest-wins", "The fewest points win.")] = None,
    last_turn: Annotated[Settings, rule_switch("last-turn", "The others get a last turn.")] = None,
    tie_break: Annotated[Settings, rule_switch("tie-break", "Those who tie play off.")] = None,
    seats: SeatsOption = 2,
    plot: PlotOption = None,
    output: FormatOption = Format.TEXT,
    plain: PlainOption = False,
) -> None:
    """Rank every combination of the rule flags.

    A flag may repeat or take a range. A switch with its --no- form tries both.
    """
    texts_by_key = {
        "dice": dice,
        "faces": faces,
        "tuple_at": tuple_at,
        "fix_at": fix_at,
        "reroll": reroll,
        "target": target,
        "turns": turns,
        "max_rolls": max_rolls,
        "opening": opening,
    }
    settings_by_key = {
        "finish_round": finish_round,
        "exact_finish": exact_finish,
        "lowest_wins": lowest_wins,
        "last_turn": last_turn,
        "tie_break": tie_break,
    }
    page = page_for(plot)
    axes: dict[str, Sequence[object]] = {}
    for key, texts in texts_by_key.items():
        if texts:
            axes[key] = _values_to_try(key, texts)
    for key, settings in settings_by_key.items():
        if settings:
            axes[key] = sorted(set(settings))
    for die in axes.get("faces", ()):
        _warn_if_list_may_mean_several_dice(str(die))

    def show(rows: list[SweepRow]) -> None:
        if page:
            from tuple_out_cli.games.tuple_out.screen.sweep_plot import plot_sweep

            plot_sweep(page, rows, by, variant or GAME.default_variant)
        best_first = ranked_rows(rows, by)
        if output is Format.TEXT:
            show_sweep(Terminal(plain=plain or None), best_first, by, seats)
        else:
            write_data(best_first, output, rows_with_rules(best_first, GAME))

    finish_and_show(run_sweep(variant, axes, read_bonuses(bonus), seats), show)


def _values_to_try(key: str, texts: list[str]) -> list[str]:
    """List a flag's values once each, with ranges such as 2-4 or 2..4 written out."""
    values: list[str] = []
    for text in texts:
        values += written_out(text, as_flag(key))
    return list(dict.fromkeys(values))


def _warn_if_list_may_mean_several_dice(die: str) -> None:
    """Point out that 4,6,8 is one die's faces. A list with a repeat or a 1 can mean no other."""
    words = die.removesuffix(",").split(",")
    sides = [whole_number(word.strip()) or 0 for word in words]
    has_repeat = len(set(sides)) < len(sides)
    if len(sides) == 1 or has_repeat or min(sides) <= 1:
        return
    apart = " ".join(f"--faces {value}" for value in sides)
    warn(
        f"--faces {visible(die)} is read as one die with those faces. To compare "
        f"{spelled(len(sides))} dice, write:\n  {apart}"
    )
