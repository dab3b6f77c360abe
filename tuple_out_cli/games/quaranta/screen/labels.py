"""These write cards and melds within a line of text, and put rows of them beside a caption."""

import re
from collections.abc import Iterable, Sequence

from rich.text import Text

from tuple_out_cli.core.cards import Card
from tuple_out_cli.games.quaranta.cards import JOKER, Meld
from tuple_out_cli.ui import art
from tuple_out_cli.ui.terminal import Terminal, text

JOKER_STYLE = "bold magenta"
_CAPTION_WIDTH = 12  # This holds the indent and the widest caption.
_TEN_IN_NOTATION = r'(?<!")\bT(?=[cdhs]s?\b)'  # What a person typed is quoted, and is left alone.


def card_label(terminal: Terminal, card: Card) -> Text:
    """Write one card. Plain lines keep to the notation, so that any card can be typed back."""
    if card == JOKER:
        return text((JOKER, JOKER_STYLE))
    if terminal.plain:
        return text(card)
    return art.card_label(terminal, card)


def cards_label(terminal: Terminal, cards: Iterable[Card]) -> Text:
    return text(" ").join(card_label(terminal, card) for card in cards)


def face_label(terminal: Terminal, face: Card, is_joker: bool) -> Text:
    """Write a card of a meld, which may be a joker that stands for this face."""
    if is_joker:
        return text((f"{JOKER}=", JOKER_STYLE), card_label(terminal, face))
    return card_label(terminal, face)


def meld_label(terminal: Terminal, meld: Meld) -> Text:
    return text(" ").join(face_label(terminal, face, face == meld.wild) for face in meld.faces)


def melds_label(terminal: Terminal, melds: Iterable[Meld]) -> Text:
    return text(" / ").join(meld_label(terminal, meld) for meld in melds)


def with_tens_as_shown(terminal: Terminal, words: str) -> str:
    """Write any tens among these words as `card_label` does, which is "10" unless it is plain."""
    if terminal.plain:
        return words
    return re.sub(_TEN_IN_NOTATION, "10", words)


def listed_labels(labels: Sequence[Text], last: str) -> Text:
    """List labels as a sentence does, with the word `last` before the final one."""
    if len(labels) <= 1:
        return text(*labels)
    return text(text(", ").join(labels[:-1]), f" {last} ", labels[-1])


def show_row(terminal: Terminal, caption: str, items: Sequence[Text], gap: int = 3) -> None:
    """Show items beside a caption, on as many lines as it takes to keep each of them whole."""
    if terminal.plain:
        terminal.say(f"{caption}: ", text("; ").join(items))
        return
    room = max(terminal.width - _CAPTION_WIDTH, 10)
    lines: list[Text] = []
    for item in items:
        if lines and lines[-1].cell_len + gap + item.cell_len <= room:
            lines[-1] = text(lines[-1], " " * gap, item)
        else:
            lines += item.wrap(terminal.console, room)
    for line in lines:
        line.rstrip()
        terminal.line((f"  {caption}".ljust(_CAPTION_WIDTH), "dim"), line)
        caption = ""
