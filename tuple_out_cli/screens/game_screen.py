"""What every game's screen does alike, and the seat of the person who sits at it."""

import time
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from importlib import import_module
from types import ModuleType
from typing import Any, Generic

from rich.text import Text

from tuple_out_cli.core.errors import PlayerQuit, TupleOutError
from tuple_out_cli.core.game import Game, Rules
from tuple_out_cli.core.match import Step
from tuple_out_cli.core.seats import Player, Seat
from tuple_out_cli.core.text import counted, listed
from tuple_out_cli.games import package_name
from tuple_out_cli.records.record import Head
from tuple_out_cli.screens.keyboard import Keyboard, command_in
from tuple_out_cli.screens.terminal import Part, Terminal, text

_COLOURS = ("cyan", "magenta", "green", "blue", "bright_cyan", "bright_magenta", "bright_green")


@dataclass(frozen=True)
class Stage(Generic[Rules]):
    """Where one game is shown, and who is in it."""

    terminal: Terminal
    game: Game[Rules]
    variant: str
    rules: Rules
    players: Sequence[Player]  # in order of play
    starter: int = 0  # keeps each player's colour the same from game to game
    pace: float = 0.0
    coach: bool = False
    live: bool = False  # False for a game that is already over, as in a replay
    replay_command: str | None = None  # shows the game again, if it goes on record


class GameScreen(ABC, Generic[Rules]):
    resume_flags: tuple[str, ...] = ()  # what brings a saved game back on this kind of screen

    def __init__(self, stage: Stage[Rules]) -> None:
        self.stage = stage
        self.terminal = stage.terminal
        self.rules = stage.rules
        self.players = stage.players
        self.keyboard = Keyboard(stage.terminal)

    def colour(self, seat: int) -> str:
        return _COLOURS[(seat + self.stage.starter) % len(self.players) % len(_COLOURS)]

    def name(self, seat: int) -> Text:
        return text((self.players[seat].name, f"bold {self.colour(seat)}"))

    def tell(self, *parts: Part) -> None:
        self.terminal.tell(*parts)

    def pause(self, beats: float = 1.0) -> None:
        if self.stage.pace:
            time.sleep(self.stage.pace * beats)

    def introduce(self) -> None:
        """The title and the rules, once in a sitting."""
        self.terminal.heading(self.stage.game.title, note=self.stage.variant)
        self.explain_rules()

    def explain_rules(self) -> None:
        for sentence in self.stage.game.explain(self.rules):
            self.tell(sentence)

    def catch_up(self, steps: Sequence[Step], state: Any) -> None:
        """Show where a resumed game stands. Its steps so far are given, and are not shown."""

    @abstractmethod
    def show(self, step: Step) -> None:
        """Show what has just happened."""

    def offer(self, view: Any) -> Text:
        """Show what can be typed now, and give the prompt."""
        return text("> ")

    def help(self, view: Any) -> None:
        self.explain_rules()

    def hint(self, view: Any) -> None:
        self.tell("This game has no hints. Type ? for help.")

    def takes_free_text(self, view: Any) -> bool:
        """Whether any word could be an answer, so that commands need a slash."""
        return False

    def quit(self, view: Any) -> Any:
        """Leave the game. Where leaving is itself a move, give that move instead."""
        raise PlayerQuit

    def ask_move(self, view: Any) -> Any:
        return self.keyboard.ask(self.offer(view), lambda typed: self.read_answer(typed, view))

    def read_answer(self, typed: str, view: Any) -> Any:
        """The move that a line means, or None after a command such as help."""
        match command_in(typed, self.takes_free_text(view)):
            case "quit":
                return self.quit(view)
            case "help":
                return self.help(view)
            case "hint":
                return self.hint(view)
        return self.stage.game.read_move(typed, view, self.rules)

    def ask_chance(self, state: Any) -> Any:
        """Ask what fell on a real table."""
        raise TupleOutError(f"{self.stage.game.title} cannot be played with real dice.")

    def announce(self, head: Head) -> None:
        """Say how the game came out."""
        self.banner(result_sentence(head))

    def banner(self, sentence: str) -> None:
        if self.terminal.plain:
            self.terminal.say(sentence)
            return
        star = (self.terminal.art("★"), "bold yellow")
        self.terminal.line()
        self.terminal.say(star, " ", (sentence, "bold green"), " ", star, indent=2)

    def lament(self, *parts: Part) -> None:
        """An ending that is no cause for a banner."""
        self.terminal.gap()
        self.tell(*parts)

    def finish(self, head: Head, news: Sequence[str]) -> None:
        self.announce(head)
        for item in news:
            self.tell((item, "bold yellow"))
        self.reflect(head)
        dealt = [] if head.seed is None else [f"seed {head.seed}"]
        if dealt and head.number > 1:
            dealt.append(f"game {head.number}")
        self.tell((", ".join([f"Id {head.id}", *dealt]), "dim"))

    def reflect(self, head: Head) -> None:
        """A last word on how the game was played."""

    def offer_rematch(self, starter: Player) -> bool:
        if not (self.keyboard.is_live and self.terminal.is_tty):
            return False
        self.terminal.line()
        return self.keyboard.confirm(self.rematch_question(starter))

    def rematch_question(self, starter: Player) -> str:
        return f"Rematch, with {starter.name} to start?" if self.players[1:] else "Play again?"


class Person(Seat):
    """The seat of everybody at the keyboard."""

    def __init__(self, screen: GameScreen[Any]) -> None:
        self._screen = screen

    def choose(self, view: Any) -> Any:
        return self._screen.ask_move(view)


def result_sentence(head: Head) -> str:
    best = [entry for entry in head.players if entry.result != "loss"]
    if not best:
        return "Nobody wins."
    points = counted(best[0].score, "point")
    if best[0].result == "solo":
        return f"{best[0].name} finishes with {points}."
    if len(best) > 1:
        return f"{listed(head.winners)} tie with {points}!"
    return f"{best[0].name} wins with {points}!"


def screens_of(game: Game[Any]) -> ModuleType:
    """A game's screens: `open_screen` and, if it has them, `show_figures` and `show_analysis`."""
    return import_module(f"tuple_out_cli.screens.{package_name(game.name)}")


def open_screen(stage: Stage[Any]) -> GameScreen[Any]:
    screen: GameScreen[Any] = screens_of(stage.game).open_screen(stage)
    return screen
