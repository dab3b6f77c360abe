"""`bot:sharp` counts the cards that are gone, and minds what the others collect.

It refines the costs of `bot:steady`, and gives the hint its moves. All its memory is in the view.
"""

from collections import Counter
from functools import cache, cached_property, lru_cache
from itertools import combinations
from math import log, prod

from tuple_out_cli.core.cards import DECK, Card
from tuple_out_cli.games.quaranta.bots.steady import (
    LOOSE_COST,
    NO_AIM,
    THIRDS,
    Aim,
    HandCost,
    PricedDiscard,
    best_opening,
    must_take,
)
from tuple_out_cli.games.quaranta.cards import (
    JOKER,
    LOW_ACE,
    POINTS,
    Cards,
    Meld,
    addable_faces,
    cards_in,
    extended,
    without,
)
from tuple_out_cli.games.quaranta.referee import discardable
from tuple_out_cli.games.quaranta.rules import ALL_DOWN, FORTY, STRAIGHT_FLUSH, contract_numbered
from tuple_out_cli.games.quaranta.search import (
    FLUSHES,
    Group,
    all_sets,
    best_play,
    can_go_out,
    melds_in,
)
from tuple_out_cli.games.quaranta.state import Discard, Lay, Move, Phase, TablePlay, View, Word

# Choosing a move

_KNOWN_CARD_RISK = 3  # A card that is known to be in another hand is as bad as so many unseen ones.
_TOO_FEW_TO_WAIT = 2  # Melds are not held back from an open player with so few cards.


def sharp_move(view: View) -> Move:
    if view.phase is Phase.DRAW:
        return Word.TAKE if _should_take(view) else Word.DRAW
    if view.phase is Phase.BUY:
        return Word.BUY if _should_buy(view) else Word.PASS
    play = _table_play(view)
    if play is not None:
        return play
    return Discard(sharp_cost(view, view.hand).safest_discard(discardable(view)).card)


def _should_take(view: View) -> bool:
    """Say whether the top discard lowers the cost by more than an unknown card would."""
    if must_take(view):
        return True
    if view.is_open:
        enough = 100
    elif view.contract in (FORTY, ALL_DOWN):
        enough = 85
    else:
        enough = 170
    with_top = sharp_cost(view, (*view.hand, view.discards[-1]))
    return with_top.gain_from_taking() >= enough


def _should_buy(view: View) -> bool:
    """Say whether the top discard is worth a larger hand, which before opening is a help."""
    if view.is_open:
        enough = 50
    elif view.contract.number >= FORTY.number:
        enough = -35
    else:
        enough = -15
    with_top = sharp_cost(view, (*view.hand, view.discards[-1]))
    return with_top.gain_from_buying() >= enough


def _table_play(view: View) -> TablePlay | None:
    if view.just_opened:
        return None
    if not view.is_open:
        return best_opening(view)
    play = best_play(view)
    if not isinstance(play, Lay):
        return play
    costs = sharp_cost(view, view.hand)
    if not _may_hold_melds_back(view, costs):
        return Lay(tuple(_with_safest_joker(meld, view, costs) for meld in play.melds))
    # While nobody else can play, a meld costs nothing to keep, and what fits it is still discarded.
    others_can_play = sum(view.opened) > 1 or view.rules.play_on_opening
    # A joker on the table is soon won by somebody else.
    plain_melds = tuple(meld for meld in play.melds if meld.wild is None)
    if others_can_play and plain_melds:
        return Lay(plain_melds)
    return best_play(view, new_melds=False)


def _may_hold_melds_back(view: View, costs: "SharpHandCost") -> bool:
    """Say whether nobody is nearly out, and a loose card can be discarded in place of a play."""
    for seat in view.other_seats:
        if view.contracts[seat] == ALL_DOWN.number:
            return False
        may_play = view.opened[seat] or view.rules.play_on_opening
        if may_play and view.hand_sizes[seat] <= _TOO_FEW_TO_WAIT:
            return False
    if can_go_out(view):
        return False
    return costs.safest_discard(discardable(view)).cost_after < costs.cost()


def _with_safest_joker(meld: Meld, view: View, costs: "SharpHandCost") -> Meld:
    """Give the same cards, with their joker standing for the card that others will least get."""
    if meld.wild is None:
        return meld
    melds_by_wild = {}
    for other in melds_in(meld.cards):
        if other.wild is not None and len(other.faces) == len(meld.faces):
            melds_by_wild[other.wild] = other
    known = _known_cards_of_others(view)

    def risk(wild: Card) -> int:
        return costs.copies_in_play[wild] + _KNOWN_CARD_RISK * known.count(wild)

    return melds_by_wild[min(melds_by_wild, key=risk)]


def _known_cards_of_others(view: View) -> list[Card]:
    return [card for seat, card in view.known_cards if seat != view.seat]


