"""The challenges behind the logic door: Nim and tic-tac-toe, each against the master."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, NamedTuple, Self

from msgspec import Meta

from tuple_out_cli.core.errors import IllegalMoveError
from tuple_out_cli.core.text import counted, listed
from tuple_out_cli.games.fort_boyard.answers import read_choice
from tuple_out_cli.games.fort_boyard.challenges.base import (
    Answers,
    Board,
    Challenge,
    Dealer,
    Kind,
    Level,
)

# Nim

_STICKS = 20
_FEWEST_STICKS = 10
_MOST_TAKEN = 3
_LOSING_COUNTS = range(1, _STICKS + 1, _MOST_TAKEN + 1)  # Whoever moves from one of these loses.


def master_takes(sticks: int) -> int:
    """Leave one more than a multiple of four, which wins, or take 1 where that cannot be done."""
    return (sticks - 1) % (_MOST_TAKEN + 1) or 1


class Mistake(NamedTuple):
    """This is a move at Nim with which the player gave up a sure win."""

    sticks: int
    taken: int


@dataclass(frozen=True, kw_only=True)
class NimBoard(Board):
    sticks: int
    taken: int  # The player took so many in the latest round.
    master_took: int
    mistake: Mistake | None

    def lesson(self) -> str:
        """Tell the master's trick, and where it would have won this game."""
        words = (
            f"Always leave me {listed(reversed(_LOSING_COUNTS), 'or')}. Then whatever I take, "
            f"take enough to make {_MOST_TAKEN + 1}."
        )
        if self.mistake is not None:
            sticks, taken = self.mistake
            best = master_takes(sticks)
            words += f" At {sticks} sticks you took {taken}:"
            words += f" take {best}, and leave {sticks - best}."
        return f'The master whispers: "{words}"'


@dataclass(frozen=True)
class Nim(Challenge[NimBoard]):
    name = "nim"
    kind = Kind.LOGIC
    title = "The Sticks"
    rules = "You and the master take 1, 2 or 3 sticks in turn. Whoever takes the last one loses."

    # This is set only where the number of sticks varies.
    sticks: Annotated[int, Meta(ge=_FEWEST_STICKS, le=_STICKS)] | None = None

    @classmethod
    def deal(cls, dealer: Dealer) -> Self:
        if not dealer.level.varied_sticks:
            return cls()
        counts = range(_FEWEST_STICKS, _STICKS + 1)
        winnable = [count for count in counts if count not in _LOSING_COUNTS]
        return cls(dealer.stream.choice(winnable))

    def fits(self, level: Level) -> bool:
        return level.varied_sticks == (self.sticks is not None)

    @classmethod
    def read(cls, text: str, board: NimBoard) -> str:
        taken = read_choice(text, "take", _MOST_TAKEN)
        if taken > board.sticks:
            raise IllegalMoveError(f"You cannot take {taken}: the table holds {board.sticks}.")
        return str(taken)

    def board(self, answers: Answers) -> NimBoard:
        sticks = self.sticks or _STICKS
        taken = 0
        master_took = 0
        mistake = None
        for taken in map(int, answers):
            if sticks not in _LOSING_COUNTS and sticks - taken not in _LOSING_COUNTS:
                mistake = Mistake(sticks, taken)
            sticks -= taken
            master_took = master_takes(sticks) if sticks else 0
            sticks -= master_took
        won = None
        if not answers:
            news = ""
        elif sticks:
            news = f"You take {taken}. The master takes {master_took}."
        elif master_took:
            won = True
            news = f"You take {taken}. The master must take the last stick!"
        else:
            won = False
            news = "You take the last stick."
        return NimBoard(
            answers=answers,
            question=f"{counted(sticks, 'stick')} left. How many do you take?",
            news=news,
            won=won,
            choices=tuple(str(count) for count in range(1, min(sticks, _MOST_TAKEN) + 1)),
            sticks=sticks,
            taken=taken,
            master_took=master_took,
            mistake=mistake,
        )


# Tic-tac-toe

CELLS = range(1, 10)  # They are numbered row by row, from the top left.
ROWS = ((1, 2, 3), (4, 5, 6), (7, 8, 9))
_COLUMNS = ((1, 4, 7), (2, 5, 8), (3, 6, 9))
_DIAGONALS = ((1, 5, 9), (3, 5, 7))
_LINES = ROWS + _COLUMNS + _DIAGONALS
PLAYER = "X"
MASTER = "O"
FREE = "."
Grid = str  # This has one of those three marks for each cell.


def _with_mark(grid: Grid, cell: int, mark: str) -> Grid:
    return grid[: cell - 1] + mark + grid[cell:]


def _line_of(grid: Grid, mark: str) -> tuple[int, ...]:
    """Give three cells in a row that hold the mark, or no cells if there is no such line."""
    for line in _LINES:
        if all(grid[cell - 1] == mark for cell in line):
            return line
    return ()


def master_plays(grid: Grid, whims: Sequence[int]) -> int:
    """Give a cell that wins, or else one that blocks, or else the first free one of the whims."""
    free = [cell for cell in whims if grid[cell - 1] == FREE]
    for mark in (MASTER, PLAYER):
        for cell in free:
            if _line_of(_with_mark(grid, cell, mark), mark):
                return cell
    return free[0]


@dataclass(frozen=True, kw_only=True)
class GridBoard(Board):
    grid: Grid
    master_cell: int | None  # The master played here in the latest round.
    line: tuple[int, ...]  # These are the cells that won, if any did.

    def mark_at(self, cell: int) -> str:
        return self.grid[cell - 1]


@dataclass(frozen=True)
class TicTacToe(Challenge[GridBoard]):
    """The master looks only one move ahead, and so can be beaten."""

    name = "tic-tac-toe"
    kind = Kind.LOGIC
    title = "Tic-Tac-Toe"
    rules = "You are X, and go first. Get three in a row before the master. A draw earns nothing."

    # The master prefers the cells in this secret order. Its first free cell is always a fair draw.
    whims: tuple[int, ...]

    def __post_init__(self) -> None:
        if sorted(self.whims) != list(CELLS):
            raise ValueError("The master's whims must name each cell once")

    @classmethod
    def deal(cls, dealer: Dealer) -> Self:
        return cls(tuple(dealer.stream.shuffled(CELLS)))

    @classmethod
    def read(cls, text: str, board: GridBoard) -> str:
        cell = str(read_choice(text, "cell", len(CELLS)))
        if cell not in board.choices:
            raise IllegalMoveError(f"Cell {cell} is taken. Free: {' '.join(board.choices)}.")
        return cell

    def board(self, answers: Answers) -> GridBoard:
        grid = FREE * len(CELLS)
        master_cell = None
        news = ""
        for cell in map(int, answers):
            grid = _with_mark(grid, cell, PLAYER)
            master_cell = None
            news = f"You play {cell}."
            if FREE in grid and not _line_of(grid, PLAYER):
                master_cell = master_plays(grid, self.whims)
                grid = _with_mark(grid, master_cell, MASTER)
                news += f" The master plays {master_cell}."
        players_line = _line_of(grid, PLAYER)
        masters_line = _line_of(grid, MASTER)
        won = None
        if players_line:
            won = True
            news += " Three in a row!"
        elif masters_line:
            won = False
            news += " Three in a row for the master."
        elif FREE not in grid:
            won = False
            news += " It is a draw."
        return GridBoard(
            answers=answers,
            question="Which cell do you take?",
            news=news,
            won=won,
            choices=tuple(str(cell) for cell in CELLS if grid[cell - 1] == FREE),
            grid=grid,
            master_cell=master_cell,
            line=players_line or masters_line,
        )
