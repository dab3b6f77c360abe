"""What every challenge does: it is dealt, it reads an answer, and it shows a board."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, StrEnum, auto
from typing import Any, ClassVar, Generic, NamedTuple, Self, TypeVar

from tuple_out_cli.core.chance import Stream
from tuple_out_cli.games.fort_boyard.riddle_files import CodeEntry, RiddleEntry

Answers = tuple[str, ...]  # These are as `Challenge.read` gave them, in order.


class Kind(StrEnum):
    """Each kind of challenge lies behind a door of its own, and the final one ends the game."""

    MATH = "math"
    LOGIC = "logic"
    CHANCE = "chance"
    RIDDLE = "riddle"
    FINAL = "final"


class Reply(Enum):
    """A challenge is answered in one of these ways."""

    CHOICE = auto()
    NUMBER = auto()
    WORDS = auto()


class Level(NamedTuple):
    """These are the rules that change what is dealt."""

    small_sums: bool = False
    varied_sticks: bool = False


USUAL_LEVEL = Level()


class Dealer:
    """This holds all that one adventure's challenges are dealt from."""

    def __init__(
        self,
        stream: Stream,
        riddles: Sequence[RiddleEntry],
        codes: Sequence[CodeEntry],
        level: Level = USUAL_LEVEL,
    ) -> None:
        self.stream = stream
        self.level = level
        self.code = stream.choice(codes)
        self.riddles_left = stream.shuffled(riddles)

    def between(self, low: int, high: int) -> int:
        """Draw a whole number from `low` to `high`, both included."""
        return low + self.stream.below(high - low + 1)


@dataclass(frozen=True, kw_only=True)
class Board:
    """This is what players see of a challenge. It holds no secret until the challenge is over."""

    answers: Answers
    question: str
    news: str = ""  # This tells what came of the latest answer.
    won: bool | None = None  # This is None while the challenge goes on.
    tries_left: int | None = None
    choices: tuple[str, ...] = ()  # These are the legal answers, where they can be listed.


BoardType = TypeVar("BoardType", bound=Board)


class Challenge(ABC, Generic[BoardType]):
    """A subclass is a frozen dataclass of all that chance decides, secrets included.

    It is recorded as it is, except that a field that is None is left out.
    """

    name: ClassVar[str]
    kind: ClassVar[Kind]
    title: ClassVar[str]
    rules: ClassVar[str]
    reply: ClassVar[Reply] = Reply.CHOICE
    hints_after_a_miss: ClassVar[bool] = False

    @classmethod
    @abstractmethod
    def deal(cls, dealer: Dealer) -> Self:
        """Draw all that chance decides in this challenge, before its first answer."""

    @classmethod
    @abstractmethod
    def read(cls, text: str, board: BoardType) -> str:
        """Give the legal answer that the text means, in a form that reads back, or refuse it."""

    @abstractmethod
    def board(self, answers: Answers) -> BoardType:
        """Give how things stand after these answers."""

    def fits(self, level: Level) -> bool:
        """Say whether this could have been dealt at that level."""
        return True

    def is_last(self) -> bool:
        """Say whether this challenge cannot be dealt again in the same adventure."""
        return False


AnyChallenge = Challenge[Any]
