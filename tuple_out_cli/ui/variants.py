"""This shows the list of presets, and one preset's rules in plain words."""

from itertools import groupby

from tuple_out_cli.core.errors import UsageError
from tuple_out_cli.core.fields import Json, plain_key
from tuple_out_cli.core.listings import game_names, listings
from tuple_out_cli.core.presets import (
    Preset,
    built_in_folder,
    folders_for,
    own_folder,
    presets_in,
    read_preset,
)
from tuple_out_cli.core.text import quote, visible
from tuple_out_cli.core.variant import rules_of
from tuple_out_cli.ui.one_screen import more, say_left_out, show_one_screen
from tuple_out_cli.ui.terminal import Part, Terminal, show_table, text, warn

_DEFAULTS_FIRST = [listing.default_variant for listing in listings().values()]


def show_list(terminal: Terminal, presets: list[Json]) -> None:
    for game, group in groupby(presets, key=lambda preset: preset["game"]):
        _show_presets(terminal, game, list(group))
    terminal.line()
    _show_next_steps(terminal)


def show_short_list(terminal: Terminal, presets: list[Json]) -> None:
    """List the first game's presets, as many as fit. The user's own follow its usual one."""
    usual, *others = presets
    own = [each for each in others if not each["built_in"]]
    built_in = [each for each in others if each["built_in"] and each["game"] == usual["game"]]
    offered = [usual, *own, *built_in]

    def show(terminal: Terminal, count: int) -> None:
        shown = offered[:count]
        _show_presets(terminal, usual["game"], shown)
        terminal.gap()
        _show_next_steps(terminal)
        say_left_out(terminal, more(presets, len(shown), "variant"))

    show_one_screen(terminal, show)


def _show_presets(terminal: Terminal, game: str, presets: list[Json]) -> None:
    terminal.heading(f"Variants of {game}")
    rows: list[list[Part]] = []
    for preset in presets:
        whose = ""
        if preset["game"] != game:
            whose = f" (yours, for {preset['game']})"
        elif not preset["built_in"]:
            whose = " (yours)"
        rows.append([text((preset["name"], "bold cyan"), (whose, "dim")), preset["description"]])
    show_table(terminal, ["", ""], rows, left=(0, 1))


def _show_next_steps(terminal: Terminal) -> None:
    for label, command in (
        ("Read", "variants show fair"),
        ("Play", "play --variant fair"),
        ("Make", "variants new mine"),
    ):
        terminal.say((f"{label}: ", "dim"), f"tuple-out {command}", indent=2)


def show_rules(
    terminal: Terminal, name: str, description: str, sentences: list[str], command: str
) -> None:
    terminal.heading(name)
    if description:
        terminal.say((description, "italic"), indent=2)
        terminal.line()
    for sentence in sentences:
        terminal.say(sentence, indent=2)
    terminal.line()
    terminal.line(("  Play it: ", "dim"), command)


def list_presets() -> list[Json]:
    """Describe every preset, game by game. One that cannot be read is left out with a note."""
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
                if preset.game not in game_names():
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
    presets = sorted(found.values(), key=lambda preset: preset["name"] not in _DEFAULTS_FIRST)
    presets.sort(key=lambda preset: game_names().index(preset["game"]))
    return presets


def _summary(preset: Preset) -> str:
    """Sum the rules up afresh, since a summary in the file would go stale at its first edit."""
    try:
        game, rules = rules_of(preset)
    except UsageError:
        return "Cannot be played: see `tuple-out variants check`"
    return game.summarize(rules)
