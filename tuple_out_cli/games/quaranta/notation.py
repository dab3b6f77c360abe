"""This reads moves as people type them, and as saves and records keep them.

Besides the full notation it takes any short cut that has one meaning, and asks about the others.
"""

import contextlib
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from itertools import chain, product
from typing import NamedTuple

from tuple_out_cli.core.cards import DECK, RANKS, Card, read_card, suit_of
from tuple_out_cli.core.errors import IllegalMoveError, UnreadableMoveError
from tuple_out_cli.core.text import listed, nearest, quote, spelled
from tuple_out_cli.games.quaranta.cards import (
    JOKER,
    RUN_ORDER,
    Meld,
    addable_faces,
    extended,
    make_meld,
)
from tuple_out_cli.games.quaranta.referee import (
    MoveKind,
    check_a_card_remains,
    check_held,
    check_is_due,
    check_move,
    table_meld,
)
from tuple_out_cli.games.quaranta.state import Add, Discard, Lay, Move, Phase, Swap, View, Word

_VERBS: dict[str, MoveKind] = {word.value: word for word in Word}
_VERBS |= {"lay": Lay, "add": Add, "swap": Swap, "discard": Discard}
_SHORT_VERBS = {verb[0]: verb for verb in _VERBS if verb != "draw"}
_SHORT_VERBS |= {"open": "lay", "meld": "lay"}
# These hold only in one phase, and only for a word that is alone on its line.
_SHORT_ANSWERS = {
    Phase.DRAW: {"d": "draw"},
    Phase.BUY: {"y": "buy", "yes": "buy", "n": "pass", "no": "pass"},
}
_ADVICE = {
    Phase.DRAW: "Type draw or take, or ? for help.",
    Phase.BUY: "Type buy or pass, or ? for help.",
    Phase.PLAY: "Type lay, add, swap or discard with your cards, or ? for help.",
}
_FILLER_WORDS = ("to", "on", "in", "meld")
_BARE_RANKS = {rank.lower(): rank for rank in RANKS} | {"10": "T"}
_READINGS_LISTED = 6
_MOST_READINGS = 300  # More would take seconds to judge.


class _TypedCard(NamedTuple):
    card: Card
    face: Card | None  # This is None for a joker whose face was not given.


def read_move(text: str, view: View) -> Move:
    """Give the legal move that the text means, or raise a `MoveError` that says why not."""
    kind, words = _read_line(text, view)
    return _read_one_move(kind, words, view)


def read_moves(text: str, view: View) -> Sequence[Move]:
    """Read a line that may add several cards. Each is a move, and all or none are legal."""
    kind, words = _read_line(text, view)
    return _read_each_move(kind, words, view)


def _read_one_move(kind: MoveKind, words: Sequence[str], view: View) -> Move:
    move: Move
    if isinstance(kind, Word):
        move = _read_word_move(kind, words, view)
    elif kind is Lay:
        move = _read_lay(words, view)
    elif kind is Add:
        move = _read_add(words, view)
    elif kind is Swap:
        move = _read_swap(words, view)
    else:
        move = Discard(_read_one_card(words, "discard 9s").card)
    check_move(move, view)
    return move


def _read_each_move(kind: MoveKind, words: Sequence[str], view: View) -> Sequence[Move]:
    if kind is Add:
        card_words, number = _split_off_meld_number(words)
        if len(card_words) > 1:
            return _read_several_adds(card_words, number, view)
    return [_read_one_move(kind, words, view)]


# Words and cards


def _read_line(text: str, view: View) -> tuple[MoveKind, list[str]]:
    """Give the kind of move that a line starts with, and the words after that, with suits."""
    line = unicodedata.normalize("NFKC", text)
    line = line.replace(",", " ").replace("/", " / ")
    line = " ".join(line.split())
    line = line.replace(" =", "=").replace("= ", "=")
    verb, *words = line.split(" ")
    kind = _read_verb(verb.lower(), not words, text, view)
    check_is_due(kind, view)
    if isinstance(kind, Word):
        return kind, words
    return kind, _with_suits(verb.lower(), kind, words, view)


