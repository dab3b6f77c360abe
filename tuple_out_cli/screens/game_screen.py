"""What every game's screen does alike."""

import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING, Any, Generic

from rich.text import Text

from tuple_out_cli.core.errors import PlayerQuit, TupleOutError
from tuple_out_cli.core.game import AnyGame, Rules
from tuple_out_cli.core.match import Event, GameStep, State
from tuple_out_cli.core.seats import Move, Player, View
from tuple_out_cli.core.text import counted, listed
from tuple_out_cli.games import package_name
from tuple_out_cli.records.record import RecordHeader
from tuple_out_cli.screens.keyboard import Keyboard, command_in
from tuple_out_cli.screens.terminal import NOTICE, Part, Terminal, text, warn

if TYPE_CHECKING:
    from tuple_out_cli.records.saves import Sitting

_COLOURS = ("cyan", "magenta", "green", "blue", "bright_cyan", "bright_magenta", "bright_green")


@dataclass(frozen=True)
class Stage(Generic[Rules]):
    """Where one game is shown, and who is in it."""

    terminal: Terminal
    game: AnyGame
    label: str  # what the rules are called
    rules: Rules
    players: Sequence[Player]  # in order of play
    starter: int = 0  # keeps each player's colour the same from game to game
    pace: float = 0.0
    coach: bool = False
    live: bool = False  # False for a game that is already over, as in a replay
    replay_command: Callable[[str], str] | None = None  # given the id, if the game goes on record
    starts: Sequence[int] = ()  # the scores that the game begins on
    real_dice: bool = False


