"""The one interface behind every challenge, and the two shapes that most of them share."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, StrEnum, auto
from typing import Any, ClassVar, Generic, NamedTuple, Self, TypeVar

from tuple_out_cli.core.chance import Stream
from tuple_out_cli.core.errors import IllegalMoveError
from tuple_out_cli.core.text import quote
from tuple_out_cli.games.fort_boyard.library import CodeEntry, RiddleEntry
from tuple_out_cli.games.fort_boyard.numerals import read_whole
from tuple_out_cli.games.fort_boyard.words import is_among, read_words

Answers = tuple[str, ...]  # as `Challenge.read` gave them, in order


class Kind(StrEnum):
    MATH = "math"
    LOGIC = "logic"
    CHANCE = "chance"
    RIDDLE = "riddle"
    FINAL = "final"


class Reply(Enum):
    """What a challenge is answered with."""

    CHOICE = auto()
    NUMBER = auto()
    WORDS = auto()


class Level(NamedTuple):
    """The rules that change what is dealt."""

    small_sums: bool = False
    varied_sticks: bool = False


USUAL_LEVEL = Level()


class Dealer:
    """All that one adventure's challenges are dealt from."""

    def __init__(
        self,
        stream: Stream,
        riddles: Sequence[RiddleEntry],
        codes: Sequence[CodeEntry],
        level: Level = USUAL_LEVEL,
    ) -> None:
        self.stream, self.level = stream, level
        self.code = stream.choice(codes)
        self.riddles = stream.shuffled(riddles)  # those not yet asked

    def between(self, low: int, high: int) -> int:
        return low + self.stream.below(high - low + 1)


@dataclass(frozen=True, kw_only=True)
class Board:
    """What the player sees of a challenge. It holds no secret until the challenge is over."""

    answers: Answers
    question: str
    news: str = ""  # what came of the latest answer
    won: bool | None = None  # None while the challenge goes on
    tries_left: int | None = None
    choices: tuple[str, ...] = ()  # the legal answers, where they can be listed


Shown = TypeVar("Shown", bound=Board)


class Challenge(ABC, Generic[Shown]):
    """A subclass is a frozen dataclass of all that chance decides, and is recorded as it is.

    A field that is None is left out of the record.
    """

    name: ClassVar[str]
    kind: ClassVar[Kind]
    title: ClassVar[str]
    rules: ClassVar[str]
    reply: ClassVar[Reply] = Reply.CHOICE

    @classmethod
    @abstractmethod
    def deal(cls, dealer: Dealer) -> Self: ...

    @classmethod
    @abstractmethod
    def read(cls, text: str, board: Shown) -> str:
        """The legal answer that the text means, in a form that reads back, or a `MoveError`."""

    @abstractmethod
    def board(self, answers: Answers) -> Shown:
        """How things stand after these answers."""

    def fits(self, level: Level) -> bool:
        """Whether this could have been dealt at that level."""
        return True

    def is_last(self) -> bool:
        """Whether this challenge cannot be dealt again in the same adventure."""
        return False


AnyChallenge = Challenge[Any]


@dataclass(frozen=True, kw_only=True)
class SumBoard(Board):
    formula: str


class Sum(Challenge[SumBoard]):
    """A question with a number for its answer, and one try."""

    kind = Kind.MATH
    reply = Reply.NUMBER

    @abstractmethod
    def formula(self) -> str:
        """The question in a few symbols, for a picture."""

    @abstractmethod
    def question(self) -> str: ...

    @abstractmethod
    def solution(self) -> str:
        """A sentence that gives the answer."""

    @abstractmethod
    def accepts(self, answer: str) -> bool: ...

    @classmethod
    def read(cls, text: str, board: SumBoard) -> str:
        return read_whole(text)

    def board(self, answers: Answers) -> SumBoard:
        won = self.accepts(answers[0]) if answers else None
        verdict = f"{answers[0]} is {'right' if won else 'wrong'}." if answers else ""
        return SumBoard(
            answers=answers,
            question=self.question(),
            news=verdict and f"{verdict} {self.solution()}",
            won=won,
            tries_left=1 - len(answers),
            formula=self.formula(),
        )


class Guess(Challenge[Shown]):
    """A word to find in three tries."""

    reply = Reply.WORDS
    tries: ClassVar[int] = 3
    hints_after_a_miss: ClassVar[bool] = True

    @abstractmethod
    def right(self) -> tuple[str, ...]:
        """All that passes. The first is the one that is hinted at and told."""

    @classmethod
    def read(cls, text: str, board: Shown) -> str:
        guess = read_words(text)
        if is_among(guess, board.answers):
            raise IllegalMoveError(f"You have tried {quote(guess)} already. Try something else.")
        return guess

    def judge(self, guesses: Answers) -> tuple[bool | None, str]:
        """Whether the guesses have won, and the news of the latest."""
        right = self.right()
        if not guesses:
            return None, ""
        if is_among(guesses[-1], right):
            return True, f"{quote(guesses[-1])} is right!"
        if len(guesses) < self.tries:
            return None, f"{quote(guesses[-1])} is not it."
        return False, f"{quote(guesses[-1])} is not it. The answer was {quote(right[0])}."
