"""A person's typed lines come from a source: a terminal with editing, a pipe, or any other."""

import io
import os
import re
import signal
import sys
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TextIO

from tuple_out_cli.core.errors import InputEndedError, UnreadableMoveError
from tuple_out_cli.ui.terminal import Part, Terminal

MAX_ANSWER_LENGTH = 1000
_LONGEST_READ = MAX_ANSWER_LENGTH + len("\r\n")
_MOST_PIECES_SKIPPED = 1000  # A line of more pieces than this is taken to have no end.
_WAKE_SECONDS = 0.25
_COLOUR_CODES = re.compile(r"(\x1b\[[0-9;]*m)")
_TOO_LONG = f"That is longer than {MAX_ANSWER_LENGTH:,} characters."
_ENDED = "The input ended before the game did."
_UNREADABLE = "The input can no longer be read."


class LineSource(ABC):
    """The lines that one person, or one shared keyboard, types."""

    is_live = True  # This is false for a script, which cannot see what it is asked.

    @abstractmethod
    def read_line(self, prompt: Part, terminal: Terminal) -> str:
        """Show the prompt and give the answer, or raise `InputEndedError` if none will come."""

    def waiting_line(self) -> str:
        """Give a script's next line without using it up, or nothing if it has not come yet."""
        return ""

    @abstractmethod
    def drop_typed_keys(self) -> None:
        """Forget whatever was typed ahead."""


class StandardInput(LineSource):
    """The program's own input, which is a keyboard or a pipe."""

    def __init__(self) -> None:
        self._stream: TextIO = sys.stdin or io.StringIO()  # The caller may have closed it.
        self._read_ahead = ""
        self.is_live = self._stream.isatty()

    def read_line(self, prompt: Part, terminal: Terminal) -> str:
        is_echoed = self.is_live and terminal.is_tty
        line = ""
        try:
            if is_echoed and _can_edit():
                line = _edited_line(terminal.rendered(prompt), terminal.stream) + "\n"
            else:
                terminal.line(prompt, end="")
                line = self._next_line()
        finally:
            # A terminal echoes what is typed on it. Anywhere else the transcript would have gaps.
            if not is_echoed:
                terminal.line(line.strip())
            elif not line.endswith("\n"):
                terminal.line()
        return line

    def _next_line(self) -> str:
        line = self._read_ahead
        self._read_ahead = ""
        if not line.endswith("\n"):
            line += self._read(_LONGEST_READ)
        if not line:
            raise InputEndedError(_ENDED)
        if len(line.rstrip("\r\n")) <= MAX_ANSWER_LENGTH:
            return line
        for _ in range(_MOST_PIECES_SKIPPED):
            if not line or line.endswith("\n"):
                raise UnreadableMoveError(_TOO_LONG)
            line = self._read(MAX_ANSWER_LENGTH)
        raise InputEndedError("The input is one endless line.")

    def _read(self, most: int) -> str:
        try:
            return self._stream.readline(most)
        except OSError as error:
            raise InputEndedError(_UNREADABLE) from error

    def waiting_line(self) -> str:
        if not self._read_ahead:
            # With nothing to read, Python's versions fail in these different ways.
            with suppress(OSError, TypeError, AttributeError), _not_waiting(self._stream):
                self._read_ahead = self._stream.readline(_LONGEST_READ)
        return self._read_ahead

    def drop_typed_keys(self) -> None:
        if not self.is_live:  # Every piped move is meant.
            return
        if sys.platform == "win32":
            import msvcrt

            while msvcrt.kbhit():
                msvcrt.getwch()
        else:
            import termios

            with suppress(termios.error, OSError):
                termios.tcflush(self._stream.fileno(), termios.TCIFLUSH)


def _can_edit() -> bool:
    """Say whether readline can be used. Windows' console has none, and edits lines by itself."""
    try:
        import readline  # noqa: F401 - importing it is what turns it on
    except ImportError:
        return False
    return sys.platform != "win32" and sys.stdin is sys.__stdin__ and sys.stdout is sys.__stdout__


def _edited_line(prompt: str, stream: TextIO) -> str:
    """Read a line with arrow keys and history. The prompt may hold colours."""
    import readline

    if "libedit" in (readline.__doc__ or ""):
        prompt = _COLOUR_CODES.sub("", prompt)
    else:
        prompt = _COLOUR_CODES.sub("\001\\1\002", prompt)  # The marks say that they take no room.
    sys.stdout.flush()
    usual_output = os.dup(1)
    try:
        os.dup2(stream.fileno(), 1)  # Readline writes there, even where data is meant to go.
        with _woken_often():
            line = input(prompt)
    except EOFError:
        raise InputEndedError(_ENDED) from None
    except OSError as error:
        raise InputEndedError(_UNREADABLE) from error
    finally:
        os.dup2(usual_output, 1)
        os.close(usual_output)
    if len(line) > MAX_ANSWER_LENGTH:
        raise UnreadableMoveError(_TOO_LONG)
    return line


@contextmanager
def _woken_often() -> Iterator[None]:
    """Interrupt readline's wait now and then, or it would miss a signal that came just before."""
    usual_handler = signal.signal(signal.SIGALRM, lambda *_: None)
    signal.setitimer(signal.ITIMER_REAL, _WAKE_SECONDS, _WAKE_SECONDS)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, usual_handler)


@contextmanager
def _not_waiting(stream: TextIO) -> Iterator[None]:
    """Let reading the stream give only what has come already."""
    try:
        descriptor = stream.fileno()
    except io.UnsupportedOperation:  # A stream in memory never waits.
        yield
        return
    was_blocking = os.get_blocking(descriptor)
    os.set_blocking(descriptor, False)
    try:
        yield
    finally:
        os.set_blocking(descriptor, was_blocking)
