"""The fort, the keys and each kind of board, drawn in a terminal's characters."""

from collections.abc import Iterable
from functools import singledispatch

from rich.text import Text

from tuple_out_cli.games.fort_boyard.challenges.base import Board
from tuple_out_cli.games.fort_boyard.challenges.chance import SHELLS, SIX, DiceBoard, ShellBoard
from tuple_out_cli.games.fort_boyard.challenges.logic import FREE, PLAYER, ROWS, GridBoard, NimBoard
from tuple_out_cli.games.fort_boyard.challenges.sums import SumBoard
from tuple_out_cli.games.fort_boyard.challenges.words import ClueBoard
from tuple_out_cli.ui import art as dice_art
from tuple_out_cli.ui.terminal import NOTICE, Part, Terminal, text

_FORT = r"""
                    |>
                   _|_
                  | o |
    _   _   _   _ |___| _   _   _
   | |_| |_| |_| |_____| |_| |_| |
   |  n   n   n   n   n   n   n  |
   |  n   n   n   .-.  n  n   n  |
   |______________| |____________|
""".removeprefix("\n").splitlines()
_WAVES = "~^~~-~^~~~-~"
_KEY = "O-m"
_SHELL = (r"  .-|-.  ", r" /\ | /\ ", r" \_\|/_/ ")
_SHELL_WIDTH = len(_SHELL[0])
_STICKS_IN_A_GROUP = 5
_WINNING_DIE = dice_art.FIXED._replace(label="SIX")


def draw_title(terminal: Terminal) -> None:
    """Draw the fort in the sea, or give just a heading where it does not fit."""
    width = len(_FORT[-1]) + 3
    if terminal.plain or terminal.width <= width:
        terminal.heading("Fort Boyard")
        return
    margin = " " * ((terminal.width - width) // 2)
    sea = _WAVES * terminal.width
    terminal.line()
    for row in _FORT:
        terminal.line(margin, (row, "yellow"))
    terminal.line((sea[: terminal.width - 1], "blue"))
    terminal.line(margin, ("F O R T   B O Y A R D".center(width).rstrip(), NOTICE))


def row_of_keys(won: int, missing: int = 0) -> Text:
    no_key = "." * len(_KEY)
    return text((f"{_KEY} " * won, "bold yellow"), (f"{no_key} " * missing, "dim"))


@singledispatch
def draw_board(board: Board, terminal: Terminal) -> None:
    """Draw a board, if its type has a drawing below. Any other is told in words alone."""


def _show_rows(terminal: Terminal, rows: Iterable[Iterable[Part]]) -> None:
    indent = 4 if terminal.width >= 50 else 2
    terminal.line()
    for row in rows:
        line = text(" " * indent, *row)
        line.rstrip()
        terminal.line(line)
    terminal.line()


@draw_board.register
def _draw_slate(board: SumBoard, terminal: Terminal) -> None:
    formula = f"  {board.formula}  "
    edge = "═" * len(formula)
    top = (terminal.art(f"╔{edge}╗"), "yellow")
    side = (terminal.art("║"), "yellow")
    bottom = (terminal.art(f"╚{edge}╝"), "yellow")
    _show_rows(terminal, [[top], [side, (formula, "bold"), side], [bottom]])


@draw_board.register
def _draw_sticks(board: NimBoard, terminal: Terminal) -> None:
    """Draw the sticks three rows high, with a dot for each one that was just taken."""
    gap = " " if terminal.width >= 52 else ""
    stick = terminal.art("┃")
    dot = terminal.art("·")
    standing = []
    if board.sticks:
        standing = [(stick, "bold red")] + [(stick, "bold yellow")] * (board.sticks - 1)
    taken = [(dot, "dim")] * board.master_took + [(dot, "cyan")] * board.taken
    bottom_row = []
    for place, (mark, style) in enumerate(standing + taken, 1):
        mark += gap
        if place % _STICKS_IN_A_GROUP == 0:
            mark += " " + gap
        bottom_row.append((mark, style))
    upper_row = bottom_row[: board.sticks]
    if upper_row:
        _show_rows(terminal, [upper_row, upper_row, bottom_row])
    else:
        _show_rows(terminal, [bottom_row])


@draw_board.register
def _draw_grid(board: GridBoard, terminal: Terminal) -> None:
    bar = terminal.art("│")
    cross = "┼" if terminal.unicode else "+"
    rule = cross.join([terminal.art("─" * 5)] * 3)
    rows: list[list[Part]] = []
    for cells in ROWS:
        if rows:
            rows.append([rule])
        left, middle, right = (_square(board, cell) for cell in cells)
        rows.append([left, bar, middle, bar, right])
    _show_rows(terminal, rows)


def _square(board: GridBoard, cell: int) -> Part:
    mark = board.mark_at(cell)
    if mark == FREE:
        return f"  {cell}  ", "dim"
    style = "bold cyan" if mark == PLAYER else "bold red"
    if cell in board.line:
        return f" [{mark}] ", f"{style} reverse"
    return f"  {mark}  ", style


@draw_board.register
def _draw_shells(board: ShellBoard, terminal: Terminal) -> None:
    columns = [_shell_column(board, shell) for shell in SHELLS]
    rows = []
    for parts in zip(*columns, strict=True):
        rows.append([text(part, "  ") for part in parts])
    if not board.answers:
        del rows[0]  # The top row is blank until a shell is lifted into it.
    _show_rows(terminal, rows)


def _shell_column(board: ShellBoard, shell: int) -> list[Part]:
    """Give one shell's rows from the top. A lifted one is a row higher, above what it hid."""
    is_lifted = str(shell) in board.answers or shell == board.key
    if not is_lifted:
        lying = [(row, "bold magenta") for row in _SHELL]
        return [" " * _SHELL_WIDTH, *lying, (f"[{shell}]".center(_SHELL_WIDTH), "bold cyan")]
    lifted = [(row, "dim") for row in _SHELL]
    under = ("empty".center(_SHELL_WIDTH), "dim")
    if shell == board.key:
        under = (_KEY.center(_SHELL_WIDTH), "bold yellow")
    return [*lifted, under, (str(shell).center(_SHELL_WIDTH), "dim")]


@draw_board.register
def _draw_dice(board: DiceBoard, terminal: Terminal) -> None:
    throws = {"You": board.players_throw, "The master": board.masters_throw}
    for owner, throw in throws.items():
        if throw:
            dice = [(face, _WINNING_DIE if face == SIX else dice_art.FREE) for face in throw]
            dice_art.show_dice(terminal, dice, pips=True, notes=[text((owner, "bold"))])


@draw_board.register
def _draw_clues(board: ClueBoard, terminal: Terminal) -> None:
    terminal.line()
    terminal.flow((text((f"[ {clue} ]", NOTICE)) for clue in board.clues), indent=4, gap=2)
    terminal.line()
