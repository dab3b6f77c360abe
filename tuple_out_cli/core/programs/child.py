"""This runs a user's process, once and without a shell, and trades lines with it."""

import codecs
import io
import os
import re
import select
import signal
import subprocess
import sys
import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack, suppress
from math import inf
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import IO, cast

from tuple_out_cli.core.errors import reason
from tuple_out_cli.core.programs.process_group import ProcessGroup
from tuple_out_cli.core.programs.program import (
    CannotStartError,
    ProgramError,
    SilenceError,
    check_for_shortage,
)
from tuple_out_cli.core.progress import long_task
from tuple_out_cli.core.text import visible

_TICK_SECONDS = 0.05
_SILENCE_SHOWN_SECONDS = 1.0
_LAST_WORDS_SECONDS = 0.5
_LAST_LINES = 3
_LAST_LETTERS = 1000
_CHUNK_BYTES = 65536


class Child:
    """This is one running bot. A quiet one's standard error is kept only to tell why it ended."""

    def __init__(
        self,
        name: str,
        words: Sequence[str],
        longest_line: int,
        environment: Mapping[str, str] | None = None,
        is_quiet: bool = False,
        folder: Path | None = None,
    ) -> None:
        self._name = name
        self._longest = longest_line
        self._last_words = ""
        try:
            self._group = ProcessGroup(words, environment, folder)
        except OSError as error:
            check_for_shortage(error)
            raise CannotStartError(f"cannot be started: {reason(error)}") from error
        process = self._group.head
        assert process.stdin and process.stdout
        kind = ThreadedPipes if os.name == "nt" else PolledPipes
        self._pipes = kind(process.stdin, process.stdout, longest_line)
        self._is_thinking = False
        listener = self._keep if is_quiet else _pass_on
        self._relay = threading.Thread(target=_relay, args=(process.stderr, listener), daemon=True)
        self._relay.start()

    def exchange(self, line: bytes, patience: float | None) -> bytes:
        """Send a line, and wait so many seconds, or else for ever, for the line that answers it."""
        self._is_thinking = True
        self._pipes.send(line + b"\n")
        answer = self._pipes.receive(min(_TICK_SECONDS, patience or inf))
        if answer is None:
            answer = self._wait(patience)
        self._is_thinking = False
        if not answer:
            self.stop(_LAST_WORDS_SECONDS)
            code = self._group.head.returncode
            last_lines = self._last_words.splitlines()[-_LAST_LINES:]
            raise ProgramError(f"ended without answering (exit code {code})", "\n".join(last_lines))
        if len(answer) > self._longest:
            raise ProgramError(f"wrote a line of more than {self._longest:,} bytes")
        return answer

    def interrupt(self) -> bytes:
        """Signal a silent process, and give the line that it sends at that, if it sends one."""
        if sys.platform != "win32":
            self._group.head.send_signal(signal.SIGUSR1)
            return self._pipes.receive(_LAST_WORDS_SECONDS) or b""
        return b""

    def _keep(self, words: str) -> None:
        self._last_words = (self._last_words + words)[-_LAST_LETTERS:]

    def _wait(self, patience: float | None) -> bytes:
        waited = _TICK_SECONDS
        is_shown = False
        with ExitStack() as stack:
            while True:
                # Without a time limit, a pipe that a stray child holds must not be waited on.
                has_ended = patience is None and self._group.head.poll() is not None
                start = time.monotonic()
                answer = self._pipes.receive(_TICK_SECONDS)
                if answer is not None or has_ended:
                    return answer or b""
                # A longer gap is this program's own doing, as after Ctrl-Z, and not the bot's.
                waited += min(time.monotonic() - start, 2 * _TICK_SECONDS)
                if patience is not None and waited > patience:
                    raise SilenceError(patience)
                if waited > _SILENCE_SHOWN_SECONDS and not is_shown:
                    stack.enter_context(long_task(f"Waiting for {visible(self._name)}"))
                    is_shown = True

    def stop(self, parting_seconds: float) -> None:
        """End the process. Unless it is thinking, it first gets so long to finish by itself."""
        if self._is_thinking:
            parting_seconds = 0
        try:
            self._pipes.close()
            with suppress(subprocess.TimeoutExpired):
                self._group.head.wait(parting_seconds)
        finally:
            self._group.kill()
            self._pipes.release()
        self._relay.join(_LAST_WORDS_SECONDS)


