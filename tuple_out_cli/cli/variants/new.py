"""`tuple-out variants new`."""

from typing import Annotated

import typer

from tuple_out_cli.cli.options.common import FormatOption, new_app, with_option_groups
from tuple_out_cli.cli.options.rules import RuleFlags, warn_of_doubts
from tuple_out_cli.core.presets import find_preset, write_preset
from tuple_out_cli.core.shell import command_line
from tuple_out_cli.core.text import visible
from tuple_out_cli.games import rules_of
from tuple_out_cli.screens.formats import Format, write_data
from tuple_out_cli.screens.terminal import Terminal
from tuple_out_cli.screens.variants import show_rules

app = new_app()


@app.command(epilog="Example: tuple-out variants new big --dice 4 --faces 8 --target 100")
@with_option_groups
def new(
    *,
    name: Annotated[str, typer.Argument(metavar="NAME", help="What to call it.")],
    base: Annotated[
        str, typer.Option("--from", metavar="NAME|FILE", help="The preset to start from.")
    ] = "classic",
    description: Annotated[
        str | None, typer.Option(metavar="TEXT", help="A line for the list of variants.")
    ] = None,
    force: Annotated[
        bool, typer.Option("--force", help="Replace your preset of that name.")
    ] = False,
    flags: RuleFlags,
    output: FormatOption = Format.TEXT,
) -> None:
    """Write a preset of your own."""
    preset = flags.apply(find_preset(base))
    game, rules = rules_of(preset)
    about = {"description": description or "", "game": game.name}
    # Keys left to their defaults stay unwritten, so that they still follow flags such as --dice.
    keys = {key: value for key, value in game.preset_keys(rules).items() if key in preset.fields}
    path = write_preset(name, about | keys, force)
    warn_of_doubts(game, rules)
    if output is Format.TEXT:
        terminal, command = Terminal(), command_line(game.command, "--variant", path.stem)
        show_rules(terminal, path.stem, about["description"], game.explain(rules), command)
        terminal.line(("  Edit it: ", "dim"), visible(path))
    else:
        write_data({"name": path.stem, **about, "path": visible(path)}, output)
