"""This draws dice and cards in text, as every game shows them, and makes pictures move."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from rich.control import Control
from rich.segment import ControlType
from rich.text import Text

from tuple_out_cli.core.cards import SUIT_SIGNS, Card, rank_text, suit_of
from tuple_out_cli.core.chance import splitmix
from tuple_out_cli.ui.screen import Station
from tuple_out_cli.ui.terminal import Terminal, text

Picture = Sequence[Text]  # These are its lines.

DIE_WIDTH = 9
MOST_PIPS = 6
_DIE_HEIGHT = 5
_FRAME_SECONDS = 0.06
_FRAMES_IN_A_BEAT = 8  # A quick pace hurries the frames too, but a slow one does not drag them.
_FIREWORK_FRAMES = 12
_SPARK_COLOURS = ("yellow", "magenta", "cyan", "green", "red")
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
    is_numbered: bool = True  # A die that is still in the air has no value to read.


FREE = Look("╭╮╰╯─│", "", "bold")
TUMBLING = Look("╭╮╰╯─│", "", "dim", is_numbered=False)
FIXED = Look("╔╗╚╝═║", "FIXED", "bold blue")
OUT = Look("┏┓┗┛━┃", "OUT", "bold red")


def _draw_die(face: int, look: Look, pips: bool) -> list[str]:
    top_left, top_right, bottom_left, bottom_right, across, down = tuple(look.frame)
    middle = ("", str(face), "")
    label = look.label
    if pips:
        middle = _PIPS[face]
    if pips and look.is_numbered:
        label = f"{face} {label}" if label else f" {face} "
    title = " new " if look.is_new else ""
    return [
        top_left + title.center(DIE_WIDTH - 2, across) + top_right,
        *(down + row.center(DIE_WIDTH - 2) + down for row in middle),
        bottom_left + label.center(DIE_WIDTH - 2, across) + bottom_right,
    ]


def draw_dice(
    terminal: Terminal, dice: Sequence[tuple[int, Look]], pips: bool, margin: int = 2
) -> list[Text]:
    """Give the lines of a picture of dice, in as many rows as they need."""
    per_row = max(1, (terminal.width - 1) // (DIE_WIDTH + 1))
    lines = []
    for start in range(0, len(dice), per_row):
        row = dice[start : start + per_row]
        drawn = [(_draw_die(face, look, pips), look.style) for face, look in row]
        for depth in range(_DIE_HEIGHT):
            slices = [text((terminal.art(die[depth]), style)) for die, style in drawn]
            lines.append(text(" " * margin, text(" ").join(slices)))
    return lines


def show_dice(
    terminal: Terminal, dice: Sequence[tuple[int, Look]], pips: bool, notes: Sequence[Text] = ()
) -> None:
    """Draw dice. Notes go beside them if they fit, or else below."""
    room = terminal.width - 4 - len(dice) * (DIE_WIDTH + 1)
    beside = len(notes) < _DIE_HEIGHT and all(note.cell_len <= room for note in notes)
    for depth, line in enumerate(draw_dice(terminal, dice, pips)):
        if beside and 0 < depth <= len(notes):
            terminal.line(line, "   ", notes[depth - 1])
        else:
            terminal.line(line)
    if not beside:
        for note in notes:
            terminal.say(note, indent=2)


def animate(station: Station, frames: Iterable[Picture]) -> None:
    """Show each frame for an instant, and leave the screen as it was.

    Nothing is shown, and no time is taken, unless somebody is there to watch at a leisurely pace.
    """
    terminal = station.terminal
    console = terminal.console
    can_redraw = terminal.is_tty and not terminal.plain and not console.is_dumb_terminal
    if not (can_redraw and station.pace and station.lines.is_live):
        return
    rub_out_line = Control((ControlType.CURSOR_UP, 1), (ControlType.ERASE_IN_LINE, 2))
    with station.lines.unechoed():  # An echoed Enter would move the cursor from under the frame.
        for frame in frames:
            # A line that has wrapped, or scrolled off the screen, could not be rubbed out.
            if len(frame) >= console.height or any(line.cell_len > console.width for line in frame):
                return
            for line in frame:
                terminal.line(line)
            try:
                station.wait(min(_FRAME_SECONDS, station.pace / _FRAMES_IN_A_BEAT))
            finally:  # A phone's undo may break in.
                console.control(*[rub_out_line] * len(frame))


def fireworks(terminal: Terminal, sentence: str) -> Iterator[Picture]:
    """Give frames in which stars spread out above and below a sentence."""
    words = text((sentence, "bold green")).wrap(terminal.console, terminal.width - 4)
    middle = [text("    ", line) for line in words]
    for frame in range(1, _FIREWORK_FRAMES + 1):
        reach = terminal.width * frame // _FIREWORK_FRAMES
        yield [_sparks(terminal, reach, frame), *middle, _sparks(terminal, reach, -frame)]


def _sparks(terminal: Terminal, length: int, pattern: int) -> Text:
    """Scatter stars and dots along a line. Each number gives a pattern of its own."""
    line = Text()
    for column in range(length):
        luck = splitmix(pattern, column + 1)
        colour = _SPARK_COLOURS[luck % len(_SPARK_COLOURS)]
        line.append(terminal.art("★·    "[luck % 6]), colour)
    return line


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