# The cost of a hand, on the scale where a loose card costs 100

_NEAR_MELD_COST = 165
_LEAST_COST = LOOSE_COST // 5  # No loose card or near meld costs less, however much it promises.
_OFF_FOR_EACH_THIRD = 12
_OFF_FOR_EACH_LINK = 3  # A link is a card in play that would meld this card with any other in hand.
_OFF_FOR_EACH_BRIDGE = 8  # A bridge is a card in play that would join this card to a table run.
_OFF_FOR_OPENING = 300  # This is multiplied by the log of how much likelier a card makes opening.
_AVERAGE_POINTS = 7
_LATE_POINT_COST = 3  # Each point of a card costs 1 until another player is nearly out, then this.
_NEARLY_OUT = 4  # An open player with so few cards may well be out within a turn or two.
_AIMS_WEIGHED = 8
_CHANCE_OF_COMING = (0.02, 0.17, 0.3)  # A card with 0, 1 or 2 copies in play comes so often.
_SETS_BY_SIZE = {size: all_sets(size) for size in (3, 4)}


class SharpHandCost(HandCost):
    """This reckons the cost of some cards, knowing what was discarded, taken and bought."""

    def safest_discard(self, choices: Cards) -> PricedDiscard:
        """Choose the discard by the cost that it leaves, and by the help that it gives others."""
        unkept = [card for card in choices if card in self._unkept]
        if not unkept:
            return self.cheapest_discard(choices)
        costs = self._splitter.costs_without(self._unkept, unkept)
        risk = _DiscardRisk(self._view, self.copies_in_play)

        def loss(card: Card) -> tuple[float, int]:
            return costs[card] + risk.of(card), self._count_partners(card)

        card = min(unkept, key=loss)
        return PricedDiscard(self._aim.lack + costs[card], card)

    def split(self, cards: Cards) -> tuple[Cards, list[Group]]:
        """Split some of the hand into the cards kept for the contract, and groups of the rest."""
        kept = self._best_aim(self._aims_of(cards), cards).kept
        return kept, self._splitter.split(without(cards, kept))

    def _cards_out_of_play(self) -> Cards:
        view = self._view
        pile = view.discards
        if len(self._hand) > len(view.hand):  # The top discard is counted in the hand.
            pile = pile[:-1]
        return (*cards_in(view.table), *pile, *_known_cards_of_others(view))

    def _loose_cost(self, card: Card) -> int:
        if card == JOKER:
            return 0
        cost = LOOSE_COST + self._points_cost(card)
        cost -= _OFF_FOR_EACH_BRIDGE * self._bridges[card]
        cost -= _OFF_FOR_EACH_LINK * self._count_links((card,))
        cost -= self._worth_for_opening[card]
        return max(cost, _LEAST_COST)

    def _near_meld_cost(self, pair: Cards, thirds: int) -> int:
        other_links = max(self._count_links(pair) - thirds, 0)
        cost = _NEAR_MELD_COST - _OFF_FOR_EACH_THIRD * thirds - _OFF_FOR_EACH_LINK * other_links
        for card in pair:
            cost += self._points_cost(card) - self._worth_for_opening[card]
        if self._view.contract is FORTY and not self._view.is_open:  # Here points are wanted.
            cost -= POINTS[pair[0]] + POINTS[pair[1]] - _AVERAGE_POINTS
        return max(cost, _LEAST_COST)

    def _best_aim(self, aims: list[Aim], hand: Cards) -> Aim:
        """Choose, of the nearest ways to the contract, the one that breaks up the fewest melds."""
        nearest = sorted(set(aims))[:_AIMS_WEIGHED]
        return min(nearest, key=lambda aim: self._cost_with_aim(aim, hand), default=NO_AIM)

    def _points_cost(self, card: Card) -> int:
        points = POINTS[card]
        if card[0] == "A" and sum(held[0] == "A" for held in self._hand) == 1:
            points = LOW_ACE
        if self._is_another_nearly_out:
            return _AVERAGE_POINTS + _LATE_POINT_COST * (points - _AVERAGE_POINTS)
        return points

    @cached_property
    def _is_another_nearly_out(self) -> bool:
        view = self._view
        open_seats = [seat for seat in view.other_seats if view.opened[seat]]
        return any(view.hand_sizes[seat] <= _NEARLY_OUT for seat in open_seats)

    def _count_links(self, cards: Cards) -> int:
        """Count the cards in play that would meld one of these with any other in the hand."""
        links: set[Card] = set()
        for card in cards:
            links.update(self._links[card])
        return sum(self.copies_in_play[link] for link in links)

    @cached_property
    def _links(self) -> dict[Card, list[Card]]:
        """Give the cards that would meld each card with another in the hand. Twins have none."""
        held = set(self._hand)
        links: dict[Card, list[Card]] = {card: [] for card in held}
        for card in held:
            if self._hand.count(card) == 1:
                for other in held:
                    links[card] += THIRDS.get((card, other), ())
        return links

    @cached_property
    def _bridges(self) -> Counter[Card]:
        """Count, for each card one step from a table run, the cards in play that fill the gap."""
        bridges: Counter[Card] = Counter()
        if self._view.contract is ALL_DOWN:
            return bridges
        for meld in self._view.table:
            if meld.is_set:
                continue
            ends = addable_faces(meld)
            for face in ends:
                longer = extended(meld, face, as_joker=False)
                for beyond in set(addable_faces(longer)) - set(ends):
                    bridges[beyond] += self.copies_in_play[face]
        return bridges

    @cached_property
    def _worth_for_opening(self) -> Counter[Card]:
        """Give what each card is worth to all the ways of opening, beyond the best one."""
        worth: Counter[Card] = Counter()
        contract = self._view.contract
        if not min(self._aims, default=NO_AIM).lack or contract.needs_high_set:
            return worth
        ways = FLUSHES
        if contract is not STRAIGHT_FLUSH:
            ways = _SETS_BY_SIZE[contract.set_sizes[0]]
        held = set(self._hand) - {JOKER}
        coming = {}
        for face, copies in self.copies_in_play.items():
            coming[face] = _CHANCE_OF_COMING[max(copies, 0)]
        chances = {}
        for faces in ways:
            chances[faces] = prod(coming[face] for face in faces if face not in held)
        total = sum(chances.values())
        for card in held:
            if self._hand.count(card) == 1:
                share = sum(chance for faces, chance in chances.items() if card in faces)
                total_without = total - share * (1 - coming[card])
                worth[card] = round(_OFF_FOR_OPENING * log(total / total_without))
        return worth