def _read_verb(verb: str, is_alone: bool, text: str, view: View) -> MoveKind:
    full_verb = _SHORT_VERBS.get(verb, verb)
    if is_alone and view.phase in _SHORT_ANSWERS:
        full_verb = _SHORT_ANSWERS[view.phase].get(verb, full_verb)
    if full_verb in _VERBS:
        return _VERBS[full_verb]
    if not verb:
        raise UnreadableMoveError(f"Nothing was typed. {_ADVICE[view.phase]}")
    problem = f"{quote(text.strip())} is not a move."
    is_card = verb in _BARE_RANKS or verb.replace("10", "t").capitalize() in DECK
    if is_card and is_alone and view.phase is Phase.PLAY:
        raise UnreadableMoveError(f"{problem} To discard that card, type: d {verb}")
    if len(verb) > 2:
        close = nearest(verb, _VERBS)
        if close:
            raise UnreadableMoveError(f"{problem} Did you mean {quote(close[0])}?")
    raise UnreadableMoveError(f"{problem} {_ADVICE[view.phase]}")


def _read_card(word: str) -> _TypedCard:
    joker = re.fullmatch(r"(?:\*|joker|jk)(?:=(?P<face>.*))?", word, re.I)
    if joker is None:
        card = read_card(word)
        return _TypedCard(card, card)
    if joker["face"] is None:
        return _TypedCard(JOKER, None)
    return _TypedCard(JOKER, read_card(joker["face"]))


def _read_one_card(words: Sequence[str], example: str) -> _TypedCard:
    cards = [_read_card(word) for word in words]
    if not cards:
        raise UnreadableMoveError(f"Name one card, as in: {example}")
    if len(cards) > 1:
        raise UnreadableMoveError(f"Name one card at a time, as in: {example}")
    return cards[0]


def _read_cards_of_one_meld(words: Sequence[str], view: View) -> list[_TypedCard]:
    typed = [_read_card(word) for word in words]
    cards = [each.card for each in typed]
    check_held(cards, view)
    if cards.count(JOKER) > 1:
        raise IllegalMoveError("A meld holds at most one joker.")
    return typed


def _split_off_meld_number(words: Sequence[str]) -> tuple[list[str], int | None]:
    """Give the words that name cards, and the number of a meld if one follows them."""
    words = [word for word in words if word.lower() not in _FILLER_WORDS]
    if words:
        number = re.fullmatch(r"[#\[]?([0-9]{1,4})\]?", words[-1])
        if number:
            return words[:-1], int(number[1])
    return words, None


# Each kind of move


def _read_word_move(move: Word, words: Sequence[str], view: View) -> Word:
    """Check that nothing follows the move. Only take and buy may name their card."""
    if not words:
        return move
    if move not in (Word.TAKE, Word.BUY) or len(words) > 1:
        raise UnreadableMoveError(f"Type {move} by itself.")
    if _read_card(words[0]).card != view.discards[-1]:
        raise IllegalMoveError(f"You can {move} only the top discard, {view.discards[-1]}.")
    return move


def _read_lay(words: Sequence[str], view: View) -> Lay:
    parts = " ".join(words).split("/")
    return Lay(tuple(_read_meld(part.split(), view) for part in parts))


def _read_meld(words: Sequence[str], view: View) -> Meld:
    if not words:
        raise UnreadableMoveError(
            f"Name the cards, with / between two melds, as in: lay {view.contract.example}"
        )
    typed = _read_cards_of_one_meld(words, view)
    plain = [each.card for each in typed if each.card != JOKER]
    jokers = [each for each in typed if each.card == JOKER]
    if not jokers:
        return make_meld(plain)
    wild = jokers[0].face
    if wild is not None:
        return make_meld([*plain, wild], wild)
    melds = {}
    for face in DECK:
        with contextlib.suppress(IllegalMoveError):
            melds[face] = make_meld([*plain, face], face)
    if not melds:
        raise IllegalMoveError(f"No joker makes a set or a run of {' '.join([*plain, JOKER])}.")
    return melds[_meant_joker_face(list(melds), typed)]


def _read_swap(words: Sequence[str], view: View) -> Swap:
    card_words, number = _split_off_meld_number(words)
    card = _read_one_card(card_words, "swap 6c 2").card
    check_held([card], view)
    if number is None:
        fitting = _melds_whose_joker_is(card, view)
        number = _meant_meld_number(fitting, f"No joker on the table stands for {card}.")
    return Swap(card, number)


