"""What every kind of own bot does, and the kind that is just a function of the caller's."""

import random
from abc import ABC, abstractmethod
from collections.abc import Callable

import msgspec

from tuple_out_cli.core.errors import TupleOutError
from tuple_out_cli.core.fields import Json
from tuple_out_cli.core.text import visible


class ProgramError(TupleOutError):
    """What a user's code did wrong, worded to follow its name."""

    def __init__(self, deed: str, details: str = "", tip: str = "") -> None:
        super().__init__(deed, tip=tip)
        self.details = details  # such as the lines that led to a crash


class SilenceError(ProgramError):
    def __init__(self, patience: float) -> None:
        super().__init__(f"gave no answer in {patience:g} s", tip="--bot-timeout allows it longer.")


class AnsweredFaultError(ProgramError):
    """It went wrong, but answered, and can be asked again without a new start."""


class CannotStartError(ProgramError):
    """It failed before it could be asked anything."""


class Program(ABC):
    @abstractmethod
    def start_game(self, key: int) -> None:
        """A game is about to start. `key` seeds whatever lots the program draws in it."""

    @abstractmethod
    def ask(self, question: Json) -> object: ...

    def end_game(self, record: bytes) -> None:  # noqa: B027 - not every program asks to be told
        """The game is over, and this is its record."""

    def stop(self) -> None:  # noqa: B027 - not every program holds anything
        """The run is over. A later `start_game` starts the program again."""


class FunctionProgram(Program):
    def __init__(self, function: Callable[[Json], object]) -> None:
        self._function = function

    def start_game(self, key: int) -> None:
        random.seed(key)
        if hook := getattr(self._function, "start_game", None):
            self._call(hook)

    def ask(self, question: Json) -> object:
        # A copy that the function may spoil, with any part that was encoded beforehand decoded.
        return self._call(self._function, msgspec.json.decode(msgspec.json.encode(question)))

    def end_game(self, record: bytes) -> None:
        if hook := getattr(self._function, "end_game", None):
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
