"""At a shared table the terminal waits for a typed line and for taps at once.

So a thread reads the keyboard, and puts each line in the inbox that the taps come to.
"""

import queue
import sys
import threading
from contextlib import suppress
from typing import NamedTuple

from rich.control import Control
from rich.segment import ControlType

from tuple_out_cli.core.errors import TupleOutError
from tuple_out_cli.ui.lines import StandardInput
from tuple_out_cli.ui.terminal import Part, Terminal


class Typed(NamedTuple):
    line: str | TupleOutError  # An error says why there is no line.


class Keyboard(StandardInput):
    def __init__(self, terminal: Terminal, inbox: "queue.Queue[object]") -> None:
        super().__init__()
        # Python cannot exit while a thread is reading `sys.stdin` itself.
        with suppress(OSError):
            number = self.stream.fileno()
            encoding = sys.stdin.encoding
            self.stream = open(number, encoding=encoding, errors="replace", closefd=False)  # noqa: SIM115
        self._terminal = terminal
        self._inbox = inbox
        self._is_echoed = self.is_live and terminal.is_tty
        self._is_prompting = False
        self.is_reading = False

    def prompt(self, prompt: Part) -> None:
        """Show the prompt, unless it is showing."""
        if not self._is_prompting:
            self._terminal.line(prompt, end="")
            self._is_prompting = True

    def ask_for_line(self) -> None:
        """Have the next line put in the inbox. Whoever takes it must reset `is_reading`."""
        if not self.is_reading:
            self.is_reading = True
            threading.Thread(target=self._read_one, daemon=True).start()

    def _read_one(self) -> None:
        try:
            self._inbox.put(Typed(self.next_line()))
        except TupleOutError as error:
            self._inbox.put(Typed(error))

    def answered(self, line: str) -> None:
        """End the prompt with what was typed at it."""
        if not self._is_echoed:
            self._terminal.line(line.strip())
        self._is_prompting = False

    def withdraw_prompt(self) -> None:
        """End a prompt that was not answered here. Where it can be rubbed out, it is."""
        if not self._is_prompting:
            return
        self._is_prompting = False
        terminal = self._terminal
        if terminal.plain or not terminal.is_tty or terminal.console.is_dumb_terminal:
            terminal.line()
        else:
            rub_out = Control(ControlType.CARRIAGE_RETURN, (ControlType.ERASE_IN_LINE, 2))
            terminal.console.control(rub_out)
