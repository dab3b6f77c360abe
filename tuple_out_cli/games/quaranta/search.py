"""The search finds what a hand of cards can play: its melds, its openings and its table plays.

The bots spend most of their time here. It builds tables as it loads, so it is imported late.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import combinations, product
from typing import NamedTuple

import msgspec

from tuple_out_cli.core.cards import DECK, RANKS, SUITS, Card
from tuple_out_cli.games.quaranta.cards import (
    JOKER,
    POINTS,
    Cards,
    Meld,
    addable_faces,
    by_rank,
    extended,
    is_high,
    run_ranks,
    without,
)
from tuple_out_cli.games.quaranta.referee import discardable
from tuple_out_cli.games.quaranta.rules import (
    ALL_DOWN,
    FLUSH_LENGTH,
    FORTY,
    FORTY_POINTS,
    STRAIGHT_FLUSH,
    Contract,
)
from tuple_out_cli.games.quaranta.state import (
    Add,
    Discard,
    Lay,
    Move,
    Phase,
    Swap,
    TablePlay,
    View,
    Word,
)

Melds = tuple[Meld, ...]

# The melds in a hand

# For speed, cards are packed into one number, with four bits for each card's count. Taking cards
# away is then a subtraction, and looking for a meld is a mask.
_BIT_OF = {card: 1 << (4 * place) for place, card in enumerate((*DECK, JOKER))}
_CARD_OF = {bit: card for card, bit in _BIT_OF.items()}
_ONE_OF_EACH = sum(_BIT_OF.values())


def _packed(cards: Iterable[Card]) -> int:
    return sum(map(_BIT_OF.__getitem__, cards))


def _without_twins(packed: int) -> int:
    """Turn each count of 1 to 4 among packed cards into a count of 1."""
    return (packed | packed >> 1 | packed >> 2) & _ONE_OF_EACH


def all_runs(length: int) -> list[Cards]:
    runs = []
    for suit in SUITS:
        for ranks in run_ranks(length):
            runs.append(tuple(rank + suit for rank in ranks))
    return runs


def all_sets(size: int) -> list[Cards]:
    sets: list[Cards] = []
    for rank in RANKS:
        sets += combinations(cards_of_rank(rank), size)
    return sets


def cards_of_rank(rank: str) -> Cards:
    return tuple([rank + suit for suit in SUITS])


FLUSHES = all_runs(FLUSH_LENGTH)
# Any longer run splits into these, with no loss of cards or worth.
_SHORT_MELDS = (*all_runs(5), *all_runs(4), *all_sets(4), *all_runs(3), *all_sets(3))
_PACKED_MELDS = [(_packed(faces), faces) for faces in _SHORT_MELDS]


def melds_in(hand: Sequence[Card], with_jokers: bool = True) -> Iterator[Meld]:
    """Give every meld of three to five cards that a hand could lay."""
    absent = _ONE_OF_EACH ^ _without_twins(_packed(hand))
    has_joker = with_jokers and JOKER in hand
    for packed, faces in _PACKED_MELDS:
        lacking = packed & absent
        if not lacking:
            yield Meld(faces)
            if has_joker:  # The joker may free a card that is needed elsewhere.
                for face in faces:
                    yield Meld(faces, face)
        elif has_joker and lacking in _CARD_OF:
            yield Meld(faces, _CARD_OF[lacking])


# The cheapest way to split a hand

_IMPOSSIBLE = 10**6  # Cards that cannot be split cost this much.


class Group(msgspec.Struct, frozen=True, gc=False):
    """A group is a meld or the start of one. No card is in it twice."""

    cards: Cards
    cost: int = 0
    meld: Meld | None = None


class Splitter:
    """This splits any part of one hand into groups and loose cards, for the least cost in all.

    No cost may be negative. Results are remembered, so trying each discard costs little more
    than trying one.
    """

    def __init__(self, groups: Iterable[Group], loose_costs: Mapping[Card, int]) -> None:
        loose_cards = [Group((card,), cost) for card, cost in loose_costs.items()]
        # The first card of what is left is always placed next, so a group is filed under its first.
        self._groups_by_first: dict[int, list[tuple[int, Group]]] = {}
        for group in [*groups, *loose_cards]:
            packed = _packed(group.cards)
            first = packed & -packed
            self._groups_by_first.setdefault(first, []).append((packed, group))
        self._least_costs = {0: 0}
        self._best_first_groups: dict[int, Group] = {}

    def cost(self, cards: Iterable[Card]) -> int:
        return self._least_cost(_packed(cards))

    def costs_without(self, cards: Sequence[Card], choices: Iterable[Card]) -> dict[Card, int]:
        """Give the cost of the other cards, for each choice of a card to part with."""
        held = _packed(cards)
        return {card: self._least_cost(held - _BIT_OF[card]) for card in choices}

    def split(self, cards: Iterable[Card]) -> list[Group]:
        """Give the cheapest groups, in which a loose card is a group of one."""
        held = _packed(cards)
        self._least_cost(held)
        groups = []
        while held:
            group = self._best_first_groups[held]
            groups.append(group)
            held -= _packed(group.cards)
        return groups

    def _least_cost(self, held: int) -> int:
        known = self._least_costs.get(held)
        if known is not None:
            return known
        present = _without_twins(held)
        first = present & -present
        least = _IMPOSSIBLE
        for packed, group in self._groups_by_first.get(first, ()):
            if packed & present == packed and group.cost < least:
                total = group.cost + self._least_cost(held - packed)
                if total < least:
                    least = total
                    self._best_first_groups[held] = group
        self._least_costs[held] = least
        return least


def _melds_among(groups: Iterable[Group]) -> Melds:
    return tuple(group.meld for group in groups if group.meld is not None)


# Openings


def openings(hand: Cards, contract: Contract, with_jokers: bool = False) -> list[Melds]:
    """List the ways to open. The search is exact, so it finds one whenever there is one.

    Forty and All Down have so many that only the best is given. An opening that spends a joker is
    given only if there is no other.
    """
    if contract is ALL_DOWN:
        return _all_down_openings(hand)
    found = _openings_spending(0, hand, contract)
    if not found and with_jokers and JOKER in hand:
        return _openings_spending(hand.count(JOKER), hand, contract)
    return found


def can_open(view: View, hand: Cards) -> bool:
    """Say whether the view's seat has yet to open, and could do so with these cards."""
    return not view.is_open and bool(openings(hand, view.contract, view.may_open_with_jokers))


