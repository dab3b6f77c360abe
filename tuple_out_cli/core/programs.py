"""Users' own code, asked one question at a time: a Python function, or any program."""

import contextlib
import io
import json
import math
import os
import random
import shlex
import shutil
import signal
import subprocess
import sys
import threading
import time
import traceback
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.util import module_from_spec
from typing import Any, cast

import msgspec

from tuple_out_cli.core.errors import TupleOutError, UsageError, reason
from tuple_out_cli.core.files import user_path
from tuple_out_cli.core.json_type import Json
from tuple_out_cli.core.text import quote, visible

MAX_ANSWER_BYTES = 4096
_ERROR_OUTPUT_KEPT = 2000
_PARTING_SECONDS = 0.5
_TICK_SECONDS = 0.05


class ProgramError(TupleOutError):
    """What a user's code did wrong, worded to follow its name."""

    def __init__(self, deed: str, error_output: str = "", tip: str = "") -> None:
        super().__init__(deed, tip=tip)
        self.error_output = error_output


class Program(ABC):
    def start_game(self, key: int) -> None:  # noqa: B027 - not every program needs notice
        """A game is about to start. `key` seeds whatever lots the program draws in it."""

    @abstractmethod
    def ask(self, question: Json) -> object: ...

    def error_output(self) -> str:
        """The end of what it wrote to standard error. Asking stops it."""
        return ""

    def stop(self) -> None:  # noqa: B027 - not every program holds anything
        """The run is over."""


class FunctionProgram(Program):
    """A function that the API's caller handed over."""

    def __init__(self, function: Callable[[Json], object]) -> None:
        self._function = function

    def start_game(self, key: int) -> None:
        random.seed(key)

    def ask(self, question: Json) -> object:
        try:
            return self._function(question)
        except Exception as error:
            raise ProgramError(f"crashed with {visible(repr(error))}") from error


class PrivateRandom:
    """Bots in this process draw from `random`. Within this block it is theirs, not the caller's."""

    def __init__(self) -> None:
        self._set_aside = random.getstate()

    def __enter__(self) -> None:
        self._swap()

    def __exit__(self, *_: object) -> None:
        self._swap()

    def _swap(self) -> None:
        in_use = random.getstate()
        random.setstate(self._set_aside)
        self._set_aside = in_use


class PythonProgram(Program):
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
            random.seed(0)
            self._choose = self._load()
        random.seed(key)

    def ask(self, question: Json) -> object:
        assert self._choose is not None
        with self._contained():
            return self._choose(question)

    def _load(self) -> Callable[[Any], Any]:
        loader = SourceFileLoader(f"tuple_out_bot_{id(self)}", str(self._path))
        module = module_from_spec(ModuleSpec(loader.name, loader))
        module.__file__ = loader.path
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


class ChildProgram(Program):
    """A command, started once and without a shell, that answers each JSON line with another."""

    def __init__(self, command: str, patience: float) -> None:
        self._patience = patience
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
        self._errors = b""
        self._deadline = math.inf
        self._timed_out = False
        self._stopped = threading.Event()

    def start_game(self, key: int) -> None:
        if self._child is not None:
            return
        pipe = subprocess.PIPE
        try:
            # In a session of its own, Ctrl-C reaches only us, and its children can be found.
            self._child = child = subprocess.Popen(
                self._words, 0, stdin=pipe, stdout=pipe, stderr=pipe, start_new_session=True
            )
        except OSError as error:
            raise ProgramError(f"cannot be started: {reason(error)}") from error
        self._questions, self._answers = (
            cast(io.FileIO, child.stdin),
            io.BufferedReader(cast(io.FileIO, child.stdout)),
        )
        self._listener = threading.Thread(target=self._listen, args=(child.stderr,), daemon=True)
        self._listener.start()
        threading.Thread(target=self._keep_time, daemon=True).start()

    def ask(self, question: Json) -> object:
        self._deadline = time.monotonic() + self._patience
        unwritten = msgspec.json.encode(question) + b"\n"
        # A program that has gone may still have left its last words to read.
        with contextlib.suppress(OSError):
            while unwritten:
                unwritten = unwritten[self._questions.write(unwritten) :]
        line = self._answers.readline(MAX_ANSWER_BYTES + 1)
        self._deadline = math.inf
        if self._timed_out:
            raise ProgramError(
                f"gave no answer in {self._patience:g} s "
                "(it must read a line, then write and flush one)",
                tip="--bot-timeout allows it longer.",
            )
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
        if self._child is None or self._stopped.is_set():
            return
        self._stopped.set()
        try:
            self._questions.close()
            with contextlib.suppress(subprocess.TimeoutExpired):
                self._child.wait(_PARTING_SECONDS)
        finally:
            self._kill()
            self._child.wait()
        self._listener.join(_PARTING_SECONDS)

    def _kill(self) -> None:
        assert self._child is not None
        with contextlib.suppress(OSError):
            if sys.platform != "win32":
                os.killpg(self._child.pid, signal.SIGKILL)
        self._child.kill()

    def _keep_time(self) -> None:
        """Windows cannot wait on a pipe with a timeout. Ending the program unblocks either pipe."""
        while not self._stopped.wait(_TICK_SECONDS):
            if time.monotonic() > self._deadline:
                self._timed_out = True
                self._kill()
                return

    def _listen(self, errors: io.FileIO) -> None:
        with errors:
            while chunk := errors.read(65536):
                self._errors = (self._errors + chunk)[-_ERROR_OUTPUT_KEPT:]


def open_program(agent: str, patience: float) -> Program:
    """The program behind `py:FILE` or `exec:COMMAND`. None of its code runs before a game."""
    kind, _, rest = agent.partition(":")
    return PythonProgram(rest) if kind == "py" else ChildProgram(rest, patience)


def indented(error_output: str) -> str:
    """Error output as the last part of a message."""
    lines = [f"\n  {visible(line)}" for line in error_output.rstrip().splitlines()]
    return "\nIts error output:" + "".join(lines) if lines else ""
