"""Variants analyzed side by side."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Generic, TypeVar

import msgspec
from msgspec import UNSET, UnsetType

from tuple_out_cli.core.errors import UsageError
from tuple_out_cli.core.json_type import Json
from tuple_out_cli.core.presets import Preset
from tuple_out_cli.core.progress import long_task
from tuple_out_cli.core.results import Published
from tuple_out_cli.games import game_of

Figured = TypeVar("Figured", bound=msgspec.Struct)

if TYPE_CHECKING:
    from tuple_out_cli.games.tuple_out.solver.analysis import BestMove


class Analyzed(Published, Generic[Figured]):
    inlined = ("figures",)

    name: str
    figures: Figured
    summary: str
    rules: Json
    strategy: "list[BestMove] | UnsetType" = UNSET


def compare(presets: Sequence[Preset], strategy: bool = False) -> list[Analyzed[Any]]:
    """`strategy` adds Tuple Out's best move for every roll."""
    game = game_of(presets[0])
    if any(game_of(preset) is not game for preset in presets):
        raise UsageError("These variants belong to different games. Analyze one game's at a time.")
    rule_sets = [game.read_rules(preset.fields) for preset in presets]
    for rules in rule_sets:
        game.check_analyzable(rules)
    compared = []
    with long_task("Comparing") as report:
        for preset, rules in zip(presets, rule_sets, strict=True):
            about = (game.summarize(rules), game.write_rules(rules))
            compared.append(Analyzed(preset.name, game.analyze(rules), *about))
            if strategy:
                from tuple_out_cli.games.tuple_out.solver.analysis import best_moves

                compared[-1].strategy = best_moves(rules)
            report(len(compared) / len(presets))
    return compared
