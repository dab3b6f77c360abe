"""Listing the moves of a position."""

from tuple_out_cli.games.quaranta.moves import Discard, Lay, Move, Word
from tuple_out_cli.games.quaranta.openings import openings
from tuple_out_cli.games.quaranta.plays import adds, swaps
from tuple_out_cli.games.quaranta.referee import discardable
from tuple_out_cli.games.quaranta.search import melds_in
from tuple_out_cli.games.quaranta.state import Phase, View


def simple_moves(view: View) -> list[Move]:
    """The legal moves, less undo and those that others add up to, such as laying two melds."""
    if view.phase is Phase.DRAW:
        return [Word.DRAW, Word.TAKE]
    if view.phase is Phase.BUY:
        return [Word.BUY, Word.PASS]
    moves: list[Move] = [Discard(card) for card in discardable(view)]
    if not view.is_open:
        moves += map(Lay, openings(view.hand, view.contract, view.jokers_open))
    elif not view.just_opened:
        moves += (Lay((meld,)) for meld in melds_in(view.hand) if len(meld.faces) < len(view.hand))
        moves += (*adds(view), *swaps(view))
    return moves
