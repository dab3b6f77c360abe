"""Tuple Out's variants analyzed side by side, with their strategies if those are wanted."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import msgspec
from msgspec import UNSET, UnsetType

from tuple_out_cli.core.comparison import Analyzed, compare
from tuple_out_cli.core.presets import Preset
from tuple_out_cli.games.tuple_out.game import GAME

if TYPE_CHECKING:
    from tuple_out_cli.games.tuple_out.coaching.strategy_card import StrategyCard
    from tuple_out_cli.games.tuple_out.solver.analysis import Analysis, BestMove  # noqa: F401 - a base class names it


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