def _relay(errors: IO[bytes], take: Callable[[str], None]) -> None:
    """Read a child's standard error, less anything that could steer the terminal."""
    decoder = codecs.getincrementaldecoder("utf-8")("replace")
    with errors:
        while chunk := errors.read(_CHUNK_BYTES):
            words = decoder.decode(chunk).replace("\r\n", "\n")
            take(re.sub(r"[^\n\t]+", lambda stretch: visible(stretch[0]), words))


def _pass_on(words: str) -> None:
    with suppress(OSError, ValueError):
        sys.stderr.write(words)
        sys.stderr.flush()


class Pipes(ABC):
    """These carry lines to and from a child, and never wait for longer than they are told."""

    def __init__(self, to_child: IO[bytes], from_child: IO[bytes], longest_line: int) -> None:
        self._to_child = to_child
        self._from_child = from_child
        self._longest = longest_line

    @abstractmethod
    def send(self, line: bytes) -> None: ...

    @abstractmethod
    def receive(self, seconds: float) -> bytes | None:
        """Give a line, which is cut short if overlong, or b"" at the end, or None for not yet."""

    @abstractmethod
    def close(self) -> None:
        """Let the child see the end of its input."""

    def release(self) -> None:  # noqa: B027 - a thread closes the pipes that it holds
        """Let go of the child's output, now that the child has ended."""


class PolledPipes(Pipes):
    """POSIX can wait on a pipe, which saves two thread switches for each question."""

    def __init__(self, to_child: IO[bytes], from_child: IO[bytes], longest_line: int) -> None:
        super().__init__(to_child, from_child, longest_line)
        self._unsent = b""
        self._unread = b""
        self._wait: Callable[[float], object]
        if sys.platform != "win32":
            os.set_blocking(to_child.fileno(), False)
            poller = select.poll()
            poller.register(from_child, select.POLLIN)
            self._wait = poller.poll

    def send(self, line: bytes) -> None:
        self._unsent += line

    def receive(self, seconds: float) -> bytes | None:
        if self._unsent:
            self._write()
            if self._unsent:
                select.select([], [self._to_child], [], seconds)
                return None
        if b"\n" not in self._unread and len(self._unread) <= self._longest:
            if not self._wait(seconds * 1000):
                return None
            chunk = self._from_child.read(_CHUNK_BYTES)
            self._unread += chunk
            if chunk and b"\n" not in chunk:
                return None
        line, end, self._unread = self._unread.partition(b"\n")
        return line + end

    def _write(self) -> None:
        try:
            written = os.write(self._to_child.fileno(), self._unsent)
            self._unsent = self._unsent[written:]
        except BlockingIOError:
            pass
        except OSError:  # A program that has gone may still have left its last words to read.
            self._unsent = b""

    def close(self) -> None:
        self._to_child.close()

    def release(self) -> None:
        self._from_child.close()


class ThreadedPipes(Pipes):
    """Windows needs a thread, which may stay stuck on a pipe for ever. Nothing waits for it."""

    def __init__(self, to_child: IO[bytes], from_child: IO[bytes], longest_line: int) -> None:
        super().__init__(to_child, from_child, longest_line)
        self._questions: SimpleQueue[bytes | None] = SimpleQueue()
        self._answers: SimpleQueue[bytes] = SimpleQueue()
        threading.Thread(target=self._carry, daemon=True).start()

    def send(self, line: bytes) -> None:
        self._questions.put(line)

    def receive(self, seconds: float) -> bytes | None:
        try:
            return self._answers.get(timeout=seconds)
        except Empty:
            return None

    def close(self) -> None:
        self._questions.put(None)

    def _carry(self) -> None:
        with self._to_child, io.BufferedReader(cast(io.FileIO, self._from_child)) as answers:
            while (unsent := self._questions.get()) is not None:
                with suppress(OSError):
                    while unsent:
                        written = self._to_child.write(unsent)
                        unsent = unsent[written:]
                self._answers.put(answers.readline(self._longest + 1))
