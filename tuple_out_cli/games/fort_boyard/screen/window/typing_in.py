"""A box to write in, and the keys on the screen that let a mouse write too."""

from collections.abc import Sequence
from dataclasses import dataclass

from tuple_out_cli.core.text import UNSAFE
from tuple_out_cli.games.fort_boyard.screen.window.canvas import Box, Canvas
from tuple_out_cli.games.fort_boyard.screen.window.palette import BLUE, CREAM, FADED_INK, INK
from tuple_out_cli.games.fort_boyard.screen.window.scene import Button, Look

ERASE = "\b"
LETTER_KEYS = ("1234567890", "qwertyuiop", "asdfghjkl-", f"zxcvbnm {ERASE}")
NUMBER_KEYS = (f"789{ERASE}", "456/", "123-", "0.")
_LABELS = {ERASE: "Erase", " ": "Space"}
_GAP = 4


def screen_keys(rows: Sequence[str], box: Box) -> list[Button]:
    """Each row fills the box's width, and a key with a word on it is wider where there is room."""
    left, top, width, height = box
    down, longest = (height + _GAP) / len(rows), max(map(len, rows))
    keys = []
    for depth, row in enumerate(rows):
        wide = [key for key in row if key in _LABELS] or list(row)
        x = left
        for key in row:
            across = (
                (1 + (longest - len(row)) / len(wide) if key in wide else 1)
                * (width + _GAP)
                / longest
            )
            place = (x, top + depth * down, across - _GAP, down - _GAP)
            keys.append(Button(place, key, _LABELS.get(key, key.upper()), Look.KEY))
            x += across
    return keys


@dataclass
class Field:
    box: Box
    longest: int
    prompt: str  # shown while it is empty
    text: str = ""

    def write(self, typed: str) -> None:
        if typed == ERASE:
            self.text = self.text[:-1]
        else:
            self.text = (self.text + UNSAFE.sub("", typed)).lstrip()[: self.longest]

    def draw(self, canvas: Canvas, has_focus: bool, clock: float) -> None:
        left, top, width, height = self.box
        canvas.rect(CREAM, self.box, 6)
        canvas.rect(BLUE if has_focus else FADED_INK, self.box, 6, outline=2 if has_focus else 1)
        at = (left + 11, top + height / 2)
        used = canvas.text(self.text, at, 19, INK, width - 24, align=0)
        if not self.text:
            canvas.text(self.prompt, (at[0] + 5, at[1]), 15, (160, 140, 112), width - 28, align=0)
        if has_focus and clock % 1 < 0.6:
            canvas.rect(INK, (at[0] + used + 1, top + 8, 2, height - 16))