def _read_add(words: Sequence[str], view: View) -> Add:
    card_words, number = _split_off_meld_number(words)
    typed = _read_one_card(card_words, "add 7d 2")
    check_held([typed.card], view)
    if number is None:
        fitting = [place for place, meld in enumerate(view.table, 1) if _has_room(meld, typed)]
        if not fitting:  # If a swap was meant, the referee will say how to type it.
            fitting = _melds_whose_joker_is(typed.card, view)[:1]
        number = _meant_meld_number(fitting, f"No meld has room for {typed.face or 'a joker'}.")
    if typed.face is not None:
        return Add(typed.face, number, as_joker=typed.card == JOKER)
    meld = table_meld(number, view)
    faces = addable_faces(meld)
    if not faces:
        raise IllegalMoveError(f"Meld {number}, {meld}, is complete.")
    if meld.wild is not None:  # No face will do beside another joker, as the referee will say.
        return Add(faces[0], number, as_joker=True)
    return Add(_meant_joker_face(faces), number, as_joker=True)


def _has_room(meld: Meld, typed: _TypedCard) -> bool:
    if typed.card == JOKER and meld.wild is not None:
        return False
    if typed.face is None:
        return bool(addable_faces(meld))
    return typed.face in addable_faces(meld)


def _melds_whose_joker_is(card: Card, view: View) -> list[int]:
    return [number for number, meld in enumerate(view.table, 1) if meld.wild == card]


def _read_several_adds(words: Sequence[str], number: int | None, view: View) -> list[Add]:
    """Turn several cards for one meld into single moves, in an order that is legal."""
    typed = _read_cards_of_one_meld(words, view)
    names = listed(each.face or "a joker" for each in typed)
    if number is None:
        numbered = enumerate(view.table, 1)
        fitting = [place for place, meld in numbered if _ways_to_add(typed, meld, place)]
        problem = f"No one meld has room for {names}. Add to each in turn."
        number = _meant_meld_number(fitting, problem)
    meld = table_meld(number, view)
    ways = _ways_to_add(typed, meld, number)
    if not ways:
        for card, face in typed:
            # The referee has a better refusal for a second joker, or for the first one's face.
            if meld.wild is not None and card in (JOKER, meld.wild):
                check_move(Add(face or meld.wild, number, as_joker=card == JOKER), view)
        raise IllegalMoveError(f"{names} do not all fit meld {number}, {meld}.")
    check_a_card_remains(len(typed), view)
    return ways[_meant_joker_face(list(ways), typed)]


def _ways_to_add(typed: Sequence[_TypedCard], meld: Meld, number: int) -> dict[Card, list[Add]]:
    """Give the moves that add all these cards, for each face that their joker could have."""
    joker_faces = DECK
    if all(each.face is not None for each in typed):
        joker_faces = DECK[:1]  # No face is left open, so one try is enough.
    ways = {}
    for wild in joker_faces:
        adds = [Add(face or wild, number, as_joker=card == JOKER) for card, face in typed]
        ordered = _in_playing_order(adds, meld)
        if ordered is not None:
            ways[wild] = ordered
    return ways


def _in_playing_order(adds: Sequence[Add], meld: Meld) -> list[Add] | None:
    """Order the moves so that each fits after the one before, or give None if none does."""
    left = list(adds)
    ordered = []
    while left:
        fitting = [add for add in left if add.face in addable_faces(meld)]
        if not fitting:
            return None
        add = fitting[0]
        if add.as_joker and meld.wild is not None:
            return None
        left.remove(add)
        ordered.append(add)
        meld = extended(meld, add.face, add.as_joker)
    return ordered


# What a short cut leaves unsaid


