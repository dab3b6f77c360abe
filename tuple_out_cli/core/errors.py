"""The failures that the command line turns into a message and an exit code."""

from collections.abc import Callable

# How a message names a setting: as a command's flag, or as an argument of the API.
Spelling = Callable[[str], str]


def as_flag(setting: str) -> str:
    return "--" + setting.replace("_", "-")


def as_argument(setting: str) -> str:
    return setting


class TupleOutError(Exception):
    """A failure while running. The message names the thing, the cause and the way out."""

    exit_code = 1

    def __init__(self, *details: object, tip: str = "") -> None:
        super().__init__(*details)
        self.tip = tip  # a way out that only the command line has, and so only it shows


class UsageError(TupleOutError):
    """A bad option or preset."""

    exit_code = 2


class MoveError(TupleOutError):
    """An answer that changes nothing: a person is told why and asked again."""


class UnreadableMoveError(MoveError):
    """Text that is no move at all."""


class IllegalMoveError(MoveError):
    """A move that the rules do not allow now."""


class InputEndedError(TupleOutError):
    """No more answers will come."""


class PlayerQuit(Exception):  # noqa: N818 - leaving is no error
    """A person asked to save the game and leave."""


def reason(error: OSError) -> str:
    """The system's own words for a failure, without its number or path."""
    return (error.strerror or str(error)).lower()