class GameScreen(ABC, Generic[Rules, State, View, Move, Event]):
    resume_flags: tuple[str, ...] = ()  # what brings a saved game back on this kind of screen

    def __init__(self, stage: Stage[Rules]) -> None:
        self.stage = stage
        self.terminal = stage.terminal
        self.rules = stage.rules
        self.players = list(stage.players)
        self.keyboard = Keyboard(stage.terminal)

    def colour(self, seat: int) -> str:
        return _COLOURS[(seat + self.stage.starter) % len(self.players) % len(_COLOURS)]

    def name(self, seat: int) -> Text:
        return text((self.players[seat].name, f"bold {self.colour(seat)}"))

    def say(self, *parts: Part) -> None:
        self.terminal.say_indented(*parts)

    def pause(self, beats: float = 1.0) -> None:
        if self.stage.pace:
            time.sleep(self.stage.pace * beats)

    def introduce(self) -> None:
        """The title and the rules, before the first game."""
        self.terminal.heading(self.stage.game.title, note=self.stage.label)
        self.explain_rules()

    def explain_rules(self) -> None:
        for sentence in self.stage.game.explain(self.rules):
            self.say(sentence)

    def catch_up(self, steps: Sequence[GameStep[State, Move, Event]], state: State) -> None:
        """Show where a resumed game stands. Its steps so far are given, and are not shown."""

    @abstractmethod
    def show(self, step: GameStep[State, Move, Event]) -> None:
        """Show what has just happened."""

    def offer(self, view: View) -> Text:
        """Show what can be typed now, and give the prompt."""
        return text("> ")

    def help(self, view: View) -> None:
        self.explain_rules()

    def hint(self, view: View) -> None:
        self.say("This game has no hints. Type ? for help.")

    def takes_free_text(self, view: View) -> bool:
        """Whether any word could be an answer, so that commands need a slash."""
        return False

    def quit(self, view: View) -> Move:
        """Leave the game. Where leaving is itself a move, give that move instead."""
        raise PlayerQuit

    def ask_move(self, view: View) -> Move:
        return self.keyboard.ask(self.offer(view), lambda typed: self.read_answer(typed, view))

    def read_answer(self, typed: str, view: View) -> Move | None:
        """The move that a line means, or None after a command such as help."""
        match command_in(typed, self.takes_free_text(view)):
            case "quit":
                return self.quit(view)
            case "help":
                self.help(view)
            case "hint":
                self.hint(view)
            case _:
                move: Move = self.stage.game.read_move(typed, view, self.rules)
                return move
        return None

    def ask_chance(self, state: State) -> object:
        """Ask what fell on a real table."""
        raise TupleOutError(f"{self.stage.game.title} cannot be played with real dice.")

    def take_back(
        self,
        undone: GameStep[State, Move, Event] | None,
        kept: Sequence[GameStep[State, Move, Event]],
    ) -> None:
        """Only a screen that offers undo is told of one."""

    def reseat(self, seat: int, heir: Player) -> None:
        self.players[seat] = heir
        if heir.is_person:
            self.say(self.name(seat), " is back.")
        else:
            self.say(f"{heir.agent} plays for ", self.name(seat), " from here on.")

    def confirm_ending(self) -> None:
        """The last chance to take back real dice."""

    def show_starts(self) -> None:
        """Say who has a head start."""

    def show_sitting(self, players: Sequence[Player], sitting: "Sitting", is_over: bool) -> None:
        """The tally of the games so far."""

    def announce(self, header: RecordHeader) -> None:
        """Say how the game came out."""
        self.banner(result_sentence(header))

    def banner(self, sentence: str) -> None:
        if self.terminal.plain:
            self.terminal.say(sentence)
            return
        star = (self.terminal.art("★"), "bold yellow")
        self.terminal.line()
        self.terminal.say(star, " ", (sentence, "bold green"), " ", star, indent=2)

    def quiet_ending(self, *parts: Part) -> None:
        """An ending that is no cause for a banner."""
        self.terminal.gap()
        self.say(*parts)

    def finish(self, header: RecordHeader, news: Sequence[str]) -> None:
        self.announce(header)
        for item in news:
            self.say((item, NOTICE))
        self.reflect(header)
        dealt = [] if header.seed is None else [f"seed {header.seed}"]
        if dealt and header.number > 1:
            dealt.append(f"game {header.number}")
        self.say((", ".join([f"Id {header.id}", *dealt]), "dim"))

    def reflect(self, header: RecordHeader) -> None:
        """A last word on how the game was played."""

    def say_goodbye(self, advice: str) -> None:
        for sentence in advice.split("\n"):
            self.terminal.line(sentence)

    def warn(self, message: str, label: str = "Note") -> None:
        warn(message, label)

    def offer_rematch(self, starter: Player) -> bool:
        if not (self.keyboard.is_live and self.terminal.is_tty):
            return False
        self.terminal.line()
        return self.keyboard.confirm(self.rematch_question(starter))

    def rematch_question(self, starter: Player) -> str:
        return f"Rematch, with {starter.name} to start?" if self.players[1:] else "Play again?"


def result_sentence(header: RecordHeader) -> str:
    best = [entry for entry in header.players if entry.result != "loss"]
    if not best:
        return "Nobody wins."
    points = counted(best[0].score, "point")
    if best[0].result == "solo":
        return f"{best[0].name} finishes with {points}."
    if len(best) > 1:
        return f"{listed(header.winners)} tie with {points}!"
    return f"{best[0].name} wins with {points}!"


def screens_of(game: AnyGame) -> ModuleType:
    """A game's screens: `open_screen` and, if it has figures of its own, `show_figures`."""
    return import_module(f"tuple_out_cli.screens.{package_name(game.name)}")


def analysis_screen_of(game: AnyGame) -> ModuleType:
    """The module with a game's `show_analysis`. It needs NumPy, so it is kept apart."""
    return import_module(f"{screens_of(game).__name__}.analysis")


def review_screen_of(game: AnyGame) -> ModuleType:
    """The module with `show_review`, in a game that has a review."""
    return import_module(f"{screens_of(game).__name__}.review")


def open_screen(stage: Stage[Any]) -> GameScreen[Any, Any, Any, Any, Any]:
    screen: GameScreen[Any, Any, Any, Any, Any] = screens_of(stage.game).open_screen(stage)
    return screen
