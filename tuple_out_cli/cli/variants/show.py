"""`tuple-out variants show`."""

from typing import Annotated

import typer

from tuple_out_cli.cli.options.common import FormatOption, PlainOption, new_app
from tuple_out_cli.cli.options.completion import preset_names
from tuple_out_cli.cli.options.rules import warn_of_doubts
from tuple_out_cli.core.presets import find_preset
from tuple_out_cli.core.shell import command_line
from tuple_out_cli.games import rules_of
from tuple_out_cli.screens.formats import Format, write_data
from tuple_out_cli.screens.terminal import Terminal
from tuple_out_cli.screens.variants import show_rules

app = new_app()


@app.command(epilog="Example: tuple-out variants show bonus")
def show(
    variant: Annotated[
        str,
        typer.Argument(
            metavar="NAME|FILE", help="The preset to read.", autocompletion=preset_names
        ),
    ],
    output: FormatOption = Format.TEXT,
    plain: PlainOption = False,
) -> None:
    """Give a variant's rules in plain words."""
    preset = find_preset(variant)
    game, rules = rules_of(preset)
    warn_of_doubts(game, rules)
    if output is Format.TEXT:
        command = command_line(game.command, "--variant", variant)
        show_rules(
            Terminal(plain=plain or None),
            preset.name,
            preset.description,
            game.explain(rules),
            command,
        )
    else:
        keys = {"description": preset.description, "game": game.name, **game.write_rules(rules)}
        write_data(keys, output)
