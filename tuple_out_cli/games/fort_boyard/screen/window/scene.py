"""What the window can show: a picture, an animation that leads into it, and its controls."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

import pygame

from tuple_out_cli.core.text import UNSAFE
from tuple_out_cli.games.fort_boyard.screen.window.canvas import (
    BLUE,
    CREAM,
    FADED_INK,
    GOLD,
    INK,
    WOOD,
    Box,
    Canvas,
    Colour,
    Sprite,
    middle,
    shade,
)

# Many scenes have buttons with these values.
HELP = "/help"
QUIT = "/quit"
GO_ON = "/go-on"

ENTER_KEYS = (pygame.K_RETURN, pygame.K_KP_ENTER)
_FOCUS_STEPS = {
    pygame.K_LEFT: -1,
    pygame.K_UP: -1,
    pygame.K_RIGHT: 1,
    pygame.K_DOWN: 1,
    pygame.K_TAB: 1,
}
_USUAL_SHORTCUTS = {"?": HELP, "q": QUIT}


class Look(Enum):
    WOOD = auto()
    KEY = auto()  # This is a key of the keyboard on the screen.
    AREA = auto()  # This is part of the picture, and is outlined when it is pointed at.
    UNMARKED = auto()


class Button(NamedTuple):
    box: Box
    value: str
    label: str = ""
    look: Look = Look.WOOD


class Moment(NamedTuple):
    progress: float  # The scene's animation has come so far, from 0 to 1.
    clock: float  # These seconds drive whatever never stops moving.

    @property
    def is_settled(self) -> bool:
        """Say whether the scene's animation is over."""
        return self.progress == 1


_FACE_AND_INK = {Look.WOOD: (WOOD, CREAM), Look.KEY: (CREAM, INK)}


def _paint_button(canvas: Canvas, width: float, height: float, face: Colour, lit: bool) -> None:
    left = -width / 2
    top = -height / 2
    if lit:
        canvas.rect(GOLD, (left - 3, top - 3, width + 6, height + 6), 10)
    canvas.rect(shade(face, 0.6), (left, top, width, height), 7)
    light = 1.2 if lit else 1
    canvas.rect(shade(face, light), (left + 1, top + 1, width - 2, height - 4), 6)


def draw_button(canvas: Canvas, button: Button, lit: bool) -> None:
    left, top, width, height = button.box
    if button.look is Look.AREA and lit:
        canvas.rect(INK, (left - 2, top - 2, width + 4, height + 4), 14, outline=7)
        canvas.rect(GOLD, button.box, 12, outline=3)
    elif button.look in _FACE_AND_INK:
        face, ink = _FACE_AND_INK[button.look]
        x, y = middle(button.box)
        drawing = Sprite(_paint_button, (width + 8, height + 8))
        canvas.stamp(drawing, (x, y), width, height, face, lit)
        canvas.text(button.label, (x, y - 1), min(20, height * 0.46), ink, width - 10)


class Scene(ABC):
    """The window shows a scene until a click or a key gives it a result, which is text."""

    seconds = 0.0  # Its animation takes so long.
    takes_text = False
    help: Sequence[str] = ()
    notice = ""  # This says why the latest answer was not taken.
    escape = QUIT  # The Esc key gives this result.

    def __init__(self, place: str) -> None:
        self.place = place  # Clouds pass between scenes of different places.
        self.buttons: list[Button] = []
        self.fixtures: list[Button] = []  # These buttons work during the animation too.
        self.stops: list[Button] = []  # The arrow keys and Tab go through these buttons.
        self.focus: Button | None = None

    @abstractmethod
    def draw(self, canvas: Canvas, now: Moment) -> None:
        """Draw everything but the buttons."""

    def act(self, value: str) -> str | None:
        """Answer a button. Anything but None ends the scene, and is its result."""
        return value

    def write(self, text: str) -> None:  # noqa: B027 - most scenes have nowhere to write
        """Take typed text."""

    def press(self, key: int, letter: str, shift: bool) -> str | None:
        """Answer a key, as `act` answers a button."""
        if key in _FOCUS_STEPS and self.stops:
            step = _FOCUS_STEPS[key]
            if shift and key == pygame.K_TAB:
                step = -1
            self.move_focus(step)
        elif key in (*ENTER_KEYS, pygame.K_SPACE) and self.focus:
            return self.act(self.focus.value)
        elif letter.strip() and letter.isprintable() and not self.takes_text:
            return _USUAL_SHORTCUTS.get(letter.lower()) or self.shortcut(letter)
        return None

    def shortcut(self, letter: str) -> str | None:
        """Answer a letter that is typed where no text is taken."""
        return None

    def move_focus(self, step: int) -> None:
        if self.focus in self.stops:
            place = self.stops.index(self.focus) + step
            self.focus = self.stops[place % len(self.stops)]
        elif step > 0:
            self.focus = self.stops[0]
        else:
            self.focus = self.stops[-1]

    def offer(self, *buttons: Button) -> None:
        """Make these the scene's buttons, with the first one ready for Enter."""
        self.buttons = list(buttons)
        self.stops = list(buttons)
        self.focus = buttons[0]


# A box to write in, and the keys on the screen that let a mouse write too

ERASE = "\b"
LETTER_KEYS = ("1234567890", "qwertyuiop", "asdfghjkl-", f"zxcvbnm {ERASE}")
NUMBER_KEYS = (f"789{ERASE}", "456/", "123-", "0.")
_LABELS = {ERASE: "Erase", " ": "Space"}
_GAP = 4


def screen_keys(rows: Sequence[str], box: Box) -> list[Button]:
    """Lay out rows that each fill the box's width. Spare room goes to keys with a word on them."""
    left, top, width, height = box
    down = (height + _GAP) / len(rows)
    longest = max(map(len, rows))
    keys = []
    for depth, row in enumerate(rows):
        widened = [key for key in row if key in _LABELS] or list(row)
        spare_columns = longest - len(row)
        x = left
        for key in row:
            columns = 1.0
            if key in widened:
                columns += spare_columns / len(widened)
            across = columns * (width + _GAP) / longest
            place = (x, top + depth * down, across - _GAP, down - _GAP)
            keys.append(Button(place, key, _LABELS.get(key, key.upper()), Look.KEY))
            x += across
    return keys


@dataclass
class Field:
    box: Box
    longest: int
    prompt: str  # This is shown while the box is empty.
    text: str = ""

    def write(self, typed: str) -> None:
        if typed == ERASE:
            self.text = self.text[:-1]
        else:
            longer = self.text + UNSAFE.sub("", typed)
            self.text = longer.lstrip()[: self.longest]

    def draw(self, canvas: Canvas, has_focus: bool, clock: float) -> None:
        left, top, width, height = self.box
        canvas.rect(CREAM, self.box, 6)
        if has_focus:
            canvas.rect(BLUE, self.box, 6, outline=2)
        else:
            canvas.rect(FADED_INK, self.box, 6, outline=1)
        x = left + 11
        y = top + height / 2
        used = canvas.text(self.text, (x, y), 19, INK, width - 24, align=0)
        if not self.text:
            canvas.text(self.prompt, (x + 5, y), 15, (160, 140, 112), width - 28, align=0)
        is_cursor_lit = has_focus and clock % 1 < 0.6
        if is_cursor_lit:
            canvas.rect(INK, (x + used + 1, top + 8, 2, height - 16))
