"""This is what every game's screen does alike, and where a screen is shown and typed at."""

import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, NoReturn

from rich.text import Text

from tuple_out_cli.core.errors import PlayerQuit, TupleOutError, UnreadableMoveError
from tuple_out_cli.core.match import BYSTANDER, HINDSIGHT, Event, GameStep, Move, View
from tuple_out_cli.core.players import Player
from tuple_out_cli.core.text import counted, listed
from tuple_out_cli.core.variant import Rules, Variant
from tuple_out_cli.records.record import RecordHeader
from tuple_out_cli.table.display import HandOverAsked
from tuple_out_cli.table.run import Lineup
from tuple_out_cli.table.saves import SeriesScore
from tuple_out_cli.ui.lines import LineSource
from tuple_out_cli.ui.prompts import (
    HELP_WORDS,
    HINT_WORDS,
    QUIT_WORDS,
    Prompter,
    Reply,
    command_words,
    show_topics,
)
from tuple_out_cli.ui.table_words import joining_sentence, stand_in_sentence
from tuple_out_cli.ui.terminal import NOTICE, Part, Terminal, text, warn

_SCORES_WORDS = ("scores", "score")
_COLOURS = ("cyan", "magenta", "green", "blue", "bright_cyan", "bright_magenta", "bright_green")


@dataclass(frozen=True)
class Station:
    """One place at the table: where a game is shown, to whom, and where their lines come from."""

    terminal: Terminal
    lines: LineSource
    viewer: int = BYSTANDER
    pace: float = 0.0  # A beat lasts so many seconds.
    warn: Callable[[str, str], None] = warn  # This takes a message and its label.
    wait: Callable[[float], None] = time.sleep


@dataclass(frozen=True)
class Stage(Generic[Rules]):
    """All that a screen is told of one game before it starts."""

    station: Station
    variant: Variant[Rules]
    lineup: Lineup
    coach: bool = False
    real_dice: bool = False
    replay_command: Callable[[str], str] | None = None  # A game that goes on record has one.
    coach_for: Sequence[str] = ()  # If any players are named, only they are coached.
    strict: bool = False  # There are no hints, and only real dice can be taken back.
    is_shared: bool = False  # Phones may take the seats, so not everybody is at this screen.
    is_daily: bool = False  # Nobody may join or leave the game of the day.
    score: SeriesScore | None = None  # These games were played before this one.

    @property
    def live(self) -> bool:
        """Say whether the game is still to be decided, which one that is replayed is not."""
        return self.station.viewer != HINDSIGHT

    def coaches(self, seat: int) -> bool:
        is_pupil = not self.coach_for or self.lineup.players[seat].name in self.coach_for
        return self.coach and is_pupil


@dataclass(frozen=True)
class TableCommand(Generic[View, Move]):
    """Something other than a move that can be typed at a game's prompt."""

    spellings: Sequence[str]  # Each is in small letters, and may be several words.
    # This is given the view, and any words that follow. It may answer the prompt with a move.
    obey: Callable[[View, str], Move | None]
    meaning: str = ""
    takes_more: bool = False  # Whether more words may follow, as a name does.

    def words_after(self, words: Sequence[str]) -> str | None:
        """Give what follows this command in a line's words, or None if the line is not it."""
        for spelling in self.spellings:
            length = len(spelling.split())
            more = " ".join(words[length:])
            if " ".join(words[:length]).lower() == spelling and (self.takes_more or not more):
                return more
        return None


