"""Planning an open player's table plays."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from tuple_out_cli.games.quaranta.melds import Meld, grown, room
from tuple_out_cli.games.quaranta.moves import Add, Lay, Swap, TablePlay
from tuple_out_cli.games.quaranta.pack import JOKER, POINTS, Cards, without
from tuple_out_cli.games.quaranta.search import Group, Splitter, melds_among, melds_in
from tuple_out_cli.games.quaranta.state import View

_CARD_LEFT = 100  # being rid of one more card matters more than its points
_NEARLY_OUT = 3


def swaps(view: View) -> Iterator[Swap]:
    for number, meld in enumerate(view.table, 1):
        if meld.wild is not None and meld.wild in view.hand:
            yield Swap(meld.wild, number)


def adds(view: View) -> Iterator[Add]:
    if len(view.hand) > 1:
        for number, meld in enumerate(view.table, 1):
            for face in room(meld):
                if face in view.hand:
                    yield Add(face, number)
                if JOKER in view.hand and meld.wild is None:
                    yield Add(face, number, as_joker=True)


def lay_offs(hand: Cards, table: Sequence[Meld]) -> Iterator[tuple[Add, ...]]:
    """Each chain of cards that could be added, one after another, at one place of one meld."""
    for number, meld in enumerate(table, 1):
        for face in room(meld):
            chain: tuple[Add, ...] = ()
            longer = meld
            while face in hand or (JOKER in hand and longer.wild is None):
                chain += (Add(face, number, face not in hand),)
                yield chain
                before, longer = room(longer), grown(longer, face, face not in hand)
                further = [beyond for beyond in room(longer) if beyond not in before]
                if not further:
                    break
                face = further[0]


def best_play(view: View, new_melds: bool = True) -> TablePlay | None:
    """The next play toward being rid of the most cards."""
    if swap := next(swaps(view), None):
        return swap
    chains, plan, left = _plan(view.hand, view.table)
    if new_melds and (melds := melds_among(plan)):
        return Lay(melds)
    # A joker that only pads a meld is better kept for a meld to come, until the end is near.
    end_is_near = left < _CARD_LEFT or min(view.held) <= _NEARLY_OUT
    planned = [chains[group.cards] for group in plan if group.cards in chains]
    for chain in sorted(planned, key=len, reverse=True):
        if end_is_near or chain[1:] or not chain[0].as_joker:
            return chain[0]
    return next((add for add in adds(view) if not add.as_joker), None) if new_melds else None


def can_go_out(view: View) -> bool:
    return _plan(view.hand, view.table)[2] < _CARD_LEFT


@lru_cache(1)  # `bot:sharp` and the hint ask about one position several times
def _plan(
    hand: Cards, table: tuple[Meld, ...]
) -> tuple[dict[Cards, tuple[Add, ...]], list[Group], int]:
    """The lay-offs by their cards, the best split of all but a discard, and what that leaves."""
    chains = {tuple(add.card for add in chain): chain for chain in lay_offs(hand, table)}
    groups = [Group(meld.cards, 0, meld) for meld in melds_in(hand)]
    # Laying off costs a trifle, as two chains may want the same place and a new meld never does.
    groups += [Group(cards, len(cards)) for cards in chains]
    loose = {card: _CARD_LEFT + POINTS[card] for card in hand}
    splitter = Splitter(groups, loose)
    left = splitter.cost_without(hand, hand)
    spare = min(hand, key=left.__getitem__)
    return chains, splitter.split(without(hand, [spare])), left[spare]
