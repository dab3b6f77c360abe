"""Users' own code, asked one question at a time: a Python function, or any program."""

import contextlib
import io
import json
import os
import queue
import random
import shlex
import shutil
import signal
import subprocess
import sys
import threading
import traceback
import types
from collections.abc import Callable, Iterator
from typing import IO, Any

from tuple_out_cli.core.errors import TupleOutError, UsageError, reason
from tuple_out_cli.core.files import user_path
from tuple_out_cli.core.text import quote, visible

MAX_ANSWER_BYTES = 4096
_ERROR_OUTPUT_KEPT = 2000
_PARTING_SECONDS = 0.5


class ProgramError(TupleOutError):
    """What a user's code did wrong, worded to follow its name."""

    def __init__(self, deed: str, error_output: str = "") -> None:
        super().__init__(deed)
        self.error_output = error_output


class PythonProgram:
    """A file's `choose` function, called in this process."""

    def __init__(self, file: str) -> None:
        self._path = user_path(file)
        try:
            if not self._path.is_file():
                raise FileNotFoundError(0, "no such file")
            self._source = self._path.read_bytes()
        except OSError as error:
            raise UsageError(f"Cannot read the bot {quote(file)}: {reason(error)}.") from error
        self._choose: Callable[[Any], Any] | None = None

    def start_game(self, key: int) -> None:
        """Seed `random`, so that a bot which uses it plays this game the same way again."""
        if self._choose is None:
            self._choose = self._load()
        random.seed(key)

    def ask(self, question: Any, patience: float) -> Any:
        assert self._choose is not None
        with self._contained():
            return self._choose(question)

    def error_output(self) -> str:
        return ""  # its prints have gone straight to standard error

    def stop(self) -> None:
        pass

    def _load(self) -> Callable[[Any], Any]:
        module = types.ModuleType(f"tuple_out_bot_{id(self)}")
        module.__file__ = str(self._path)
        sys.modules[module.__name__] = module  # dataclasses look their module up
        if (folder := str(self._path.resolve().parent)) not in sys.path:
            sys.path.append(folder)
        with self._contained():
            exec(compile(self._source, self._path, "exec"), vars(module))
        choose: Callable[[Any], Any] | None = getattr(module, "choose", None)
        if not callable(choose):
            raise ProgramError("has no function choose(view)")
        return choose

    @contextlib.contextmanager
    def _contained(self) -> Iterator[None]:
        """Keep the code away from the data on standard output and the moves on standard input."""
        streams, data = (sys.stdin, sys.stdout), os.dup(1)
        os.dup2(2, 1)
        sys.stdin, sys.stdout = io.StringIO(), sys.stderr
        try:
            yield
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            frames = error.__traceback__ and traceback.extract_tb(error.__traceback__)
            own = [frame for frame in frames or () if frame.filename == str(self._path)]
            places = [f"{frame.filename}, line {frame.lineno}: {frame.line}" for frame in own[-3:]]
            told = "".join(traceback.format_exception_only(error))
            raise ProgramError(
                "crashed", "\n".join([*places, told])[-_ERROR_OUTPUT_KEPT:]
            ) from None
        finally:
            sys.stdin, sys.stdout = streams
            if sys.__stdout__ is not None:
                sys.__stdout__.flush()
            os.dup2(data, 1)
            os.close(data)


class ChildProgram:
    """A command, started once and without a shell, that answers each JSON line with another."""

    def __init__(self, command: str) -> None:
        try:
            words = shlex.split(command, posix=os.name != "nt")
        except ValueError as error:
            raise UsageError(f"Cannot read the command {quote(command)}: {error}.") from error
        self._words = [word.strip('"') for word in words] if os.name == "nt" else words
        if not words or shutil.which(self._words[0]) is None:
            raise UsageError(
                f"Cannot run the bot {quote(command)}: there is no such program, or it is not "
                'executable. Write it like "exec:node bot.js" or exec:./bot.'
            )
        self._child: subprocess.Popen[bytes] | None = None
        self._questions: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._answers: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._errors = b""
        self._listener: threading.Thread | None = None

    def start_game(self, key: int) -> None:
        if self._child is not None:
            return
        pipe = subprocess.PIPE
        try:
            # In a session of its own, Ctrl-C reaches only us, and its children can be found.
            child = subprocess.Popen(
                self._words, stdin=pipe, stdout=pipe, stderr=pipe, start_new_session=True
            )
        except OSError as error:
            raise ProgramError(f"cannot be started: {reason(error)}") from error
        self._child = child
        # Threads, because either pipe can block, and Windows cannot wait on a pipe with a timeout.
        threading.Thread(
            target=self._converse, args=(child.stdin, child.stdout), daemon=True
        ).start()
        self._listener = threading.Thread(target=self._listen, args=(child.stderr,), daemon=True)
        self._listener.start()

    def ask(self, question: Any, patience: float) -> Any:
        self._questions.put(json.dumps(question).encode() + b"\n")
        try:
            line = self._answers.get(timeout=patience)
        except queue.Empty:
            raise ProgramError(
                f"gave no answer in {patience:g} s (it must read a line, then write and flush "
                "one; --bot-timeout allows longer)"
            ) from None
        if not line:
            self.stop()
            assert self._child is not None
            raise ProgramError(f"ended without answering (exit code {self._child.returncode})")
        if len(line) > MAX_ANSWER_BYTES:
            raise ProgramError(f"wrote a line of more than {MAX_ANSWER_BYTES:,} bytes")
        try:
            return json.loads(line)
        except (ValueError, RecursionError):
            said = quote(line.decode(errors="replace").strip())
            raise ProgramError(f"answered {said}, which is not JSON") from None

    def error_output(self) -> str:
        """The end of what it wrote to standard error. Asking stops it."""
        self.stop()
        return self._errors.decode(errors="replace")

    def stop(self) -> None:
        child, listener, self._listener = self._child, self._listener, None
        if child is None or listener is None:
            return
        self._questions.put(b"")
        try:
            with contextlib.suppress(subprocess.TimeoutExpired):
                child.wait(_PARTING_SECONDS)
        finally:
            with contextlib.suppress(OSError):
                if sys.platform != "win32":
                    os.killpg(child.pid, signal.SIGKILL)
            child.kill()
            child.wait()
        listener.join(_PARTING_SECONDS)

    def _converse(self, to_child: IO[bytes], from_child: IO[bytes]) -> None:
        with contextlib.suppress(OSError), to_child:
            while question := self._questions.get():
                # A program that has gone may still have left its last words to read.
                with contextlib.suppress(OSError):
                    to_child.write(question)
                    to_child.flush()
                self._answers.put(from_child.readline(MAX_ANSWER_BYTES + 1))

    def _listen(self, errors: io.BufferedReader) -> None:
        with errors:
            while chunk := errors.read1():
                self._errors = (self._errors + chunk)[-_ERROR_OUTPUT_KEPT:]


def open_program(agent: str) -> PythonProgram | ChildProgram:
    """The program behind `py:FILE` or `exec:COMMAND`. None of its code runs before a game."""
    kind, _, rest = agent.partition(":")
    return PythonProgram(rest) if kind == "py" else ChildProgram(rest)


def indented(error_output: str) -> str:
    """Error output as the last part of a message."""
    lines = [f"\n  {visible(line)}" for line in error_output.rstrip().splitlines()]
    return "\nIts error output:" + "".join(lines) if lines else ""
