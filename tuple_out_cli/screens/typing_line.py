"""One line of input: edited where there is a terminal, and plainly read anywhere else."""

import io
import os
import re
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TextIO
from weakref import WeakKeyDictionary

from tuple_out_cli.core.errors import InputEndedError, UnreadableMoveError

MAX_ANSWER_LENGTH = 1000
_LONGEST_SKIP = 1000  # pieces of an overlong line
_WAKE_SECONDS = 0.25
_ESCAPES = re.compile(r"(\x1b\[[0-9;]*m)")
_TOO_LONG = f"That is longer than {MAX_ANSWER_LENGTH:,} characters."
_ENDED = "The input ended before the game did."
_read_ahead: WeakKeyDictionary[TextIO, str] = WeakKeyDictionary()


def can_edit() -> bool:
    """Windows' console has no readline, and edits lines by itself."""
    try:
        import readline  # noqa: F401 - importing it is what turns it on
    except ImportError:
        return False
    return sys.platform != "win32" and sys.stdin is sys.__stdin__ and sys.stdout is sys.__stdout__


def edited_line(prompt: str, stream: TextIO) -> str:
    """With arrow keys and history. The prompt may hold colours."""
    import readline

    is_gnu = "libedit" not in (readline.__doc__ or "")
    prompt = _ESCAPES.sub("\001\\1\002" if is_gnu else "", prompt)
    sys.stdout.flush()
    usual = os.dup(1)
    try:
        os.dup2(stream.fileno(), 1)  # readline writes there, even where data is meant to go
        with _woken_often():
            line = input(prompt)
    except EOFError:
        raise InputEndedError(_ENDED) from None
    except OSError as error:
        raise InputEndedError("The input can no longer be read.") from error
    finally:
        os.dup2(usual, 1)
        os.close(usual)
    if len(line) > MAX_ANSWER_LENGTH:
        raise UnreadableMoveError(_TOO_LONG)
    return line


@contextmanager
def _woken_often() -> Iterator[None]:
    """Readline notices a signal only while it waits. One that came just before needs another."""
    usual = signal.signal(signal.SIGALRM, lambda *_: None)
    signal.setitimer(signal.ITIMER_REAL, _WAKE_SECONDS, _WAKE_SECONDS)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, usual)


def next_line() -> str:
    try:
        line = _read_ahead.pop(sys.stdin, "") if sys.stdin else ""
        if sys.stdin and not line.endswith("\n"):
            line += sys.stdin.readline(MAX_ANSWER_LENGTH + 2)
        if not line:
            raise InputEndedError(_ENDED)
        if len(line.rstrip("\r\n")) <= MAX_ANSWER_LENGTH:
            return line
        for _ in range(_LONGEST_SKIP):
            if not line or line.endswith("\n"):
                raise UnreadableMoveError(_TOO_LONG)
            line = sys.stdin.readline(MAX_ANSWER_LENGTH)
    except OSError as error:
        raise InputEndedError("The input can no longer be read.") from error
    raise InputEndedError("The input is one endless line.")


def piped_line_waiting() -> str:
    """The next piped line, left unread, if it has come already. A script is never waited for."""
    if sys.stdin is None:
        return ""
    if not _read_ahead.get(sys.stdin):
        with suppress(OSError, TypeError, AttributeError), _not_waiting():
            _read_ahead[sys.stdin] = sys.stdin.readline(MAX_ANSWER_LENGTH + 2)
    return _read_ahead.get(sys.stdin, "")


@contextmanager
def _not_waiting() -> Iterator[None]:
    try:
        descriptor = sys.stdin.fileno()
    except io.UnsupportedOperation:  # it is in memory
        yield
        return
    was_blocking = os.get_blocking(descriptor)
    os.set_blocking(descriptor, False)
    try:
        yield
    finally:
        os.set_blocking(descriptor, was_blocking)


def drop_typed_keys() -> None:
    if sys.platform == "win32":
        import msvcrt

        while msvcrt.kbhit():
            msvcrt.getwch()
    else:
        import termios

        with suppress(termios.error, OSError):
            termios.tcflush(sys.stdin.fileno(), termios.TCIFLUSH)
