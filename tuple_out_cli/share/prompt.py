"""At a shared table the terminal waits for a typed line and for taps at once.

So a thread reads the line, and puts it in the inbox that the taps come to. A prompt can be taken
down for other output, and comes back with whatever had been typed at it.
"""

import queue
import sys
import threading
from contextlib import suppress
from typing import NamedTuple

from prompt_toolkit import ANSI, PromptSession
from prompt_toolkit.document import Document
from prompt_toolkit.input import create_input
from prompt_toolkit.input.typeahead import clear_typeahead
from prompt_toolkit.output import create_output

from tuple_out_cli.core.errors import InputEndedError, TupleOutError
from tuple_out_cli.ui.lines import StandardInput, checked_length
from tuple_out_cli.ui.terminal import Part, Terminal


class Typed(NamedTuple):
    line: str | BaseException  # An exception says why there is no line.


class _WithdrawnError(Exception):
    pass


def prompt_for(terminal: Terminal, inbox: "queue.Queue[object]") -> "PlainPrompt":
    can_edit = sys.stdin and sys.stdin.isatty() and terminal.is_tty
    if can_edit and not terminal.console.is_dumb_terminal:
        return EditedPrompt(terminal, inbox)
    return PlainPrompt(terminal, inbox)


class PlainPrompt(StandardInput):
    """This reads a pipe, or a terminal that cannot move its cursor."""

    def __init__(self, terminal: Terminal, inbox: "queue.Queue[object]") -> None:
        super().__init__()
        # Python cannot exit while a thread is reading `sys.stdin` itself.
        with suppress(OSError):
            number = self.stream.fileno()
            encoding = sys.stdin.encoding
            self.stream = open(number, encoding=encoding, errors="replace", closefd=False)  # noqa: SIM115
        self._terminal = terminal
        self._inbox = inbox
        self._shown: Part | None = None
        self._reader: threading.Thread | None = None  # It counts until its line has been taken.

    def show(self, prompt: Part) -> None:
        if self._shown is None:
            self._shown = prompt
            self._terminal.line(prompt, end="")

    def listen(self) -> None:
        """Have the next line put in the inbox."""
        if self._reader is None:
            self._reader = threading.Thread(target=self._read_one, daemon=True)
            self._reader.start()

    def _read_one(self) -> None:
        try:
            self._inbox.put(Typed(self.next_line()))
        except (TupleOutError, KeyboardInterrupt) as error:
            self._inbox.put(Typed(error))

    def line_taken(self) -> None:
        self._reader = None

    def answered(self, prompt: Part, line: str) -> None:
        if not (self.is_live and self._terminal.is_tty):
            self._terminal.line(line.strip())
        self._shown = None

    def withdraw(self) -> None:
        if self._shown is not None:
            self._shown = None
            self._terminal.line()

    def close(self) -> None:
        """Leave the terminal as it was found."""


class EditedPrompt(PlainPrompt):
    """This has arrow keys and history. Keys that come between two prompts show at the second."""

    def __init__(self, terminal: Terminal, inbox: "queue.Queue[object]") -> None:
        super().__init__(terminal, inbox)
        output = create_output(terminal.stream)
        output.enable_cpr = False  # type: ignore[attr-defined]
        self._session = PromptSession[str](
            input=create_input(), output=output, erase_when_done=True
        )
        self._half_typed = Document()
        self._is_running = threading.Event()
        self._has_line = False
        self._silence = self.unechoed()
        self._silence.__enter__()

    def show(self, prompt: Part) -> None:
        self._shown = prompt

    def listen(self) -> None:
        if self._reader is None:
            self._is_running.clear()
            self._has_line = False
            self._message = ANSI(self._terminal.rendered(self._shown or ""))
        super().listen()

    def _read_one(self) -> None:
        with suppress(_WithdrawnError):
            super()._read_one()
            self._has_line = True
        self._is_running.set()

    def next_line(self) -> str:
        default = self._half_typed
        self._half_typed = Document()
        try:
            line = self._session.prompt(
                self._message,
                default=default,
                pre_run=self._is_running.set,
                handle_sigint=False,
                set_exception_handler=False,
            )
        except (EOFError, OSError):
            raise InputEndedError("The input ended before the game did.") from None
        return checked_length(line)

    def answered(self, prompt: Part, line: str) -> None:
        self._terminal.line(prompt, line)

    def withdraw(self) -> None:
        if self._reader is None:
            return
        self._is_running.wait()
        with suppress(AttributeError, RuntimeError):  # The line has just been finished.
            self._session.app.loop.call_soon_threadsafe(self._leave_prompt)  # type: ignore[union-attr]
        self._reader.join()
        if not self._has_line:
            self._reader = None

    def _leave_prompt(self) -> None:
        if self._session.app.is_running and not self._session.app.is_done:
            self._half_typed = self._session.default_buffer.document
            self._session.app.exit(exception=_WithdrawnError())

    def drop_typed_keys(self) -> None:
        clear_typeahead(self._session.input)
        super().drop_typed_keys()

    def close(self) -> None:
        self.withdraw()
        self._silence.__exit__(None, None, None)
