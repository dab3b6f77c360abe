"""Every combination of some rule values, analyzed and ranked."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from enum import StrEnum
from itertools import product
from math import inf, prod
from typing import Literal

from msgspec import UNSET, UnsetType

from tuple_out_cli.core.errors import Spelling, UsageError, as_flag
from tuple_out_cli.core.fields import Fields, Json
from tuple_out_cli.core.progress import long_task
from tuple_out_cli.core.results import Published
from tuple_out_cli.core.variant import preset_for, rule_words
from tuple_out_cli.games.tuple_out.game import GAME
from tuple_out_cli.games.tuple_out.preset import UnplayableError
from tuple_out_cli.games.tuple_out.rules import Rules
from tuple_out_cli.games.tuple_out.solver.analysis import Analysis
from tuple_out_cli.games.tuple_out.solver.limits import NeverEndingError, TooLargeError, never_ends

MAX_COMBINATIONS = 2000


class Ranking(StrEnum):
    FAIRNESS = "fairness"
    SKILL = "skill"
    LENGTH = "length"

    def key(self, figures: Analysis) -> float:
        """The best comes lowest."""
        if self is Ranking.FAIRNESS:
            return figures.unfairness
        return -figures.skill if self is Ranking.SKILL else figures.expected_turns


class SweepRow(Published, kw_only=True):
    """Only a row whose status is ok has figures."""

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
    figures: Analysis | None = None
    doubts: Sequence[str] = ()


def sweep(
    variant: str | None,
    axes: Mapping[str, Sequence[object]],
    bonuses: Sequence[Fields],
    seats: int,
    spell: Spelling = as_flag,
) -> Iterator[SweepRow]:
    """`axes` holds the values to try for each preset key. A bad value stops the whole sweep."""
    if (count := prod(map(len, axes.values()))) > MAX_COMBINATIONS:
        raise UsageError(
            f"{count:,} combinations are past the limit of {MAX_COMBINATIONS:,}. Sweep fewer."
        )
    keys = sorted(axes, key=_axis_order)
    plans = [
        _plan(variant, {**dict(zip(keys, values, strict=True)), "bonus": bonuses}, spell)
        for values in product(*(axes[key] for key in keys))
    ]
    with long_task("Sweeping") as report:
        for done, (row, rules) in enumerate(plans, 1):
            if rules is not None:
                _analyze(row, rules, seats)
            report(done / count)
            yield row


def ranked_rows(rows: Iterable[SweepRow], by: Ranking) -> list[SweepRow]:
    return sorted(rows, key=lambda row: by.key(row.figures) if row.figures else inf)


def _axis_order(key: str) -> int:
    """Rows that rank alike come in one order, however the axes were given."""
    return (*Rules.__struct_fields__, key).index(key)


def _plan(
    variant: str | None, values: Mapping[str, object], spell: Spelling
) -> tuple[SweepRow, Rules | None]:
    """A combination's row, and its rules if it can be played."""
    preset = preset_for(GAME, variant)
    GAME.apply_flags(preset.fields, values, spell)
    flags = " ".join(rule_words(variant, _ending_first(values)))
    try:
        rules = GAME.read_rules(preset.fields)
    except UnplayableError as error:
        return SweepRow(name=flags, flags=flags, status="unplayable", error=error.cause), None
    return SweepRow(
        name=GAME.summarize(rules),
        flags=flags,
        rules=GAME.write_rules(rules),
        doubts=GAME.doubts(rules),
    ), rules


def _analyze(row: SweepRow, rules: Rules, seats: int) -> None:
    try:
        figures = GAME.analyze(rules, seats)
        if figures.status == "unplayable":
            raise NeverEndingError(never_ends(figures.expected_turns))
    except NeverEndingError as error:
        row.status, row.error = "unplayable", str(error)
        return
    except TooLargeError as error:
        row.status, row.error = "too large", str(error)
        return
    row.figures = figures
    for key in set(figures.__struct_fields__) & set(row.__struct_fields__):
        setattr(row, key, getattr(figures, key))


def _ending_first(values: Mapping[str, object]) -> dict[str, object]:
    """Put the keys in the order of `play`'s flags, which starts with how the game ends."""
    ending = {key: values[key] for key in ("target", "turns", "finish_round") if key in values}
    return ending | dict(values)
