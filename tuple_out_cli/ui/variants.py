"""This shows the list of presets, and one preset's rules in plain words."""

from itertools import groupby

from tuple_out_cli.core.fields import Json
from tuple_out_cli.ui.one_screen import more, say_left_out, show_one_screen
from tuple_out_cli.ui.terminal import Part, Terminal, show_table, text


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
