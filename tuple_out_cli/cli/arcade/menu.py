"""`tuple-out arcade`: the other games."""

from typing import ClassVar

import typer

from tuple_out_cli.cli.lazy_group import LazyGroup
from tuple_out_cli.cli.options.common import FormatOption, PlainOption, hand_down, new_app
from tuple_out_cli.core.presets import DEFAULT_GAME, find_preset
from tuple_out_cli.games import GAMES, package_name
from tuple_out_cli.screens.formats import Format, write_data
from tuple_out_cli.screens.terminal import Terminal
from tuple_out_cli.screens.variants import show_arcade


class _Games(LazyGroup):
    modules: ClassVar = {
        game: f"arcade.{package_name(game)}" for game in GAMES if game != DEFAULT_GAME
    }


app = new_app(cls=_Games)


@app.callback(invoke_without_command=True, epilog="Example: tuple-out arcade poker")
def arcade(
    ctx: typer.Context, output: FormatOption = Format.TEXT, plain: PlainOption = False
) -> None:
    """Play four more games."""
    if ctx.invoked_subcommand is not None:
        hand_down(ctx, output, plain)
        return
    games = [
        {"name": game, "description": find_preset(game).description} for game in _Games.modules
    ]
    if output is Format.TEXT:
        show_arcade(Terminal(plain=plain or None), games)
    else:
        write_data(games, output)
