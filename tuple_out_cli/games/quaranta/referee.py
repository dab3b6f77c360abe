"""What is legal, judged from the mover's own view so that no refusal gives a card away."""

from collections.abc import Sequence
from functools import lru_cache

from tuple_out_cli.core.cards import Card
from tuple_out_cli.core.errors import IllegalMoveError
from tuple_out_cli.core.text import counted, listed, spelled
from tuple_out_cli.games.quaranta.contracts import check_opening
from tuple_out_cli.games.quaranta.melds import SMALLEST_MELD, Meld, cards_in, room, takes
from tuple_out_cli.games.quaranta.moves import Add, Discard, Lay, Move, Swap, Word
from tuple_out_cli.games.quaranta.pack import JOKER, Cards, is_high
from tuple_out_cli.games.quaranta.state import Phase, View


def check(move: Move, view: View) -> None:
    """Refuse an illegal move, with the rule that it breaks."""
    check_moment(move if isinstance(move, Word) else type(move), view)
    match move:
        case Lay(melds):
            _check_lay(melds, view)
        case Add():
            _check_add(move, view)
        case Swap():
            _check_swap(move, view)
        case Discard(card):
            check_held((card,), view)
            if card not in discardable(view):
                raise IllegalMoveError(f"You cannot discard {_named(card)}: {ban(card, view)}.")


def check_moment(kind: Word | type[Move], view: View) -> None:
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
            problem = (
                f"A turn starts with a card. Type draw, or take for {_named(view.discards[-1])}."
            )
    elif kind in (Word.DRAW, Word.TAKE):
        problem = "You have had this turn's card. Play, or name a card to discard, as in: d 9s"
    elif kind is Word.UNDO:
        if not view.can_undo:
            problem = "There is nothing to undo: only this turn's table plays can be taken back."
    elif kind is not Discard and view.just_opened:
        problem = "Nothing more is played on the turn of opening. Discard, or undo."
    elif kind in (Add, Swap) and not view.is_open:
        terms = view.contract
        problem = f"You must open first. {terms.name} opens with {terms.demand}."
    if problem:
        raise IllegalMoveError(problem)


def check_held(cards: Sequence[Card], view: View) -> None:
    for card in cards:
        if (held := view.hand.count(card)) < cards.count(card):
            if held:
                noun = "joker" if card == JOKER else card
                raise IllegalMoveError(
                    f"You hold only {spelled(held)} {noun}{'s' if held > 1 else ''}."
                )
            raise IllegalMoveError(f"You do not hold {_named(card)}.")


def table_meld(number: int, view: View) -> Meld:
    if not 1 <= number <= len(view.table):
        raise IllegalMoveError(
            f"There is no meld {number}: the table has {counted(len(view.table), 'meld')}."
        )
    return view.table[number - 1]


def check_spare(played: int, view: View) -> None:
    if played >= len(view.hand):
        raise IllegalMoveError("One card must remain in your hand to discard.")


def _check_lay(melds: Sequence[Meld], view: View) -> None:
    cards = cards_in(melds)
    check_held(cards, view)
    if not view.is_open:
        check_opening(melds, view.contract, len(view.hand), view.jokers_open)
    elif any(len(meld.faces) < SMALLEST_MELD for meld in melds):
        raise IllegalMoveError("A new meld needs three cards or more: pairs are for opening only.")
    check_spare(len(cards), view)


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
    if move.face not in room(meld):
        wanted = f"takes only {listed(room(meld), 'or')}" if room(meld) else "is complete"
        raise IllegalMoveError(f"{move.face} does not fit: meld {move.number}, {meld}, {wanted}.")
    check_spare(1, view)


def _check_swap(move: Swap, view: View) -> None:
    check_held((move.card,), view)
    wild = table_meld(move.number, view).wild
    if wild is None:
        raise IllegalMoveError(f"Meld {move.number} holds no joker.")
    if wild != move.card:
        raise IllegalMoveError(f"The joker in meld {move.number} is swapped only for {wild}.")


@lru_cache(64)
def wanted_by(table: tuple[Meld, ...]) -> dict[Card, int]:
    """The cards that fit the table, each with the number of a meld that takes it."""
    numbered = reversed(list(enumerate(table, 1)))
    return {card: number for number, meld in numbered for card in takes(meld)}


def ban(card: Card, view: View) -> str | None:
    """Why a card may not be discarded while there is another that may."""
    if number := wanted_by(view.table).get(card):
        replaces = view.table[number - 1].wild == card
        return f"it could {'replace the joker in' if replaces else 'be added to'} meld {number}"
    if view.contract.high and is_high(card):
        return f"under {view.contract.name}, no J, Q, K or A may go"
    if card == view.taken:
        return "you took it from the discards this turn"
    return None


def discardable(view: View) -> Cards:
    """The different cards that may be discarded."""
    cards = tuple(dict.fromkeys(view.hand))
    return tuple(card for card in cards if ban(card, view) is None) or cards


def _named(card: Card) -> str:
    return "a joker" if card == JOKER else card
