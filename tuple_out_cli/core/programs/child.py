"""A process of a user's own, started once and without a shell, that answers lines with lines."""

import codecs
import os
import re
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack, suppress
from math import inf
from typing import IO

from tuple_out_cli.core.errors import reason
from tuple_out_cli.core.programs.family import Family
from tuple_out_cli.core.programs.pipes import PolledPipes, ThreadedPipes
from tuple_out_cli.core.programs.program import CannotStartError, ProgramError, SilenceError
from tuple_out_cli.core.progress import long_task
from tuple_out_cli.core.text import visible

_TICK_SECONDS = 0.05
_SILENCE_SHOWN_SECONDS = 1.0
_LAST_WORDS_SECONDS = 0.5
_LAST_LINES, _LAST_LETTERS = 3, 1000


class Child:
    def __init__(
        self,
        name: str,
        words: Sequence[str],
        longest_line: int,
        environment: Mapping[str, str] | None = None,
        is_quiet: bool = False,
    ) -> None:
        """A quiet one's standard error is not passed on, but its last lines tell why it ended."""
        self._name, self._longest = name, longest_line
        self._last_words = ""
        try:
            self._family = Family(words, environment)
        except OSError as error:
            raise CannotStartError(f"cannot be started: {reason(error)}") from error
        process = self._family.head
        assert process.stdin and process.stdout
        kind = ThreadedPipes if os.name == "nt" else PolledPipes
        self._pipes = kind(process.stdin, process.stdout, longest_line)
        self._is_thinking = False
        self._relay = threading.Thread(
            target=_relay, args=(process.stderr, self._keep if is_quiet else _pass_on), daemon=True
        )
        self._relay.start()

    def exchange(self, line: bytes, patience: float | None) -> bytes:
        self._is_thinking = True
        self._pipes.send(line + b"\n")
        if (answer := self._pipes.receive(min(_TICK_SECONDS, patience or inf))) is None:
            answer = self._wait(patience)
        self._is_thinking = False
        if not answer:
            self.stop(_LAST_WORDS_SECONDS)
            code = self._family.head.returncode
            raise ProgramError(
                f"ended without answering (exit code {code})",
                "\n".join(self._last_words.splitlines()[-_LAST_LINES:]),
            )
        if len(answer) > self._longest:
            raise ProgramError(f"wrote a line of more than {self._longest:,} bytes")
        return answer

    def _keep(self, words: str) -> None:
        self._last_words = (self._last_words + words)[-_LAST_LETTERS:]

    def _wait(self, patience: float | None) -> bytes:
        waited, is_shown = _TICK_SECONDS, False
        with ExitStack() as stack:
            while True:
                # Without a time limit, a pipe that a stray child holds must not be waited on.
                has_ended = patience is None and self._family.head.poll() is not None
                start = time.monotonic()
                if (answer := self._pipes.receive(_TICK_SECONDS)) is not None or has_ended:
                    return answer or b""
                # A longer gap is this program's own doing, as after Ctrl-Z, and not the bot's.
                waited += min(time.monotonic() - start, 2 * _TICK_SECONDS)
                if patience is not None and waited > patience:
                    raise SilenceError(patience)
                if waited > _SILENCE_SHOWN_SECONDS and not is_shown:
                    stack.enter_context(long_task(f"Waiting for {visible(self._name)}"))
                    is_shown = True

    def stop(self, parting_seconds: float) -> None:
        """One that is not in the middle of a question gets so long to finish by itself."""
        try:
            self._pipes.close()
            with suppress(subprocess.TimeoutExpired):
                self._family.head.wait(0 if self._is_thinking else parting_seconds)
        finally:
            self._family.kill()
        self._relay.join(_LAST_WORDS_SECONDS)


def _relay(errors: IO[bytes], take: Callable[[str], None]) -> None:
    """Read a child's standard error, less anything that could steer the terminal."""
    decoder = codecs.getincrementaldecoder("utf-8")("replace")
    with errors:
        while chunk := errors.read(65536):
            pieces = re.split(r"(\r?\n|\t)", decoder.decode(chunk))
            pieces[::2] = map(visible, pieces[::2])
            take("".join(pieces).replace("\r\n", "\n"))


def _pass_on(words: str) -> None:
    with suppress(OSError, ValueError):
        sys.stderr.write(words)
        sys.stderr.flush()
