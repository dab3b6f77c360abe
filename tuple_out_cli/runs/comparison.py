"""Variants analyzed side by side."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any, Generic, TypeVar

import msgspec
from msgspec import UNSET, UnsetType

from tuple_out_cli.core.errors import UsageError
from tuple_out_cli.core.json_type import Json
from tuple_out_cli.core.presets import Preset
from tuple_out_cli.core.progress import long_task
from tuple_out_cli.core.results import Published
from tuple_out_cli.games import game_of, label_of

Figured = TypeVar("Figured", bound=msgspec.Struct)

if TYPE_CHECKING:
    from tuple_out_cli.games.tuple_out.coaching.strategy_card import StrategyCard
    from tuple_out_cli.games.tuple_out.solver.analysis import BestMove


class Analyzed(Published, Generic[Figured]):
    inlined = ("figures",)
    newer = ("status", "seat_chances", "card")
    unpublished = ("label", "doubts")

    name: str
    figures: Figured
    summary: str
    rules: Json
    label: str
    doubts: list[str]
    strategy: "list[BestMove] | UnsetType" = UNSET
    card: "StrategyCard | UnsetType" = UNSET


def compare(
    presets: Sequence[Preset], seats: int, strategy: bool = False
) -> Iterator[Analyzed[Any]]:
    """`strategy` adds Tuple Out's best move for every roll, and its card."""
    game = game_of(presets[0])
    if any(game_of(preset) is not game for preset in presets):
        raise UsageError("These variants belong to different games. Analyze one game's at a time.")
    rule_sets = [game.read_rules(preset.fields) for preset in presets]
    for rules in rule_sets:
        game.check_analyzable(rules)
    with long_task("Comparing") as report:
        for done, (preset, rules) in enumerate(zip(presets, rule_sets, strict=True), 1):
            names = (game.summarize(rules), game.write_rules(rules), label_of(game, rules, preset))
            analyzed = Analyzed(preset.name, game.analyze(rules, seats), *names, game.doubts(rules))
            if strategy:
                from tuple_out_cli.games.tuple_out.coaching.strategy_card import strategy_card
                from tuple_out_cli.games.tuple_out.solver.analysis import best_moves

                analyzed.strategy, analyzed.card = best_moves(rules), strategy_card(rules)
            report(done / len(presets))
            yield analyzed
