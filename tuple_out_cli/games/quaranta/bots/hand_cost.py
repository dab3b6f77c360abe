"""How far a hand is from going out, as `bot:steady` reckons it. A lower cost is a better hand."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import combinations, permutations

from tuple_out_cli.core.cards import DECK, SUITS, Card
from tuple_out_cli.games.quaranta.contracts import ALL_DOWN, STRAIGHT_FLUSH, Contract
from tuple_out_cli.games.quaranta.melds import SMALLEST_MELD, cards_in
from tuple_out_cli.games.quaranta.openings import FLUSHES, ranks_in
from tuple_out_cli.games.quaranta.pack import (
    COPIES,
    JOKER,
    POINTS,
    Cards,
    by_suit,
    is_high,
    without,
)
from tuple_out_cli.games.quaranta.plays import lay_offs
from tuple_out_cli.games.quaranta.search import Group, Splitter, melds_in, runs_of, sets_of
from tuple_out_cli.games.quaranta.state import View

LOOSE = 100  # a card that goes with nothing; its points are added, to shed dear cards first
_NEAR_MELD = 170  # two cards that a third would make a meld
_EACH_OUT = 12  # off that, for each card still in play that would do it
_LAY_OFF = 5
_MISSING = {2: 400, 1: 550, 0: 3000}  # a card that the contract lacks, by its copies still in play


def _thirds() -> dict[tuple[Card, Card], list[Card]]:
    thirds: dict[tuple[Card, Card], list[Card]] = {}
    for faces in (*runs_of(SMALLEST_MELD), *sets_of(SMALLEST_MELD)):
        for first, second, third in permutations(faces):
            thirds.setdefault((first, second), []).append(third)
    return thirds


THIRDS = _thirds()


class Outlook:
    """The cost of a hand and of its parts, given what one seat can see."""

    def __init__(self, view: View, hand: Cards) -> None:
        self._view, self.hand = view, hand
        seen = Counter((*hand, *self._out_of_play()))
        self.in_play = {card: COPIES - seen.get(card, 0) for card in DECK}
        self._ways = list(self._aims(hand))
        self._lack, self.kept = min(self._ways, default=(0, ()))
        self._rest = without(hand, self.kept)
        loose = {card: self._loose(card) for card in set(hand)}
        self._splitter = Splitter(self._groups(), loose)

    def cost(self, gone: Iterable[Card] = ()) -> int:
        """The cost of the hand, less any cards that are gone."""
        hand = without(self.hand, gone)
        lack, kept = self._lack, self.kept
        if not all(card in hand for card in kept):
            lack, kept = min(self._aims(hand))
        return lack + self._splitter.cost(without(hand, kept))

    def best_discard(self, choices: Cards) -> tuple[int, Card]:
        """The least cost after a discard, and the card to discard."""
        costs = self._splitter.cost_without(self._rest, set(choices) & set(self._rest))
        if not costs:
            return min((self.cost([card]), card) for card in choices)
        least = min(costs.values())
        tied = [card for card in choices if costs.get(card) == least]
        return self._lack + least, min(tied, key=self._neighbours)

    def _out_of_play(self) -> Cards:
        return cards_in(self._view.table)

    def _loose(self, card: Card) -> int:
        return 0 if card == JOKER else LOOSE + POINTS[card]

    def _near(self, pair: Cards, outs: int) -> int:
        return _NEAR_MELD - _EACH_OUT * outs + POINTS[pair[0]] + POINTS[pair[1]]

    def _neighbours(self, card: Card) -> int:
        return len(self.hand) if card == JOKER else sum((card, c) in THIRDS for c in self.hand)

    def _groups(self) -> Iterator[Group]:
        view, hand = self._view, self.hand
        for meld in melds_in(hand):
            yield Group(meld.cards, 0 if meld.wild is None else _LAY_OFF, meld)
        if view.contract is not ALL_DOWN:
            for chain in lay_offs(hand, view.table):
                yield Group(tuple(add.card for add in chain), _LAY_OFF * len(chain))
        # A meld of three takes a hand of four, since one card must remain to discard.
        if len(hand) > SMALLEST_MELD:
            for pair in combinations(by_suit(set(hand)), 2):
                if outs := sum(self.in_play[third] for third in THIRDS.get(pair, ())):
                    yield Group(pair, self._near(pair, outs))

    def _aims(self, hand: Cards) -> Iterator[tuple[int, Cards]]:
        """Ways toward the contract: the cost of what each lacks, and the cards to keep for it."""
        terms = self._view.contract
        if self._view.is_open:
            return
        if terms is STRAIGHT_FLUSH:
            for faces in FLUSHES:
                yield self._aim_at(faces, len(faces), hand)
        elif terms.sets:
            yield from self._set_aims(hand, terms)

    def _aim_at(self, faces: Cards, size: int, hand: Cards) -> tuple[int, Cards]:
        held = tuple(face for face in faces if face in hand)[:size]
        wanted = sorted(_MISSING[self.in_play[face]] for face in faces if face not in hand)
        return sum(wanted[: size - len(held)]), held

    def _set_aims(self, hand: Cards, terms: Contract) -> Iterator[tuple[int, Cards]]:
        ranks = list(ranks_in(hand))
        aims = {
            (rank, size): self._aim_at(tuple(rank + suit for suit in SUITS), size, hand)
            for rank in ranks
            for size in set(terms.sets)
        }
        yield _MISSING[COPIES] * sum(terms.sets), ()
        for chosen in permutations(ranks, len(terms.sets)):
            if not terms.high or is_high(chosen[0]):
                parts = [aims[each] for each in zip(chosen, terms.sets, strict=True)]
                yield sum(lack for lack, _ in parts), sum((kept for _, kept in parts), ())
