"""Asking a person something, until the answer can be used."""

import sys
from collections.abc import Callable
from typing import TypeVar

from tuple_out_cli.core.errors import (
    InputEndedError,
    MoveError,
    PlayerQuit,
    UnreadableMoveError,
    UsageError,
)
from tuple_out_cli.core.text import plain_typing
from tuple_out_cli.screens.terminal import CAUTION, Part, Terminal
from tuple_out_cli.screens.typing_line import can_edit, drop_typed_keys, edited_line, next_line

Answer = TypeVar("Answer")

MAX_PIPED_TRIES = 1000  # a pipe that never gives a usable answer must not be asked for ever
_COMMANDS = {"q": "quit", "quit": "quit", "?": "help", "help": "help", "h": "hint", "hint": "hint"}
_BOMS = ("\ufeff", "\xef\xbb\xbf")


def command_in(typed: str, free_text: bool = False) -> str | None:
    """Which of quit, help and hint a line asks for. Among free text, a word needs a slash."""
    if free_text and not typed.startswith("/") and typed != "?":
        return None
    return _COMMANDS.get(typed.lower().removeprefix("/"))


class Keyboard:
    def __init__(self, terminal: Terminal) -> None:
        self.terminal = terminal
        self.is_live = sys.stdin is not None and sys.stdin.isatty()

    def ask(self, prompt: Part, read: Callable[[str], Answer | None]) -> Answer:
        """Ask until `read` gives an answer. It explains by raising, or gives None to ask again."""
        tries = 0
        while self.is_live or (tries := tries + 1) <= MAX_PIPED_TRIES:
            try:
                if (answer := read(self._read_line(prompt))) is not None:
                    return answer
            except (MoveError, UsageError) as problem:
                self.terminal.say_indented((str(problem), CAUTION))
        raise InputEndedError(f"The input gave {MAX_PIPED_TRIES:,} lines in a row but no move.")

    def ask_aside(
        self,
        prompt: Part,
        read: Callable[[str], Answer | None],
        explain: Callable[[], None],
        free_text: bool = False,
    ) -> Answer:
        """Ask something that is no move. Help and quit work as they do at every prompt."""

        def read_or_obey(typed: str) -> Answer | None:
            if (command := command_in(typed, free_text)) == "quit":
                raise PlayerQuit
            if command is None and not typed.startswith("/"):
                return read(typed)
            explain()
            return None

        return self.ask(prompt, read_or_obey)

    def ask_setup(
        self, prompt: str, read: Callable[[str], Answer], how: str, free_text: bool = False
    ) -> Answer:
        """Ask before a game begins. With nothing to save yet, the end of input is just leaving."""
        try:
            return self.ask_aside(
                (prompt, "bold"), read, lambda: self.terminal.say_indented(how), free_text
            )
        except InputEndedError:
            raise PlayerQuit from None

    def confirm(self, question: str, may_quit: bool = False) -> bool:
        """Yes or no. Leaving, in any way, is no, unless q may end the program here."""

        def read(typed: str) -> bool:
            if may_quit and command_in(typed) == "quit":
                raise PlayerQuit
            if typed.lower() not in ("y", "yes", "n", "no", "") and command_in(typed) != "quit":
                raise UnreadableMoveError("Type y for yes or n for no.")
            return typed.lower().startswith("y")

        try:
            return self.ask((f"{question} [y/N] ", "bold"), read)
        except InputEndedError:
            return False

    def drop_typed_keys(self) -> None:
        """Forget what was typed ahead on a terminal. Piped moves are all meant."""
        if self.is_live:
            drop_typed_keys()

    def _read_line(self, prompt: Part) -> str:
        is_echoed = self.is_live and self.terminal.is_tty
        line = ""
        try:
            if is_echoed and can_edit():
                line = edited_line(self.terminal.rendered(prompt), self.terminal.stream) + "\n"
            else:
                self.terminal.line(prompt, end="")
                line = next_line()
        finally:
            # A terminal echoes what is typed on it. Anywhere else the transcript would have gaps.
            if not (is_echoed and line.endswith("\n")):
                self.terminal.line("" if is_echoed else line.strip())
        for mark in _BOMS:
            line = line.removeprefix(mark)
        return plain_typing(line).strip()
