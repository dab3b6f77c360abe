"""Reading a move. Besides the full notation, it takes the short cuts that have one meaning."""

import contextlib
import re
import unicodedata
from collections.abc import Sequence

from tuple_out_cli.core.cards import DECK, read_card
from tuple_out_cli.core.errors import IllegalMoveError, UnreadableMoveError
from tuple_out_cli.core.text import nearest, quote
from tuple_out_cli.games.quaranta.melds import Meld, make_meld, room
from tuple_out_cli.games.quaranta.moves import Add, Discard, Lay, Move, Swap, Word
from tuple_out_cli.games.quaranta.notation.adding import several_adds
from tuple_out_cli.games.quaranta.notation.meanings import Typed, joker_face, only_number
from tuple_out_cli.games.quaranta.pack import JOKER
from tuple_out_cli.games.quaranta.referee import check, check_held, check_moment, table_meld
from tuple_out_cli.games.quaranta.state import Phase, View

_Kind = Word | type[Lay] | type[Add] | type[Swap] | type[Discard]
_VERBS: dict[str, _Kind] = {
    **{word.value: word for word in Word},
    **{"lay": Lay, "add": Add, "swap": Swap, "discard": Discard},
}
_SHORT = {verb[0]: verb for verb in _VERBS} | {"open": "lay", "meld": "lay"}
_SHORT_NOW = {
    Phase.DRAW: {"d": "draw"},
    Phase.BUY: {"y": "buy", "yes": "buy", "n": "pass", "no": "pass"},
}
_ADVICE = {
    Phase.DRAW: "Type draw or take, or ? for help.",
    Phase.BUY: "Type buy or pass, or ? for help.",
    Phase.PLAY: "Type lay, add, swap or discard with your cards, or ? for help.",
}
_FILLERS = ("to", "on", "in", "meld")


def read_move(text: str, view: View) -> Move:
    """The legal move that the text means."""
    kind, words = _read_line(text, view)
    move: Move
    if isinstance(kind, Word):
        move = _read_word(kind, words, view)
    elif kind is Lay:
        move = Lay(tuple(_read_meld(part.split(), view) for part in " ".join(words).split("/")))
    elif kind is Discard:
        move = Discard(_read_one(words, "discard 9s").card)
    else:
        move = _read_add(words, view) if kind is Add else _read_swap(words, view)
    check(move, view)
    return move


def read_moves(text: str, view: View) -> list[Move]:
    """The moves of a line. Adding several cards is a move for each, and all or none are legal."""
    kind, words = _read_line(text, view)
    if kind is Add:
        words, number = _split_number(words)
        if len(words) > 1:
            return [*several_adds([_read_typed(word) for word in words], number, view)]
    return [read_move(text, view)]


def _read_line(text: str, view: View) -> tuple[_Kind, list[str]]:
    typed = unicodedata.normalize("NFKC", text).replace(",", " ").replace("/", " / ")
    verb, *words = " ".join(typed.split()).replace(" =", "=").replace("= ", "=").split(" ")
    kind = _read_verb(verb.lower(), words, text, view)
    check_moment(kind, view)
    return kind, words


def _read_verb(verb: str, words: Sequence[str], text: str, view: View) -> _Kind:
    short = _SHORT if words else _SHORT | _SHORT_NOW.get(view.phase, {})
    if (full := short.get(verb, verb)) in _VERBS:
        return _VERBS[full]
    problem = f"{quote(text.strip())} is not a move." if verb else "Nothing was typed."
    if view.phase is Phase.PLAY and not words and verb.replace("10", "t").capitalize() in DECK:
        raise UnreadableMoveError(f"{problem} To discard that card, type: d {verb}")
    if len(verb) > 2 and (close := nearest(verb, _VERBS, cutoff=0.7)):
        raise UnreadableMoveError(f"{problem} Did you mean {quote(close[0])}?")
    raise UnreadableMoveError(f"{problem} {_ADVICE[view.phase]}")


def _read_word(word: Word, words: Sequence[str], view: View) -> Word:
    if words and not (word in (Word.TAKE, Word.BUY) and len(words) == 1):
        raise UnreadableMoveError(f"Type {word} by itself.")
    if words and _read_typed(words[0]).card != view.discards[-1]:
        raise IllegalMoveError(f"You can {word} only the top discard, {view.discards[-1]}.")
    return word


def _read_typed(word: str) -> Typed:
    joker = re.fullmatch(r"(?:\*|joker|jk)(?:=(.*))?", word, re.I)
    if joker is None:
        card = read_card(word)
        return Typed(card, card)
    return Typed(JOKER, None if joker[1] is None else read_card(joker[1]))


def _read_one(words: Sequence[str], example: str) -> Typed:
    cards = [_read_typed(word) for word in words]
    if len(cards) != 1:
        raise UnreadableMoveError(f"Name one card{' at a time' if cards else ''}, as in: {example}")
    return cards[0]


def _read_meld(words: Sequence[str], view: View) -> Meld:
    if not words:
        raise UnreadableMoveError(
            f"Name the cards, with / between two melds, as in: lay {view.contract.example}"
        )
    typed = [_read_typed(word) for word in words]
    check_held([each.card for each in typed], view)
    plain = [each.card for each in typed if each.card != JOKER]
    wilds = [each.face for each in typed if each.card == JOKER]
    if not wilds:
        return make_meld(plain)
    if len(wilds) > 1:
        raise IllegalMoveError("A meld holds at most one joker.")
    if wilds[0] is not None:
        return make_meld([*plain, wilds[0]], wilds[0])
    melds = {}
    for face in DECK:
        with contextlib.suppress(IllegalMoveError):
            melds[face] = make_meld([*plain, face], face)
    if not melds:
        raise IllegalMoveError(f"No joker makes a set or a run of {' '.join([*plain, JOKER])}.")
    return melds[joker_face(list(melds), typed)]


def _split_number(words: Sequence[str]) -> tuple[list[str], int | None]:
    words = [word for word in words if word.lower() not in _FILLERS]
    number = re.fullmatch(r"[#\[]?([0-9]{1,4})\]?", words[-1]) if words else None
    return (words[:-1], int(number[1])) if number else (words, None)


def _read_target(words: Sequence[str], example: str, view: View) -> tuple[Typed, int | None]:
    """The card of an add or a swap, and the number of its meld if that was given."""
    words, number = _split_number(words)
    typed = _read_one(words, example)
    check_held([typed.card], view)
    return typed, number


def _read_add(words: Sequence[str], view: View) -> Add:
    (card, face), number = _read_target(words, "add 7d 2", view)
    if number is None:
        fitting = [
            place
            for place, meld in enumerate(view.table, 1)
            if (face in room(meld) if face else room(meld)) and not (card == JOKER and meld.wild)
        ]
        swaps = [place for place, meld in enumerate(view.table, 1) if meld.wild == card]
        number = only_number(fitting or swaps[:1], f"No meld has room for {face or 'a joker'}.")
    if face is None:
        meld = table_meld(number, view)
        if not room(meld):
            raise IllegalMoveError(f"Meld {number}, {meld}, is complete.")
        # Beside another joker no face will do, and the referee says so.
        face = room(meld)[0] if meld.wild else joker_face(room(meld))
    return Add(face, number, card == JOKER)


def _read_swap(words: Sequence[str], view: View) -> Swap:
    (card, _), number = _read_target(words, "swap 6c 2", view)
    if number is None:
        fitting = [place for place, meld in enumerate(view.table, 1) if meld.wild == card]
        number = only_number(fitting, f"No joker on the table stands for {card}.")
    return Swap(card, number)
