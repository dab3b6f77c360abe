"""A bare `tuple-out` on a terminal opens this menu, which comes back after each choice."""

from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from tuple_out_cli.core.catalog import load_game
from tuple_out_cli.core.errors import PlayerQuit, TupleOutError, UnreadableMoveError
from tuple_out_cli.core.listings import default_game, game_names, games_with_pages
from tuple_out_cli.core.text import listed
from tuple_out_cli.core.variant import choose_variant
from tuple_out_cli.table.last_table import latest_game, times_played
from tuple_out_cli.table.offers import last_company, latest_save, where_it_stands
from tuple_out_cli.ui.lines import StandardInput
from tuple_out_cli.ui.prompts import Prompter
from tuple_out_cli.ui.terminal import Terminal, text, warn

# A save is taken to be abandoned once other games have been started for so long after it.
_SECONDS_UNTIL_STALE = 7 * 24 * 3600
_ID_LETTERS = 8
_INDENT = 6  # All of a choice stands to the right of its number.
_ARCADE = "arcade"
_ON_PHONES = "with a seat on every phone"
_NEW, _SHARED, _MORE, _SCORES, _DAILY, _AGAIN, _GO_ON = range(1, 8)


class _Choice(NamedTuple):
    words: str
    command: str
    names: tuple[str, ...]  # Any of these picks the choice, as its number does.


def run_menu(terminal: Terminal, run: Callable[[list[str]], object]) -> None:
    """Run the command that each choice stands for, until somebody leaves the menu itself."""
    prompter = Prompter(terminal, StandardInput())
    while True:
        command = _ask_command(prompter)
        try:
            with suppress(PlayerQuit):
                if command == _ARCADE:
                    command = _ask_arcade(prompter)
                _run_chosen(command, terminal, run)
        except TupleOutError as error:
            warn(f"{error}\n{error.tip}".removesuffix("\n"), "Error")


def _run_chosen(command: str, terminal: Terminal, run: Callable[[list[str]], object]) -> None:
    # This is imported late, because the menu itself must come up at once.
    from tuple_out_cli.ui.commands.rules_menu import is_from_menu

    terminal.line(" " * terminal.indent, (f"tuple-out {command}", "dim"))
    terminal.gap()
    outside = is_from_menu.set(True)
    try:
        run(command.split())
    finally:
        is_from_menu.reset(outside)


def _ask_command(prompter: Prompter) -> str:
    game = load_game(default_game())
    choices = {
        _NEW: _Choice("New game, with friends or the computer", game.command, ("new", "play")),
        _SHARED: _Choice(f"New game, {_ON_PHONES}", f"{game.command} --share", ("share",)),
        _MORE: _Choice("The arcade: more games", _ARCADE, (_ARCADE,)),
        _SCORES: _Choice("The scores", "stats --game all", ("scores", "stats")),
        _DAILY: _Choice("The game of the day, alone", f"{game.command} --daily", ("daily",)),
    }
    likeliest = _NEW
    times = times_played()
    if times and (again := _last_table_again()):
        choices[_AGAIN] = again
        likeliest = _AGAIN
    if save := latest_save():
        saved_game = load_game(save.game)
        words = f"Go on with {saved_game.title}: {where_it_stands(save)}"
        command = f"{saved_game.command} --resume-id {save.id[:_ID_LETTERS]}"
        if save.door:
            command += " --share"
        choices[_GO_ON] = _Choice(words, command, ("go on", "resume"))
        if max(times.values(), default=0) - save.saved_at <= _SECONDS_UNTIL_STALE:
            likeliest = _GO_ON
    unlisted = [
        _Choice("", f"{game.command} --players computer", ("computer", "bot")),
        _Choice("", "rules", ("rules",)),
    ]
    prompter.terminal.heading(game.title, note="q leaves")
    return _ask(prompter, choices, likeliest, unlisted)


def _last_table_again() -> _Choice | None:
    game = load_game(latest_game())
    company = last_company(choose_variant(game, None, {}))
    if company is None:
        return None
    if company.was_shared:
        words = f"{game.title} again, on phones: {company.words}"
        return _Choice(words, f"{game.command} --again --share", ("again",))
    return _Choice(f"{game.title} again: {company.words}", f"{game.command} --again", ("again",))


def _ask_arcade(prompter: Prompter) -> str:
    games = [load_game(name) for name in game_names()[1:]]
    choices = [_Choice(game.title, game.command, (game.name, game.title)) for game in games]
    for game in games:
        if game.name in games_with_pages():
            choices.append(_Choice(f"{game.title}, {_ON_PHONES}", f"{game.command} --share", ()))
    prompter.terminal.heading("The arcade", note="q goes back")
    return _ask(prompter, dict(enumerate(choices, 1)), 1, [])


def _ask(
    prompter: Prompter, choices: dict[int, _Choice], likeliest: int, unlisted: list[_Choice]
) -> str:
    _show(prompter.terminal, choices, likeliest)
    commands = {str(number): choice.command for number, choice in choices.items()}
    commands[""] = choices[likeliest].command
    for choice in [*choices.values(), *unlisted]:
        for name in choice.names:
            commands[name.lower()] = choice.command
    how = f"Type {listed(choices, 'or')}, or q to leave. For every command, see: tuple-out -h"

    def read(typed: str) -> str:
        if typed.lower() not in commands:
            raise UnreadableMoveError(how)
        return commands[typed.lower()]

    return prompter.ask_setup(f"Choose (Enter for {likeliest})> ", read, how)


def _show(terminal: Terminal, choices: dict[int, _Choice], likeliest: int) -> None:
    for number, choice in choices.items():
        if terminal.plain:
            terminal.say(f"{number}: {choice.words}")
            continue
        words = text((choice.words, "bold" if number == likeliest else ""))
        first, *rest = words.wrap(terminal.console, max(terminal.width - _INDENT, 10))
        first.rstrip()
        terminal.line((f"  [{number}] ", "bold cyan"), first)
        for line in rest:
            terminal.say(line, indent=_INDENT)
    terminal.gap()
