"""`tuple-out variants sweep`."""

import re
from enum import StrEnum
from itertools import product
from math import prod
from typing import Annotated, Any

import typer

from tuple_out_cli.cli.options import FormatOption, PlainOption, new_app
from tuple_out_cli.cli.rule_flags import RULES, BonusOption, RuleFlags, VariantOption, rule_option
from tuple_out_cli.core.errors import UsageError
from tuple_out_cli.core.game import Json, Report
from tuple_out_cli.core.text import quote
from tuple_out_cli.games import preset_for
from tuple_out_cli.games.tuple_out.game import GAME
from tuple_out_cli.games.tuple_out.limits import TooLargeError
from tuple_out_cli.games.tuple_out.preset import UnplayableError
from tuple_out_cli.screens.formats import Format, write_data
from tuple_out_cli.screens.progress import part_of, progress
from tuple_out_cli.screens.terminal import Terminal
from tuple_out_cli.screens.tuple_out.analysis import RANKINGS, show_sweep

MAX_COMBINATIONS = 2000
_FIGURES = (
    *("expected_points", "tuple_out_chance", "first_player_win_chance", "tie_chance"),
    *("expected_turns", "skill", "decisions_per_turn"),
)
Values = list[str] | None
app = new_app()


class Ranking(StrEnum):
    FAIRNESS = "fairness"
    SKILL = "skill"
    LENGTH = "length"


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
    axes: dict[str, list[Any]] = {key: _expand(key, texts) for key, texts in given.items() if texts}
    if finish_round or no_finish_round:
        axes["finish_round"] = [False] * no_finish_round + [True] * finish_round
    if (count := prod(map(len, axes.values()))) > MAX_COMBINATIONS:
        raise UsageError(
            f"{count:,} combinations are past the limit of {MAX_COMBINATIONS:,}. Sweep fewer."
        )
    plans = [
        _plan(variant, RuleFlags(**dict(zip(axes, values, strict=True)), bonus=bonus))
        for values in product(*axes.values())
    ]
    with progress("Solving") as report:
        results = [
            _analyze(*plan, part_of(report, place, count)) for place, plan in enumerate(plans)
        ]
    results.sort(
        key=lambda result: (0, RANKINGS[by](result)) if result["status"] == "ok" else (1, 0)
    )
    if output is Format.TEXT:
        show_sweep(Terminal(plain=plain or None), results, by)
    else:
        write_data(results, output)


def _expand(key: str, texts: list[str]) -> list[str]:
    values: list[str] = []
    for text in texts:
        if span := re.fullmatch(r"\s*([0-9]{1,9})\s*(?:-|\.\.)\s*([0-9]{1,9})\s*", text):
            low, high = int(span[1]), int(span[2])
            if not 0 <= high - low < MAX_COMBINATIONS:
                raise UsageError(
                    f"--{key.replace('_', '-')} {quote(text)} must run upward, over at most "
                    f"{MAX_COMBINATIONS:,} values, as in 2-5."
                )
            values += map(str, range(low, high + 1))
        else:
            values.append(text)
    return list(dict.fromkeys(values))


def _plan(variant: str | None, flags: RuleFlags) -> tuple[Json, Any]:
    """A combination's row, and its rules if it can be played. A bad value stops the whole sweep."""
    preset = flags.apply(preset_for(GAME, variant))
    typed = " ".join(flags.as_typed(variant))
    row = {"name": typed, **dict.fromkeys(_FIGURES), "exact": False, "flags": typed, "error": None}
    try:
        rules = GAME.read_rules(preset.fields)
    except UnplayableError as error:
        return row | {"status": "unplayable", "error": error.cause}, None
    return row | {
        "name": GAME.summarize(rules),
        "status": "ok",
        "rules": GAME.write_rules(rules),
    }, rules


def _analyze(row: Json, rules: Any, report: Report) -> Json:
    if rules is None:
        return row
    try:
        figures = GAME.analyze(rules, report)
    except TooLargeError as error:
        return row | {"status": "too large", "error": str(error)}
    return row | {key: figures[key] for key in (*_FIGURES, "exact")}
