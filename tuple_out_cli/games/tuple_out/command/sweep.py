"""`tuple-out variants sweep` ranks every combination of some rule values."""

import re
from collections.abc import Sequence
from typing import Annotated

import typer

from tuple_out_cli.core.errors import UsageError, as_flag
from tuple_out_cli.core.text import plain_typing, quote, spelled, visible, whole_number
from tuple_out_cli.games.tuple_out.command.options import (
    BonusOption,
    SeatsOption,
    finish_and_show,
    read_bonuses,
)
from tuple_out_cli.games.tuple_out.contests.variants import (
    MAX_COMBINATIONS,
    Ranking,
    SweepRow,
    ranked_rows,
)
from tuple_out_cli.games.tuple_out.contests.variants import sweep as run_sweep
from tuple_out_cli.games.tuple_out.screen.analysis_report import show_sweep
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
    axes: dict[str, Sequence[object]] = {}
    for key, texts in texts_by_key.items():
        if texts:
            axes[key] = _values_to_try(key, texts)
    if finish_round or no_finish_round:
        axes["finish_round"] = _settings_to_try(on=finish_round, off=no_finish_round)
    if exact_finish or no_exact_finish:
        axes["exact_finish"] = _settings_to_try(on=exact_finish, off=no_exact_finish)
    for die in axes.get("faces", ()):
        _warn_if_list_may_mean_several_dice(str(die))

    def show(rows: list[SweepRow]) -> None:
        best_first = ranked_rows(rows, by)
        if output is Format.TEXT:
            show_sweep(Terminal(plain=plain or None), best_first, by, seats)
        else:
            write_data(best_first, output)

    finish_and_show(run_sweep(variant, axes, read_bonuses(bonus), seats), show)


def _values_to_try(key: str, texts: list[str]) -> list[str]:
    """List a flag's values once each, with ranges such as 2-4 or 2..4 written out."""
    values: list[str] = []
    for typed in texts:
        text = plain_typing(typed)
        span = re.fullmatch(r"\s*([0-9]{1,9})\s*(?:-|\.\.)\s*([0-9]{1,9})\s*", text)
        if span is None:
            values.append(text)
            continue
        numbers = range(int(span[1]), int(span[2]) + 1)
        if not 1 <= len(numbers) <= MAX_COMBINATIONS:
            raise UsageError(
                f"{as_flag(key)} {quote(text)} must run upward, over at most "
                f"{MAX_COMBINATIONS:,} values, as in 2-5."
            )
        values += [str(number) for number in numbers]
    return list(dict.fromkeys(values))


def _settings_to_try(on: bool, off: bool) -> list[bool]:
    settings = []
    if off:
        settings.append(False)
    if on:
        settings.append(True)
    return settings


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
