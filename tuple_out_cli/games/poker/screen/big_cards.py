"""Five cards side by side, drawn in text."""

from collections.abc import Sequence

from rich.text import Text

from tuple_out_cli.core.cards import Card, rank_text, suit_of
from tuple_out_cli.games.poker.hands import HAND_SIZE, Hold
from tuple_out_cli.ui.art import suit_sign
from tuple_out_cli.ui.terminal import Terminal, text

LARGE, SMALL = 7, 3  # the width inside a card's frame
_FACES = {  # * stands for the suit
    "A": ("", "( * )", ""),
    "2": ("*", "", "*"),
    "3": ("*", "*", "*"),
    "4": ("*   *", "", "*   *"),
    "5": ("*   *", "*", "*   *"),
    "6": ("*   *", "*   *", "*   *"),
    "7": ("*   *", "* * *", "*   *"),
    "8": ("* * *", "*   *", "* * *"),
    "9": ("* * *", "* * *", "* * *"),
    "T": ("* * *", "* * * *", "* * *"),
    "J": ("_/\\_,", "(o o)", "/ * \\"),
    "Q": (".oOo.", "(o o)", "/ * \\"),
    "K": ("\\VVV/", "(o o)", "/ * \\"),
}
_FRAME, _HELD_FRAME = "╭╮╰╯─│", "╔╗╚╝═║"
# Numbered colours, because a terminal's theme may make its named white a grey, or its red a pink.
_RED, _BLACK = "bold color(160) on color(231)", "bold color(16) on color(231)"


def row_width(inner: int) -> int:
    return HAND_SIZE * (inner + 3) - 1


def draw_cards(
    terminal: Terminal, cards: Sequence[Card | None], inner: int, hold: Hold = ()
) -> list[Text]:
    """The lines of a row of cards, where None lies face down. A held card has a double frame."""
    drawn = [_draw_card(terminal, card, inner, place in hold) for place, card in enumerate(cards)]
    return [text(" ").join(pieces) for pieces in zip(*drawn, strict=True)]


def captions(words: Sequence[Text], inner: int) -> Text:
    """A line with one word under each card."""
    centred = [word.copy() for word in words]
    for word in centred:
        word.align("center", inner + 2)
    return text(" ").join(centred)


def _draw_card(terminal: Terminal, card: Card | None, inner: int, held: bool) -> list[Text]:
    frame = terminal.art(_HELD_FRAME if held else _FRAME)
    top_left, top_right, bottom_left, bottom_right, across, down = tuple(frame)
    edge = "bold yellow" if held else ""
    if card is None:
        rows, ink = [terminal.art("░" * inner)] * (5 if inner == LARGE else 3), "blue"
    else:
        rows = _face(rank_text(card), suit_sign(terminal, card), _FACES[card[0]], inner)
        ink = _RED if suit_of(card) in "dh" else _BLACK
    return [
        text((top_left + across * inner + top_right, edge)),
        *(text((down, edge), (row, ink), (down, edge)) for row in rows),
        text((bottom_left + across * inner + bottom_right, edge)),
    ]


def _face(rank: str, sign: str, picture: Sequence[str], inner: int) -> list[str]:
    middle = (row.replace("*", sign).center(inner) for row in (picture if inner == LARGE else [""]))
    return [(rank + sign).ljust(inner), *middle, (rank + sign).rjust(inner)]
