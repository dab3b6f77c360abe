"""The referee says what is legal, from the mover's own view so that no refusal gives a card away.

Each `check_` function raises `IllegalMoveError` with the rule that is broken.
"""

from collections.abc import Sequence
from functools import lru_cache

from tuple_out_cli.core.cards import Card
from tuple_out_cli.core.errors import IllegalMoveError
from tuple_out_cli.core.text import counted, listed, spelled
from tuple_out_cli.games.quaranta.cards import (
    JOKER,
    SMALLEST_MELD,
    Cards,
    Meld,
    addable_faces,
    cards_in,
    cards_that_fit,
    is_high,
)
from tuple_out_cli.games.quaranta.rules import FLUSH_LENGTH, FORTY, FORTY_POINTS, STRAIGHT_FLUSH
from tuple_out_cli.games.quaranta.state import Add, Discard, Lay, Move, Phase, Swap, View, Word

MoveKind = Word | type[Lay] | type[Add] | type[Swap] | type[Discard]


def check_move(move: Move, view: View) -> None:
    """Refuse any move that the view's seat may not make now."""
    if isinstance(move, Word):
        check_is_due(move, view)
        return
    check_is_due(type(move), view)
    match move:
        case Lay(melds):
            _check_lay(melds, view)
        case Add():
            _check_add(move, view)
        case Swap():
            _check_swap(move, view)
        case Discard(card):
            _check_discard(card, view)


def check_is_due(kind: MoveKind, view: View) -> None:
    """Refuse a kind of move that is not due now, whichever cards it would name."""
    problem = None
    if view.phase is Phase.BUY:
        if kind not in (Word.BUY, Word.PASS):
            problem = f"It is not your turn, but {view.discards[-1]} is for sale. Type buy or pass."
    elif kind in (Word.BUY, Word.PASS):
        due = "draw or take" if view.phase is Phase.DRAW else "a play or a discard"
        problem = f"Nothing is for sale in your own turn. Type {due}."
    elif view.phase is Phase.DRAW:
        if kind not in (Word.DRAW, Word.TAKE):
            top = _card_name(view.discards[-1])
            problem = f"A turn starts with a card. Type draw, or take for {top}."
    elif kind in (Word.DRAW, Word.TAKE):
        problem = "You have had this turn's card. Play, or name a card to discard, as in: d 9s"
    elif kind is Word.UNDO:
        if not view.can_undo:
            problem = "There is nothing to undo: only this turn's table plays can be taken back."
    elif kind is not Discard and view.just_opened:
        problem = "Nothing more is played on the turn of opening. Discard, or undo."
    elif kind in (Add, Swap) and not view.is_open:
        problem = f"You must open first. {view.contract.name} opens with {view.contract.demand}."
    if problem:
        raise IllegalMoveError(problem)


def check_held(cards: Sequence[Card], view: View) -> None:
    """Refuse cards that are not all in the seat's hand."""
    for card in cards:
        copies = view.hand.count(card)
        if copies == 0:
            raise IllegalMoveError(f"You do not hold {_card_name(card)}.")
        if copies < cards.count(card):
            noun = "joker" if card == JOKER else card
            if copies > 1:
                noun += "s"
            raise IllegalMoveError(f"You hold only {spelled(copies)} {noun}.")


def check_a_card_remains(cards_played: int, view: View) -> None:
    if cards_played >= len(view.hand):
        raise IllegalMoveError("One card must remain in your hand to discard.")


def table_meld(number: int, view: View) -> Meld:
    """Give the meld that has this number on the table, or refuse the number."""
    if not 1 <= number <= len(view.table):
        raise IllegalMoveError(
            f"There is no meld {number}: the table has {counted(len(view.table), 'meld')}."
        )
    return view.table[number - 1]


def _card_name(card: Card) -> str:
    return "a joker" if card == JOKER else card


# Table plays


def _check_lay(melds: Sequence[Meld], view: View) -> None:
    cards = cards_in(melds)
    check_held(cards, view)
    if not view.is_open:
        contract = view.contract
        problem = _opening_problem(melds, view)
        if problem:
            raise IllegalMoveError(f"{contract.name} opens with {contract.demand}. {problem}.")
    elif any(len(meld.faces) < SMALLEST_MELD for meld in melds):
        raise IllegalMoveError("A new meld needs three cards or more: pairs are for opening only.")
    check_a_card_remains(len(cards), view)


