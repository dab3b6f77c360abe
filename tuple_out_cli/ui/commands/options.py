"""These are options that several commands share, and a way to declare a group of them once."""

import dataclasses
import functools
import inspect
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from tuple_out_cli.core.errors import as_flag
from tuple_out_cli.core.text import listed
from tuple_out_cli.ui.commands.completion import preset_names
from tuple_out_cli.ui.formats import Format
from tuple_out_cli.ui.terminal import warn

if TYPE_CHECKING:
    from tuple_out_cli.core.game import AnyGame

OUTPUT = "Output"
RECORDS = "Records and saves"
RULES = "Rules"

FormatOption = Annotated[
    Format,
    typer.Option(
        "--format",
        metavar="KIND",
        help="Give the result as text, json, jsonl, csv or excel.",
        case_sensitive=False,
        rich_help_panel=OUTPUT,
    ),
]
PlainOption = Annotated[
    bool,
    typer.Option(
        "--plain", help="Simple lines, for screen readers and logs.", rich_help_panel=OUTPUT
    ),
]
AllOption = Annotated[
    bool, typer.Option("--all", help="Every detail, past one screen.", rich_help_panel=OUTPUT)
]
PaceOption = Annotated[
    float | None,
    typer.Option(
        metavar="SECONDS",
        min=0,
        max=60,
        help="The pause between moves that you watch.",
        rich_help_panel=OUTPUT,
    ),
]
PlotOption = Annotated[
    Path | None,
    typer.Option(
        metavar="FILE", help="Draw it too, as .pdf, .png or .svg.", rich_help_panel=OUTPUT
    ),
]
RecordsOption = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="Use another records file.", rich_help_panel=RECORDS),
]
RecordFilesOption = Annotated[
    list[Path] | None,
    typer.Option(
        "--records",
        metavar="FILE",
        help="Read another records file, or - for a pipe. May be repeated.",
        rich_help_panel=RECORDS,
    ),
]


def new_app(**settings: Any) -> typer.Typer:
    """Make a home for a command or a group. Only the top one offers to install completion."""
    return typer.Typer(add_completion=False, **settings)


def hand_down(ctx: typer.Context, output: Format, plain: bool, **more: object) -> None:
    """Let options typed before a subcommand's name count for that subcommand."""
    given = {"plain": plain, **more}
    if output is not Format.TEXT:
        given["output"] = output.value
    defaults = {key: value for key, value in given.items() if value}
    ctx.default_map = {ctx.invoked_subcommand or "": defaults}


def with_option_groups(command: Callable[..., None]) -> Callable[..., None]:
    """Let a command take a dataclass as a parameter: Typer sees each field as an option."""
    groups: dict[str, Any] = {}
    parameters: list[inspect.Parameter] = []
    for parameter in inspect.signature(command).parameters.values():
        if dataclasses.is_dataclass(parameter.annotation):
            groups[parameter.name] = parameter.annotation
            parameters += inspect.signature(groups[parameter.name]).parameters.values()
        else:
            parameters.append(parameter)

    @functools.wraps(command)
    def gather(**values: Any) -> None:
        for name, group in groups.items():
            own = {field.name: values.pop(field.name) for field in dataclasses.fields(group)}
            values[name] = group(**own)
        command(**values)

    flat = [parameter.replace(kind=inspect.Parameter.KEYWORD_ONLY) for parameter in parameters]
    gather.__signature__ = inspect.Signature(flat)  # type: ignore[attr-defined]
    gather.__annotations__ = {parameter.name: parameter.annotation for parameter in flat}
    return gather


def warn_of_doubts(game: "AnyGame", *rule_sets: object) -> None:
    """Wherever rules are used, say what `variants check` would say of them."""
    for doubt in dict.fromkeys(doubt for rules in rule_sets for doubt in game.doubts(rules)):
        warn(doubt)


def warn_of_unused(why: str, **flags: object) -> None:
    """Name those of these flags that were given, and say why they can do nothing here."""
    given = [as_flag(name) for name, value in flags.items() if value]
    if given:
        have = "has" if len(given) == 1 else "have"
        warn(f"{listed(given)} {have} no effect: {why}.")


def rule_option(meaning: str, metavar: str = "N", **settings: Any) -> Any:
    return typer.Option(
        help=meaning, metavar=metavar, rich_help_panel=RULES, show_default=False, **settings
    )


def rule_switch(name: str, meaning: str) -> Any:
    return typer.Option(
        f"--{name}/--no-{name}", help=meaning, rich_help_panel=RULES, show_default=False
    )


VariantOption = Annotated[
    str | None,
    rule_option("A preset: see `tuple-out variants`.", "NAME|FILE", autocompletion=preset_names),
]
