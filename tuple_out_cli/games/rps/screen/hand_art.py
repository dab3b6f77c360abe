"""Two hands drawn in ASCII, facing each other."""

from collections.abc import Sequence
from typing import NamedTuple

from rich.text import Text

from tuple_out_cli.games.rps.rules import Throw
from tuple_out_cli.ui.terminal import Terminal, text

_HAND_WIDTH = 13
_MIRROR = str.maketrans("/\\()", "\\/)(")
_HANDS: dict[Throw, tuple[str, ...]] = {
    "rock": (
        r"             ",
        r"             ",
        r".-.-.-.-.    ",
        r"| | | | |    ",
        r"|_|_|_|_|\   ",
        r"|  (____  )  ",
        r" \_     _/   ",
    ),
    "paper": (
        r"  .-.-.      ",
        r".-| | |-.    ",
        r"| | | | |    ",
        r"| | | | | .-.",
        r"|       |/ / ",
        r"|         /  ",
        r" \_     _/   ",
    ),
    "scissors": (
        r"  .-.   .-.  ",
        r"   \ \ / /   ",
        r".-.-\ V /    ",
        r"| | |   |    ",
        r"|_|_|___|\   ",
        r"|  (____  )  ",
        r" \_     _/   ",
    ),
}
_WRIST_WIDTH = 11  # captions are centred on the wrist, not on an outstretched thumb
_INDENT, _BETWEEN, _BEFORE_NOTES = "  ", " vs ", "    "
PICTURE_WIDTH = len(_INDENT + _BETWEEN) + 2 * _HAND_WIDTH


class Hand(NamedTuple):
    owner: str
    throw: Throw
    style: str


def show_hands(terminal: Terminal, left: Hand, right: Hand, notes: Sequence[Text]) -> None:
    """The hands over their names, with notes beside them if there is room, else below."""
    room = terminal.width - PICTURE_WIDTH - len(_BEFORE_NOTES)
    beside = all(note.cell_len <= room for note in notes)
    pairs = list(zip(_draw(left), _draw(right, mirrored=True), strict=True))
    for depth, (left_row, right_row) in enumerate(pairs):
        between = _BETWEEN if depth == len(pairs) // 2 else " " * len(_BETWEEN)
        line = text(_INDENT, left_row, (between, "dim"), right_row)
        if beside and 0 <= depth - 2 < len(notes):
            line = text(line, _BEFORE_NOTES, notes[depth - 2])
        line.rstrip()
        if line:
            terminal.line(line)
    if not beside:
        for note in filter(None, notes):
            terminal.say(note, indent=2)


def _draw(hand: Hand, mirrored: bool = False) -> list[Text]:
    rows = [row[::-1].translate(_MIRROR) if mirrored else row for row in _HANDS[hand.throw]]
    captions = [_caption(words, hand.style, mirrored) for words in (hand.throw.upper(), hand.owner)]
    return [*(text((row, hand.style)) for row in rows), *captions]


def _caption(words: str, style: str, mirrored: bool) -> Text:
    caption = text((words, style))
    if caption.cell_len > _WRIST_WIDTH:
        caption.truncate(_WRIST_WIDTH - 2, overflow="crop")
        caption.append("..", style)
    caption.align("center", _WRIST_WIDTH)
    caption.align("right" if mirrored else "left", _HAND_WIDTH)
    return caption
