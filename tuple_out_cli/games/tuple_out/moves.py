"""Moves as people type them."""

import re
import unicodedata

from tuple_out_cli.core.errors import UnreadableMoveError
from tuple_out_cli.core.text import plain_typing, quote
from tuple_out_cli.games.tuple_out.rules import STOP, Dice, Hand, Move, Rules, kept_dice

_REROLL = re.compile(r"(?:re-?roll|roll|r)(?![a-z])\s*")


def read_move(text: str, hand: Hand, rules: Rules) -> Move:
    """The legal move that the text means."""
    typed = unicodedata.normalize("NFKC", text).strip().lower()
    if typed in ("s", "stop"):
        return STOP
    if _REROLL.fullmatch(typed):
        return hand.free
    verb = _REROLL.match(typed)
    values = read_numbers(typed[verb.end() :] if verb else typed, rules.faces)
    if values is None:
        problem = f"{quote(text.strip())} is not a move" if typed else "Nothing was typed"
        raise UnreadableMoveError(f"{problem}. Type s to stop, r to re-roll, or ? for help.")
    move = tuple(sorted(values))
    kept_dice(hand, move, rules)
    return move


def write_move(move: Move) -> str:
    return " ".join(["r", *map(str, move)]) if move else "s"


def read_numbers(text: str, faces: Dice) -> list[int] | None:
    """The face values in "1 3" or "1,3", or in "13" where no face has two digits."""
    words = plain_typing(text).replace(",", " ").split()
    if not words or not all(re.fullmatch(r"[0-9]{1,10}", word) for word in words):
        return None
    if faces[-1] < 10:
        return [int(digit) for digit in "".join(words)]
    return [int(word) for word in words]
