"""`tuple-out variants new`."""

from typing import Annotated

import typer

from tuple_out_cli.cli.options.common import FormatOption, PlainOption, new_app, with_option_groups
from tuple_out_cli.cli.options.completion import preset_names
from tuple_out_cli.cli.options.rules import RuleFlags, warn_of_doubts
from tuple_out_cli.core.errors import PlayerQuit, UsageError
from tuple_out_cli.core.fields import Fields
from tuple_out_cli.core.presets import Preset, find_preset, path_for_preset, write_preset
from tuple_out_cli.core.shell import command_line
from tuple_out_cli.core.text import visible
from tuple_out_cli.games import rules_of
from tuple_out_cli.screens.formats import Format, write_data
from tuple_out_cli.screens.keyboard import Keyboard
from tuple_out_cli.screens.terminal import Terminal
from tuple_out_cli.screens.variants import show_rules

app = new_app()


@app.command(epilog="Example: tuple-out variants new big --dice 4 --faces 8 --target 100")
@with_option_groups
def new(
    *,
    name: Annotated[str | None, typer.Argument(metavar="NAME", help="What to call it.")] = None,
    base: Annotated[
        str | None,
        typer.Option(
            "--from",
            metavar="NAME|FILE",
            help="The preset to start from. Default: classic.",
            autocompletion=preset_names,
        ),
    ] = None,
    description: Annotated[
        str | None, typer.Option(metavar="TEXT", help="A line for the list of variants.")
    ] = None,
    force: Annotated[
        bool, typer.Option("--force", help="Replace your preset of that name.")
    ] = False,
    flags: RuleFlags,
    output: FormatOption = Format.TEXT,
    plain: PlainOption = False,
) -> None:
    """Write a preset of your own. With no flags, it asks."""
    terminal = Terminal(plain=plain or None)
    keyboard = Keyboard(terminal)
    has_flags = flags.given or force or (base, description, output) != (None, None, Format.TEXT)
    asks = keyboard.is_live and terminal.is_tty and not has_flags
    if name is None and not asks:
        raise UsageError("The variant needs a NAME, as in: tuple-out variants new big --dice 4")
    path = None if name is None else path_for_preset(name, force)
    preset = flags.apply(find_preset("classic" if base is None else base))
    if asks:
        from tuple_out_cli.screens.tuple_out.questions import ask_name, ask_rules

        try:
            terminal.heading("A variant of your own", note="Enter keeps what is in brackets")
            path = path or ask_name(keyboard)
            preset = preset._replace(fields=Fields(ask_rules(keyboard), "Your variant"))
        except PlayerQuit:
            terminal.say("Nothing was written.")
            return
    assert path is not None
    game, rules = rules_of(preset)
    about = {"description": description or "", "game": game.name}
    # Keys left to their defaults stay unwritten, so that they still follow flags such as --dice.
    keys = {key: value for key, value in game.preset_keys(rules).items() if key in preset.fields}
    write_preset(path, about | keys)
    warn_of_doubts(game, rules)
    if output is not Format.TEXT:
        write_data({"name": path.stem, **about, "path": visible(path)}, output)
        return
    command = command_line(game.command, "--variant", path.stem)
    show_rules(terminal, path.stem, about["description"], game.explain(rules), command)
    terminal.line(("  Edit it: ", "dim"), visible(path))
    if asks:
        _show_fairness(terminal, path.stem, preset)


def _show_fairness(terminal: Terminal, name: str, preset: Preset) -> None:
    from tuple_out_cli.runs.comparison import compare
    from tuple_out_cli.screens.tuple_out.verdicts import verdict

    try:
        sentence = verdict(name, next(compare([preset], 2)).figures)
    except UsageError as error:
        sentence = str(error)
    terminal.heading("Is it fair?")
    terminal.say(sentence, indent=2)
