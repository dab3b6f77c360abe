"""Turning several cards for one meld into single moves, in an order that is legal."""

from collections.abc import Sequence

from tuple_out_cli.core.cards import DECK, Card
from tuple_out_cli.core.errors import IllegalMoveError
from tuple_out_cli.core.text import listed
from tuple_out_cli.games.quaranta.melds import Meld, grown, room
from tuple_out_cli.games.quaranta.moves import Add
from tuple_out_cli.games.quaranta.notation.meanings import Typed, joker_face, only_number
from tuple_out_cli.games.quaranta.pack import JOKER
from tuple_out_cli.games.quaranta.referee import check, check_held, check_spare, table_meld
from tuple_out_cli.games.quaranta.state import View


def several_adds(typed: Sequence[Typed], number: int | None, view: View) -> list[Add]:
    cards = [each.card for each in typed]
    check_held(cards, view)
    if cards.count(JOKER) > 1:
        raise IllegalMoveError("A meld holds at most one joker.")
    names = listed(each.face or "a joker" for each in typed)
    if number is None:
        fitting = [place for place, meld in enumerate(view.table, 1) if _ways(typed, meld, place)]
        number = only_number(fitting, f"No one meld has room for {names}. Add to each in turn.")
    meld = table_meld(number, view)
    if not (ways := _ways(typed, meld, number)):
        for card, face in typed:
            if meld.wild is not None and card in (JOKER, meld.wild):
                check(Add(face or meld.wild, number, card == JOKER), view)  # refuses, and says why
        raise IllegalMoveError(f"{names} do not all fit meld {number}, {meld}.")
    check_spare(len(cards), view)
    return ways[joker_face(list(ways), typed)]


def _ways(typed: Sequence[Typed], meld: Meld, number: int) -> dict[Card, list[Add]]:
    """The moves for each card that an undeclared joker could be. With none, there is one way."""
    ways = {}
    for wild in DECK if any(each.face is None for each in typed) else DECK[:1]:
        adds = [Add(face or wild, number, card == JOKER) for card, face in typed]
        if ordered := _in_playing_order(adds, meld):
            ways[wild] = ordered
    return ways


def _in_playing_order(adds: Sequence[Add], meld: Meld) -> list[Add] | None:
    left, ordered = list(adds), []
    while left:
        add = next((add for add in left if add.face in room(meld)), None)
        if add is None or (add.as_joker and meld.wild is not None):
            return None
        left.remove(add)
        ordered.append(add)
        meld = grown(meld, add.face, add.as_joker)
    return ordered
