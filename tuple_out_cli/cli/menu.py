"""A bare `tuple-out` on a terminal opens this menu. Each choice stands for a command."""

from typing import NamedTuple

from tuple_out_cli.core.catalog import load_game
from tuple_out_cli.core.errors import UnreadableMoveError
from tuple_out_cli.core.listings import default_game, game_names
from tuple_out_cli.core.text import listed
from tuple_out_cli.core.variant import choose_variant
from tuple_out_cli.table.last_table import latest_game, times_played
from tuple_out_cli.table.offers import last_company, latest_save, where_it_stands
from tuple_out_cli.ui.lines import StandardInput
from tuple_out_cli.ui.prompts import Prompter
from tuple_out_cli.ui.terminal import Terminal, text

# A save is taken to be abandoned once other games have been started for so long after it.
_SECONDS_UNTIL_STALE = 7 * 24 * 3600
_ID_LETTERS = 8
_INDENT = 6  # All of a choice stands to the right of its number.
_ARCADE = "arcade"


class _Choice(NamedTuple):
    words: str
    command: str
    names: tuple[str, ...]  # Any of these picks the choice, as its number does.


def ask_command(terminal: Terminal) -> list[str]:
    """Show the menu, and give the words of the command that is chosen."""
    prompter = Prompter(terminal, StandardInput())
    game = load_game(default_game())
    choices = [
        *_ways_to_go_on(),
        _Choice("New game, with friends or the computer", game.command, ("new", "play")),
        _Choice("New game, with a seat on every phone", f"{game.command} --share", ("share",)),
        _Choice("The arcade: more games", _ARCADE, (_ARCADE,)),
        _Choice("The scores", "stats --game all", ("scores", "stats")),
    ]
    unlisted = [
        _Choice("", f"{game.command} --players computer", ("computer", "bot")),
        _Choice("", "rules", ("rules",)),
    ]
    terminal.heading(game.title, note="q leaves")
    command = _ask(prompter, choices, unlisted)
    if command == _ARCADE:
        others = [load_game(name) for name in game_names()[1:]]
        terminal.heading("The arcade", note="q leaves")
        choices = [_Choice(each.title, each.command, (each.name, each.title)) for each in others]
        command = _ask(prompter, choices, [])
    terminal.gap()
    return command.split()


def _ways_to_go_on() -> list[_Choice]:
    """Offer the latest saved game and the last table, with the likelier first."""
    choices = []
    times = times_played()
    if times:
        game = load_game(latest_game())
        company = last_company(choose_variant(game, None, {}))
        if company:
            words = f"{game.title} again: {company.words}"
            choices.append(_Choice(words, f"{game.command} --again", ("again",)))
    save = latest_save()
    if save:
        game = load_game(save.game)
        words = f"Go on with {game.title}: {where_it_stands(save)}"
        command = f"{game.command} --resume-id {save.id[:_ID_LETTERS]}"
        if save.door:
            command += " --share"
        saved = _Choice(words, command, ("go on", "resume"))
        if max(times.values(), default=0) - save.saved_at > _SECONDS_UNTIL_STALE:
            choices.append(saved)
        else:
            choices.insert(0, saved)
    return choices


def _ask(prompter: Prompter, choices: list[_Choice], unlisted: list[_Choice]) -> str:
    _show(prompter.terminal, choices)
    commands = {"": choices[0].command}
    for number, choice in enumerate(choices, 1):
        commands[str(number)] = choice.command
    for choice in [*choices, *unlisted]:
        for name in choice.names:
            commands[name.lower()] = choice.command
    numbers = listed(range(1, len(choices) + 1), "or")
    how = f"Type {numbers}, or q to leave. For every command, see: tuple-out -h"

    def read(typed: str) -> str:
        if typed.lower() not in commands:
            raise UnreadableMoveError(how)
        return commands[typed.lower()]

    return prompter.ask_setup("Choose (Enter for 1)> ", read, how)


def _show(terminal: Terminal, choices: list[_Choice]) -> None:
    for number, choice in enumerate(choices, 1):
        command = f"tuple-out {choice.command}"
        if terminal.plain:
            terminal.say(f"{number}: {choice.words} ({command})")
            continue
        words = text((choice.words, "bold" if number == 1 else ""))
        first, *rest = words.wrap(terminal.console, max(terminal.width - _INDENT, 10))
        first.rstrip()
        terminal.line((f"  [{number}] ", "bold cyan"), first)
        for line in [*rest, text((command, "dim"))]:
            terminal.say(line, indent=_INDENT)
    terminal.gap()
