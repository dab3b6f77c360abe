"""A person's typed lines come from a source: a terminal with editing, a pipe, or any other."""

import io
import os
import re
import signal
import sys
import threading
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from typing import TextIO

from tuple_out_cli.core.errors import InputEndedError, UnreadableMoveError
from tuple_out_cli.ui.terminal import Part, Terminal

MAX_ANSWER_LENGTH = 1000
_LONGEST_READ = MAX_ANSWER_LENGTH + len("\r\n")
_MOST_PIECES_SKIPPED = 1000  # A line of more pieces than this is taken to have no end.
_WAKE_SECONDS = 0.25
_LOCAL_MODES = 3  # This is their place among a terminal's settings.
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

    def unechoed(self) -> AbstractContextManager[None]:
        """Keep what is typed off the screen for a while. It still waits to be read."""
        return nullcontext()


class StandardInput(LineSource):
    """The program's own input, which is a keyboard or a pipe."""

    def __init__(self) -> None:
        self.stream: TextIO = sys.stdin or io.StringIO()  # The caller may have closed it.
        self._read_ahead = ""
        self.is_live = self.stream.isatty()

    def read_line(self, prompt: Part, terminal: Terminal) -> str:
        is_echoed = self.is_live and terminal.is_tty
        line = ""
        try:
            if is_echoed and _can_edit(terminal.stream):
                line = _edited_line(terminal.rendered(prompt), terminal.stream) + "\n"
            else:
                terminal.line(prompt, end="")
                line = self.next_line()
        finally:
            # A terminal echoes what is typed on it. Anywhere else the transcript would have gaps.
            if not is_echoed:
                terminal.line(line.strip())
            elif not line.endswith("\n"):
                terminal.line()
        return line

    def next_line(self) -> str:
        """Wait for a line, without a prompt and without editing."""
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
            return self.stream.readline(most)
        except OSError as error:
            raise InputEndedError(_UNREADABLE) from error

    def waiting_line(self) -> str:
        if not self._read_ahead:
            # With nothing to read, Python's versions fail in these different ways.
            with suppress(OSError, TypeError, AttributeError), _not_waiting(self.stream):
                self._read_ahead = self.stream.readline(_LONGEST_READ)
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
                termios.tcflush(self.stream.fileno(), termios.TCIFLUSH)

    @contextmanager
    def unechoed(self) -> Iterator[None]:
        was_on = _set_echo(self.stream, False)
        try:
            yield
        finally:
            _set_echo(self.stream, was_on)


def _set_echo(stream: TextIO, is_on: bool) -> bool:
    """Turn a terminal's echo on or off, and say whether it was on."""
    was_on = False
    if sys.platform != "win32":  # Its console echoes only while a line is being read.
        import termios

        with suppress(termios.error, OSError):
            settings = termios.tcgetattr(stream)
            was_on = bool(settings[_LOCAL_MODES] & termios.ECHO)
            if was_on != is_on:
                settings[_LOCAL_MODES] ^= termios.ECHO
                termios.tcsetattr(stream, termios.TCSANOW, settings)
    return was_on


def _can_edit(stream: TextIO) -> bool:
    """Say whether readline can be used. Windows' console has none, and edits lines by itself."""
    if (
        sys.platform == "win32"
        or sys.stdin is not sys.__stdin__
        or sys.stdout is not sys.__stdout__
    ):
        return False
    try:
        # Libedit, which some Pythons have for readline, looks for a terminal only as it is loaded.
        with _as_standard_output(stream):
            import readline  # noqa: F401 - importing it is what turns it on
    except ImportError:
        return False
    return True


def _edited_line(prompt: str, stream: TextIO) -> str:
    """Read a line with arrow keys and history. The prompt may hold colours."""
    import readline

    if "libedit" in (readline.__doc__ or ""):
        prompt = _COLOUR_CODES.sub("", prompt)
    else:
        prompt = _COLOUR_CODES.sub("\001\\1\002", prompt)  # The marks say that they take no room.
    try:
        with _as_standard_output(stream), _woken_often():
            line = input(prompt)
    except EOFError:
        raise InputEndedError(_ENDED) from None
    except OSError as error:
        raise InputEndedError(_UNREADABLE) from error
    return checked_length(line)


def checked_length(line: str) -> str:
    if len(line) > MAX_ANSWER_LENGTH:
        raise UnreadableMoveError(_TOO_LONG)
    return line


@contextmanager
def _as_standard_output(stream: TextIO) -> Iterator[None]:
    """Send standard output to the stream. Readline writes there, even if it is meant for data."""
    sys.stdout.flush()
    usual_output = os.dup(1)
    try:
        os.dup2(stream.fileno(), 1)
        yield
    finally:
        os.dup2(usual_output, 1)
        os.close(usual_output)


@contextmanager
def _woken_often() -> Iterator[None]:
    """Interrupt readline's wait now and then, or it would miss a signal that came just before.

    Libedit reads a closed terminal again and again without waiting, and so is deaf to signals. A
    thread then gives it a silent pipe to wait on instead.
    """
    is_done = threading.Event()
    must_end = False
    reader = threading.get_ident()
    silent_pipe, unused_end = os.pipe()

    def keep_waking() -> None:
        nonlocal must_end
        while not is_done.wait(_WAKE_SECONDS):
            if not os.isatty(0):
                must_end = True
                os.dup2(silent_pipe, 0)
            signal.pthread_kill(reader, signal.SIGALRM)

    def wake(*_: object) -> None:
        # Python may run this while a Ctrl-C is being raised, when calling a builtin would fail.
        if must_end and not is_done.is_set():
            raise EOFError

    usual_handler = signal.signal(signal.SIGALRM, wake)
    waker = threading.Thread(target=keep_waking, daemon=True)
    waker.start()
    try:
        yield
    finally:
        is_done.set()
        waker.join()
        signal.signal(signal.SIGALRM, usual_handler)
        os.close(silent_pipe)
        os.close(unused_end)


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
