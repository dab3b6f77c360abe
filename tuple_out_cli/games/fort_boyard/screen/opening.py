"""The title, the story, and the form that gathers a team."""

from collections.abc import Callable
from functools import partial
from typing import TypeVar

from tuple_out_cli.core.players import Player
from tuple_out_cli.games.fort_boyard import team
from tuple_out_cli.games.fort_boyard.rules import Rules
from tuple_out_cli.games.fort_boyard.screen.wording import STORY, TEAM_HELP
from tuple_out_cli.ui.prompts import Prompter
from tuple_out_cli.ui.terminal import NOTICE, Terminal

Answer = TypeVar("Answer")

_FORT = r"""
                    |>
                   _|_
                  | o |
    _   _   _   _ |___| _   _   _
   | |_| |_| |_| |_____| |_| |_| |
   |  n   n   n   n   n   n   n  |
   |  n   n   n   .-.  n  n   n  |
   |______________| |____________|
"""[1:].splitlines()
_SEA = "~^~~-~^~~~-~"
_FORM_HELP = f"{TEAM_HELP} /quit leaves."


def show_opening(terminal: Terminal, rules: Rules) -> None:
    """The title and, before a whole adventure, the story."""
    width = len(_FORT[-1]) + 3
    if terminal.plain or terminal.width <= width:
        terminal.heading("Fort Boyard")
    else:
        margin = " " * ((terminal.width - width) // 2)
        terminal.line()
        for row in _FORT:
            terminal.line(margin, (row, "yellow"))
        terminal.line(((_SEA * terminal.width)[: terminal.width - 1], "blue"))
        terminal.line(margin, ("F O R T   B O Y A R D".center(width).rstrip(), NOTICE))
    for paragraph in STORY if rules.challenge is None else ():
        terminal.gap()
        terminal.say_indented((paragraph, "italic"))


def ask_team(prompter: Prompter) -> tuple[tuple[Player, ...], team.Team]:
    def ask(prompt: str, read: Callable[[str], Answer]) -> Answer:
        return prompter.ask_setup(prompt, read, _FORM_HELP, free_text=True)

    prompter.terminal.heading("Who is in the boat?", note="/help or /quit")
    size = prompter.ask_setup(
        f"How many play? (1 to {team.MAX_TEAM}): ", team.read_size, _FORM_HELP
    )
    members: tuple[Player, ...] = ()
    professions: list[str] = []
    for place in range(1, size + 1):
        members = ask(f"Name of player {place}: ", partial(team.add_member, members))
        prompt = f"Profession of {members[-1].name} (Enter for {team.USUAL_PROFESSION}): "
        professions.append(ask(prompt, team.read_profession))
    names, leader = [member.name for member in members], 0
    if len(names) > 1:
        prompt = f"Who leads? (Enter for {names[0]}): "
        leader = ask(prompt, lambda typed: team.find_member(typed, names) if typed else 0)
    return members, team.Team(tuple(professions), leader)
