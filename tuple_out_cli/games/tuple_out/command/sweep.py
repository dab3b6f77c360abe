"""`tuple-out variants sweep`."""

import re
from collections.abc import Sequence
from typing import Annotated

import typer

from tuple_out_cli.core.errors import UsageError, as_flag
from tuple_out_cli.core.text import plain_typing, quote, spelled, visible, whole_number
from tuple_out_cli.games.tuple_out.command.options import (
    BonusOption,
    SeatsOption,
    gather,
    read_bonus,
)
from tuple_out_cli.games.tuple_out.contests.sweep import (
    MAX_COMBINATIONS,
    Ranking,
    SweepRow,
    ranked_rows,
)
from tuple_out_cli.games.tuple_out.contests.sweep import sweep as run_sweep
from tuple_out_cli.games.tuple_out.screen.analysis import show_sweep
from tuple_out_cli.ui.commands.options import (
    RULES,
    FormatOption,
    PlainOption,
    VariantOption,
    new_app,
    rule_option,
)
from tuple_out_cli.ui.formats import Format, write_data
from tuple_out_cli.ui.terminal import Terminal, warn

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
    max_rolls: Annotated[Values, rule_option("The most rolls in a turn.", "N|A-B")] = None,
    opening: Annotated[Values, rule_option("The least that counts from 0.", "N|A-B")] = None,
    exact_finish: Annotated[
        bool,
        typer.Option("--exact-finish", help="Land exactly on the target.", rich_help_panel=RULES),
    ] = False,
    no_exact_finish: Annotated[
        bool,
        typer.Option("--no-exact-finish", help="Give both to try both.", rich_help_panel=RULES),
    ] = False,
    seats: SeatsOption = 2,
    output: FormatOption = Format.TEXT,
    plain: PlainOption = False,
) -> None:
    """Analyze every combination of the rule flags, which may repeat or take ranges."""
    given = {"dice": dice, "faces": faces, "tuple_at": tuple_at, "fix_at": fix_at}
    given |= {"reroll": reroll, "target": target, "turns": turns}
    given |= {"max_rolls": max_rolls, "opening": opening}
    axes: dict[str, Sequence[object]] = {
        key: _expand(key, texts) for key, texts in given.items() if texts
    }
    switches = {
        "finish_round": (no_finish_round, finish_round),
        "exact_finish": (no_exact_finish, exact_finish),
    }
    for key, wanted in switches.items():
        if any(wanted):
            axes[key] = [value for value in (False, True) if wanted[value]]
    for die in axes.get("faces", ()):
        _say_how_a_list_is_read(str(die))

    def show(rows: list[SweepRow]) -> None:
        if output is Format.TEXT:
            show_sweep(Terminal(plain=plain or None), ranked_rows(rows, by), by, seats)
        else:
            write_data(ranked_rows(rows, by), output)

    gather(run_sweep(variant, axes, list(map(read_bonus, bonus or ())), seats), show)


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


def _say_how_a_list_is_read(die: str) -> None:
    """Different values could as well have been meant as so many dice. Repeats could not."""
    values = [value.strip() for value in die.removesuffix(",").split(",")]
    sides = [whole_number(value) or 0 for value in values]
    if len(set(sides)) == len(sides) > 1 and min(sides) > 1:
        apart = " ".join(f"--faces {value}" for value in sides)
        warn(
            f"--faces {visible(die)} is read as one die with those faces. To compare "
            f"{spelled(len(sides))} dice, write:\n  {apart}"
        )