def _with_suits(verb: str, kind: MoveKind, words: list[str], view: View) -> list[str]:
    """Give each bare rank, as in "lay q q", the one suit that makes the line legal, or ask."""
    card_words = words
    ending = []
    if kind in (Add, Swap) and len(words) > 1:
        card_words, number = _split_off_meld_number(words)
        if number is not None:
            ending = [str(number)]
    has_bare_rank = any(word.lower() in _BARE_RANKS for word in card_words)
    has_too_many = kind in (Swap, Discard) and len(card_words) > 1
    if not has_bare_rank or has_too_many:
        return words
    readings = [line + ending for line in _ways_to_give_suits(card_words, view)]
    fitting = []
    for reading in readings:
        try:
            _read_each_move(kind, reading, view)
        except IllegalMoveError:
            continue
        except UnreadableMoveError:
            pass  # It may yet fit, once its meld or its joker's face is named.
        fitting.append(reading)
    if len(fitting) > 1:
        lines = [" ".join([verb, *reading]) for reading in fitting[:_READINGS_LISTED]]
        if len(fitting) > len(lines):
            lines.append(f"{len(fitting) - len(lines)} more")
        raise UnreadableMoveError(f"Say which suits: {listed(lines, 'or')}.")
    if not readings:
        raise IllegalMoveError(
            f"Your cards make no set or run of {quote(' '.join(card_words))}. A set has different "
            "suits, a run has one, and / goes between two melds."
        )
    return (fitting or readings)[0]  # If none fits, reading the first says what rule it breaks.


def _ways_to_give_suits(words: Sequence[str], view: View) -> list[list[str]]:
    """List the different ways to put held cards for the bare ranks among these words.

    Hopeless and repeated ways are dropped at each word, since a long line has millions.
    """
    _check_ranks_held(words, view)
    lines: list[list[str]] = [[]]
    for word in [*words, "/"]:
        choices = [word]
        if word.lower() in _BARE_RANKS:
            rank = _BARE_RANKS[word.lower()]
            choices = [card for card in DECK if card[0] == rank and card in view.hand]
        different: dict[str, list[str]] = {}
        for line, choice in product(lines, choices):
            longer = [*line, choice]
            *finished, last = _cards_by_meld(longer)
            is_held = Counter(chain(*finished, last)) <= Counter(view.hand)
            if is_held and _may_share_a_meld(last):
                different.setdefault(str([sorted(finished), last]), longer)
        lines = list(different.values())
        if len(lines) > _MOST_READINGS:
            raise UnreadableMoveError("That can be read in too many ways. Say some of the suits.")
    return [line[:-1] for line in lines]


def _check_ranks_held(words: Sequence[str], view: View) -> None:
    named = [word for word in words if word != "/" and word.lower() not in _BARE_RANKS]
    check_held([_read_card(word).card for word in named], view)
    for word, wanted in Counter(map(str.lower, words)).items():
        held = sum(card[0] == _BARE_RANKS.get(word) for card in view.hand)
        if word in _BARE_RANKS and held < wanted:
            how_many = f"only {spelled(held)}" if held else "no"
            raise IllegalMoveError(f"You hold {how_many} {word.upper()}.")


def _cards_by_meld(words: Sequence[str]) -> list[list[Card]]:
    melds = [part.split() for part in " ".join(words).split("/")]
    return [sorted(_read_card(word).card for word in meld) for meld in melds]


def _may_share_a_meld(cards: Sequence[Card]) -> bool:
    plain = [card for card in cards if card != JOKER]
    ranks = {card[0] for card in plain}
    suits = {suit_of(card) for card in plain}
    return len(set(plain)) == len(plain) and (len(ranks) <= 1 or len(suits) == 1)


def _meant_joker_face(faces: Sequence[Card], typed: Sequence[_TypedCard] = ()) -> Card:
    """Say which of the faces that fit a joker is meant, or ask.

    The joker's place in the line only chooses among several faces, so a line with one meaning
    keeps it in any order.
    """
    in_place = []
    for face in faces:
        as_typed = [each.face or face for each in typed]
        if _is_run_in_order(as_typed):
            in_place.append(face)
    meant = in_place or faces
    if len(meant) > 1:
        choices = listed((f"{JOKER}={face}" for face in meant), "or")
        raise UnreadableMoveError(f"Say which card the joker stands for: write {choices}.")
    return meant[0]


def _is_run_in_order(faces: Sequence[Card]) -> bool:
    """Say whether the faces go up or down through one suit without a gap."""
    suits = {suit_of(face) for face in faces}
    ranks = "".join(face[0] for face in faces)
    return len(suits) == 1 and (ranks in RUN_ORDER or ranks[::-1] in RUN_ORDER)


def _meant_meld_number(fitting: Sequence[int], problem_if_none: str) -> int:
    if not fitting:
        raise IllegalMoveError(problem_if_none)
    if len(fitting) > 1:
        raise UnreadableMoveError(f"End with the number of the meld: {listed(fitting, 'or')}.")
    return fitting[0]
