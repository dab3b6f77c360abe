"""This says what every kind of own bot does, and has the kind that is just a function."""

import errno
import random
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence

import msgspec

from tuple_out_cli.core.errors import ShortageError, TupleOutError, reason
from tuple_out_cli.core.text import visible


class ProgramError(TupleOutError):
    """A user's code did something wrong. The message is worded to follow the bot's name."""

    def __init__(self, deed: str, details: str = "", tip: str = "") -> None:
        super().__init__(deed, tip=tip)
        self.details = details  # These may be the lines that led to a crash.


class SilenceError(ProgramError):
    def __init__(self, patience: float) -> None:
        super().__init__(f"gave no answer in {patience:g} s", tip="--bot-timeout allows it longer.")


class AnsweredFaultError(ProgramError):
    """The program went wrong, but answered, and can be asked again without a new start."""


class CannotStartError(ProgramError):
    """The program failed before it could be asked anything, or is not fit to be asked."""


class BrokenPromiseError(CannotStartError):
    """The program gave two answers to one view, although it has LOOKS_AT."""


def check_for_shortage(error: OSError) -> None:
    """Raise `ShortageError` if this is why a process could not be started."""
    if error.errno not in (errno.EMFILE, errno.ENFILE, errno.EAGAIN, errno.ENOMEM):
        return
    tip = "Use fewer bots or a lower --jobs, since each worker starts every bot again."
    if error.errno == errno.EMFILE:
        tip = "Each bot and worker holds a few. Allow more, as with:\n  ulimit -n 4096"
    message = f"This machine cannot start another process: {reason(error)}."
    raise ShortageError(message, tip=tip) from error


class Program(ABC):
    hooks: Sequence[str] = ()  # These say which of `start_game` and `end_game` it defines.

    every_key: Sequence[str] = ()  # A program with LOOKS_AT must look for no other of these.

    def promise(self) -> object:
        """Give the program's LOOKS_AT, unchecked, or None. This may have to start the program."""
        return None

    def may_promise(self) -> bool:
        """Guess whether there is a promise, without starting anything."""
        return self.promise() is not None

    @abstractmethod
    def start_game(self, key: int) -> None:
        """A game is about to start. `key` seeds whatever lots the program draws in it."""

    @abstractmethod
    def ask(self, question: object) -> object: ...

    def end_game(self, record: bytes) -> None:  # noqa: B027 - not every program asks to be told
        """The game is over, and this is its record."""

    def stop(self) -> None:  # noqa: B027 - not every program holds anything
        """The run is over. A later `start_game` starts the program again."""


class FunctionProgram(Program):
    def __init__(self, function: Callable[..., object]) -> None:
        self._function = function
        self.hooks = [name for name in ("start_game", "end_game") if getattr(function, name, None)]

    def promise(self) -> object:
        return getattr(self._function, "LOOKS_AT", None)

    def start_game(self, key: int) -> None:
        random.seed(key)
        hook = getattr(self._function, "start_game", None)
        if hook:
            self._call(hook)

    def ask(self, question: object) -> object:
        # The function gets a copy that it may spoil, in which parts encoded beforehand are decoded.
        copy = msgspec.json.decode(msgspec.json.encode(question))
        if self.promise() is None:
            return self._call(self._function, copy)
        from tuple_out_cli.core.programs.python_host import choose_narrowly

        return self._call(choose_narrowly, self._function, self.promise(), copy, self.every_key)

    def end_game(self, record: bytes) -> None:
        hook = getattr(self._function, "end_game", None)
        if hook:
            self._call(hook, msgspec.json.decode(record))

    def _call(self, function: Callable[..., object], *arguments: object) -> object:
        try:
            return function(*arguments)
        except Exception as error:
            raise ProgramError(f"crashed with {visible(repr(error))}") from error


class PrivateRandom:
    """Functions draw from `random`. Within this block it is theirs, and not their caller's."""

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
