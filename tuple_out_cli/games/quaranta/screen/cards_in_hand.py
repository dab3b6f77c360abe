"""This draws a player's hand of cards on the screen, as small pictures or as one line."""

from collections.abc import Sequence
from itertools import groupby
from math import ceil
from typing import NamedTuple

from rich.text import Text

from tuple_out_cli.core.cards import Card, rank_text, suit_of
from tuple_out_cli.games.quaranta.cards import JOKER, Cards, by_rank, by_suit
from tuple_out_cli.games.quaranta.referee import discardable
from tuple_out_cli.games.quaranta.screen.labels import (
    JOKER_STYLE,
    card_label,
    cards_label,
    show_row,
)
from tuple_out_cli.games.quaranta.state import Phase, View
from tuple_out_cli.ui.art import card_style, suit_sign
from tuple_out_cli.ui.terminal import NOTICE, Terminal, text

_BARRED_MARK = "x"
_INDENT = 2
_CARD_WIDTH = 4


class _Picture(NamedTuple):
    lines: list[Text]
    starts_group: bool  # The card is the first of its suit or its rank.


def show_cards_in_hand(terminal: Terminal, view: View, in_suits: bool) -> None:
    """Show the seat's cards by suit or by rank, and mark the new ones and those that cannot go."""
    hand = by_suit(view.hand) if in_suits else by_rank(view.hand)
    barred: Cards = ()
    if view.phase is Phase.PLAY:
        allowed = discardable(view)
        barred = tuple(card for card in dict.fromkeys(hand) if card not in allowed)
    if terminal.plain:
        show_row(terminal, "Hand", [cards_label(terminal, hand)])
        if view.new_cards:
            show_row(terminal, "New", [cards_label(terminal, view.new_cards)])
        if barred:
            show_row(terminal, "Cannot discard", [cards_label(terminal, barred)])
    elif view.phase is Phase.BUY:  # Offers are many, and pictures would push the story away.
        show_row(terminal, "Hand", [card_label(terminal, card) for card in hand], gap=1)
    else:
        pictures = []
        unmarked = list(view.new_cards)  # Of two twins, only one may be new.
        for group in _grouped(hand, in_suits):
            for place, card in enumerate(group):
                is_new = card in unmarked
                if is_new:
                    unmarked.remove(card)
                lines = _card_picture(terminal, card, is_new, is_barred=card in barred)
                pictures.append(_Picture(lines, starts_group=place == 0))
        _show_pictures(terminal, pictures)
        _show_key_to_marks(terminal, view.new_cards, barred)


def _grouped(hand: Cards, in_suits: bool) -> list[Cards]:
    """Split sorted cards into their suits or their ranks. Jokers are a group of their own."""

    def suit_or_rank(card: Card) -> str:
        if in_suits and card != JOKER:
            return suit_of(card)
        return card[0]

    return [tuple(cards) for _, cards in groupby(hand, suit_or_rank)]


def _card_picture(terminal: Terminal, card: Card, is_new: bool, is_barred: bool) -> list[Text]:
    """Give the lines of one card in its frame, and a line for the mark below it."""
    if is_new:
        frame = ("╔══╗", "║", "╚══╝")
        frame_style = NOTICE
        mark = text(("new ", NOTICE))
    else:
        frame = ("╭──╮", "│", "╰──╯")
        frame_style = "dim"
        mark = text(("    ", NOTICE))
    if is_barred:
        mark = text((f" {_BARRED_MARK}  ", "bold red"))
    if card == JOKER:
        rank = "Jk"
        suit = JOKER
        style = JOKER_STYLE
    else:
        rank = rank_text(card)
        suit = suit_sign(terminal, card)
        style = card_style(card)
    top, side, bottom = [text((terminal.art(piece), frame_style)) for piece in frame]
    return [
        top,
        text(side, (rank.ljust(2), style), side),
        text(side, (suit.rjust(2), style), side),
        bottom,
        mark,
    ]


def _show_pictures(terminal: Terminal, pictures: Sequence[_Picture]) -> None:
    """Show cards side by side, in as few rows as hold them and with the rows evenly long."""
    room = max(terminal.width - _INDENT, _CARD_WIDTH)
    rows = ceil(len(pictures) / (room // _CARD_WIDTH))
    row_length = ceil(len(pictures) / rows)
    for start in range(0, len(pictures), row_length):
        _show_picture_row(terminal, pictures[start : start + row_length], room)


def _show_picture_row(terminal: Terminal, row: Sequence[_Picture], room: int) -> None:
    first, *others = row
    gaps = sum(picture.starts_group for picture in others)
    has_room_for_gaps = len(row) * _CARD_WIDTH + gaps <= room
    for depth, first_line in enumerate(first.lines):
        line = text(first_line)
        for picture in others:
            if picture.starts_group and has_room_for_gaps:
                line.append(" ")
            line.append_text(picture.lines[depth])
        line.rstrip()
        if line.plain:
            terminal.line(" " * _INDENT, line)


def _show_key_to_marks(terminal: Terminal, new_cards: Cards, barred: Cards) -> None:
    key = []
    if barred:
        key.append(text((_BARRED_MARK, "bold red"), (" cannot be discarded", "dim")))
    if set(new_cards) & set(barred):  # The place below such a card is taken by the other mark.
        key.append(text(("new: ", NOTICE), cards_label(terminal, new_cards)))
    terminal.flow(key)
