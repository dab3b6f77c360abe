"""This module reads what people type: moves and dice."""

import re
import unicodedata
from collections.abc import Sequence

from tuple_out_cli.core.errors import UnreadableMoveError
from tuple_out_cli.core.text import counted, plain_typing, quote
from tuple_out_cli.games.tuple_out.rules import STOP, Dice, Hand, Move, Rules, kept_dice
from tuple_out_cli.games.tuple_out.wording import name_faces

_REROLL = re.compile(r"(?:re-?roll|roll|r)(?![a-z])\s*")


def read_move(text: str, hand: Hand, rules: Rules) -> Move:
    """Give the legal move that the text means, or raise a `MoveError` that says why not."""
    typed = unicodedata.normalize("NFKC", text).strip().lower()
    if typed in ("s", "stop"):
        return STOP
    if _REROLL.fullmatch(typed):
        return hand.free
    verb = _REROLL.match(typed)
    if verb:
        typed = typed[verb.end() :]
    values = read_numbers(typed, rules.faces)
    if values is None:
        problem = "Nothing was typed"
        if typed:
            problem = f"{quote(text.strip())} is not a move"
        raise UnreadableMoveError(f"{problem}. Type s to stop, r to re-roll, or ? for help.")
    move = tuple(sorted(values))
    kept_dice(hand, move, rules)  # This refuses an illegal move.
    return move


def write_move(move: Move) -> str:
    """Give text that `read_move` turns back into the move."""
    if not move:
        return "s"
    return " ".join(["r", *map(str, move)])


def read_dice(text: str, dice: int, rules: Rules) -> Dice:
    """Read the values of exactly so many dice."""
    values = read_numbers(text, rules.faces)
    if values is None or len(values) != dice:
        example = " ".join(str(rules.faces[index % len(rules.faces)]) for index in range(dice))
        raise UnreadableMoveError(
            f"Give {counted(dice, 'value')}, one for each die, as in {example}."
        )
    check_faces(values, rules)
    return tuple(sorted(values))


def read_numbers(text: str, faces: Dice) -> list[int] | None:
    """Read the face values in "1 3" or "1,3", or in "13" where no face has two digits."""
    words = plain_typing(text).replace(",", " ").split()
    if not words or not all(re.fullmatch(r"[0-9]{1,10}", word) for word in words):
        return None
    if faces[-1] < 10:
        return [int(digit) for digit in "".join(words)]
    return [int(word) for word in words]


def check_faces(values: Sequence[int], rules: Rules) -> None:
    """Refuse any value that no die can show."""
    for value in values:
        if value not in rules.faces:
            raise UnreadableMoveError(f"No die has a {value}: the faces are {name_faces(rules)}.")
