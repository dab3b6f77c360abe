"""`tuple-out variants` lists, shows, checks and deletes the presets of every game."""

import sys
from typing import Annotated, ClassVar

import typer

from tuple_out_cli.cli.lazy_group import LazyGroup
from tuple_out_cli.core.errors import UsageError
from tuple_out_cli.core.fields import Json, plain_name
from tuple_out_cli.core.listings import commands_under
from tuple_out_cli.core.presets import (
    built_in_folder,
    file_to_delete,
    find_preset,
    presets_in,
)
from tuple_out_cli.core.shell import command_line
from tuple_out_cli.core.text import visible
from tuple_out_cli.core.variant import rules_of
from tuple_out_cli.ui.commands.completion import preset_names
from tuple_out_cli.ui.commands.options import (
    AllOption,
    FormatOption,
    PlainOption,
    hand_down,
    new_app,
    warn_of_doubts,
)
from tuple_out_cli.ui.formats import Format, write_data
from tuple_out_cli.ui.terminal import Terminal, warn
from tuple_out_cli.ui.variants import list_presets, show_list, show_rules, show_short_list


class _Commands(LazyGroup):
    modules: ClassVar = {**commands_under("variants"), "edit": "tuple_out_cli.cli.edit_variant"}
    order = ("list", "show", "new", "edit", "delete", "check")


app = new_app(cls=_Commands)


@app.callback(invoke_without_command=True, epilog="Example: tuple-out variants show fair")
def variants(
    ctx: typer.Context,
    show_all: AllOption = False,
    output: FormatOption = Format.TEXT,
    plain: PlainOption = False,
) -> None:
    """List, make and compare sets of rules."""
    if ctx.invoked_subcommand is None:
        list_variants(show_all, output, plain)
    else:
        hand_down(ctx, output, plain, show_all=show_all)


@app.command("list", epilog="Example: tuple-out variants list --format json")
def list_variants(
    show_all: AllOption = False, output: FormatOption = Format.TEXT, plain: PlainOption = False
) -> None:
    """List the built-in presets and your own."""
    presets = list_presets()
    if output is not Format.TEXT:
        write_data(presets, output)
    elif show_all:
        show_list(Terminal(plain=plain or None), presets)
    else:
        show_short_list(Terminal(plain=plain or None), presets)


@app.command(epilog="Example: tuple-out variants show bonus")
def show(
    words: Annotated[
        list[str],
        typer.Argument(
            metavar="NAME|FILE", help="The preset to read.", autocompletion=preset_names
        ),
    ],
    output: FormatOption = Format.TEXT,
    plain: PlainOption = False,
) -> None:
    """Give a variant's rules in plain words."""
    variant = " ".join(words)
    preset = find_preset(variant)
    game, rules = rules_of(preset)
    warn_of_doubts(game, rules)
    if output is not Format.TEXT:
        about = {"description": preset.description, "game": game.name}
        row = about | game.every_key(rules)
        write_data(about | game.write_rules(rules), output, [row])
        return
    terminal = Terminal(plain=plain or None)
    command = command_line(game.command, "--variant", variant)
    sentences = game.explain(rules) + game.clashes(rules)
    show_rules(terminal, preset.name, preset.description, sentences, command)


@app.command(epilog="Example: tuple-out variants delete mine")
def delete(
    words: Annotated[
        list[str],
        typer.Argument(metavar="NAME", help="The preset to delete.", autocompletion=preset_names),
    ],
    output: FormatOption = Format.TEXT,
    plain: PlainOption = False,
) -> None:
    """Delete a preset of your own. Its games stay on record."""
    from tuple_out_cli.ui.lines import StandardInput
    from tuple_out_cli.ui.prompts import Prompter

    path = file_to_delete(" ".join(words))
    name = visible(path.stem)
    prompter = Prompter(Terminal(sys.stderr, plain or None), StandardInput())
    is_wanted = not prompter.is_live or prompter.confirm(f"Delete {name}?")
    if is_wanted:
        path.unlink()
    terminal = Terminal(plain=plain or None)
    if output is not Format.TEXT:
        write_data({"name": name, "path": visible(path), "deleted": is_wanted}, output)
    elif not is_wanted:
        terminal.say("Nothing was deleted.")
    else:
        terminal.say(f"Deleted {name}. Its records and saved games are kept.")
        if plain_name(name) in presets_in(built_in_folder):
            terminal.say("The name now means the built-in variant.")


@app.command(epilog="Example: tuple-out variants check big.toml")
def check(
    files: Annotated[list[str], typer.Argument(metavar="FILE...", help="Preset files or names.")],
    output: FormatOption = Format.TEXT,
    plain: PlainOption = False,
) -> None:
    """Say what is wrong with each preset, or that it is fine."""
    verdicts = [_judge(file) for file in files]
    for verdict in verdicts:
        if not verdict["ok"]:
            warn(verdict["error"], "Error")
        elif output is Format.TEXT:
            Terminal(plain=plain or None).say(
                f"{verdict['file']} is ", ("fine", "green"), f": {verdict['rules']}."
            )
        for doubt in verdict["warnings"]:
            warn(f"{verdict['file']}: {doubt}")
    if output is not Format.TEXT:
        write_data(verdicts, output)
    if not all(verdict["ok"] for verdict in verdicts):
        raise typer.Exit(UsageError.exit_code)


def _judge(file: str) -> Json:
    verdict = {"file": visible(file), "ok": True, "error": None, "rules": None, "warnings": []}
    try:
        preset = find_preset(file)
        game, rules = rules_of(preset)
    except UsageError as error:
        return verdict | {"ok": False, "error": str(error)}
    warnings = game.doubts(rules) + game.clashes(rules)
    if not preset.fields.keys():
        warnings.insert(0, f"It sets no keys, so it plays as {game.default_variant} does.")
    return verdict | {"rules": game.summarize(rules), "warnings": warnings}
