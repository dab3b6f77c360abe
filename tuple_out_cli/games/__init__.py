"""The one list of games. Each is loaded only when it is asked for."""

from importlib import import_module
from typing import TYPE_CHECKING

from tuple_out_cli.core.errors import UsageError
from tuple_out_cli.core.presets import Preset, find_preset, named_preset
from tuple_out_cli.core.text import quote, suggest

if TYPE_CHECKING:
    from tuple_out_cli.core.game import AnyGame

GAMES = ("tuple-out", "rps", "poker", "quaranta", "fort-boyard")


def package_name(game: str) -> str:
    """What a game's folders and modules are called."""
    return game.replace("-", "_")


def load_game(name: str) -> "AnyGame":
    if name not in GAMES:
        raise UsageError(f"There is no game {quote(name)}. {suggest(name, GAMES)}")
    game: AnyGame = import_module(f"{__name__}.{package_name(name)}.game").GAME
    return game


def game_of(preset: Preset) -> "AnyGame":
    try:
        return load_game(preset.game)
    except UsageError as error:
        preset.fields.refuse(str(error))


def preset_for(game: "AnyGame", variant: str | None) -> Preset:
    """The named preset, or the game's default, which must be one of this game's."""
    preset = find_preset(game.default_variant if variant is None else variant)
    if (owner := game_of(preset)) is not game:
        raise UsageError(
            f"{quote(preset.name)} is a variant of {owner.title}, not of {game.title}. Play it "
            f'with "tuple-out {owner.command}", or write game = "{game.name}" in its file.'
        )
    return preset


def rules_of(preset: Preset) -> "tuple[AnyGame, object]":
    """A preset's game and rules. One that forgot to name its game is told which it seems to be."""
    game = game_of(preset)
    try:
        return game, game.read_rules(preset.fields)
    except UsageError as error:
        for other in map(load_game, () if "game" in preset.fields else GAMES):
            if _can_read(other, preset):
                advice = f'If this is for {other.title}, add game = "{other.name}" instead.'
                raise UsageError(f"{error} {advice}") from error
        raise


def _can_read(game: "AnyGame", preset: Preset) -> bool:
    try:
        game.read_rules(preset.fields)
    except UsageError:
        return False
    return True


def label_of(game: "AnyGame", rules: object, preset: Preset | str) -> str:
    """A preset's name while these are still its rules, and else the rules in a few words.

    A name is all that a record has. One that no preset bears any more is taken at its word.
    """
    try:
        known = named_preset(preset) if isinstance(preset, str) else preset
        if known is None or game.read_rules(known.fields.as_written()) == rules:
            return preset if isinstance(preset, str) else preset.name
    except UsageError:
        pass
    return game.summarize(rules)