def _openings_spending(jokers: int, hand: Cards, contract: Contract) -> list[Melds]:
    if contract is FORTY:
        melds = richest_melds(hand, with_jokers=jokers > 0)
        if sum(meld.worth for meld in melds) < FORTY_POINTS:
            return []
        return [melds]
    if contract is STRAIGHT_FLUSH:
        return [(meld,) for meld in _layable(FLUSHES, hand, jokers)]
    return _set_openings(hand, contract, jokers)


def _layable(candidates: Iterable[Cards], hand: Cards, jokers: int) -> list[Meld]:
    """List the candidate melds that the hand holds, or would hold with one of its jokers."""
    held = set(hand)
    melds = []
    for faces in candidates:
        lacking = [face for face in faces if face not in held]
        if not lacking:
            melds.append(Meld(faces))
        elif jokers and len(lacking) == 1:
            melds.append(Meld(faces, lacking[0]))
    return melds


def cards_by_rank(hand: Sequence[Card]) -> dict[str, list[Card]]:
    """Give a hand's different cards of each rank, from the lowest rank up and without jokers."""
    ranks: dict[str, list[Card]] = {}
    for card in by_rank(set(hand) - {JOKER}):
        ranks.setdefault(card[0], []).append(card)
    return ranks


def _set_openings(hand: Cards, contract: Contract, jokers: int) -> list[Melds]:
    ranks = cards_by_rank(hand)
    choices_by_set = []
    for size in contract.set_sizes:
        candidates: list[Cards] = []
        for rank, held in ranks.items():
            faces = cards_of_rank(rank) if jokers else held
            candidates += combinations(faces, size)
        choices_by_set.append(_layable(candidates, hand, jokers))
    found = []
    for melds in product(*choices_by_set):
        first_cards = [meld.faces[0] for meld in melds]
        ranks_differ = len({card[0] for card in first_cards}) == len(melds)
        jokers_spent = sum(meld.wild is not None for meld in melds)
        is_high_enough = not contract.needs_high_set or any(map(is_high, first_cards))
        if ranks_differ and jokers_spent <= jokers and is_high_enough:
            found.append(melds)
    return found


def richest_melds(hand: Cards, with_jokers: bool = False) -> Melds:
    """Give the melds that are worth most together, and that leave a card to discard."""
    groups = []
    for meld in melds_in(hand, with_jokers):
        points_wasted = sum(POINTS[card] for card in meld.cards) - meld.worth
        groups.append(Group(meld.cards, points_wasted, meld))
    splitter = Splitter(groups, {card: POINTS[card] for card in hand})
    points_unlaid = splitter.costs_without(hand, hand)
    discard = min(hand, key=lambda card: points_unlaid[card] + POINTS[card])
    return _melds_among(splitter.split(without(hand, [discard])))


