"""The sticks and the grid."""

from tuple_out_cli.games.fort_boyard.challenges.logic import (
    CELLS,
    FREE,
    PLAYER,
    GridBoard,
    NimBoard,
)
from tuple_out_cli.games.fort_boyard.screen.window.canvas import Canvas, Point, phase, shade, sprite
from tuple_out_cli.games.fort_boyard.screen.window.palette import (
    BLUE,
    CREAM,
    FADED_INK,
    GOLD,
    PARCHMENT,
    RED,
    WOOD,
)
from tuple_out_cli.games.fort_boyard.screen.window.pictures.picture import MIDDLE, Picture
from tuple_out_cli.games.fort_boyard.screen.window.scene import Button, Look, Moment

_CELL = 66


@sprite(18, 140)
def _stick(canvas: Canvas, is_last: bool) -> None:
    colour = (224, 84, 64) if is_last else (236, 200, 140)
    canvas.rect((0, 0, 0, 80), (-3, -62, 11, 130), 5)
    canvas.rect(shade(colour, 0.78), (-6, -66, 11, 130), 5)
    canvas.rect(colour, (-6, -66, 8, 128), 4)


def _stick_x(place: int) -> float:
    """Sticks lie in groups of five, to be counted at a glance."""
    return MIDDLE - 186 + 18 * place + 10 * (place // 5)


class Sticks(Picture[NimBoard]):
    opening_seconds = 0.7
    answer_seconds = 1.3
    advice = "Click the sticks or a button, or type 1, 2 or 3."

    def label(self, choice: str) -> str:
        return f"Take {choice}"

    def targets(self) -> list[Button]:
        """Clicking a stick takes it and those to its right."""
        right = _stick_x(self.board.sticks - 1) + 10
        buttons = []
        for choice in self.board.choices:
            left = _stick_x(self.board.sticks - int(choice)) - 10
            buttons.append(Button((left, 358, right - left, 148), choice, look=Look.AREA))
        return buttons

    def draw_pieces(self, canvas: Canvas, now: Moment) -> None:
        board = self.board
        masters_end = board.sticks + board.master_took
        laid = masters_end + board.taken if board.answers else round(board.sticks * now.progress)
        for place in range(laid):
            away = 0.0
            if place >= masters_end:
                away = phase(now.progress, 0, 0.45)
            elif place >= board.sticks:
                away = -phase(now.progress, 0.55, 1)
            canvas.stamp(
                _stick, (_stick_x(place), 432 + 110 * away), place == 0, opacity=1 - abs(away)
            )
        if now.progress == 1 and board.sticks:
            canvas.text(f"{board.sticks} left", (MIDDLE, 528), 20, CREAM)
        elif now.progress == 1:
            canvas.stamp(_stick, (MIDDLE, 360 if board.won else 520), True, turn=84)
            owner = "the master's" if board.won else "yours"
            canvas.text(f"The last stick is {owner}.", (MIDDLE, 440), 20, CREAM)


def _centre(cell: int) -> Point:
    row, column = divmod(cell - 1, 3)
    return MIDDLE + _CELL * (column - 1), 439 + _CELL * (row - 1)


@sprite(250, 250)
def _tiles(canvas: Canvas) -> None:
    canvas.rect((0, 0, 0, 80), (-102, -101, 214, 214), 12)
    canvas.rect(shade(WOOD, 0.9), (-107, -107, 214, 214), 12)
    for row in (-1, 0, 1):
        for column in (-1, 0, 1):
            canvas.rect(PARCHMENT, (column * _CELL - 30, row * _CELL - 30, 60, 60), 7)


@sprite(60, 60)
def _mark(canvas: Canvas, is_players: bool) -> None:
    if is_players:
        for side in (-1, 1):
            canvas.line(BLUE, (-18, side * 18), (18, side * -18), 9)
    else:
        canvas.ring(RED, (0, 0), 24, 8)


class Grid(Picture[GridBoard]):
    answer_seconds = 0.9
    has_buttons = False
    advice = "Click a cell, type its number, or use the arrows and Enter."

    def targets(self) -> list[Button]:
        corners = {cell: _centre(cell) for cell in CELLS}
        return [
            Button((x - 32, y - 32, 64, 64), str(cell), look=Look.AREA)
            for cell, (x, y) in corners.items()
        ]

    def draw_pieces(self, canvas: Canvas, now: Moment) -> None:
        board = self.board
        canvas.stamp(_tiles, _centre(5))
        for cell, mark in zip(CELLS, board.grid, strict=True):
            x, y = _centre(cell)
            shown = 1.0
            if cell == board.master_cell:
                shown = phase(now.progress, 0.5, 0.9)
            elif board.answers[-1:] == (str(cell),):
                shown = phase(now.progress, 0, 0.25)
            if cell in board.line and now.progress == 1:
                canvas.rect(GOLD, (x - 30, y - 30, 60, 60), 7)
            if mark == FREE or not shown:
                canvas.text(str(cell), (x, y), 20, FADED_INK)
            else:
                canvas.stamp(_mark, (x, y - 24 * (1 - shown)), mark == PLAYER, opacity=shown)
