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

    @classmethod
    def deal(cls, dealer: Dealer) -> Self:
        entry = dealer.riddles.pop()
        return cls(entry.question, entry.answers, last=not dealer.riddles)

    def is_last(self) -> bool:
        return self.last

    def board(self, answers: Answers) -> Board:
        won, news = self.judge(answers, self.answers)
        return Board(
            answers=answers,
            question=self.question,
            news=news,
            won=won,
            tries_left=self.tries - len(answers),
        )


CHALLENGE = Riddle
