"""This puts the analyses of any game's variants side by side."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, Generic, TypeVar

import msgspec

from tuple_out_cli.core.errors import UsageError
from tuple_out_cli.core.fields import Json
from tuple_out_cli.core.presets import Preset
from tuple_out_cli.core.progress import long_task
from tuple_out_cli.core.results import Published
from tuple_out_cli.core.variant import game_of, label_of

Figured = TypeVar("Figured", bound=msgspec.Struct)


class Analyzed(Published, Generic[Figured]):
    """One variant's exact figures, with what they are the figures of."""

    inlined = ("figures",)
    unpublished = ("label", "doubts")

    name: str
    figures: Figured
    summary: str
    rules: Json
    label: str
    doubts: list[str]


def compare(
    presets: Sequence[Preset], analyze: Callable[[Any], msgspec.Struct]
) -> Iterator[Analyzed[Any]]:
    """Analyze each preset in turn, after checking that all of them can be."""
    game = game_of(presets[0])
    if any(game_of(preset) is not game for preset in presets):
        raise UsageError("These variants belong to different games. Analyze one game's at a time.")
    rule_sets = [game.read_rules(preset.fields) for preset in presets]
    for rules in rule_sets:
        game.check_analyzable(rules)
    with long_task("Comparing") as report:
        for done, (preset, rules) in enumerate(zip(presets, rule_sets, strict=True), 1):
            yield Analyzed(
                name=preset.name,
                figures=analyze(rules),
                summary=game.summarize(rules),
                rules=game.write_rules(rules),
                label=label_of(game, rules, preset),
                doubts=game.doubts(rules),
            )
            report(done / len(presets))
