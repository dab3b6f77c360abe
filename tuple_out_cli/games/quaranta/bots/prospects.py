"""A hand as `bot:sharp` reckons it, knowing what was discarded, taken and bought."""

from collections import Counter
from collections.abc import Iterable
from functools import cached_property, lru_cache
from math import log, prod

from tuple_out_cli.core.cards import Card
from tuple_out_cli.games.quaranta.bots.danger import Danger
from tuple_out_cli.games.quaranta.bots.hand_cost import LOOSE, THIRDS, Outlook
from tuple_out_cli.games.quaranta.bots.weights import WEIGHTS
from tuple_out_cli.games.quaranta.contracts import ALL_DOWN, FORTY, STRAIGHT_FLUSH
from tuple_out_cli.games.quaranta.melds import cards_in, grown, room
from tuple_out_cli.games.quaranta.openings import FLUSHES
from tuple_out_cli.games.quaranta.pack import JOKER, POINTS, Cards, without
from tuple_out_cli.games.quaranta.search import Group, sets_of
from tuple_out_cli.games.quaranta.state import View

_NEARLY_OUT = 4
_WAYS_WEIGHED = 8
_MIDDLING = 7  # the points of an average card
_COMING = (0.02, 0.17, 0.3)  # the chance that a card comes in time, by its live copies
_SETS = {size: sets_of(size) for size in (3, 4)}


def nearly_out(view: View) -> bool:
    """Whether another player may well be out within a turn or two."""
    return any(
        view.opened[seat] and held <= _NEARLY_OUT
        for seat, held in enumerate(view.held)
        if seat != view.seat
    )


class Prospects(Outlook):
    """`hand` is the view's own, or that with the top discard after it."""

    def __init__(self, view: View, hand: Cards) -> None:
        super().__init__(view, hand)
        self._lack, self.kept = self._best_way(self._ways, hand)
        self._rest = without(hand, self.kept)

    def cost(self, gone: Iterable[Card] = ()) -> int:
        hand = without(self.hand, gone)
        lack, kept = self._lack, self.kept
        if not all(card in hand for card in kept):
            lack, kept = self._best_way(self._aims(hand), hand)
        return lack + self._splitter.cost(without(hand, kept))

    def _best_way(self, ways: Iterable[tuple[int, Cards]], hand: Cards) -> tuple[int, Cards]:
        """Of the nearest ways to the contract, the one that breaks up the fewest melds."""
        return min(
            sorted(set(ways))[:_WAYS_WEIGHED],
            key=lambda way: way[0] + self._splitter.cost(without(hand, way[1])),
            default=(0, ()),
        )

    def choose_discard(self, choices: Cards) -> tuple[int, Card]:
        """The cost after the best discard, which also minds what the others collect."""
        spare = [card for card in choices if card in self._rest]
        costs = self._splitter.cost_without(self._rest, spare)
        if not costs:
            return self.best_discard(choices)
        danger = Danger(self._view, self.in_play)

        def loss(card: Card) -> tuple[float, int]:
            risk = WEIGHTS.feeds_meld * danger.of_meld(card)
            risk += WEIGHTS.feeds_opening * danger.of_opening(card)
            return costs[card] + risk, self._neighbours(card)

        card = min(spare, key=loss)
        return self._lack + costs[card], card

    def parts(self, hand: Cards) -> tuple[Cards, list[Group]]:
        """Some of the hand as the cards kept for the contract, and the best split of the rest."""
        _, kept = self._best_way(self._aims(hand), hand)
        return kept, self._splitter.split(without(hand, kept))

    def _out_of_play(self) -> Cards:
        view = self._view
        pile = view.discards[:-1] if len(self.hand) > len(view.hand) else view.discards
        held = (card for seat, card in view.known if seat != view.seat)
        return (*cards_in(view.table), *pile, *held)

    @cached_property
    def _point_cost(self) -> int:
        return WEIGHTS.points_late if nearly_out(self._view) else WEIGHTS.points_calm

    def _points(self, card: Card) -> int:
        is_lone_ace = card[0] == "A" and sum(each[0] == "A" for each in self.hand) == 1
        points = 1 if is_lone_ace else POINTS[card]
        return _MIDDLING + self._point_cost * (points - _MIDDLING)

    def _loose(self, card: Card) -> int:
        if card == JOKER:
            return 0
        hope = WEIGHTS.promise * self._bridges[card] + self._spare_aims[card]
        hope += WEIGHTS.link * self._links((card,))
        return max(LOOSE + self._points(card) - hope, LOOSE // 5)

    def _near(self, pair: Cards, outs: int) -> int:
        cost = WEIGHTS.near_meld - WEIGHTS.each_out * outs + sum(map(self._points, pair))
        cost -= WEIGHTS.link * max(self._links(pair) - outs, 0)
        if self._view.contract is FORTY and not self._view.is_open:
            cost -= WEIGHTS.forty * (POINTS[pair[0]] + POINTS[pair[1]] - _MIDDLING)
        return max(cost - sum(self._spare_aims[card] for card in pair), LOOSE // 5)

    def _links(self, cards: Cards) -> int:
        """The live cards that would make a meld of one of these and any other in the hand."""
        thirds = {third for card in cards for third in self._thirds[card]}
        return sum(self.in_play[third] for third in thirds)

    @cached_property
    def _thirds(self) -> dict[Card, list[Card]]:
        held = set(self.hand)
        return {
            card: [third for other in held for third in THIRDS.get((card, other), ())]
            if self.hand.count(card) == 1
            else []
            for card in held
        }

    @cached_property
    def _bridges(self) -> Counter[Card]:
        """For a card one step from a run on the table, the live cards that would bridge the gap."""
        bridges: Counter[Card] = Counter()
        if self._view.contract is not ALL_DOWN:
            for meld in self._view.table:
                for face in () if meld.is_set else room(meld):
                    for beyond in set(room(grown(meld, face, False))) - set(room(meld)):
                        bridges[beyond] += 4 * self.in_play[face]
        return bridges

    @cached_property
    def _spare_aims(self) -> Counter[Card]:
        """What each card is worth to ways of opening other than the best."""
        view, worth = self._view, Counter[Card]()
        terms, held = view.contract, set(self.hand) - {JOKER}
        if view.is_open or not self._lack:
            return worth
        if terms is STRAIGHT_FLUSH:
            ways = FLUSHES
        elif terms.sets and not terms.high:
            ways = _SETS[terms.sets[0]]
        else:
            return worth
        coming = {face: _COMING[max(live, 0)] for face, live in self.in_play.items()}
        chances = [prod(coming[face] for face in faces if face not in held) for faces in ways]
        total = sum(chances)
        for card in held:
            if self.hand.count(card) == 1:
                share = sum(p for p, faces in zip(chances, ways, strict=True) if card in faces)
                left = total - share * (1 - coming[card])
                worth[card] = round(WEIGHTS.spare_aim * log(total / left))
        return worth


@lru_cache(2)
def prospects_of(view: View, hand: Cards) -> Prospects:
    """A hint asks about one hand several times, and splitting a large one is slow."""
    return Prospects(view, hand)
