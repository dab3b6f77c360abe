"""`-h` fits a command's help on one screen. `--help` is Typer's, and has every flag."""

import re
from typing import Any

from typer.core import TyperGroup

from tuple_out_cli.core.text import counted
from tuple_out_cli.ui.one_screen import show_one_screen
from tuple_out_cli.ui.terminal import Part, Terminal, show_table

_MOST_FLAGS = 8
_OFTEN_WANTED = ("--all", "--variant", "--share", "--resume", "--best-of", "--format")
_NEVER_FIRST = ("--help", "--install-completion", "--show-completion")

_Row = tuple[str, str]  # This is what to type, and what it does.


def show_short_help(command: Any, ctx: Any) -> None:
    """Show as many of the likeliest commands or flags as fit, and say where the rest are."""
    rows = _command_rows(command, ctx)
    most = len(rows) or _MOST_FLAGS
    rows = rows or _flag_rows(command, ctx)
    show_one_screen(
        Terminal(), lambda terminal, count: _show(terminal, command, ctx, rows, min(count, most))
    )


def _command_rows(command: Any, ctx: Any) -> list[_Row]:
    if not isinstance(command, TyperGroup):
        return []
    names = command.list_commands(ctx)
    return [(name, _summary(command.get_command(ctx, name))) for name in names]


def _flag_rows(command: Any, ctx: Any) -> list[_Row]:
    """List the arguments and flags: first those of no panel or of the example, then usual ones."""
    in_example = re.findall(r"--[a-z-]+", command.epilog or "")

    def rank(parameter: Any) -> int:
        if parameter.opts[0] in in_example or not parameter.rich_help_panel:
            return 0
        if parameter.opts[0] in _OFTEN_WANTED:
            return 1
        return 2

    rows = []
    for parameter in sorted(command.get_params(ctx), key=rank):
        if parameter.hidden or set(parameter.opts) & set(_NEVER_FIRST):
            continue
        words = [parameter.metavar or ""]
        if parameter.param_type_name == "option":
            words.insert(0, parameter.opts[0])
        rows.append((" ".join(words).strip() or parameter.name.upper(), parameter.help or ""))
    return rows


def _summary(command: Any) -> str:
    first_paragraph = (command.help or "").split("\n\n")[0]
    return " ".join(first_paragraph.split())


def _show(terminal: Terminal, command: Any, ctx: Any, rows: list[_Row], shown: int) -> None:
    terminal.say((_summary(command), "bold"))
    if command.epilog:
        terminal.say(command.epilog)
    terminal.line()
    cells: list[list[Part]] = [[(keys, "cyan"), meaning] for keys, meaning in rows[:shown]]
    if cells:
        show_table(terminal, ["", ""], cells, left=(0, 1))
        terminal.line()
    rest = [keys for keys, _ in rows[shown:]]
    lead = "In full"
    if rest and isinstance(command, TyperGroup):
        terminal.say(f"Also: {', '.join(rest)}.")
    elif rest:
        lead = counted(len(rest), "more flag")
    terminal.say((f"{lead}: {ctx.command_path} --help", "dim"))