@lru_cache(2)
def sharp_cost(view: View, hand: Cards) -> SharpHandCost:
    """Reckon a hand only once, because a hint asks about it often and a large one is slow."""
    return SharpHandCost(view, hand)


# How much a discard may help the others

_FEEDS_MELD_COST = 10  # A discard costs this for each near meld of another's that it may complete.
_FEEDS_OPENING_COST = 80  # It costs this for each sign that another player needs it to open.
_LEFT_IF_DECLINED = 0.15  # So much is left of a chance, once a card that it would use was let go.
_KEPT_TOGETHER = 2.0  # A near meld is held so many times as often as a deal would have it.


class _DiscardRisk:
    """This judges what the others collect from the cards that they took and the cards they left."""

    def __init__(self, view: View, copies_in_play: dict[Card, int]) -> None:
        self._view = view
        self._copies_in_play = copies_in_play
        self._declined = {past.card for past in view.past_discards if past.taker is None}
        self._known = {seat: view.known_cards_of(seat) for seat in view.other_seats}
        self._unseen = max(sum(copies_in_play.values()), 1)

    def of(self, card: Card) -> float:
        """Give the cost of the help that discarding this card may be to the others."""
        melds = _FEEDS_MELD_COST * self._near_melds_completed(card)
        openings = _FEEDS_OPENING_COST * self._signs_of_opening(card)
        return melds + openings

    def _near_melds_completed(self, card: Card) -> float:
        """Estimate how many of the others' near melds the card would complete."""
        total = 0.0
        for seat, known in self._known.items():
            share_of_unseen = (self._view.hand_sizes[seat] - len(known)) / self._unseen
            for pair in _near_melds_wanting(card):
                chance = 1.0
                for partner in pair:
                    if partner not in known:
                        chance *= share_of_unseen * self._copies_in_play[partner]
                if self._declined.isdisjoint(THIRDS[pair]):
                    total += chance * _KEPT_TOGETHER
                else:
                    total += chance * _LEFT_IF_DECLINED
        return total

    def _signs_of_opening(self, card: Card) -> float:
        """Count the cards, picked up by players who have yet to open, that go with this one."""
        signs = 0
        for seat, known in self._known.items():
            if self._view.opened[seat] or card in known:
                continue
            contract = contract_numbered(self._view.contracts[seat])
            if contract is STRAIGHT_FLUSH:
                flushes = [set(faces) for faces in FLUSHES if card in faces]
                signs += max((len(flush.intersection(known)) for flush in flushes), default=0)
            elif contract.set_sizes:
                signs += sum(held[0] == card[0] for held in known)
        if card in self._declined:
            return signs * _LEFT_IF_DECLINED
        return signs


@cache
def _near_melds_wanting(card: Card) -> list[Cards]:
    partners = [other for other in DECK if (card, other) in THIRDS]
    return [pair for pair in combinations(partners, 2) if card in THIRDS.get(pair, ())]
