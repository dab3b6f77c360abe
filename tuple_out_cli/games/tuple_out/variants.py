"""Variants are compared here: presets side by side, or a sweep of every combination of values."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from enum import StrEnum
from itertools import product
from math import inf, prod
from typing import TYPE_CHECKING, Literal, NamedTuple

import msgspec
from msgspec import UNSET, UnsetType

from tuple_out_cli.core.comparison import Analyzed, compare
from tuple_out_cli.core.errors import Spelling, UsageError, as_flag
from tuple_out_cli.core.fields import Fields, Json, as_text
from tuple_out_cli.core.presets import Preset
from tuple_out_cli.core.progress import long_task
from tuple_out_cli.core.results import Published
from tuple_out_cli.core.text import plain_typing, quote
from tuple_out_cli.core.variant import game_of, preset_for, rule_words
from tuple_out_cli.games.tuple_out.bonuses import EFFECTS
from tuple_out_cli.games.tuple_out.game import GAME
from tuple_out_cli.games.tuple_out.head_starts import starts_by_seat
from tuple_out_cli.games.tuple_out.preset import UnplayableError, flags_for, with_bonuses_varied
from tuple_out_cli.games.tuple_out.rules import Rules
from tuple_out_cli.games.tuple_out.solver.limits import NeverEndingError, TooLargeError, never_ends

if TYPE_CHECKING:
    from tuple_out_cli.games.tuple_out.analysis.figures import Analysis, BestMove
    from tuple_out_cli.games.tuple_out.analysis.strategy_card import StrategyCard

MAX_COMBINATIONS = 2000
_BONUS_NUMBERS = ("face", "total", *(key for key, row in EFFECTS.items() if not row.is_switch))
_RANGE = re.compile(r"\s*(-?[0-9]{1,9})\s*(?:-|\.\.)\s*(-?[0-9]{1,9})\s*")


# Presets side by side


class AnalyzedRules(Analyzed["Analysis"]):
    strategy: "list[BestMove] | UnsetType" = UNSET
    card: "StrategyCard | UnsetType" = UNSET


def compare_rules(
    presets: Sequence[Preset],
    seats: int,
    strategy: bool = False,
    head_start: Sequence[str] = (),
    spell: Spelling = as_flag,
) -> Iterator[AnalyzedRules]:
    """Analyze each preset in turn. `strategy` adds the best move for every roll, and a card."""
    game = game_of(presets[0])

    def analyze(rules: Rules) -> "Analysis":
        return GAME.analyze(rules, starts_by_seat(head_start, seats, rules, spell))

    analyses = compare(presets, analyze if game is GAME else game.analyze)
    for preset, plain in zip(presets, analyses, strict=True):
        analyzed = AnalyzedRules(*msgspec.structs.astuple(plain))
        if strategy:
            from tuple_out_cli.games.tuple_out.analysis.figures import best_moves
            from tuple_out_cli.games.tuple_out.analysis.strategy_card import strategy_card

            rules = GAME.read_rules(preset.fields)
            analyzed.strategy = best_moves(rules)
            if seats == 2 and not rules.between_players:  # A card's lines speak of nothing more.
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

    def interval(self, figures: "Analysis") -> tuple[float, float]:
        """Give the 95% interval of `key`."""
        if self is Ranking.FAIRNESS:
            return figures.unfairness_interval
        if self is Ranking.SKILL:
            low, high = figures.interval(figures.skill)
            return -high, -low
        return figures.turns_interval

    def is_level(self, better: "Analysis", other: "Analysis") -> bool:
        """Say whether two variants differ by less than the noise, or than a table would show."""
        scale = 10 if self is Ranking.LENGTH else 1000
        _, worst = self.interval(better)
        best, _ = self.interval(other)
        return round(best * scale) <= round(worst * scale)


class SweepRow(Published, kw_only=True):
    """This is one combination of a sweep. It has figures only if its status is "ok"."""

    unpublished = ("figures", "doubts", "varied")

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
    seat_intervals: list[tuple[float, float]] | None = None
    games_played: int | None = None
    rank: int | None = None
    figures: "Analysis | None" = None
    doubts: Sequence[str] = ()
    varied: dict[str, str] = msgspec.field(default_factory=dict)  # These tell it from other rows.


class _Axis(NamedTuple):
    """An axis is a key, with the values that a sweep tries for it."""

    key: str
    values: Sequence[object]
    label: str
    bonus: int | None = None  # A bonus's key has the place of that bonus among those added.


def sweep(
    variant: str | None,
    axes: Mapping[str, Sequence[object]],
    bonuses: Sequence[Fields],
    seats: int,
    spell: Spelling = as_flag,
) -> Iterator[SweepRow]:
    """Analyze every combination of the values that `axes` holds for each preset key.

    A bonus's number may be a range or a list too. All the combinations are read before any is
    analyzed, so that a bad value stops the sweep at once.
    """
    every_axis = [_Axis(key, axes[key], key) for key in sorted(axes, key=_axis_order)]
    every_axis += _bonus_axes(bonuses)
    count = prod(len(axis.values) for axis in every_axis)
    if count > MAX_COMBINATIONS:
        raise UsageError(
            f"{count:,} combinations are past the limit of {MAX_COMBINATIONS:,}. Sweep fewer."
        )
    combinations = []
    for values in product(*(axis.values for axis in every_axis)):
        chosen = list(zip(every_axis, values, strict=True))
        row, rules = _read_combination(variant, _as_flags(chosen, bonuses), spell)
        _tell_apart(row, rules, chosen)
        combinations.append((row, rules))
    with long_task("Sweeping") as report:
        for done, (row, rules) in enumerate(combinations, 1):
            if rules is not None:
                _fill_in(row, rules, seats)
            report(done / count)
            yield row


def ranked_rows(rows: Iterable[SweepRow], by: Ranking) -> list[SweepRow]:
    """Put the best row first, and those without figures last. Level rows share their rank."""
    ranked = sorted(rows, key=lambda row: by.key(row.figures) if row.figures else inf)
    solved = [row.figures for row in ranked if row.figures]
    for index, figures in enumerate(solved):
        clearly_better = [each for each in solved[:index] if not by.is_level(each, figures)]
        ranked[index].rank = 1 + len(clearly_better)
    return ranked


def written_out(typed: str, source: str) -> list[str]:
    """List the numbers of a range such as 2-4 or -5..5. Any other text stands for itself."""
    text = plain_typing(typed)
    span = _RANGE.fullmatch(text)
    if span is None:
        return [text]
    numbers = range(int(span[1]), int(span[2]) + 1)
    if not 1 <= len(numbers) <= MAX_COMBINATIONS:
        raise UsageError(
            f"{source} {quote(text)} must run upward, over at most "
            f"{MAX_COMBINATIONS:,} values, as in 2-5."
        )
    return [str(number) for number in numbers]


def _bonus_axes(bonuses: Sequence[Fields]) -> list[_Axis]:
    axes: list[_Axis] = []
    for index, bonus in enumerate(bonuses):
        condition = as_text(bonus.raw("when") or f"unless {bonus.raw('unless')}")
        for key in _BONUS_NUMBERS:
            values = bonus.raw(key)
            if isinstance(values, str):
                values = written_out(values, f"{bonus.source}:")
            if not isinstance(values, list | tuple | range):
                continue
            if not values:
                bonus.refuse(f"{quote(key)} lists nothing to try.")
            label = f"{condition} {key}"
            if any(axis.label == label for axis in axes):
                label += f" of bonus {index + 1}"
            # One value past the limit is enough to be refused, and a huge range has no `len`.
            axes.append(_Axis(key, values[: MAX_COMBINATIONS + 1], label, index))
    return axes


def _as_flags(chosen: Sequence[tuple[_Axis, object]], bonuses: Sequence[Fields]) -> Json:
    """Give the flags that ask for one value on each axis."""
    flags: Json = {}
    changes: list[Json] = [{} for _ in bonuses]
    for axis, value in chosen:
        if axis.bonus is None:
            flags[axis.key] = value
        else:
            changes[axis.bonus][axis.key] = value
    flags["bonus"] = [bonus.but(change) for bonus, change in zip(bonuses, changes, strict=True)]
    return flags


def _tell_apart(row: SweepRow, rules: Rules | None, chosen: Sequence[tuple[_Axis, object]]) -> None:
    """Note in a row the values that differ between rows, and name those that its summary omits."""
    only_counts_bonuses = rules is not None and len(rules.bonus) > 1
    for axis, value in chosen:
        if len(axis.values) == 1:
            continue
        row.varied[axis.label] = as_text(value)
        if axis.bonus is not None and only_counts_bonuses:
            row.name += f", {axis.label} {as_text(value)}"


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
    own = preset.fields.tables("bonus")
    GAME.apply_flags(preset.fields, flags, spell)
    words = " ".join(rule_words(variant, _ending_first(flags)))
    every_bonus = preset.fields.tables("bonus")
    varied = with_bonuses_varied(own, every_bonus[len(own) :])
    if len(varied) < len(every_bonus):
        preset.fields.override("bonus", varied, spell)
    try:
        rules = GAME.read_rules(preset.fields)
    except UnplayableError as error:
        return SweepRow(name=words, flags=words, status="unplayable", error=error.cause), None
    if len(varied) < len(every_bonus):  # Elsewhere `--bonus` adds a rule, so all are spelled out.
        words = " ".join(flags_for(rules))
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
        figures = GAME.analyze(rules, [0] * seats)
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
