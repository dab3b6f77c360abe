"""The code word that opens the treasure."""

from dataclasses import dataclass
from typing import Annotated, Self

from msgspec import Meta

from tuple_out_cli.games.fort_boyard.challenge import Answers, Board, Dealer, Guess, Kind
from tuple_out_cli.games.fort_boyard.library import CLUES_NEEDED

FIRST_CLUES = 3


@dataclass(frozen=True, kw_only=True)
class ClueBoard(Board):
    clues: tuple[str, ...]  # those given so far


@dataclass(frozen=True)
class Treasure(Guess[ClueBoard]):
    name = "treasure"
    kind = Kind.FINAL
    title = "The Treasure Room"
    rules = "One code word ties all the clues together. Each miss brings one more clue."
    hints_after_a_miss = False

    word: str
    clues: Annotated[tuple[str, ...], Meta(min_length=CLUES_NEEDED, max_length=CLUES_NEEDED)]
    answers: tuple[str, ...]  # what else passes for the word

    @classmethod
    def deal(cls, dealer: Dealer) -> Self:
        """Of more than five clues any five are taken, in the order that their writer chose."""
        code = dealer.code
        places = sorted(dealer.stream.shuffled(range(len(code.clues)))[:CLUES_NEEDED])
        return cls(code.word, tuple(code.clues[place] for place in places), code.answers)

    def right(self) -> tuple[str, ...]:
        return (self.word, *self.answers)

    def board(self, answers: Answers) -> ClueBoard:
        won, news = self.judge(answers)
        clues = self.clues[: FIRST_CLUES + len(answers) - (won is not None)]
        return ClueBoard(
            answers=answers,
            question="What is the code word?",
            news=f"{news} Here is one more clue." if answers and won is None else news,
            won=won,
            tries_left=self.tries - len(answers),
            clues=clues,
        )


CHALLENGE = Treasure