class GameScreen(ABC, Generic[Rules, View, Move, Event]):
    """A `Display` on a terminal. Its steps and views hold only what its viewer may see."""

    resume_flags: tuple[str, ...] = ()

    def __init__(self, stage: Stage[Rules]) -> None:
        self.stage = stage
        self.game = stage.variant.game
        self.rules = stage.variant.rules
        self.players = stage.lineup.players
        self.viewer = stage.station.viewer
        self.terminal = stage.station.terminal
        self.prompter = Prompter(self.terminal, stage.station.lines)
        if self.game.stand_in and not self.stage.is_daily:
            self.prompter.obey_anywhere = self._join
        self._leaving: int | None = None  # A question about this seat is still to be answered.
        if stage.is_shared:
            self.resume_flags += ("--share",)

    # Small things that every screen uses

    def colour(self, seat: int) -> str:
        """Give a player's colour, which stays with them when the start moves on."""
        return _COLOURS[self.stage.lineup.place_of(seat) % len(_COLOURS)]

    def name(self, seat: int) -> Text:
        return text((self.players[seat].name, f"bold {self.colour(seat)}"))

    def say(self, *parts: Part) -> None:
        self.terminal.say_indented(*parts)

    def pause(self, beats: float = 1.0) -> None:
        station = self.stage.station
        if station.pace:
            station.wait(station.pace * beats)

    def warn(self, message: str, label: str = "Note") -> None:
        self.stage.station.warn(message, label)

    # Showing the game

    def introduce(self) -> None:
        """Show the title and the rules, before the first game."""
        self.terminal.heading(self.game.title, note=self.stage.variant.label)
        self.explain_rules()

    def explain_rules(self) -> None:
        for sentence in self.game.explain(self.rules):
            self.say(sentence)

    def show_starts(self) -> None:
        """Say who has a head start."""

    def catch_up(self, steps: Sequence[GameStep[View, Move, Event]], view: View) -> None:
        """Show where a resumed game stands. Its steps so far are given, and are not shown."""

    @abstractmethod
    def show(self, step: GameStep[View, Move, Event]) -> None:
        """Show what has just happened."""

    @abstractmethod
    def show_scores(self, view: View, /) -> None:
        """Show how everybody stands."""

    def take_back(
        self,
        undone: GameStep[View, Move, Event] | None,
        kept: Sequence[GameStep[View, Move, Event]],
    ) -> None:
        """Show where the game stands after an undo. Only a game that offers undo has one."""

    def show_hand_over(self, seat: int) -> None:
        heir = self.players[seat]
        how_to_return = "" if heir.is_person else f" To return, type: back {heir.name}"
        self.say(stand_in_sentence(heir), (how_to_return, "dim"))

    # Asking for moves

    def ask_move(self, view: View) -> Move:
        self._ask_about_leaving()
        prompt = self.offer(view)
        return self.prompter.ask(prompt, lambda typed: self.read_answer(typed, view))

    def wait_for_phone(self, seat: int, view: View) -> NoReturn:
        """Take only table commands, until the source of lines ends the wait with an exception."""
        name = self.players[seat].name

        def refuse(typed: str) -> NoReturn:
            raise UnreadableMoveError(f"{name} is on a phone. To move here, type: free {name}")

        def explain() -> None:
            commands = self.commands_between_moves()
            topics = {", ".join(each.spellings): each.meaning for each in commands if each.meaning}
            topics["free NAME"] = "release a seat from its phone"
            topics["link"] = "show the link again; link new replaces it"
            show_topics(self.terminal, topics | {"q, quit": "save the game and close the table"})

        prompt = text(("Waiting for ", "dim"), self.name(seat), ("> ", "dim"))
        while True:
            self.ask_between_moves(prompt, view, refuse, explain)

    def offer(self, view: View) -> Text:
        """Show what can be typed now, and give the prompt."""
        return text("> ")

    def read_answer(self, typed: str, view: View) -> Move | None:
        """Give the move that a line means, or None after a command such as help."""
        found = self.find_command(typed, view)
        if found is None:
            return self.read_move(typed, view)
        command, more = found
        return command.obey(view, more)

    def find_command(
        self, typed: str, view: View, commands: Sequence[TableCommand[View, Move]] | None = None
    ) -> tuple[TableCommand[View, Move], str] | None:
        """Give the table command that a line is, with the words that follow it, if it is one."""
        if commands is None:
            commands = self.table_commands()
        words = command_words(typed, self.takes_free_text(view))
        for command in commands:
            more = command.words_after(words)
            if more is not None:
                return command, more
        return None

    def read_move(self, typed: str, view: View) -> Move:
        """Give the move that a line means, which is no table command."""
        move: Move = self.game.read_move(typed, view, self.rules)
        return move

    def takes_free_text(self, view: View) -> bool:
        """Say whether any word could be an answer now, so that commands need a slash."""
        return False

    def table_commands(self) -> list[TableCommand[View, Move]]:
        """List what can be typed beside a move. A game adds its own commands to these."""
        return [
            *self.commands_between_moves(),
            TableCommand(HELP_WORDS, lambda view, _: self.help(view), "this help"),
            TableCommand(QUIT_WORDS, lambda view, _: self.quit(view), "save the game and leave"),
            TableCommand(HINT_WORDS, lambda view, _: self.hint(view)),
        ]

    def commands_between_moves(self) -> list[TableCommand[View, Move]]:
        """List the table commands that also work where something other than a move is asked."""
        commands: list[TableCommand[View, Move]] = [
            TableCommand(["rules"], lambda view, _: self.explain_rules(), "how to play"),
            TableCommand(_SCORES_WORDS, lambda view, _: self.show_scores(view), "who is ahead"),
        ]
        if self.game.stand_in and not self.stage.is_daily:
            commands += [
                TableCommand(["leave"], self._leave, "let a bot play on for you", takes_more=True),
                TableCommand(["back"], self._come_back, "take that seat again", takes_more=True),
                TableCommand(["join NAME"], lambda view, _: None, "seat a latecomer next game"),
            ]
        return commands

    def ask_between_moves(
        self,
        prompt: Part,
        view: View,
        read: Callable[[str], Reply | None],
        explain: Callable[[], None],
    ) -> Reply:
        """Ask for something other than a move, and obey any table command that is typed instead."""

        self._ask_about_leaving()

        def read_or_obey(typed: str) -> Reply | None:
            found = self.find_command(typed, view, self.commands_between_moves())
            if found is None:
                return read(typed)
            command, more = found
            command.obey(view, more)
            return None

        return self.prompter.ask_aside(prompt, read_or_obey, explain)

    def command_topics(self) -> dict[str, str]:
        """Give the help on each table command that has a meaning. A game's own come first."""
        topics: dict[str, str] = {}
        for command in self.table_commands():
            if command.meaning:
                topics.setdefault(", ".join(command.spellings), command.meaning)
        return topics

    def seat_in_turn(self, view: View) -> int | None:
        """Give the seat that `leave` means without a name, in a game that has a stand-in."""
        return None

    def _leave(self, view: View, name: str) -> None:
        people = [seat for seat, player in enumerate(self.players) if player.is_person]
        seat = self._seat_named(name, people) if name else self.seat_in_turn(view)
        if seat is None or seat not in people:
            raise UnreadableMoveError(
                "Only a person at the table can leave: type leave and their name."
            )
        # Preparing the bot refuses any rules that it cannot play.
        self.game.bot(self.game.stand_in or "", self.rules, len(self.players)).prepare()
        self._leaving = seat
        self._ask_about_leaving()

    def _ask_about_leaving(self) -> None:
        """Ask whether somebody means to leave. If a phone's move breaks in, this is asked again."""
        seat = self._leaving
        if seat is None:
            return
        question = f"Let {self.game.stand_in} play on for {self.players[seat].name}?"
        is_meant = not self.prompter.is_live or self.prompter.confirm(question)
        self._leaving = None
        if is_meant:
            raise HandOverAsked(seat)

    def _join(self, typed: str) -> bool:
        """Take in a latecomer if the line asks for that, and say whether it does."""
        verb, *name = command_words(typed) or [""]
        if verb.lower() != "join":
            return False
        if not name:
            raise UnreadableMoveError("Type join and a name, as in: join kit")
        admitted = self.stage.lineup.admit(" ".join(name), self.game)
        self.say((joining_sentence([admitted], self.stage.score), NOTICE))
        return True

    def _come_back(self, view: View, name: str) -> None:
        away = list(filter(self.stage.lineup.is_away, range(len(self.players))))
        if not away:
            raise UnreadableMoveError("Nobody has left the table.")
        if len(away) == 1 and not name:
            raise HandOverAsked(away[0])
        seat = self._seat_named(name, away)
        if seat is None:
            names = listed((self.players[seat].name for seat in away), "or")
            raise UnreadableMoveError(f"Type back and the name of who has left: {names}.")
        raise HandOverAsked(seat)

    def _seat_named(self, name: str, seats: Sequence[int]) -> int | None:
        seat = self.stage.lineup.seat_of(name)
        return seat if seat in seats else None

    def help(self, view: View) -> None:
        self.explain_rules()

    def hint(self, view: View) -> None:
        self.say("This game has no hints. Type ? for help.")

    def quit(self, view: View) -> Move:
        """Leave the game. Where leaving is itself a move, give that move instead."""
        raise PlayerQuit

    def ask_chance(self, view: View) -> object:
        """Ask what fell on a real table."""
        raise TupleOutError(f"{self.game.title} cannot be played with real dice.")

    def confirm_ending(self) -> None:
        """Give a last chance to take back real dice."""

    # The end of a game

    def finish(self, header: RecordHeader, news: Sequence[str]) -> None:
        self.announce(header)
        for item in news:
            self.say((item, NOTICE))
        self.reflect(header)
        identity = f"Id {header.id}"
        if header.seed is not None:
            identity += f", seed {header.seed}"
            if header.number > 1:
                identity += f", game {header.number}"
        self.say((identity, "dim"))

    def announce(self, header: RecordHeader) -> None:
        """Say how the game came out."""
        self.banner(result_sentence(header))

    def reflect(self, header: RecordHeader) -> None:
        """Add a last word on how the game was played."""

    def banner(self, sentence: str) -> None:
        if self.terminal.plain:
            self.terminal.say(sentence)
            return
        star = (self.terminal.art("★"), "bold yellow")
        self.terminal.line()
        self.terminal.say(star, " ", (sentence, "bold green"), " ", star, indent=2)

    def quiet_ending(self, *parts: Part) -> None:
        """Show an ending that is no cause for a banner."""
        self.terminal.gap()
        self.say(*parts)

    def show_series_score(
        self, players: Sequence[Player], score: SeriesScore, is_over: bool
    ) -> None:
        """Show the tally of the games so far."""

    def offer_rematch(self, starter: Player) -> bool:
        if not (self.prompter.is_live and self.terminal.is_tty):
            return False
        self.terminal.line()
        # At a shared table, a stray Enter must not send every phone away.
        return self.prompter.confirm(self.rematch_question(starter), must_say=self.stage.is_shared)

    def rematch_question(self, starter: Player) -> str:
        if len(self.players) == 1:
            return "Play again?"
        return f"Rematch, with {starter.name} to start?"

    def say_goodbye(self, advice: str) -> None:
        for sentence in advice.split("\n"):
            self.terminal.line(sentence)


AnyScreen = GameScreen[Any, Any, Any, Any]


def result_sentence(header: RecordHeader, how_won: str = "") -> str:
    """Say how a game came out. `how_won` is what `Game.how_won` gave."""
    best = [entry for entry in header.players if entry.result != "loss"]
    if not best:
        return "Nobody wins."
    if how_won:
        return f"{best[0].name} wins {how_won}!"
    points = counted(best[0].score, "point")
    if best[0].result == "solo":
        return f"{best[0].name} finishes with {points}."
    if len(best) > 1:
        return f"{listed(header.winners)} tie with {points}!"
    return f"{best[0].name} wins with {points}!"
