"""What several of Tuple Out's commands share: the rule flags, and two ways to run long work."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Protocol, TypeVar

import typer

from tuple_out_cli.core.errors import UsageError, as_flag
from tuple_out_cli.core.fields import Fields, Json, plain_key
from tuple_out_cli.core.game import AnyGame
from tuple_out_cli.core.players import MAX_SEATS
from tuple_out_cli.core.presets import Preset
from tuple_out_cli.core.results import as_json
from tuple_out_cli.core.text import counted, plain_typing, quote
from tuple_out_cli.core.variant import Variant, choose_variant
from tuple_out_cli.games.tuple_out.bonuses import EFFECTS
from tuple_out_cli.games.tuple_out.game import GAME
from tuple_out_cli.games.tuple_out.rules import Rules
from tuple_out_cli.ui.commands.options import rule_option, rule_switch, warn_of_unused
from tuple_out_cli.ui.terminal import warn

if TYPE_CHECKING:
    from tuple_out_cli.games.tuple_out.contests.simulation import AuditedBatch
    from tuple_out_cli.table.table import Table


BonusOption = Annotated[
    list[str] | None, rule_option("Add a bonus, such as straight,points=10.", "RULE")
]
FinishRoundOption = Annotated[bool | None, rule_switch("finish-round", "Play the last round out.")]
ExactFinishOption = Annotated[
    bool | None, rule_switch("exact-finish", "Land exactly on the target.")
]
LowestWinsOption = Annotated[bool | None, rule_switch("lowest-wins", "The fewest points win.")]
LastTurnOption = Annotated[bool | None, rule_switch("last-turn", "The others get a last turn.")]
TieBreakOption = Annotated[bool | None, rule_switch("tie-break", "Those who tie play off.")]
HeadStartOption = Annotated[
    list[str] | None, typer.Option(metavar="SEAT=N|even", help="Points to begin with.")
]
SeatsOption = Annotated[int, typer.Option(metavar="N", min=2, max=MAX_SEATS, help="How many play.")]


@dataclass(frozen=True)
class RuleFlags:
    """These flags replace a preset's keys. They stay text, so that its own checks judge them."""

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
    lowest_wins: LowestWinsOption = None
    last_turn: LastTurnOption = None
    tie_break: TieBreakOption = None

    @property
    def given(self) -> bool:
        return any(value not in (None, []) for value in vars(self).values())

    def variant(self, name: str | None) -> Variant[Rules]:
        """Read the named preset, or the default one, with these flags laid over it."""
        return choose_variant(GAME, name, self._values())

    def apply(self, preset: Preset) -> Preset:
        """Lay these flags over a preset that may be any game's."""
        if not self.given:
            return preset
        if preset.game != GAME.name:
            raise UsageError(
                f"Rule flags are for Tuple Out, and {quote(preset.name)} is a variant of "
                f"{quote(preset.game)}. Edit a copy of its file instead."
            )
        GAME.apply_flags(preset.fields, self._values(), as_flag)
        return preset

    def _values(self) -> dict[str, object]:
        return vars(self) | {"bonus": read_bonuses(self.bonus)}


def read_bonuses(texts: list[str] | None) -> list[Fields]:
    """Turn each `--bonus` into the table that a preset would have for it."""
    return [_read_bonus(text) for text in texts or ()]


def _read_bonus(text: str) -> Fields:
    """Read text such as "exact,dice=1,2,4,points=5", where a comma may also go on with a list."""
    source = f"--bonus {quote(text)}"
    table: dict[str, str] = {}
    key = "when"
    for part in plain_typing(text).strip().removesuffix(",").split(","):
        if "=" in part:
            name, value = part.split("=", 1)
            key = name.strip()
            if key in table:
                raise UsageError(f"{source} gives {quote(key)} twice. Remove one.")
            table[key] = value.strip()
        elif plain_key(part) in EFFECTS and EFFECTS[plain_key(part)].is_switch:
            table[plain_key(part)] = "true"
        elif key not in table:
            table[key] = part
        elif key.lower() in ("dice", "name"):
            table[key] += f",{part}"
        else:
            raise UsageError(
                f"{source}: {quote(part)} has no key. Write it like straight,points=10."
            )
    return Fields(table, source)


class _HasDoubts(Protocol):
    @property
    def doubts(self) -> Sequence[str]: ...


Result = TypeVar("Result", bound=_HasDoubts)


def finish_and_show(analyses: Iterable[Result], show: Callable[[list[Result]], None]) -> None:
    """Work out every analysis and show them all or, after Ctrl-C, show those that were finished."""
    finished: list[Result] = []
    try:
        for analysis in analyses:
            finished.append(analysis)
    except KeyboardInterrupt:
        warn(f"{counted(len(finished), 'analysis was', 'analyses were')} finished.", "Stopped")
        if finished:
            show(finished)
        raise
    told: set[str] = set()
    for analysis in finished:
        for doubt in analysis.doubts:
            if doubt not in told:
                told.add(doubt)
                warn(doubt)
    show(finished)


def rows_with_rules(results: Sequence[object], game: AnyGame) -> list[Json]:
    """Give a CSV's rows, which have a column for every key of the rules, used or not."""
    rows: list[Json] = as_json(results)
    for row in rows:
        cells = dict.fromkeys(game.rule_columns)
        if "rules" in row:
            cells = game.rule_cells(game.recorded_rules(row["rules"]))
        del cells["rules"]
        row |= cells
    return rows


def audited_batch(table: "Table", however_slow: bool = False) -> "AuditedBatch":
    """Make a batch that judges own bots' moves, and say so if it cannot."""
    # This is imported late, because most commands that take rule flags play no batch.
    from tuple_out_cli.games.tuple_out.contests.simulation import AuditedBatch

    batch = AuditedBatch(table, however_slow)
    if batch.why_no_audit:
        warn_of_unused(batch.why_no_audit, mistakes=True)
    if batch.audit_is_too_slow:
        warn(
            "Your bot's mistakes are not listed, since solving this game would take a while. "
            "To wait for them, use simulate with --mistakes."
        )
    return batch
