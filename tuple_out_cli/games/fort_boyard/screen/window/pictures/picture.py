"""What a challenge's picture does, and the cell that most of them are set in."""

from math import sin
from typing import Generic

from tuple_out_cli.games.fort_boyard.challenges.base import BoardType
from tuple_out_cli.games.fort_boyard.screen.window.canvas import Canvas, Colour, Sprite
from tuple_out_cli.games.fort_boyard.screen.window.props import master, torch
from tuple_out_cli.games.fort_boyard.screen.window.rooms import paint_cell, paint_table
from tuple_out_cli.games.fort_boyard.screen.window.scene import Button, Moment

MIDDLE = 260  # of the part of the stage that a picture has
_TABLE = Sprite(paint_table, (492, 272))


class Picture(Generic[BoardType]):
    opening_seconds = 0.0
    answer_seconds = 0.0
    types_question = False
    has_buttons = True  # otherwise the arrow keys go through its targets, in rows of three
    advice = ""
    keeper: Sprite = master
    cloth: Colour = (30, 84, 66)

    def __init__(self, board: BoardType) -> None:
        self.board = board
        self.seconds = self.answer_seconds if board.answers else self.opening_seconds

    def label(self, choice: str) -> str:
        """What a choice's button says."""
        return choice.capitalize()

    def targets(self) -> list[Button]:
        """The parts of the picture that can be clicked."""
        return []

    def draw(self, canvas: Canvas, now: Moment) -> None:
        canvas.backdrop(paint_cell)
        torch(canvas, (436, 156), now.clock)
        canvas.stamp(self.keeper, (MIDDLE, 216 + 2 * sin(now.clock * 1.5)))
        canvas.stamp(_TABLE, (MIDDLE, 452), self.cloth)
        self.draw_pieces(canvas, now)

    def draw_pieces(self, canvas: Canvas, now: Moment) -> None:
        """What is on the table."""
