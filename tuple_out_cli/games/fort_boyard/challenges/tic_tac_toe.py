"""Three in a row, against a master who looks only one move ahead."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from tuple_out_cli.core.errors import IllegalMoveError
from tuple_out_cli.games.fort_boyard.challenge import Answers, Board, Challenge, Dealer, Kind
from tuple_out_cli.games.fort_boyard.numerals import read_choice

CELLS = range(1, 10)  # row by row, from the top left
PLAYER, MASTER, FREE = "X", "O", "."
_LINES = ((1, 2, 3), (4, 5, 6), (7, 8, 9), (1, 4, 7), (2, 5, 8), (3, 6, 9), (1, 5, 9), (3, 5, 7))
Grid = str  # a mark for each cell


def marked(grid: Grid, cell: int, mark: str) -> Grid:
    return grid[: cell - 1] + mark + grid[cell:]


def line_of(grid: Grid, mark: str) -> tuple[int, ...]:
    """Three cells in a row that hold the mark, if there are any."""
    return next((line for line in _LINES if all(grid[cell - 1] == mark for cell in line)), ())


def master_plays(grid: Grid, whims: Sequence[int]) -> int:
    """A cell that wins, else one that blocks, else the first free one of the whims."""
    free = [cell for cell in whims if grid[cell - 1] == FREE]
    wins = (
        cell for mark in MASTER + PLAYER for cell in free if line_of(marked(grid, cell, mark), mark)
    )
    return next(wins, free[0])


@dataclass(frozen=True, kw_only=True)
class GridBoard(Board):
    grid: Grid
    master_cell: int | None  # in the latest round
    line: tuple[int, ...]


@dataclass(frozen=True)
class TicTacToe(Challenge[GridBoard]):
    name = "tic-tac-toe"
    kind = Kind.LOGIC
    title = "Tic-Tac-Toe"
    rules = "You are X, and go first. Get three in a row before the master. A draw earns nothing."

    # The first free cell of a secret shuffle is a fair choice among the free cells, every time.
    whims: tuple[int, ...]

    def __post_init__(self) -> None:
        if sorted(self.whims) != list(CELLS):
            raise ValueError("The master's whims must name each cell once")

    @classmethod
    def deal(cls, dealer: Dealer) -> Self:
        return cls(tuple(dealer.stream.shuffled(CELLS)))

    @classmethod
    def read(cls, text: str, board: GridBoard) -> str:
        if (cell := str(read_choice(text, "cell", len(CELLS)))) not in board.choices:
            raise IllegalMoveError(f"Cell {cell} is taken. Free: {' '.join(board.choices)}.")
        return cell

    def board(self, answers: Answers) -> GridBoard:
        grid, reply = FREE * len(CELLS), None
        for cell in map(int, answers):
            grid, reply = marked(grid, cell, PLAYER), None
            if FREE in grid and not line_of(grid, PLAYER):
                reply = master_plays(grid, self.whims)
                grid = marked(grid, reply, MASTER)
        line = line_of(grid, PLAYER) or line_of(grid, MASTER)
        news = [f"You play {cell}." for cell in answers[-1:]]
        news += [f"The master plays {reply}."] if reply else []
        if line:
            news.append("Three in a row for the master." if reply else "Three in a row!")
        elif FREE not in grid:
            news.append("It is a draw.")
        return GridBoard(
            answers=answers,
            question="Which cell do you take?",
            news=" ".join(news),
            won=bool(line_of(grid, PLAYER)) if line or FREE not in grid else None,
            choices=tuple(str(cell) for cell in CELLS if grid[cell - 1] == FREE),
            grid=grid,
            master_cell=reply,
            line=line,
        )


CHALLENGE = TicTacToe
