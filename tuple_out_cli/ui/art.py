"""This draws dice and cards in text, as every game shows them."""

from collections.abc import Sequence
from typing import NamedTuple

from rich.text import Text

from tuple_out_cli.core.cards import SUIT_SIGNS, Card, rank_text, suit_of
from tuple_out_cli.ui.terminal import Terminal, text

DIE_WIDTH = 9
MOST_PIPS = 6
_PIPS = (
    ("     ", "     ", "     "),
    ("     ", "  ●  ", "     "),
    ("●    ", "     ", "    ●"),
    ("●    ", "  ●  ", "    ●"),
    ("●   ●", "     ", "●   ●"),
    ("●   ●", "  ●  ", "●   ●"),
    ("●   ●", "●   ●", "●   ●"),
)


class Look(NamedTuple):
    """A die's frame and label differ with its state, so that colour is never the only sign."""

    frame: str  # This has the four corners, the horizontal and the vertical.
    label: str
    style: str
    is_new: bool = False  # It was just thrown, beside others that were kept.


FREE = Look("╭╮╰╯─│", "", "bold")
FIXED = Look("╔╗╚╝═║", "FIXED", "bold blue")
OUT = Look("┏┓┗┛━┃", "OUT", "bold red")


def _draw_die(face: int, look: Look, pips: bool) -> list[str]:
    top_left, top_right, bottom_left, bottom_right, across, down = tuple(look.frame)
    middle = ("", str(face), "")
    label = look.label
    if pips:
        middle = _PIPS[face]
        label = f"{face} {label}" if label else f" {face} "
    title = " new " if look.is_new else ""
    return [
        top_left + title.center(DIE_WIDTH - 2, across) + top_right,
        *(down + row.center(DIE_WIDTH - 2) + down for row in middle),
        bottom_left + label.center(DIE_WIDTH - 2, across) + bottom_right,
    ]


def show_dice(
    terminal: Terminal, dice: Sequence[tuple[int, Look]], pips: bool, notes: Sequence[Text] = ()
) -> None:
    """Draw dice in as many rows as they need. Notes go beside them if they fit, or else below."""
    per_row = max(1, (terminal.width - 1) // (DIE_WIDTH + 1))
    room = terminal.width - 4 - len(dice) * (DIE_WIDTH + 1)
    beside = len(notes) <= 4 and all(note.cell_len <= room for note in notes)
    for start in range(0, len(dice), per_row):
        row = dice[start : start + per_row]
        drawn = [(_draw_die(face, look, pips), look.style) for face, look in row]
        for depth in range(5):
            line = text(" ", *((" " + terminal.art(die[depth]), style) for die, style in drawn))
            if beside and 0 < depth <= len(notes):
                line = text(line, "   ", notes[depth - 1])
            terminal.line(line)
    if not beside:
        for note in notes:
            terminal.say(note, indent=2)


def suit_sign(terminal: Terminal, card: Card) -> str:
    """Give the suit's symbol or, in plain mode and narrow encodings, the letter that is typed."""
    if terminal.unicode and not terminal.plain:
        return SUIT_SIGNS[suit_of(card)]
    return suit_of(card)


def card_style(card: Card) -> str:
    return "bold red" if suit_of(card) in "dh" else "bold"


def card_label(terminal: Terminal, card: Card) -> Text:
    """Write a card within a line of text, such as 10♥."""
    return text((rank_text(card) + suit_sign(terminal, card), card_style(card)))
