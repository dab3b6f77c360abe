"""A riddle from Père Fouras."""

from dataclasses import dataclass
from typing import Annotated, Self

from msgspec import Meta

from tuple_out_cli.games.fort_boyard.challenge import Answers, Board, Dealer, Guess, Kind


@dataclass(frozen=True)
class Riddle(Guess[Board]):
    name = "riddle"
    kind = Kind.RIDDLE
    title = "Père Fouras"
    rules = "The old man asks a riddle. Capitals, accents and articles do not matter."

    question: str
    answers: Annotated[tuple[str, ...], Meta(min_length=1)]
    last: bool  # whether he has none left to ask after it
    # Apart from the question, in which an older release would show each line break as an escape.
    verse: tuple[str, ...] | None = None

    def __post_init__(self) -> None:
        if self.verse is not None and " ".join(self.verse) != self.question:
            raise ValueError("A riddle's verse is not its question")

    @classmethod
    def deal(cls, dealer: Dealer) -> Self:
        entry = dealer.riddles.pop()
        lines = tuple(entry.question.split("\n"))
        verse = lines if len(lines) > 1 else None
        return cls(" ".join(lines), entry.answers, not dealer.riddles, verse)

    def is_last(self) -> bool:
        return self.last

    def right(self) -> tuple[str, ...]:
        return self.answers

    def board(self, answers: Answers) -> Board:
        won, news = self.judge(answers)
        return Board(
            answers=answers,
            question="\n".join(self.verse) if self.verse else self.question,
            news=news,
            won=won,
            tries_left=self.tries - len(answers),
        )


CHALLENGE = Riddle
