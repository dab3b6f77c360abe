"""This shows the list of presets, and one preset's rules in plain words."""

from itertools import groupby

from tuple_out_cli.core.fields import Json
from tuple_out_cli.ui.terminal import Part, Terminal, show_table, text


def show_list(terminal: Terminal, presets: list[Json]) -> None:
    for game, group in groupby(presets, key=lambda preset: preset["game"]):
        terminal.heading(f"Variants of {game}")
        rows: list[list[Part]] = []
        for preset in group:
            whose = "" if preset["built_in"] else " (yours)"
            name = text((preset["name"], "bold cyan"), (whose, "dim"))
            rows.append([name, preset["description"]])
        show_table(terminal, ["", ""], rows, left=(0, 1))
    terminal.line()
    for label, command in (
        ("Read the rules:", "variants show fair"),
        ("Play one:", "play --variant fair"),
        ("Make your own:", "variants new mine --dice 4 --faces 8"),
    ):
        terminal.say((f"{label:<16}", "dim"), f"tuple-out {command}", indent=2)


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
