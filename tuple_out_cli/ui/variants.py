"""Presets: the list, and one in plain words."""

from collections.abc import Sequence
from itertools import groupby

from tuple_out_cli.core.fields import Json
from tuple_out_cli.ui.terminal import Part, Terminal, show_table, text


def show_list(terminal: Terminal, presets: Sequence[Json]) -> None:
    for game, group in groupby(presets, key=lambda preset: preset["game"]):
        terminal.heading(f"Variants of {game}")
        rows: list[list[Part]] = [
            [
                text(
                    (preset["name"], "bold cyan"), ("" if preset["built_in"] else " (yours)", "dim")
                ),
                preset["description"],
            ]
            for preset in group
        ]
        show_table(terminal, ["", ""], rows, left=(0, 1))
    terminal.line()
    for label, command in (
        ("Read the rules", "variants show fair"),
        ("Play one", "play --variant fair"),
        ("Make your own", "variants new mine --dice 4 --faces 8"),
    ):
        terminal.say((f"{label + ':':<16}", "dim"), f"tuple-out {command}", indent=2)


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


def show_arcade(terminal: Terminal, games: Sequence[dict[str, str]]) -> None:
    terminal.heading("The arcade")
    rows: list[list[Part]] = [[(game["name"], "bold cyan"), game["description"]] for game in games]
    show_table(terminal, ["", ""], rows, left=(0, 1))
    terminal.line()
    terminal.say(("Play one: ", "dim"), f"tuple-out arcade {games[0]['name']}", indent=2)
