"""`tuple-out variants sweep`."""

import re
from collections.abc import Sequence
from typing import Annotated

import typer

from tuple_out_cli.cli.options.common import FormatOption, PlainOption, new_app
from tuple_out_cli.cli.options.rules import (
    RULES,
    BonusOption,
    VariantOption,
    read_bonus,
    rule_option,
)
from tuple_out_cli.cli.variants.results import gather
from tuple_out_cli.core.errors import UsageError, as_flag
from tuple_out_cli.core.text import plain_typing, quote
from tuple_out_cli.runs.sweep import MAX_COMBINATIONS, Ranking, SweepRow, ranked_rows
from tuple_out_cli.runs.sweep import sweep as run_sweep
from tuple_out_cli.screens.formats import Format, write_data
from tuple_out_cli.screens.terminal import Terminal
from tuple_out_cli.screens.tuple_out.analysis import show_sweep

Values = list[str] | None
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
    finish_round: Annotated[
        bool, typer.Option("--finish-round", help="Play the last round out.", rich_help_panel=RULES)
    ] = False,
    no_finish_round: Annotated[
        bool,
        typer.Option(
            "--no-finish-round", help="Race. Give both to try both.", rich_help_panel=RULES
        ),
    ] = False,
    bonus: BonusOption = None,
    output: FormatOption = Format.TEXT,
    plain: PlainOption = False,
) -> None:
    """Analyze every combination of the rule flags, which may repeat or take ranges."""
    given = {"dice": dice, "faces": faces, "tuple_at": tuple_at, "fix_at": fix_at}
    given |= {"reroll": reroll, "target": target, "turns": turns}
    axes: dict[str, Sequence[object]] = {
        key: _expand(key, texts) for key, texts in given.items() if texts
    }
    if finish_round or no_finish_round:
        endings = ((False, no_finish_round), (True, finish_round))
        axes["finish_round"] = [ending for ending, wanted in endings if wanted]

    def show(rows: list[SweepRow]) -> None:
        if output is Format.TEXT:
            show_sweep(Terminal(plain=plain or None), ranked_rows(rows, by), by)
        else:
            write_data(ranked_rows(rows, by), output)

    gather(run_sweep(variant, axes, list(map(read_bonus, bonus or ()))), show)


def _expand(key: str, texts: list[str]) -> list[str]:
    values: list[str] = []
    for text in map(plain_typing, texts):
        if span := re.fullmatch(r"\s*([0-9]{1,9})\s*(?:-|\.\.)\s*([0-9]{1,9})\s*", text):
            low, high = int(span[1]), int(span[2])
            if not 0 <= high - low < MAX_COMBINATIONS:
                raise UsageError(
                    f"{as_flag(key)} {quote(text)} must run upward, over at most "
                    f"{MAX_COMBINATIONS:,} values, as in 2-5."
                )
            values += map(str, range(low, high + 1))
        else:
            values.append(text)
    return list(dict.fromkeys(values))
