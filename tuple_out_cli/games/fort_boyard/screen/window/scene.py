"""What the window can show: a picture, an animation that leads into it, and buttons."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Sequence
from enum import Enum, auto
from typing import NamedTuple

import pygame

from tuple_out_cli.games.fort_boyard.screen.window.canvas import (
    Box,
    Canvas,
    Colour,
    Sprite,
    middle,
    shade,
)
from tuple_out_cli.games.fort_boyard.screen.window.palette import CREAM, GOLD, INK, WOOD

HELP, QUIT, GO_ON = "/help", "/quit", "/go-on"
ENTER_KEYS = (pygame.K_RETURN, pygame.K_KP_ENTER)
_STEPS = {pygame.K_LEFT: -1, pygame.K_UP: -1, pygame.K_RIGHT: 1, pygame.K_DOWN: 1, pygame.K_TAB: 1}


class Look(Enum):
    WOOD = auto()
    KEY = auto()  # of the keyboard on the screen
    AREA = auto()  # part of the picture, outlined when it is pointed at
    UNMARKED = auto()


class Button(NamedTuple):
    box: Box
    value: str
    label: str = ""
    look: Look = Look.WOOD


class Moment(NamedTuple):
    progress: float  # of the scene's animation, from 0 to 1
    clock: float  # seconds, for what never stops moving


def _paint_button(canvas: Canvas, width: float, height: float, face: Colour, lit: bool) -> None:
    left, top = -width / 2, -height / 2
    if lit:
        canvas.rect(GOLD, (left - 3, top - 3, width + 6, height + 6), 10)
    canvas.rect(shade(face, 0.6), (left, top, width, height), 7)
    canvas.rect(shade(face, 1.2 if lit else 1), (left + 1, top + 1, width - 2, height - 4), 6)


def draw_button(canvas: Canvas, button: Button, lit: bool) -> None:
    box, (x, y) = button.box, middle(button.box)
    if button.look is Look.AREA and lit:
        canvas.rect(INK, (box[0] - 2, box[1] - 2, box[2] + 4, box[3] + 4), 14, outline=7)
        canvas.rect(GOLD, box, 12, outline=3)
    elif button.look in (Look.WOOD, Look.KEY):
        face, ink = (WOOD, CREAM) if button.look is Look.WOOD else (CREAM, INK)
        canvas.stamp(Sprite(_paint_button, (box[2] + 8, box[3] + 8)), (x, y), *box[2:], face, lit)
        canvas.text(button.label, (x, y - 1), min(20, box[3] * 0.46), ink, box[2] - 10)


class Scene(ABC):
    seconds = 0.0  # how long its animation takes
    takes_text = False
    help: Sequence[str] = ()
    notice = ""  # why the latest answer was not taken
    escape = QUIT  # what the Esc key gives

    def __init__(self, place: Hashable) -> None:
        self.place = place  # clouds pass between scenes of different places
        self.buttons: list[Button] = []
        self.fixtures: list[Button] = []  # these work during the animation too
        self.stops: list[Button] = []  # what the arrow keys and Tab go through
        self.focus: Button | None = None

    @abstractmethod
    def draw(self, canvas: Canvas, now: Moment) -> None:
        """Everything but the buttons."""

    def act(self, value: str) -> str | None:
        """Answer a button. Anything but None ends the scene, and is its result."""
        return value

    def write(self, text: str) -> None:  # noqa: B027 - most scenes have nowhere to write
        """Take typed text."""

    def press(self, key: int, letter: str, shift: bool) -> str | None:
        if key in _STEPS and self.stops:
            self.move_focus(-1 if shift and key == pygame.K_TAB else _STEPS[key])
        elif key in (*ENTER_KEYS, pygame.K_SPACE) and self.focus:
            return self.act(self.focus.value)
        elif letter.strip() and letter.isprintable() and not self.takes_text:
            return {"?": HELP, "q": QUIT}.get(letter.lower()) or self.shortcut(letter)
        return None

    def shortcut(self, letter: str) -> str | None:
        return None

    def move_focus(self, step: int) -> None:
        if self.focus in self.stops:
            self.focus = self.stops[(self.stops.index(self.focus) + step) % len(self.stops)]
        else:
            self.focus = self.stops[min(step, 0)]

    def offer(self, *buttons: Button) -> None:
        """Make these the scene's buttons, with the first one ready for Enter."""
        self.buttons, self.stops, self.focus = list(buttons), list(buttons), buttons[0]
