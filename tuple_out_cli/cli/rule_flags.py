"""From `--variant` and the flags that override it to a game's rules."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any

import typer

from tuple_out_cli.core.errors import UsageError
from tuple_out_cli.core.fields import Fields
from tuple_out_cli.core.presets import DEFAULT_GAME, Preset, find_preset
from tuple_out_cli.core.text import quote
from tuple_out_cli.games import load_game

if TYPE_CHECKING:
    from tuple_out_cli.core.game import Game

RULES = "Rules"


def rule_option(meaning: str, metavar: str = "N") -> Any:
    return typer.Option(help=meaning, metavar=metavar, rich_help_panel=RULES, show_default=False)


VariantOption = Annotated[
    str | None, rule_option("A preset: see `tuple-out variants`.", "NAME|FILE")
]
BonusOption = Annotated[
    list[str] | None, rule_option("Add a bonus, such as straight,points=10.", "RULE")
]
FinishRoundOption = Annotated[
    bool | None,
    typer.Option(
        "--finish-round/--no-finish-round",
        help="Play the last round out.",
        rich_help_panel=RULES,
        show_default=False,
    ),
]


@dataclass(frozen=True)
class RuleFlags:
    """Tuple Out's overrides. They are text, so that a preset's own checks judge them."""

    target: Annotated[str | None, rule_option("The points that end the game.")] = None
    turns: Annotated[str | None, rule_option("The turns each player gets.")] = None
    finish_round: FinishRoundOption = None
    dice: Annotated[str | None, rule_option("How many dice.")] = None
    faces: Annotated[str | None, rule_option("Sides, or a list such as 1,1,2,3.", "N|LIST")] = None
    tuple_at: Annotated[str | None, rule_option("This many alike tuple out.")] = None
    fix_at: Annotated[str | None, rule_option("This many alike are fixed.")] = None
    reroll: Annotated[str | None, rule_option("Which free dice a re-roll takes.", "any|all")] = None
    bonus: BonusOption = None

    @property
    def given(self) -> bool:
        return any(value not in (None, []) for value in vars(self).values())

    def as_typed(self, variant: str | None) -> tuple[str, ...]:
        """The words that ask for these rules again."""
        words = []
        for key, value in {"variant": variant, **vars(self)}.items():
            flag = key.replace("_", "-")
            if isinstance(value, bool):
                words.append(f"--{flag}" if value else f"--no-{flag}")
            elif value is not None:
                for item in [value] if isinstance(value, str) else value:
                    words += [f"--{flag}", item]
        return tuple(words)

    def apply(self, preset: Preset) -> Preset:
        """Override the preset's keys. Defaults are worked out later, so they follow the flags."""
        fields = preset.fields
        if self.given and preset.game != DEFAULT_GAME:
            raise UsageError(
                f"Rule flags are for Tuple Out, and {quote(preset.name)} is a variant of "
                f"{quote(preset.game)}. Edit a copy of its file instead."
            )
        if self.target is not None or self.turns is not None:
            fields.drop("target", "turns")
        for key, value in vars(self).items():
            if key != "bonus":
                fields.override(key, value)
        if self.bonus:
            fields.override("bonus", [*fields.tables("bonus"), *map(_read_bonus, self.bonus)])
        return preset


def _read_bonus(text: str) -> Fields:
    """Read "exact,dice=1,2,4,points=5": a part without "=" goes on with the list before it."""
    source = f"--bonus {quote(text)}"
    table: dict[str, str] = {}
    key = "when"
    for part in text.strip().removesuffix(",").split(","):
        if "=" in part:
            key, _, value = (piece.strip() for piece in part.partition("="))
            if key in table:
                raise UsageError(f"{source} gives {quote(key)} twice. Remove one.")
            table[key] = value
        elif key not in table:
            table[key] = part
        elif key.lower() == "dice":
            table[key] += f",{part}"
        else:
            raise UsageError(
                f"{source}: {quote(part)} has no key. Write it like straight,points=10."
            )
    return Fields(table, source)


def game_of(preset: Preset) -> "Game[Any]":
    try:
        return load_game(preset.game)
    except UsageError as error:
        preset.fields.refuse(str(error))


def preset_for(game: "Game[Any]", variant: str | None) -> Preset:
    """The named preset, or the game's default, which must be one of this game's."""
    preset = find_preset(game.default_variant if variant is None else variant)
    if (owner := game_of(preset)) is not game:
        raise UsageError(
            f"{quote(preset.name)} is a variant of {owner.title}, not of {game.title}. Play it "
            f'with "tuple-out {owner.command}", or write game = "{game.name}" in its file.'
        )
    return preset