def _all_down_openings(hand: Cards) -> list[Melds]:
    groups = [Group(meld.cards, 0, meld) for meld in melds_in(hand)]
    splitter = Splitter(groups, loose_costs={})
    for discard in hand:
        rest = without(hand, [discard])
        if splitter.cost(rest) < _IMPOSSIBLE:
            return [_melds_among(splitter.split(rest))]
    return []


# Table plays

_CARD_LEFT = 100  # A card that stays in hand costs this, so that it outweighs any card's points.
_NEARLY_OUT = 3  # A player with so few cards may soon end the hand.


def simple_moves(view: View) -> list[Move]:
    """List the legal moves, less undo and those that others add up to, like laying two melds."""
    if view.phase is Phase.DRAW:
        return [Word.DRAW, Word.TAKE]
    if view.phase is Phase.BUY:
        return [Word.BUY, Word.PASS]
    moves: list[Move] = [Discard(card) for card in discardable(view)]
    if not view.is_open:
        moves += map(Lay, openings(view.hand, view.contract, view.may_open_with_jokers))
    elif not view.just_opened:
        for meld in melds_in(view.hand):
            if len(meld.faces) < len(view.hand):
                moves.append(Lay((meld,)))
        moves += possible_adds(view)
        moves += possible_swaps(view)
    return moves


def possible_swaps(view: View) -> Iterator[Swap]:
    for number, meld in enumerate(view.table, 1):
        if meld.wild is not None and meld.wild in view.hand:
            yield Swap(meld.wild, number)


def possible_adds(view: View) -> Iterator[Add]:
    if len(view.hand) <= 1:
        return
    for number, meld in enumerate(view.table, 1):
        for face in addable_faces(meld):
            if face in view.hand:
                yield Add(face, number)
            if JOKER in view.hand and meld.wild is None:
                yield Add(face, number, as_joker=True)


def add_chains(hand: Cards, table: Sequence[Meld]) -> Iterator[tuple[Add, ...]]:
    """Give each chain of cards that could be added, one after another, at one end of one meld."""
    for number, table_meld in enumerate(table, 1):
        for face in addable_faces(table_meld):
            chain: tuple[Add, ...] = ()
            meld = table_meld
            while face in hand or (JOKER in hand and meld.wild is None):
                as_joker = face not in hand
                chain += (Add(face, number, as_joker),)
                yield chain
                faces_before = addable_faces(meld)
                meld = extended(meld, face, as_joker)
                further = [beyond for beyond in addable_faces(meld) if beyond not in faces_before]
                if not further:
                    break
                face = further[0]


class _TurnPlan(NamedTuple):
    """This is how to be rid of the most cards in one turn."""

    melds: Melds
    chains: list[tuple[Add, ...]]  # The longest comes first.
    goes_out: bool


@lru_cache(1)  # `bot:sharp` and the hint ask about one position several times.
def _plan_turn(hand: Cards, table: Melds) -> _TurnPlan:
    chains_by_cards = {}
    for chain in add_chains(hand, table):
        chains_by_cards[tuple(add.card for add in chain)] = chain
    groups = [Group(meld.cards, 0, meld) for meld in melds_in(hand)]
    # Adding costs a trifle, because two chains may want the same place and a new meld never does.
    groups += [Group(cards, len(cards)) for cards in chains_by_cards]
    splitter = Splitter(groups, {card: _CARD_LEFT + POINTS[card] for card in hand})
    costs = splitter.costs_without(hand, hand)
    discard = min(hand, key=costs.__getitem__)
    best = splitter.split(without(hand, [discard]))
    chains = [chains_by_cards[group.cards] for group in best if group.cards in chains_by_cards]
    chains.sort(key=len, reverse=True)
    return _TurnPlan(_melds_among(best), chains, goes_out=costs[discard] < _CARD_LEFT)


def can_go_out(view: View) -> bool:
    return _plan_turn(view.hand, view.table).goes_out


def best_play(view: View, new_melds: bool = True) -> TablePlay | None:
    """Give an open player's next play toward being rid of the most cards, if there is one."""
    swap = next(possible_swaps(view), None)
    if swap is not None:
        return swap
    plan = _plan_turn(view.hand, view.table)
    if new_melds and plan.melds:
        return Lay(plan.melds)
    # A joker that only pads a meld is better kept for a meld to come, until the end is near.
    end_is_near = plan.goes_out or min(view.hand_sizes) <= _NEARLY_OUT
    for chain in plan.chains:
        only_pads = len(chain) == 1 and chain[0].as_joker
        if end_is_near or not only_pads:
            return chain[0]
    if new_melds:
        for add in possible_adds(view):
            if not add.as_joker:
                return add
    return None
