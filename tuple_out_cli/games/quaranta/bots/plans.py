"""What a hand is being built toward, so that a hint can give its reasons."""

from typing import NamedTuple

from tuple_out_cli.core.cards import DECK, SUITS, Card
from tuple_out_cli.games.quaranta.bots.hand_cost import THIRDS
from tuple_out_cli.games.quaranta.bots.prospects import prospects_of
from tuple_out_cli.games.quaranta.contracts import ALL_DOWN, STRAIGHT_FLUSH
from tuple_out_cli.games.quaranta.melds import Meld
from tuple_out_cli.games.quaranta.openings import FLUSHES, openings
from tuple_out_cli.games.quaranta.pack import JOKER, Cards, by_rank
from tuple_out_cli.games.quaranta.referee import wanted_by
from tuple_out_cli.games.quaranta.state import View


class Part(NamedTuple):
    cards: Cards
    wanted: Cards  # those that it waits for, and that could still come


class Plan(NamedTuple):
    contract: Part  # the cards kept for opening
    opens: bool  # whether any one of the cards that those wait for is enough
    melds: list[Meld]
    near: list[Part]  # two cards that a third would make a meld, likeliest first
    lay_offs: Cards
    loose: Cards


def plan_of(view: View, hand: Cards, discard: Card | None = None) -> Plan:
    """The plan for the view's hand, or that with the top discard, less a card that is to go."""
    prospects = prospects_of(view, hand)
    left = list(hand)
    if discard is not None:
        left.remove(discard)
    live = [card for card in DECK if prospects.in_play[card] > 0]
    kept, groups = prospects.parts(tuple(left))
    melds, near = [], []
    lay_offs: list[Card] = []
    loose: list[Card] = []
    fitting = {} if view.contract is ALL_DOWN else wanted_by(view.table)
    for group in groups:
        if group.meld is not None:
            melds.append(group.meld)
        elif group.cards[0] in fitting and group.cards != (JOKER,):
            lay_offs += group.cards
        elif len(group.cards) == 2:
            thirds = THIRDS.get((group.cards[0], group.cards[1]), ())
            near.append(Part(by_rank(group.cards), by_rank(c for c in thirds if c in live)))
        else:
            loose += (card for card in group.cards if card != JOKER)
    near.sort(key=lambda part: -sum(prospects.in_play[card] for card in part.wanted))
    openers = _openers(view, tuple(left), live)
    wanted = openers or [card for card in _toward(view, kept) if card in live]
    contract = Part(by_rank(kept), by_rank(wanted))
    return Plan(contract, bool(openers), melds, near, by_rank(lay_offs), by_rank(loose))


def can_open(view: View, hand: Cards) -> bool:
    return not view.is_open and bool(openings(hand, view.contract, view.jokers_open))


def _openers(view: View, hand: Cards, live: list[Card]) -> list[Card]:
    # Near melds say enough of All Down, where a search for each card would be slow.
    if view.is_open or view.contract is ALL_DOWN or can_open(view, hand):
        return []
    return [card for card in live if can_open(view, (*hand, card))]


def _toward(view: View, kept: Cards) -> set[Card]:
    if view.contract is STRAIGHT_FLUSH and kept:
        faces = {face for faces in FLUSHES if set(kept) <= set(faces) for face in faces}
    else:
        ranks = [card[0] for card in kept]
        whole = max(view.contract.sets, default=0)
        faces = {rank + suit for rank in ranks if ranks.count(rank) < whole for suit in SUITS}
    return faces - set(kept)
