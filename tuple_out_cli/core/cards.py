"""A playing card is written as a rank and a suit: `Ah`, `Td`, `2c`."""

import re

from tuple_out_cli.core.errors import UnreadableMoveError
from tuple_out_cli.core.text import quote

Card = str
RANKS = "23456789TJQKA"
SUITS = "cdhs"
SUIT_SIGNS = dict(zip(SUITS, "♣♦♥♠", strict=True))
DECK = tuple(rank + suit for suit in SUITS for rank in RANKS)
# People paste cards from the screen, or type a suit as an emoji.
_SIGNS_AS_LETTERS = str.maketrans("♣♦♥♠♧♢♡♤", SUITS * 2, "\ufe0e\ufe0f")


def rank_of(card: Card) -> int:
    """Give a number from 2 for a two to 14 for an ace."""
    return RANKS.index(card[0]) + 2


def suit_of(card: Card) -> str:
    return card[1]


def rank_text(card: Card) -> str:
    """Give the rank as it is printed on a card."""
    return card[0].replace("T", "10")


def read_card(text: str) -> Card:
    """Read the card that a person typed, in any letter case. `10h` is `Th`."""
    typed = text.strip().lower().translate(_SIGNS_AS_LETTERS)
    found = re.fullmatch(r"(10|[2-9tjqka])([cdhs])", typed)
    if found is None:
        raise UnreadableMoveError(
            f"{quote(text)} is not a card. Write its rank, then c, d, h or s, as in 7d or Qs."
        )
    return found[1].replace("10", "t").upper() + found[2]
