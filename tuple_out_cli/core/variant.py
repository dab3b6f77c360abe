"""A variant is a preset, with any flags laid over it, read as the rules of one game."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from tuple_out_cli.core.catalog import games_that, load_game
from tuple_out_cli.core.errors import Spelling, UsageError, as_flag
from tuple_out_cli.core.fields import Fields, as_text
from tuple_out_cli.core.presets import Preset, find_preset, named_preset
from tuple_out_cli.core.text import quote

if TYPE_CHECKING:
    from tuple_out_cli.core.game import AnyGame, Game

Rules = TypeVar("Rules")


@dataclass(frozen=True)
class Variant(Generic[Rules]):
    """Some rules, with their game and where they came from."""

    game: "AnyGame"
    name: str
    rules: Rules
    preset: Preset | None = None  # The rules of a record or a save have none.
    flags: tuple[str, ...] = ()  # These words ask for the same rules on a command line.

    @cached_property
    def label(self) -> str:
        """Give what text calls these rules."""
        return label_of(self.game, self.rules, self.preset or self.name)

    @property
    def settings(self) -> dict[str, object]:
        """Give a CSV's cells for these rules: their name, a few words, and then key by key."""
        return {"variant": self.name, **self.game.rule_cells(self.rules)}


AnyVariant = Variant[Any]


def choose_variant(
    game: "Game[Rules, Any, Any, Any, Any, Any]",
    name: str | None,
    flags: Mapping[str, object],
    spell: Spelling = as_flag,
) -> Variant[Rules]:
    """Read the named preset, or the game's default, with these values in place of its own."""
    preset = preset_for(game, name)
    game.apply_flags(preset.fields, flags, spell)
    rules = game.read_rules(preset.fields)
    if spell is as_flag:
        return Variant(game, preset.name, rules, preset, rule_words(name, flags))
    return Variant(game, preset.name, rules, preset)


def rule_words(variant: str | None, flags: Mapping[str, object]) -> tuple[str, ...]:
    """Give the words of a command line that asks for these rules."""
    words = []
    if variant is not None:
        words += ["--variant", variant]
    for key, value in flags.items():
        if value is True:
            words.append(as_flag(key))
        elif value is False:
            words.append(as_flag(f"no_{key}"))
        elif isinstance(value, list) and all(isinstance(item, Fields) for item in value):
            for table in value:
                words += [as_flag(key), table.as_text()]
        elif value is not None:
            words += [as_flag(key), as_text(value)]
    return tuple(words)


def game_of(preset: Preset) -> "AnyGame":
    try:
        return load_game(preset.game)
    except UsageError as error:
        preset.fields.refuse(str(error))


def preset_for(game: "AnyGame", name: str | None) -> Preset:
    """Find the named preset, or the game's default. Another game's preset is refused."""
    if name is None:
        name = game.default_variant
    preset = find_preset(name)
    owner = game_of(preset)
    if owner is not game:
        raise UsageError(
            f"{quote(preset.name)} is a variant of {owner.title}, not of {game.title}. Play it "
            f'with "tuple-out {owner.command}", or write game = "{game.name}" in its file.'
        )
    return preset


def rules_of(preset: Preset) -> "tuple[AnyGame, object]":
    """Give a preset's game and rules. One that forgot to name its game is told which it fits."""
    game = game_of(preset)
    try:
        return game, game.read_rules(preset.fields)
    except UsageError as error:
        if "game" in preset.fields:
            raise
        fitting = games_that(lambda other: _can_read(other, preset))
        if not fitting:
            raise
        advice = f'If this is for {fitting[0].title}, add game = "{fitting[0].name}" instead.'
        raise UsageError(f"{error} {advice}") from error


def _can_read(game: "AnyGame", preset: Preset) -> bool:
    try:
        game.read_rules(preset.fields)
    except UsageError:
        return False
    return True


def label_of(game: "AnyGame", rules: object, preset: Preset | str) -> str:
    """Give a preset's name while these are still its rules, and else the rules in a few words.

    A name is all that a record has. One that no preset bears any more is taken at its word.
    """
    with suppress(UsageError):
        if isinstance(preset, str):
            name = preset
            known = named_preset(name)
        else:
            name = preset.name
            known = preset
        if known is None or game.read_rules(known.fields.as_written()) == rules:
            return name
    return game.summarize(rules)
