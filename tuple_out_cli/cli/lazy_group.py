"""This loads commands on demand, and checks their flags and fits their help alike."""

from collections.abc import Sequence
from importlib import import_module
from typing import Any, ClassVar

import typer
from typer.core import TyperGroup

from tuple_out_cli.core.errors import UsageError
from tuple_out_cli.core.listings import commands_under
from tuple_out_cli.core.text import quote, suggest, visible
from tuple_out_cli.ui.terminal import Terminal, warn

_NARROWEST_PANELS = 80  # Below this, Rich's columns would cut the names of flags.
_BESIDE_FLAGS = 45  # A panel wants so many columns for all but the flags.


def _fit_help(command: Any, ctx: Any, words: list[str]) -> None:
    for parameter in command.get_params(ctx):
        if getattr(parameter, "is_flag", False):
            parameter.metavar = ""  # Typer would show <bool>, as though a switch took a value.
    usual = command.format_help

    def format_help(ctx: Any, formatter: Any) -> None:
        if "-h" in words and "--help" not in words:
            from tuple_out_cli.cli.short_help import show_short_help

            show_short_help(command, ctx)
            raise typer.Exit  # Typer would add an empty line.
        from typer import rich_utils

        # Typer's yellow cannot be read on a light background.
        rich_utils.STYLE_USAGE = ""
        rich_utils.STYLE_TYPES = "dim"
        pairs = (each.opts + each.secondary_opts for each in command.get_params(ctx))
        longest = max(len("".join(flags)) for flags in pairs)
        if Terminal().console.width < max(_NARROWEST_PANELS, longest + _BESIDE_FLAGS):
            command.rich_markup_mode = None
        usual(ctx, formatter)

    command.format_help = format_help


def _check_flags(command: Any, ctx: Any, words: list[str]) -> None:
    """Catch two slips that the parser takes in silence: a missing value, and a flag given twice."""
    by_flag = {
        flag: parameter
        for parameter in command.get_params(ctx)
        for flag in (*parameter.opts, *parameter.secondary_opts)
        if flag.startswith("--")
    }
    given: dict[str, str] = {}
    rest = iter(words)
    for word in rest:
        flag, has_value, _ = word.partition("=")
        if word == "--" or (flag not in by_flag and isinstance(command, TyperGroup)):
            return
        parameter = by_flag.get(flag)
        if parameter is None:
            continue
        if not (parameter.is_flag or has_value):
            value = next(rest, "")
            if value.partition("=")[0] in by_flag:
                wanted = (parameter.metavar or "value").lower()
                raise UsageError(f"{flag} is missing its {wanted}: {quote(value)} is another flag.")
            word = f"{flag} {value}"
        if not parameter.multiple and given.setdefault(parameter.name, word) != word:
            warn(f"{parameter.opts[0]} is given twice. The last one counts: {visible(word)}")
            given[parameter.name] = word


class LazyGroup(TyperGroup):
    """This imports only the command that is run, so that each starts as if it were alone."""

    # Each command's name leads to the module with its `app`.
    modules: ClassVar[dict[str, str]] = {}
    order: ClassVar[Sequence[str]] = ()  # Help lists these commands first, and in this order.

    def list_commands(self, ctx: Any) -> list[str]:
        names = [*super().list_commands(ctx), *self.modules]
        first = [name for name in self.order if name in names]
        return first + [name for name in names if name not in first]

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        if cmd_name not in self.modules:
            return super().get_command(ctx, cmd_name)
        command = typer.main.get_command(import_module(self.modules[cmd_name]).app)
        command.name = cmd_name
        return command

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        says_help = args[:1] == ["help"] and not ctx.resilient_parsing
        if says_help:
            args = [*args[1:], "-h"]
        if says_help or ctx.parent is None:  # Any other group was fitted as it was found.
            _fit_help(self, ctx, list(args))
        return super().parse_args(ctx, args)

    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        known = self.list_commands(ctx)
        typed = args[0]
        if not ctx.resilient_parsing and typed not in known and not typed.startswith("-"):
            if typed.lower() in commands_under("arcade"):
                known = [f"arcade {typed.lower()}"]
            ctx.fail(f"There is no command {quote(typed)}. {suggest(typed, known)}")
        name, command, rest = super().resolve_command(ctx, args)
        if command is not None and not ctx.resilient_parsing:
            _fit_help(command, ctx, list(rest))
            _check_flags(command, ctx, rest)
        return name, command, rest