def _opening_problem(melds: Sequence[Meld], view: View) -> str | None:
    """Say why these melds are not exactly the seat's contract, or give None if they are."""
    contract = view.contract
    sizes = sorted((len(meld.faces) for meld in melds), reverse=True)
    inexact = f"Lay exactly that, as in: lay {contract.example}"
    if any(meld.wild for meld in melds) and not view.may_open_with_jokers:
        return "This opening may hold no joker"
    if contract.set_sizes:
        if tuple(sizes) != contract.set_sizes or not all(meld.is_set for meld in melds):
            return inexact
        first_cards = [meld.faces[0] for meld in melds]
        ranks = {card[0] for card in first_cards}
        if len(ranks) < len(melds):
            return "The two must be of different ranks"
        if contract.needs_high_set and not any(map(is_high, first_cards)):
            return "These cards are too low"
    elif contract is STRAIGHT_FLUSH:
        if sizes != [FLUSH_LENGTH]:
            return inexact
    elif min(sizes) < SMALLEST_MELD:
        return "A pair is too short"
    elif contract is FORTY:
        worth = sum(meld.worth for meld in melds)
        if worth < FORTY_POINTS:
            return f"These cards are worth only {worth}"
    else:
        left = len(view.hand) - sum(sizes)
        if left > 1:
            return f"This leaves {counted(left, 'card')}"
    return None


def _check_add(move: Add, view: View) -> None:
    check_held((move.card,), view)
    meld = table_meld(move.number, view)
    if move.as_joker and meld.wild is not None:
        raise IllegalMoveError(f"A meld holds at most one joker, and meld {move.number} has one.")
    if move.face == meld.wild:
        raise IllegalMoveError(
            f"The joker in meld {move.number} stands for {move.face}. "
            f"To take it, type: {Swap(move.face, move.number)}"
        )
    faces = addable_faces(meld)
    if move.face not in faces:
        reason = "is complete"
        if faces:
            reason = f"takes only {listed(faces, 'or')}"
        raise IllegalMoveError(f"{move.face} does not fit: meld {move.number}, {meld}, {reason}.")
    check_a_card_remains(1, view)


def _check_swap(move: Swap, view: View) -> None:
    check_held((move.card,), view)
    wild = table_meld(move.number, view).wild
    if wild is None:
        raise IllegalMoveError(f"Meld {move.number} holds no joker.")
    if wild != move.card:
        raise IllegalMoveError(f"The joker in meld {move.number} is swapped only for {wild}.")


# Discards


def _check_discard(card: Card, view: View) -> None:
    check_held((card,), view)
    reason = _why_barred(card, view)
    if reason and card not in discardable(view):
        raise IllegalMoveError(f"You cannot discard {_card_name(card)}: {reason}.")


def discardable(view: View) -> Cards:
    """Give the different cards that may be discarded. When every card is barred, any may go."""
    cards = tuple(dict.fromkeys(view.hand))
    allowed = tuple(card for card in cards if _why_barred(card, view) is None)
    return allowed or cards


def _why_barred(card: Card, view: View) -> str | None:
    number = wanted_by_table(view.table).get(card)
    if number is not None:
        if view.table[number - 1].wild == card:
            return f"it could replace the joker in meld {number}"
        return f"it could be added to meld {number}"
    if view.contract.needs_high_set and is_high(card):
        return f"under {view.contract.name}, no J, Q, K or A may go"
    if card == view.taken:
        return "you took it from the discards this turn"
    return None


@lru_cache(64)
def wanted_by_table(table: tuple[Meld, ...]) -> dict[Card, int]:
    """Give the cards that fit the table, each with the number of the first meld that takes it.

    The latest meld's cards come first, which is the order in which a hint names them.
    """
    wanted = {}
    for number in range(len(table), 0, -1):
        for card in cards_that_fit(table[number - 1]):
            wanted[card] = number
    return wanted
