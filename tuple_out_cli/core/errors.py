"""These are the failures that the command line turns into a message and an exit code."""

from collections.abc import Callable

# A message names a setting as a command's flag, or as an argument of the API.
Spelling = Callable[[str], str]


def as_flag(setting: str) -> str:
    return "--" + setting.replace("_", "-")


def as_argument(setting: str) -> str:
    return setting


class TupleOutError(Exception):
    """Something failed while running. The message names the thing, the cause and the way out."""

    exit_code = 1

    def __init__(self, *details: object, tip: str = "") -> None:
        super().__init__(*details)
        self.tip = tip  # This is a way out that only the command line has, and so shows.


class UsageError(TupleOutError):
    """An option or a preset is bad."""

    exit_code = 2


class MoveError(TupleOutError):
    """An answer was refused and changed nothing. A person is told why, and is asked again."""


class UnreadableMoveError(MoveError):
    """The text is no move at all."""


class IllegalMoveError(MoveError):
    """The rules do not allow that move now."""


class InputEndedError(TupleOutError):
    """No more answers will come."""


class ShortageError(TupleOutError):
    """The machine has run out of something. That is no bot's fault, and ends the run."""


class PlayerQuit(Exception):  # noqa: N818 - leaving is no error
    """A person asked to save the game and leave."""


def reason(error: OSError) -> str:
    """Give the system's own words for a failure, without its number or path."""
    return (error.strerror or str(error)).lower()
