"""Variants are compared here: presets side by side, or a sweep of every combination of values."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from enum import StrEnum
from itertools import product
from math import inf, prod
from typing import TYPE_CHECKING, Literal

import msgspec
from msgspec import UNSET, UnsetType

from tuple_out_cli.core.comparison import Analyzed, compare
from tuple_out_cli.core.errors import Spelling, UsageError, as_flag
from tuple_out_cli.core.fields import Fields, Json
from tuple_out_cli.core.presets import Preset
from tuple_out_cli.core.progress import long_task
from tuple_out_cli.core.results import Published
from tuple_out_cli.core.variant import preset_for, rule_words
from tuple_out_cli.games.tuple_out.game import GAME
from tuple_out_cli.games.tuple_out.preset import UnplayableError
from tuple_out_cli.games.tuple_out.rules import Rules
from tuple_out_cli.games.tuple_out.solver.limits import NeverEndingError, TooLargeError, never_ends

if TYPE_CHECKING:
    from tuple_out_cli.games.tuple_out.coaching.strategy_card import StrategyCard
    from tuple_out_cli.games.tuple_out.solver.analysis import Analysis, BestMove

MAX_COMBINATIONS = 2000


# Presets side by side


class AnalyzedRules(Analyzed["Analysis"]):
    newer = ("status", "seat_chances", "card")

    strategy: "list[BestMove] | UnsetType" = UNSET
    card: "StrategyCard | UnsetType" = UNSET


def compare_rules(
    presets: Sequence[Preset], seats: int, strategy: bool = False
) -> Iterator[AnalyzedRules]:
    """Analyze each preset in turn. `strategy` adds the best move for every roll, and a card."""
    for preset, plain in zip(presets, compare(presets, seats), strict=True):
        analyzed = AnalyzedRules(*msgspec.structs.astuple(plain))
        if strategy:
            from tuple_out_cli.games.tuple_out.coaching.strategy_card import strategy_card
            from tuple_out_cli.games.tuple_out.solver.analysis import best_moves

            rules = GAME.read_rules(preset.fields)
            analyzed.strategy = best_moves(rules)
            analyzed.card = strategy_card(rules)
        yield analyzed


# Sweeps


class Ranking(StrEnum):
    """A sweep's rows are ranked by one of these."""

    FAIRNESS = "fairness"
    SKILL = "skill"
    LENGTH = "length"

    def key(self, figures: "Analysis") -> float:
        """Give a number that is lowest for the best figures."""
        if self is Ranking.FAIRNESS:
            return figures.unfairness
        if self is Ranking.SKILL:
            return -figures.skill
        return figures.expected_turns


class SweepRow(Published, kw_only=True):
    """This is one combination of a sweep. It has figures only if its status is "ok"."""

    unpublished = ("figures", "doubts")

    name: str
    expected_points: float | None = None
    tuple_out_chance: float | None = None
    first_player_win_chance: float | None = None
    tie_chance: float | None = None
    expected_turns: float | None = None
    skill: float | None = None
    decisions_per_turn: float | None = None
    exact: bool = False
    flags: str
    error: str | None = None
    status: Literal["ok", "unplayable", "too large"] = "ok"
    rules: Json | UnsetType = UNSET
    seat_chances: list[float] | None = None
    figures: "Analysis | None" = None
    doubts: Sequence[str] = ()


def sweep(
    variant: str | None,
    axes: Mapping[str, Sequence[object]],
    bonuses: Sequence[Fields],
    seats: int,
    spell: Spelling = as_flag,
) -> Iterator[SweepRow]:
    """Analyze every combination of the values that `axes` holds for each preset key.

    All are read before any is analyzed, so that a bad value stops the sweep at once.
    """
    count = prod(map(len, axes.values()))
    if count > MAX_COMBINATIONS:
        raise UsageError(
            f"{count:,} combinations are past the limit of {MAX_COMBINATIONS:,}. Sweep fewer."
        )
    keys = sorted(axes, key=_axis_order)
    combinations = []
    for values in product(*(axes[key] for key in keys)):
        flags = dict(zip(keys, values, strict=True))
        flags["bonus"] = bonuses
        combinations.append(_read_combination(variant, flags, spell))
    with long_task("Sweeping") as report:
        for done, (row, rules) in enumerate(combinations, 1):
            if rules is not None:
                _fill_in(row, rules, seats)
            report(done / count)
            yield row


def ranked_rows(rows: Iterable[SweepRow], by: Ranking) -> list[SweepRow]:
    """Put the best row first, and those without figures last."""
    return sorted(rows, key=lambda row: by.key(row.figures) if row.figures else inf)


def _axis_order(key: str) -> int:
    """Order the axes as `Rules` does, so that rows which rank alike always come in one order."""
    fields = Rules.__struct_fields__
    if key in fields:
        return fields.index(key)
    return len(fields)


def _read_combination(
    variant: str | None, flags: Mapping[str, object], spell: Spelling
) -> tuple[SweepRow, Rules | None]:
    """Give a combination's row, and its rules if they can be played."""
    preset = preset_for(GAME, variant)
    GAME.apply_flags(preset.fields, flags, spell)
    words = " ".join(rule_words(variant, _ending_first(flags)))
    try:
        rules = GAME.read_rules(preset.fields)
    except UnplayableError as error:
        return SweepRow(name=words, flags=words, status="unplayable", error=error.cause), None
    row = SweepRow(
        name=GAME.summarize(rules),
        flags=words,
        rules=GAME.write_rules(rules),
        doubts=GAME.doubts(rules),
    )
    return row, rules


def _ending_first(flags: Mapping[str, object]) -> dict[str, object]:
    """Put the keys in the order of `play`'s flags, which starts with how the game ends."""
    ending = {key: flags[key] for key in ("target", "turns", "finish_round") if key in flags}
    return ending | dict(flags)


def _fill_in(row: SweepRow, rules: Rules, seats: int) -> None:
    """Give a row its figures, or else the reason why it has none."""
    try:
        figures = GAME.analyze(rules, seats)
        if figures.status == "unplayable":
            raise NeverEndingError(never_ends(figures.expected_turns))
    except NeverEndingError as error:
        row.status = "unplayable"
        row.error = str(error)
        return
    except TooLargeError as error:
        row.status = "too large"
        row.error = str(error)
        return
    row.figures = figures
    for name in figures.__struct_fields__:
        if name in row.__struct_fields__:
            setattr(row, name, getattr(figures, name))
