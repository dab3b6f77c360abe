"""What can be typed in a game: moves, real dice, undo and leave."""

import re
from abc import abstractmethod
from contextlib import suppress

from rich.text import Text

from tuple_out_cli.core.errors import InputEndedError, UnreadableMoveError
from tuple_out_cli.core.players import name_key
from tuple_out_cli.core.text import counted
from tuple_out_cli.games.tuple_out.dice import read_dice, read_numbers
from tuple_out_cli.games.tuple_out.engine import Event, State
from tuple_out_cli.games.tuple_out.rules import (
    Dice,
    Move,
    Rules,
    name_dice,
    rolls_left,
    turn_effect,
)
from tuple_out_cli.games.tuple_out.solver.limits import require_solvable_turn
from tuple_out_cli.table.display import LeaveAsked, UndoAsked
from tuple_out_cli.ui.prompts import command_words, show_choices, show_topics
from tuple_out_cli.ui.screen import GameScreen, TableCommand
from tuple_out_cli.ui.terminal import text

_UNDO = ("u", "undo")
_LAST_CHANCE = "Press Enter if the dice were typed right, or type undo to take the last thing back."


class Prompts(GameScreen[Rules, State, Move, Event]):
    @abstractmethod
    def _start_turn(self, state: State) -> None:
        """Head a turn, unless that has been done."""

    def offer(self, view: State) -> Text:
        free = view.hand.free
        everything = "them all" if len(free) == self.rules.dice else name_dice(free)
        taken, added = turn_effect(view.own_score, view.hand.points, view.hand.penalty, self.rules)
        effect = f"lose {taken:,}, then score {added:,}" if taken else f"score {added:,}"
        if left := rolls_left(view.hand, self.rules):
            everything += f" ({counted(left, 'roll')} left)"
        choices = [("s", f"stop and {effect}"), ("r", f"re-roll {everything}")]
        if self.rules.reroll == "any" and len(free) > 1:
            some = [f"r {free[0]}", f"r {free[0]} {free[1]}"][: len(free) - 1]
            choices.append(
                (" or ".join(some), f"re-roll just {'those' if some[1:] else 'that one'}")
            )
        show_choices(self.terminal, choices)
        return text(self.name(view.seat), "> ")

    def help(self, view: State) -> None:
        self.explain_rules()
        some = (
            {"r 1 3, 1 3": "re-roll the dice showing 1 and 3"} if self.rules.reroll == "any" else {}
        )
        moves = {"s, stop": "score the dice", "r, roll": "re-roll every free die", **some}
        show_topics(
            self.terminal, moves | {"h, hint": "what each move is worth"} | self.command_topics()
        )

    def read_move(self, typed: str, view: State) -> Move:
        if self.stage.real_dice and self.prompter.is_live and read_numbers(typed, self.rules.faces):
            raise UnreadableMoveError(
                f"To re-roll, type r {typed}. What the dice then show is asked for next."
            )
        return super().read_move(typed, view)

    def table_commands(self) -> list[TableCommand[State, Move]]:
        return [*self._own_commands(), *super().table_commands()]

    def _own_commands(self) -> list[TableCommand[State, Move]]:
        """List undo and leave, which also work where real dice are asked for."""
        return [
            TableCommand(_UNDO, self._undo, "take back the last thing typed"),
            TableCommand(["leave"], self._leave, "let a bot play on for you", takes_more=True),
        ]

    def _undo(self, state: State, _: str) -> None:
        raise UndoAsked

    def _leave(self, state: State, name: str) -> None:
        people = {
            name_key(each.name): seat for seat, each in enumerate(self.players) if each.is_person
        }
        seat = people.get(name_key(name or self.players[state.seat].name))
        if seat is None:
            raise UnreadableMoveError(
                "Only a person at the table can leave: type leave and their name."
            )
        require_solvable_turn(self.rules)
        question = f"Let {self.game.stand_in} play on for {self.players[seat].name}?"
        if not self.prompter.is_live or self.prompter.confirm(question):
            raise LeaveAsked(seat)

    def confirm_ending(self) -> None:
        def read(typed: str) -> bool:
            if typed.lower() in _UNDO:
                raise UndoAsked
            if typed.lower() not in ("", "y", "yes", "ok"):
                raise UnreadableMoveError(_LAST_CHANCE)
            return True

        if self.prompter.is_live or self.prompter.lines.waiting_line().strip().lower() in _UNDO:
            self.prompter.lines.drop_typed_keys()
            with suppress(InputEndedError):
                prompt = "That ends the game. Press Enter, or type undo: "
                self.prompter.ask_aside(prompt, read, lambda: self.say(_LAST_CHANCE))

    def ask_chance(self, state: State) -> Dice:
        self._start_turn(state)
        needed = self.rules.dice - len(state.kept)

        dice = counted(needed, "die", "dice")
        prompt = text(f"Roll {dice} for ", self.name(state.seat), " and type what fell: ")

        def explain() -> None:
            self.explain_rules()
            self.say("Type what the dice show.")
            show_topics(self.terminal, self.command_topics())

        def read(typed: str) -> Dice | None:
            for command in self._own_commands():
                more = command.words_after(command_words(typed))
                if more is not None:
                    return command.obey(state, more)
            if re.match(r"(?i)(r|s|re-?roll|roll|stop)(?![a-z])", typed):
                raise UnreadableMoveError("That is a move. Type what the dice show, or undo.")
            return read_dice(typed, needed, self.rules)

        return self.prompter.ask_aside(prompt, read, explain)
