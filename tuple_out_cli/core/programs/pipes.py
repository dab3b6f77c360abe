"""A line to a child process and a line back, without ever waiting long at a stretch."""

import io
import os
import select
import sys
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import IO, cast

_CHUNK_BYTES = 65536


class Pipes(ABC):
    def __init__(self, to_child: IO[bytes], from_child: IO[bytes], longest_line: int) -> None:
        self._to_child, self._from_child, self._longest = to_child, from_child, longest_line

    @abstractmethod
    def send(self, line: bytes) -> None: ...

    @abstractmethod
    def receive(self, seconds: float) -> bytes | None:
        """A line, or an overlong one cut short; nothing at the pipe's end; None for not yet."""

    @abstractmethod
    def close(self) -> None:
        """Let the child see the end of its input."""


class PolledPipes(Pipes):
    """For POSIX, where a pipe can be waited on. It saves two thread switches for each question."""

    def __init__(self, to_child: IO[bytes], from_child: IO[bytes], longest_line: int) -> None:
        super().__init__(to_child, from_child, longest_line)
        self._unsent = self._unread = b""
        self._wait: Callable[[float], object]
        if sys.platform != "win32":
            os.set_blocking(to_child.fileno(), False)
            self._wait = (poller := select.poll()).poll
            poller.register(from_child, select.POLLIN)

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
            chunk = os.read(self._from_child.fileno(), _CHUNK_BYTES)
            self._unread += chunk
            if chunk and b"\n" not in chunk:
                return None
        line, end, self._unread = self._unread.partition(b"\n")
        return line + end

    def _write(self) -> None:
        try:
            self._unsent = self._unsent[os.write(self._to_child.fileno(), self._unsent) :]
        except BlockingIOError:
            pass
        except OSError:  # a program that has gone may still have left its last words to read
            self._unsent = b""

    def close(self) -> None:
        self._to_child.close()


class ThreadedPipes(Pipes):
    """For Windows. A thread may stay stuck on a pipe for ever, but nothing waits for it."""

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
                        unsent = unsent[self._to_child.write(unsent) :]
                self._answers.put(answers.readline(self._longest + 1))
