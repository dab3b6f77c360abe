"""`tuple-out arcade` lists the other games, and leads to their commands."""

import typer

from tuple_out_cli.cli.lazy_group import LazyGroup
from tuple_out_cli.core.listings import commands_under, listings
from tuple_out_cli.core.presets import find_preset
from tuple_out_cli.core.text import spelled
from tuple_out_cli.ui.commands.options import FormatOption, PlainOption, hand_down, new_app
from tuple_out_cli.ui.formats import Format, write_data
from tuple_out_cli.ui.terminal import Part, Terminal, show_table


class _Games(LazyGroup):
    modules = commands_under("arcade")


app = new_app(cls=_Games)


@app.callback(
    invoke_without_command=True,
    help=f"Play {spelled(len(_Games.modules))} more games.",
    epilog="Example: tuple-out arcade poker",
)
def arcade(
    ctx: typer.Context, output: FormatOption = Format.TEXT, plain: PlainOption = False
) -> None:
    if ctx.invoked_subcommand is not None:
        hand_down(ctx, output, plain)
        return
    games = [
        {"name": game, "description": find_preset(listings()[game].default_variant).description}
        for game in _Games.modules
    ]
    if output is not Format.TEXT:
        write_data(games, output)
        return
    terminal = Terminal(plain=plain or None)
    terminal.heading("The arcade")
    rows: list[list[Part]] = [[(game["name"], "bold cyan"), game["description"]] for game in games]
    show_table(terminal, ["", ""], rows, left=(0, 1))
    terminal.line()
    terminal.say(("Play one: ", "dim"), f"tuple-out arcade {games[0]['name']}", indent=2)
