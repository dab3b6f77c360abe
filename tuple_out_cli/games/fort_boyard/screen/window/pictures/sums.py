"""The math challenges: a slate, and the roulette wheel."""

from tuple_out_cli.games.fort_boyard.challenges.sums import POCKETS, SumBoard
from tuple_out_cli.games.fort_boyard.screen.window.canvas import Canvas, phase, shade, sprite
from tuple_out_cli.games.fort_boyard.screen.window.palette import (
    CREAM,
    DARK_GOLD,
    GOLD,
    INK,
    IRON,
    RED,
    WOOD,
)
from tuple_out_cli.games.fort_boyard.screen.window.pictures.picture import MIDDLE, Picture
from tuple_out_cli.games.fort_boyard.screen.window.props import around
from tuple_out_cli.games.fort_boyard.screen.window.scene import Moment

_CHALK = (236, 240, 232)
_TIMES = "\xd7"
_POCKET = 360 / POCKETS


@sprite(390, 200)
def _slate(canvas: Canvas) -> None:
    canvas.rect((0, 0, 0, 80), (-182, -86, 374, 184), 10)
    canvas.rect(shade(WOOD, 1.35), (-188, -94, 376, 184), 10)
    canvas.rect((40, 48, 54), (-176, -82, 352, 160), 4)
    canvas.line(_CHALK, (120, 83), (152, 83), 6)


class Slate(Picture[SumBoard]):
    opening_seconds = 0.8
    types_question = True

    def draw_pieces(self, canvas: Canvas, now: Moment) -> None:
        canvas.stamp(_slate, (MIDDLE, 440))
        self.chalk(canvas, now.progress)

    def chalk(self, canvas: Canvas, written: float) -> None:
        canvas.paragraph(self.board.formula, (MIDDLE - 165, 400, 330, 72), 48, _CHALK, written)

    def number(self) -> int:
        return int("".join(filter(str.isdigit, self.board.formula)))


class FactorialSlate(Slate):
    def chalk(self, canvas: Canvas, written: float) -> None:
        canvas.paragraph(self.board.formula, (MIDDLE - 165, 380, 330, 72), 52, _CHALK, written)
        factors = f" {_TIMES} ".join(map(str, range(1, self.number() + 1)))
        canvas.paragraph(factors, (MIDDLE - 165, 460, 330, 34), 20, GOLD, written)


class NumberLine(Slate):
    def chalk(self, canvas: Canvas, written: float) -> None:
        canvas.paragraph(self.board.formula, (MIDDLE - 165, 376, 330, 52), 34, _CHALK, written)
        canvas.rect(_CHALK, (MIDDLE - 160, 456, 320 * written, 2))
        for step in range(-3, round(7 * written) - 3):
            x, colour = MIDDLE + 46 * step, _CHALK if step else GOLD
            canvas.rect(colour, (x - 1, 449, 2, 16))
            canvas.text(str(self.number() + step), (x, 484), 18 if step else 26, colour)


@sprite(210, 210)
def _wheel(canvas: Canvas) -> None:
    canvas.oval(shade(WOOD, 0.8), (0, 0), 103)
    canvas.oval(GOLD, (0, 0), 95)
    for place in range(POCKETS):
        rim = [around((0, 0), 93, (place + edge) * _POCKET) for edge in (-0.48, 0, 0.48)]
        canvas.polygon(RED if place % 2 else IRON, [(0, 0), *rim])
    canvas.oval(GOLD, (0, 0), 60)
    canvas.oval(WOOD, (0, 0), 57)
    for spoke in (0, 90, 180, 270):
        canvas.line(GOLD, (0, 0), around((0, 0), 34, spoke), 5)
        canvas.oval(GOLD, around((0, 0), 36, spoke), 6)
    canvas.oval(DARK_GOLD, (0, 0), 10)


@sprite(50, 50)
def _ball(canvas: Canvas) -> None:
    canvas.oval(shade(CREAM, 0.7), (0, 0), 22)
    canvas.oval(CREAM, (-1, -1), 20)


@sprite(24, 26)
def _pointer(canvas: Canvas) -> None:
    canvas.polygon(INK, [(-11, -12), (11, -12), (0, 12)])
    canvas.polygon(CREAM, [(-8, -10), (8, -10), (0, 8)])


class Wheel(Picture[SumBoard]):
    opening_seconds = 3.0

    def draw_pieces(self, canvas: Canvas, now: Moment) -> None:
        parts = self.board.formula.split()
        numbers, sign = [int(part) for part in parts[::2]], parts[1].replace("x", _TIMES)
        spun = len(numbers) * now.progress
        spin = min(int(spun), len(numbers) - 1)
        start, end = numbers[spin - 1] if spin else 1, numbers[spin]
        travel = (end - start) % POCKETS or POCKETS
        turn = (start - 1 + travel * phase(spun - spin, 0, 0.8)) * _POCKET
        centre = (MIDDLE, 392)
        canvas.stamp(_wheel, centre, turn=turn)
        for place in range(POCKETS):
            canvas.text(str(place + 1), around(centre, 78, place * _POCKET - turn), 13, CREAM)
        canvas.stamp(_pointer, (MIDDLE, 292))
        for place, number in enumerate(numbers[: int(spun + 0.2)]):
            x = MIDDLE + 84 * (place - (len(numbers) - 1) / 2)
            canvas.stamp(_ball, (x, 524))
            canvas.text(str(number), (x - 1, 524), 21, INK)
            if place:
                canvas.text(sign.replace("-", "\u2013"), (x - 42, 523), 26, GOLD)
