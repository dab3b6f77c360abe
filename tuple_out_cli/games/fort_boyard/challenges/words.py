"""The challenges with a word to guess: Père Fouras's riddle, and the treasure room's code word."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import Annotated, Self

from msgspec import Meta

from tuple_out_cli.core.errors import IllegalMoveError
from tuple_out_cli.core.text import quote
from tuple_out_cli.games.fort_boyard.answers import is_among, read_words
from tuple_out_cli.games.fort_boyard.challenges.base import (
    Answers,
    Board,
    BoardType,
    Challenge,
    Dealer,
    Kind,
    Reply,
)
from tuple_out_cli.games.fort_boyard.riddle_files import CLUES_NEEDED

TRIES = 3
FIRST_CLUES = 3


class Guess(Challenge[BoardType]):
    """The player has three tries to find a word."""

    reply = Reply.WORDS

    @abstractmethod
    def right_answers(self) -> tuple[str, ...]:
        """Give all the answers that pass. The first is the one that is hinted at and told."""

    @classmethod
    def read(cls, text: str, board: BoardType) -> str:
        guess = read_words(text)
        if is_among(guess, board.answers):
            raise IllegalMoveError(f"You have tried {quote(guess)} already. Try something else.")
        return guess

    def judge(self, guesses: Answers) -> tuple[bool | None, str]:
        """Give a board's `won` and `news` after these guesses."""
        if not guesses:
            return None, ""
        latest = guesses[-1]
        right = self.right_answers()
        if is_among(latest, right):
            return True, f"{quote(latest)} is right!"
        if len(guesses) < TRIES:
            return None, f"{quote(latest)} is not it."
        return False, f"{quote(latest)} is not it. The answer was {quote(right[0])}."


@dataclass(frozen=True)
class Riddle(Guess[Board]):
    name = "riddle"
    kind = Kind.RIDDLE
    title = "Père Fouras"
    rules = "The old man asks a riddle. Capitals, accents and articles do not matter."
    hints_after_a_miss = True

    question: str
    answers: Annotated[tuple[str, ...], Meta(min_length=1)]
    last: bool  # This is true if no riddle is left to ask after this one.
    # The lines are kept apart from the question, in which an older release would escape each break.
    verse: tuple[str, ...] | None = None

    def __post_init__(self) -> None:
        if self.verse is not None and " ".join(self.verse) != self.question:
            raise ValueError("A riddle's verse is not its question")

    @classmethod
    def deal(cls, dealer: Dealer) -> Self:
        entry = dealer.riddles_left.pop()
        lines = tuple(entry.question.split("\n"))
        verse = lines if len(lines) > 1 else None
        return cls(" ".join(lines), entry.answers, last=not dealer.riddles_left, verse=verse)

    def is_last(self) -> bool:
        return self.last

    def right_answers(self) -> tuple[str, ...]:
        return self.answers

    def board(self, answers: Answers) -> Board:
        won, news = self.judge(answers)
        return Board(
            answers=answers,
            question="\n".join(self.verse or [self.question]),
            news=news,
            won=won,
            tries_left=TRIES - len(answers),
        )


@dataclass(frozen=True, kw_only=True)
class ClueBoard(Board):
    clues: tuple[str, ...]  # These are only the clues that have been given so far.


@dataclass(frozen=True)
class Treasure(Guess[ClueBoard]):
    name = "treasure"
    kind = Kind.FINAL
    title = "The Treasure Room"
    rules = "One code word ties all the clues together. Each miss brings one more clue."

    word: str
    clues: Annotated[tuple[str, ...], Meta(min_length=CLUES_NEEDED, max_length=CLUES_NEEDED)]
    answers: tuple[str, ...]  # These pass for the word too.

    @classmethod
    def deal(cls, dealer: Dealer) -> Self:
        """Draw any five of the code word's clues, and keep the order that their writer chose."""
        code = dealer.code
        places = dealer.stream.shuffled(range(len(code.clues)))
        clues = tuple(code.clues[place] for place in sorted(places[:CLUES_NEEDED]))
        return cls(code.word, clues, code.answers)

    def right_answers(self) -> tuple[str, ...]:
        return (self.word, *self.answers)

    def board(self, answers: Answers) -> ClueBoard:
        won, news = self.judge(answers)
        clues_given = FIRST_CLUES + len(answers)
        if won is not None:
            clues_given -= 1  # The answer that ends the challenge brings no clue.
        elif answers:
            news += " Here is one more clue."
        return ClueBoard(
            answers=answers,
            question="What is the code word?",
            news=news,
            won=won,
            tries_left=TRIES - len(answers),
            clues=self.clues[:clues_given],
        )
