"""`bot:steady` works toward its contract, opens when it can, and buys only what helps.

It judges cards by their cost, which says how far they are from going out. Lower is better.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import combinations, permutations

import msgspec
from msgspec.structs import replace

from tuple_out_cli.core.cards import DECK, Card
from tuple_out_cli.games.quaranta.cards import (
    COPIES,
    JOKER,
    POINTS,
    SMALLEST_MELD,
    Cards,
    by_suit,
    cards_in,
    is_high,
    without,
)
from tuple_out_cli.games.quaranta.referee import discardable
from tuple_out_cli.games.quaranta.rules import ALL_DOWN, STRAIGHT_FLUSH, Contract
from tuple_out_cli.games.quaranta.search import (
    FLUSHES,
    Group,
    Splitter,
    add_chains,
    all_runs,
    all_sets,
    best_play,
    can_open,
    cards_by_rank,
    cards_of_rank,
    melds_in,
    openings,
)
from tuple_out_cli.games.quaranta.state import Discard, Lay, Move, Phase, TablePlay, View, Word

LOOSE_COST = 100  # A card that goes with nothing costs this and its points, so dear ones go first.
_NEAR_MELD_COST = 170  # A near meld is two cards that a third would make a meld.
_OFF_FOR_EACH_THIRD = 12  # It costs so much less for each such third card that is still in play.
_ADDABLE_COST = 5  # A card that can be added to the table costs this, and so does a joker's meld.
# A card that the contract lacks costs this, by how many copies of it are still in play.
_LACK_COSTS = {2: 400, 1: 550, 0: 3000}

_GAIN_TO_TAKE = 90  # A discard that lowers the cost so much is better than an unknown card.
_GAIN_TO_BUY = 60  # A discard that lowers the cost so much is worth a larger hand.
_OPENINGS_WEIGHED = 24  # A large hand can hold hundreds of Two Pairs.


def steady_move(view: View) -> Move:
    if view.phase is Phase.DRAW:
        return Word.TAKE if _should_take(view) else Word.DRAW
    if view.phase is Phase.BUY:
        return Word.BUY if _should_buy(view) else Word.PASS
    play = _table_play(view)
    if play is not None:
        return play
    return Discard(HandCost(view, view.hand).cheapest_discard(discardable(view)).card)


def _table_play(view: View) -> TablePlay | None:
    if view.just_opened:
        return None
    if view.is_open:
        return best_play(view)
    return best_opening(view)


def _should_take(view: View) -> bool:
    if must_take(view):
        return True
    with_top = HandCost(view, (*view.hand, view.discards[-1]))
    return with_top.gain_from_taking() >= _GAIN_TO_TAKE


def _should_buy(view: View) -> bool:
    with_top = HandCost(view, (*view.hand, view.discards[-1]))
    return with_top.gain_from_buying() >= _GAIN_TO_BUY


def must_take(view: View) -> bool:
    """Say whether the top discard is a joker or completes the contract, so is never to be left."""
    top = view.discards[-1]
    if top == JOKER:
        return True
    if not can_open(view, (*view.hand, top)):
        return False
    if view.may_open_with_jokers:
        return view.contract is ALL_DOWN or not can_open(view, view.hand)
    # Here a joker opens nothing, so it stands in for a stock card that is no help.
    return not can_open(view, (*view.hand, JOKER))


def best_opening(view: View) -> Lay | None:
    """Give the opening that leaves the best cards in hand, if there is any."""
    choices = openings(view.hand, view.contract, view.may_open_with_jokers)
    if not choices:
        return None
    if len(choices) == 1:
        return Lay(choices[0])
    opened = (True,) * len(view.opened)

    def cost_after(move: Lay) -> int:
        after = replace(view, opened=opened, table=view.table + move.melds)
        return HandCost(after, without(view.hand, cards_in(move.melds))).cost()

    return min(map(Lay, choices[:_OPENINGS_WEIGHED]), key=cost_after)


def _thirds_by_pair() -> dict[Cards, list[Card]]:
    thirds: dict[Cards, list[Card]] = {}
    for faces in (*all_runs(SMALLEST_MELD), *all_sets(SMALLEST_MELD)):
        for first, second, third in permutations(faces):
            thirds.setdefault((first, second), []).append(third)
    return thirds


THIRDS = _thirds_by_pair()  # Each near meld, in either order, has the cards that would complete it.


class Aim(msgspec.Struct, frozen=True, order=True, gc=False):
    """An aim is one way toward the contract."""

    lack: int  # This is the cost of the cards that it still lacks.
    kept: Cards  # These cards are kept for it, and so serve in no other meld.


NO_AIM = Aim(0, ())


class PricedDiscard(msgspec.Struct, frozen=True, order=True, gc=False):
    cost_after: int
    card: Card


class HandCost:
    """This reckons the cost of some cards and of their parts, from what one seat can see.

    The cards are the view's own hand, or that hand with the top discard after it.
    """

    def __init__(self, view: View, hand: Cards) -> None:
        self._view = view
        self._hand = hand
        seen = Counter((*hand, *self._cards_out_of_play()))
        self.copies_in_play = {card: COPIES - seen.get(card, 0) for card in DECK}
        self._aims = self._aims_of(hand)
        loose_costs = {card: self._loose_cost(card) for card in set(hand)}
        self._splitter = Splitter(self._groups(), loose_costs)
        self._aim = self._best_aim(self._aims, hand)
        self._unkept = without(hand, self._aim.kept)

    def cost(self, gone: Iterable[Card] = ()) -> int:
        """Give the cost of the hand, less any cards that are gone."""
        hand = without(self._hand, gone)
        aim = self._aim
        if not all(card in hand for card in aim.kept):
            aim = self._best_aim(self._aims_of(hand), hand)
        return self._cost_with_aim(aim, hand)

    def cheapest_discard(self, choices: Cards) -> PricedDiscard:
        """Choose the discard that leaves the least cost, and of those the loneliest card."""
        costs = self._splitter.costs_without(self._unkept, set(choices) & set(self._unkept))
        if not costs:
            return min(PricedDiscard(self.cost([card]), card) for card in choices)
        least = min(costs.values())
        tied = [card for card in choices if costs.get(card) == least]
        return PricedDiscard(self._aim.lack + least, min(tied, key=self._count_partners))

    def gain_from_taking(self) -> int:
        """Say how much the cost falls if the top discard is taken and another card discarded."""
        top = self._view.discards[-1]
        choices = discardable(replace(self._view, hand=self._hand, taken=top))
        return self.cost([top]) - self.cheapest_discard(choices).cost_after

    def gain_from_buying(self) -> int:
        """Say how much the cost falls if the top discard is bought, with its penalty cards."""
        top = self._view.discards[-1]
        return self.cost([top]) - self.cost() - LOOSE_COST * self._view.rules.buy_penalty

    # `bot:sharp` has its own answers to these four questions.

    def _cards_out_of_play(self) -> Cards:
        return cards_in(self._view.table)

    def _loose_cost(self, card: Card) -> int:
        if card == JOKER:
            return 0
        return LOOSE_COST + POINTS[card]

    def _near_meld_cost(self, pair: Cards, thirds: int) -> int:
        return _NEAR_MELD_COST - _OFF_FOR_EACH_THIRD * thirds + POINTS[pair[0]] + POINTS[pair[1]]

    def _best_aim(self, aims: list[Aim], hand: Cards) -> Aim:
        return min(aims, default=NO_AIM)

    # The groups that the cards could form, and the ways toward the contract

    def _count_partners(self, card: Card) -> int:
        """Count the cards in the hand that would make a near meld with this one."""
        if card == JOKER:
            return len(self._hand)
        return sum((card, other) in THIRDS for other in self._hand)

    def _groups(self) -> Iterator[Group]:
        hand = self._hand
        for meld in melds_in(hand):
            cost = 0 if meld.wild is None else _ADDABLE_COST
            yield Group(meld.cards, cost, meld)
        if self._view.contract is not ALL_DOWN:
            for chain in add_chains(hand, self._view.table):
                yield Group(tuple(add.card for add in chain), _ADDABLE_COST * len(chain))
        # A meld of three takes a hand of four, since one card must remain to discard.
        if len(hand) <= SMALLEST_MELD:
            return
        for pair in combinations(by_suit(set(hand)), 2):
            if pair in THIRDS:
                thirds = sum(self.copies_in_play[third] for third in THIRDS[pair])
                if thirds:
                    yield Group(pair, self._near_meld_cost(pair, thirds))

    def _cost_with_aim(self, aim: Aim, hand: Cards) -> int:
        return aim.lack + self._splitter.cost(without(hand, aim.kept))

    def _aims_of(self, hand: Cards) -> list[Aim]:
        """List the ways toward the contract. Forty and All Down need only melds, so have none."""
        contract = self._view.contract
        if self._view.is_open:
            return []
        if contract is STRAIGHT_FLUSH:
            return [self._aim_at(faces, len(faces), hand) for faces in FLUSHES]
        if contract.set_sizes:
            return self._aims_at_sets(hand, contract)
        return []

    def _aim_at(self, faces: Cards, size: int, hand: Cards) -> Aim:
        """Give the best way to hold `size` of these faces."""
        held = []
        lack_costs = []
        for face in faces:
            if face in hand:
                held.append(face)
            else:
                lack_costs.append(_LACK_COSTS[self.copies_in_play[face]])
        kept = tuple(held[:size])
        lack_costs.sort()
        return Aim(sum(lack_costs[: size - len(kept)]), kept)

    def _aims_at_sets(self, hand: Cards, contract: Contract) -> list[Aim]:
        sizes = contract.set_sizes
        ranks = list(cards_by_rank(hand))
        single_sets = {}
        for rank in ranks:
            for size in set(sizes):
                single_sets[rank, size] = self._aim_at(cards_of_rank(rank), size, hand)
        from_nothing = Aim(_LACK_COSTS[COPIES] * sum(sizes), ())
        aims = [from_nothing]
        for chosen_ranks in permutations(ranks, len(sizes)):
            if contract.needs_high_set and not is_high(chosen_ranks[0]):
                continue
            lack = 0
            kept: Cards = ()
            for rank, size in zip(chosen_ranks, sizes, strict=True):
                lack += single_sets[rank, size].lack
                kept += single_sets[rank, size].kept
            aims.append(Aim(lack, kept))
        return aims
