"""Cards as every card game shows them."""

from rich.text import Text

from tuple_out_cli.games.cards import SUIT_SIGNS, Card, rank_text, suit_of
from tuple_out_cli.screens.terminal import Terminal, text


def suit_sign(terminal: Terminal, card: Card) -> str:
    """The suit's symbol or, in plain mode and narrow encodings, the letter that is typed."""
    return SUIT_SIGNS[suit_of(card)] if terminal.unicode and not terminal.plain else suit_of(card)


def card_style(card: Card) -> str:
    return "bold red" if suit_of(card) in "dh" else "bold"


def card_label(terminal: Terminal, card: Card) -> Text:
    """A card within a line of text, such as 10♥."""
    return text((rank_text(card) + suit_sign(terminal, card), card_style(card)))
