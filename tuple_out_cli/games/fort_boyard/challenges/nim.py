"""Twenty sticks, of which nobody wants the last."""

from dataclasses import dataclass
from typing import Self

from tuple_out_cli.core.errors import IllegalMoveError
from tuple_out_cli.core.text import counted
from tuple_out_cli.games.fort_boyard.challenge import Answers, Board, Challenge, Dealer, Kind
from tuple_out_cli.games.fort_boyard.numerals import read_choice

STICKS = 20
MOST_TAKEN = 3


def master_takes(sticks: int) -> int:
    """Leaves one more than a multiple of four, which wins. Where that cannot be done, 1."""
    return (sticks - 1) % (MOST_TAKEN + 1) or 1


@dataclass(frozen=True, kw_only=True)
class NimBoard(Board):
    sticks: int
    taken: int  # by the player in the latest round
    master_took: int


@dataclass(frozen=True)
class Nim(Challenge[NimBoard]):
    name = "nim"
    kind = Kind.LOGIC
    title = "The Sticks"
    rules = "You and the master take 1, 2 or 3 sticks in turn. Whoever takes the last one loses."

    @classmethod
    def deal(cls, dealer: Dealer) -> Self:
        return cls()

    @classmethod
    def read(cls, text: str, board: NimBoard) -> str:
        if (taken := read_choice(text, "take", MOST_TAKEN)) > board.sticks:
            raise IllegalMoveError(f"You cannot take {taken}: the table holds {board.sticks}.")
        return str(taken)

    def board(self, answers: Answers) -> NimBoard:
        sticks, taken, master_took = STICKS, 0, 0
        for taken in map(int, answers):
            master_took = master_takes(sticks - taken) if sticks > taken else 0
            sticks -= taken + master_took
        if not sticks:
            ending = "The master must take the last stick!"
            news = f"You take {taken}. {ending}" if master_took else "You take the last stick."
        else:
            news = f"You take {taken}. The master takes {master_took}." if answers else ""
        return NimBoard(
            answers=answers,
            question=f"{counted(sticks, 'stick')} left. How many do you take?",
            news=news,
            won=None if sticks else master_took > 0,
            choices=tuple(str(count) for count in range(1, min(sticks, MOST_TAKEN) + 1)),
            sticks=sticks,
            taken=taken,
            master_took=master_took,
        )


CHALLENGE = Nim
