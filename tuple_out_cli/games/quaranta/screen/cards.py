"""Cards with jokers among them: in a line of text, and as a hand of small pictures."""

import re
from collections.abc import Collection, Iterable, Sequence

from rich.text import Text

from tuple_out_cli.core.cards import Card, rank_text
from tuple_out_cli.games.quaranta.melds import Meld
from tuple_out_cli.games.quaranta.pack import JOKER
from tuple_out_cli.ui.art import card_label, card_style, suit_sign
from tuple_out_cli.ui.terminal import NOTICE, Terminal, text

BARRED = "x"
_JOKER_STYLE = "bold magenta"
_NEW_STYLE = NOTICE
_INDENT = 2
_CARD_WIDTH = 4


def label(terminal: Terminal, card: Card) -> Text:
    """Plain lines keep to the notation, so that any card in them can be typed back."""
    if card == JOKER:
        return text((JOKER, _JOKER_STYLE))
    return text(card) if terminal.plain else card_label(terminal, card)


def as_shown(terminal: Terminal, words: str) -> str:
    """Words that name cards in the notation, with their tens written as `label` writes them."""
    return words if terminal.plain else re.sub(r'(?<!")\bT(?=[cdhs]s?\b)', "10", words)


def labels(terminal: Terminal, cards: Iterable[Card]) -> Text:
    return text(" ").join(label(terminal, card) for card in cards)


def wild_label(terminal: Terminal, face: Card) -> Text:
    return text((f"{JOKER}=", _JOKER_STYLE), label(terminal, face))


def meld_label(terminal: Terminal, meld: Meld) -> Text:
    return text(" ").join(
        wild_label(terminal, face) if face == meld.wild else label(terminal, face)
        for face in meld.faces
    )


def show_hand(
    terminal: Terminal,
    groups: Sequence[Sequence[Card]],
    fresh: Sequence[Card],
    barred: Collection[Card],
) -> None:
    """Cards side by side, in rows of even length, with gaps between groups where those fit."""
    unmarked = list(fresh)
    pictures = []
    for group in groups:
        for place, card in enumerate(group):
            if is_new := card in unmarked:
                unmarked.remove(card)
            pictures.append((place == 0, _picture(terminal, card, is_new, card in barred)))
    room = max(terminal.width - _INDENT, _CARD_WIDTH)
    rows = -(-len(pictures) // (room // _CARD_WIDTH))
    length = -(-len(pictures) // rows)
    for first in range(0, len(pictures), length):
        row = pictures[first : first + length]
        gaps = sum(starts_group for starts_group, _ in row[1:])
        gap = " " if len(row) * _CARD_WIDTH + gaps <= room else ""
        for depth in range(len(row[0][1])):
            line = text(
                row[0][1][depth],
                *(text(gap if starts else "", art[depth]) for starts, art in row[1:]),
            )
            line.rstrip()
            if line.plain:
                terminal.line(" " * _INDENT, line)


def _picture(terminal: Terminal, card: Card, is_new: bool, is_barred: bool) -> list[Text]:
    top, side, bottom = map(
        terminal.art, ("╔══╗", "║", "╚══╝") if is_new else ("╭──╮", "│", "╰──╯")
    )
    frame = _NEW_STYLE if is_new else "dim"
    if card == JOKER:
        faces, style = ("Jk", JOKER), _JOKER_STYLE
    else:
        faces, style = (rank_text(card), suit_sign(terminal, card)), card_style(card)
    if is_barred:
        mark = text((f" {BARRED}  ", "bold red"))
    else:
        mark = text(("new " if is_new else "    ", _NEW_STYLE))
    middle = [
        text((side, frame), (face, style), (side, frame))
        for face in (faces[0].ljust(2), faces[1].rjust(2))
    ]
    return [text((top, frame)), *middle, text((bottom, frame)), mark]
