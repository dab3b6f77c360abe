"""`tuple-out rules` says how a game or a variant is played."""

from typing import Annotated

import typer

from tuple_out_cli.core.fields import plain_name
from tuple_out_cli.core.listings import default_game, listings
from tuple_out_cli.ui.commands.completion import preset_names
from tuple_out_cli.ui.commands.options import FormatOption, PlainOption, new_app
from tuple_out_cli.ui.formats import Format

app = new_app()


@app.command(epilog="Example: tuple-out rules fair")
def rules(
    variant: Annotated[
        str | None,
        typer.Argument(
            metavar="[VARIANT]", help="A variant or a game.", autocompletion=preset_names
        ),
    ] = None,
    output: FormatOption = Format.TEXT,
    plain: PlainOption = False,
) -> None:
    """Read how to play."""
    from tuple_out_cli.cli.variants import show

    name = variant or default_game()
    if plain_name(name) in listings():
        name = listings()[plain_name(name)].default_variant
    show([name], output, plain)
