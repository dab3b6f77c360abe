"""A row of sticks, of which nobody wants the last."""

from dataclasses import dataclass
from typing import Annotated, Self

from msgspec import Meta

from tuple_out_cli.core.errors import IllegalMoveError
from tuple_out_cli.core.text import counted, listed
from tuple_out_cli.games.fort_boyard.challenge import Answers, Board, Challenge, Dealer, Kind, Level
from tuple_out_cli.games.fort_boyard.numerals import read_choice

STICKS = 20
FEWEST_STICKS = 10
MOST_TAKEN = 3
_LOST = range(1, STICKS + 1, MOST_TAKEN + 1)  # for whoever is to move


def master_takes(sticks: int) -> int:
    """Leaves one more than a multiple of four, which wins. Where that cannot be done, 1."""
    return (sticks - 1) % (MOST_TAKEN + 1) or 1


@dataclass(frozen=True, kw_only=True)
class NimBoard(Board):
    sticks: int
    taken: int  # by the player in the latest round
    master_took: int
    slip: tuple[int, int] | None  # the sticks and the take with which the player let the win go

    def lesson(self) -> str:
        """The master's trick, and where it would have won this game."""
        trick = (
            f'The master whispers: "Always leave me {listed(reversed(_LOST), "or")}. Then '
            f"whatever I take, take enough to make {MOST_TAKEN + 1}."
        )
        if self.slip is None:
            return f'{trick}"'
        sticks, taken = self.slip
        best = master_takes(sticks)
        return (
            f'{trick} At {sticks} sticks you took {taken}: take {best}, and leave {sticks - best}."'
        )


@dataclass(frozen=True)
class Nim(Challenge[NimBoard]):
    name = "nim"
    kind = Kind.LOGIC
    title = "The Sticks"
    rules = "You and the master take 1, 2 or 3 sticks in turn. Whoever takes the last one loses."

    sticks: Annotated[int, Meta(ge=FEWEST_STICKS, le=STICKS)] | None = None  # where they vary

    @classmethod
    def deal(cls, dealer: Dealer) -> Self:
        if not dealer.level.varied_sticks:
            return cls()
        winnable = [count for count in range(FEWEST_STICKS, STICKS + 1) if count not in _LOST]
        return cls(dealer.stream.choice(winnable))

    def fits(self, level: Level) -> bool:
        return level.varied_sticks == (self.sticks is not None)

    @classmethod
    def read(cls, text: str, board: NimBoard) -> str:
        if (taken := read_choice(text, "take", MOST_TAKEN)) > board.sticks:
            raise IllegalMoveError(f"You cannot take {taken}: the table holds {board.sticks}.")
        return str(taken)

    def board(self, answers: Answers) -> NimBoard:
        sticks, taken, master_took = self.sticks or STICKS, 0, 0
        slip = None
        for taken in map(int, answers):
            if sticks not in _LOST and sticks - taken not in _LOST:
                slip = sticks, taken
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
            slip=slip,
        )


CHALLENGE = Nim
