"""Each kind of board drawn in text. A board with no drawing here is told in words alone."""

from collections.abc import Iterable
from functools import singledispatch

from tuple_out_cli.games.fort_boyard.challenge import Board, SumBoard
from tuple_out_cli.games.fort_boyard.challenges.dice import SIX, DiceBoard
from tuple_out_cli.games.fort_boyard.challenges.nim import NimBoard
from tuple_out_cli.games.fort_boyard.challenges.shells import SHELLS, ShellBoard
from tuple_out_cli.games.fort_boyard.challenges.tic_tac_toe import FREE, PLAYER, GridBoard
from tuple_out_cli.games.fort_boyard.challenges.treasure import ClueBoard
from tuple_out_cli.ui import art as dice_art
from tuple_out_cli.ui.terminal import NOTICE, Part, Terminal, text

KEY = "O-m"
_GROUP = 5
_SHELL = (r"  .-|-.  ", r" /\ | /\ ", r" \_\|/_/ ")
_SIX = dice_art.FIXED._replace(label="SIX")


@singledispatch
def draw(board: Board, terminal: Terminal) -> None:
    pass


def _show(terminal: Terminal, rows: Iterable[Iterable[Part]]) -> None:
    terminal.line()
    for row in rows:
        line = text(" " * (4 if terminal.width >= 50 else 2), *row)
        line.rstrip()
        terminal.line(line)
    terminal.line()


@draw.register
def _slate(board: SumBoard, terminal: Terminal) -> None:
    edge = "═" * (len(board.formula) + 4)
    side = (terminal.art("║"), "yellow")
    top, bottom = ([(terminal.art(row), "yellow")] for row in (f"╔{edge}╗", f"╚{edge}╝"))
    _show(terminal, [top, [side, (f"  {board.formula}  ", "bold"), side], bottom])


@draw.register
def _sticks(board: NimBoard, terminal: Terminal) -> None:
    gap = " " if terminal.width >= 52 else ""
    stick, gone = terminal.art("┃"), terminal.art("·")
    standing = [(stick, "bold yellow" if place else "bold red") for place in range(board.sticks)]
    taken = [(gone, "dim")] * board.master_took + [(gone, "cyan")] * board.taken

    def spaced(marks: list[tuple[str, str]]) -> list[Part]:
        return [
            (mark + (f"{gap} {gap}" if place % _GROUP == 0 else gap), style)
            for place, (mark, style) in enumerate(marks, 1)
        ]

    tops = [spaced(standing)] * 2 if standing else []
    _show(terminal, [*tops, spaced(standing + taken)])


@draw.register
def _grid(board: GridBoard, terminal: Terminal) -> None:
    def square(cell: int) -> Part:
        if (mark := board.grid[cell - 1]) == FREE:
            return f"  {cell}  ", "dim"
        style = "bold cyan" if mark == PLAYER else "bold red"
        return (f" [{mark}] ", f"{style} reverse") if cell in board.line else (f"  {mark}  ", style)

    bar, cross = terminal.art("│"), "┼" if terminal.unicode else "+"
    rule = [cross.join([terminal.art("─" * 5)] * 3)]
    top, middle, bottom = (
        [square(first), bar, square(first + 1), bar, square(first + 2)] for first in (1, 4, 7)
    )
    _show(terminal, [top, rule, middle, rule, bottom])


@draw.register
def _shells(board: ShellBoard, terminal: Terminal) -> None:
    def column(shell: int) -> list[Part]:
        number: Part = (f"[{shell}]".center(9), "bold cyan")
        if str(shell) not in board.answers and shell != board.key:
            return [" " * 9, *((row, "bold magenta") for row in _SHELL), number]
        under = (KEY.center(9), "bold yellow") if shell == board.key else ("empty".center(9), "dim")
        return [*((row, "dim") for row in _SHELL), under, (str(shell).center(9), "dim")]

    rows = [[text(part, "  ") for part in row] for row in zip(*map(column, SHELLS), strict=True)]
    _show(terminal, rows if board.answers else rows[1:])


@draw.register
def _dice(board: DiceBoard, terminal: Terminal) -> None:
    for throw, owner in ((board.own, "You"), (board.masters, "The master")):
        if throw:
            dice = [(face, _SIX if face == SIX else dice_art.FREE) for face in throw]
            dice_art.show_dice(terminal, dice, True, [text((owner, "bold"))])


@draw.register
def _clues(board: ClueBoard, terminal: Terminal) -> None:
    terminal.line()
    terminal.flow((text((f"[ {clue} ]", NOTICE)) for clue in board.clues), indent=4, gap=2)
    terminal.line()
