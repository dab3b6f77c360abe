"""From `--variant` and the flags that override it to a game's rules."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any

import typer

from tuple_out_cli.cli.options.completion import preset_names
from tuple_out_cli.core.errors import UsageError
from tuple_out_cli.core.fields import Fields, plain_key
from tuple_out_cli.core.presets import DEFAULT_GAME, Preset
from tuple_out_cli.core.seats import MAX_SEATS
from tuple_out_cli.core.text import plain_typing, quote
from tuple_out_cli.runs.rule_words import rule_words
from tuple_out_cli.screens.terminal import warn

if TYPE_CHECKING:
    from tuple_out_cli.core.game import AnyGame

RULES = "Rules"


def warn_of_doubts(game: "AnyGame", *rule_sets: object) -> None:
    """Wherever rules are used, say what `variants check` would say of them."""
    for doubt in dict.fromkeys(doubt for rules in rule_sets for doubt in game.doubts(rules)):
        warn(doubt)


def rule_option(meaning: str, metavar: str = "N", **settings: Any) -> Any:
    return typer.Option(
        help=meaning, metavar=metavar, rich_help_panel=RULES, show_default=False, **settings
    )


VariantOption = Annotated[
    str | None,
    rule_option("A preset: see `tuple-out variants`.", "NAME|FILE", autocompletion=preset_names),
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
ExactFinishOption = Annotated[
    bool | None,
    typer.Option(
        "--exact-finish/--no-exact-finish",
        help="Land exactly on the target.",
        rich_help_panel=RULES,
        show_default=False,
    ),
]
SeatsOption = Annotated[int, typer.Option(metavar="N", min=2, max=MAX_SEATS, help="How many play.")]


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
    max_rolls: Annotated[str | None, rule_option("The most rolls in a turn.")] = None
    opening: Annotated[str | None, rule_option("The least that counts from a score of 0.")] = None
    exact_finish: ExactFinishOption = None

    @property
    def given(self) -> bool:
        return any(value not in (None, []) for value in vars(self).values())

    def as_typed(self, variant: str | None) -> tuple[str, ...]:
        """The words that ask for these rules again."""
        return rule_words(variant, self._values())

    def apply(self, preset: Preset) -> Preset:
        if self.given and preset.game != DEFAULT_GAME:
            raise UsageError(
                f"Rule flags are for Tuple Out, and {quote(preset.name)} is a variant of "
                f"{quote(preset.game)}. Edit a copy of its file instead."
            )
        if self.given:
            from tuple_out_cli.games.tuple_out.preset import override

            override(preset.fields, self._values())
        return preset

    def _values(self) -> dict[str, object]:
        return vars(self) | {"bonus": list(map(read_bonus, self.bonus or ()))}


def read_bonus(text: str) -> Fields:
    """Read "exact,dice=1,2,4,points=5": a part without "=" goes on with the list before it."""
    source = f"--bonus {quote(text)}"
    table: dict[str, str] = {}
    key = "when"
    for part in plain_typing(text).strip().removesuffix(",").split(","):
        if "=" in part:
            key, _, value = (piece.strip() for piece in part.partition("="))
            if key in table:
                raise UsageError(f"{source} gives {quote(key)} twice. Remove one.")
            table[key] = value
        elif plain_key(part) == "ends_turn":
            table["ends_turn"] = "true"
        elif key not in table:
            table[key] = part
        elif key.lower() in ("dice", "name"):
            table[key] += f",{part}"
        else:
            raise UsageError(
                f"{source}: {quote(part)} has no key. Write it like straight,points=10."
            )
    return Fields(table, source)
