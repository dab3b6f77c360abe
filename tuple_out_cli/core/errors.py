"""The failures that the command line turns into a message and an exit code."""


class TupleOutError(Exception):
    """A failure while running. The message names the thing, the cause and the way out."""

    exit_code = 1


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
