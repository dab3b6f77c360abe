"""`tuple-out variants`: list the presets. Its other commands load only when they are run."""

from typing import ClassVar

import typer

from tuple_out_cli.cli.lazy_group import LazyGroup
from tuple_out_cli.cli.options.common import FormatOption, PlainOption, hand_down, new_app
from tuple_out_cli.core.errors import UsageError
from tuple_out_cli.core.fields import plain_key
from tuple_out_cli.core.json_type import Json
from tuple_out_cli.core.presets import (
    Preset,
    built_in_folder,
    folders_for,
    own_folder,
    presets_in,
    read_preset,
)
from tuple_out_cli.core.text import quote, visible
from tuple_out_cli.games import GAMES, rules_of
from tuple_out_cli.screens.formats import Format, write_data
from tuple_out_cli.screens.terminal import Terminal, warn
from tuple_out_cli.screens.variants import show_list

_DEFAULTS_FIRST = ("classic", *GAMES)


class _Commands(LazyGroup):
    modules: ClassVar = {
        name: f"variants.{name}" for name in ("show", "new", "check", "analyze", "sweep")
    }


app = new_app(cls=_Commands)


@app.callback(invoke_without_command=True, epilog="Example: tuple-out variants show fair")
def variants(
    ctx: typer.Context, output: FormatOption = Format.TEXT, plain: PlainOption = False
) -> None:
    """List, make and compare sets of rules."""
    if ctx.invoked_subcommand is None:
        list_variants(output, plain)
    else:
        hand_down(ctx, output, plain)


@app.command("list", epilog="Example: tuple-out variants list --format json")
def list_variants(output: FormatOption = Format.TEXT, plain: PlainOption = False) -> None:
    """List the built-in presets and your own."""
    found: dict[str, Json] = {}
    for built_in, folder in ((True, built_in_folder), (False, own_folder)):
        for name, path in presets_in(folder).items():
            try:
                preset = read_preset(path)
                rival = found.get(plain_key(name))
                if rival and not (rival["built_in"] and folders_for(name)[0] is own_folder):
                    preset.fields.refuse(
                        f"another variant is called {quote(name)}. Rename the file."
                    )
                if preset.game not in GAMES:
                    preset.fields.refuse(f"there is no game {quote(preset.game)}.")
            except UsageError as error:
                warn(f"Left out {error}")
                continue
            found[plain_key(name)] = {
                "name": preset.name,
                "game": preset.game,
                "description": preset.description or _summary(preset),
                "built_in": built_in,
                "path": visible(path),
            }
    presets = sorted(
        found.values(),
        key=lambda preset: (GAMES.index(preset["game"]), preset["name"] not in _DEFAULTS_FIRST),
    )
    if output is Format.TEXT:
        show_list(Terminal(plain=plain or None), presets)
    else:
        write_data(presets, output)


def _summary(preset: Preset) -> str:
    """Worked out afresh, since one written into the file would go stale at its first edit."""
    try:
        game, rules = rules_of(preset)
    except UsageError:
        return "Cannot be played: see `tuple-out variants check`"
    return game.summarize(rules)
