"""Père Fouras in his watchtower, and the treasure room."""

from math import sqrt

from tuple_out_cli.games.fort_boyard.challenges.base import Board
from tuple_out_cli.games.fort_boyard.challenges.words import FIRST_CLUES, ClueBoard
from tuple_out_cli.games.fort_boyard.riddle_files import CLUES_NEEDED
from tuple_out_cli.games.fort_boyard.screen.window.canvas import Canvas, phase, shade, sprite
from tuple_out_cli.games.fort_boyard.screen.window.palette import (
    CREAM,
    DARK_GOLD,
    FADED_INK,
    INK,
    IRON,
    PARCHMENT,
    RED,
)
from tuple_out_cli.games.fort_boyard.screen.window.pictures.picture import MIDDLE, Picture
from tuple_out_cli.games.fort_boyard.screen.window.props import fouras, key, rain_coins, torch
from tuple_out_cli.games.fort_boyard.screen.window.rooms import VAULT, paint_vault
from tuple_out_cli.games.fort_boyard.screen.window.scene import Moment


@sprite(340, 160)
def _book(canvas: Canvas) -> None:
    canvas.polygon(shade(RED, 0.6), [(-148, -64), (148, -64), (166, 74), (-166, 74)])
    for side in (-1, 1):
        page = [(0, -60), (30, -72), (138, -68), (155, 62), (36, 58), (0, 68)]
        canvas.polygon(shade(PARCHMENT, 0.8), [(side * x, y + 5) for x, y in page])
        canvas.polygon(PARCHMENT, [(side * x, y) for x, y in page])
    canvas.line(FADED_INK, (0, -58), (0, 68), 2)
    canvas.text("?", (-76, 0), 84, DARK_GOLD)


class Watchtower(Picture[Board]):
    opening_seconds = 2.2
    types_question = True
    keeper = fouras
    cloth = (70, 48, 96)

    def draw_pieces(self, canvas: Canvas, now: Moment) -> None:
        """His book, in which he notes each guess, and the key that is at stake."""
        canvas.stamp(_book, (MIDDLE, 418))
        for line in range(3):
            y = 384 + 32 * line
            canvas.rect((206, 184, 140), (MIDDLE + 18, y + 12, 116, 1.5))
            for guess in self.board.answers[line : line + 1]:
                is_right = self.board.won and line == len(self.board.answers) - 1
                width = canvas.text(guess, (MIDDLE + 76, y), 17, INK, 116)
                if not is_right:
                    canvas.rect(RED, (MIDDLE + 73 - width / 2, y, width + 6, 2))
        if self.board.won is None:
            key(canvas, (MIDDLE, 522), 84)


@sprite(440, 40)
def _plaque(canvas: Canvas, is_told: bool) -> None:
    canvas.rect(DARK_GOLD if is_told else (84, 80, 84), (-216, -18, 432, 36), 8)
    canvas.rect(PARCHMENT if is_told else IRON, (-214, -16, 428, 32), 7)


class Vault(Picture[ClueBoard]):
    opening_seconds = 1.5
    answer_seconds = 0.6
    types_question = True

    def __init__(self, board: ClueBoard) -> None:
        super().__init__(board)
        self.seconds = 2.0 if board.won else self.seconds

    def draw(self, canvas: Canvas, now: Moment) -> None:
        board = self.board
        canvas.backdrop(paint_vault)
        if board.won:
            rain_coins(
                canvas, (MIDDLE - 100, 140, 200, 190), now.clock * 2, round(16 * now.progress)
            )
        self._draw_gate(canvas, phase(now.progress, 0, 1) if board.won else 0)
        for x in (48, 472):
            torch(canvas, (x, 200), now.clock)
        for place in range(CLUES_NEEDED):
            at = (MIDDLE, 406 + 40 * place)
            canvas.stamp(_plaque, at, False)
            canvas.text("?", at, 18, shade(CREAM, 0.6))
            if place < len(board.clues) and (shown := self._shown(place, now.progress)):
                canvas.stamp(_plaque, at, True, opacity=shown)
                if shown > 0.5:
                    canvas.text(board.clues[place], at, 20, INK, 410)

    def _shown(self, place: int, progress: float) -> float:
        if not self.board.answers:
            return phase(progress * FIRST_CLUES, place, place + 1)
        is_new = self.board.won is None and place == len(self.board.clues) - 1
        return progress if is_new else 1.0

    def _draw_gate(self, canvas: Canvas, raised: float) -> None:
        left, top, width, height = VAULT
        radius, foot = width / 2, top + height - raised * (height - 50)
        for across in range(-125, 126, 25):
            head = top + radius - sqrt(radius**2 - across**2)
            if head < foot:
                canvas.rect(IRON, (left + radius + across - 3, head, 6, foot - head))
                canvas.rect((104, 104, 116), (left + radius + across - 3, head, 1.5, foot - head))
        for rise in (26, 116, 206):
            if (y := foot - rise) > top:
                half = sqrt(radius**2 - max(top + radius - y, 0) ** 2)
                canvas.rect(IRON, (left + radius - half, y, 2 * half, 7))
