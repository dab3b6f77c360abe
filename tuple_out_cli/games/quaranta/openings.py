"""Finding an opening in a hand. The search is exact: it finds one whenever there is one."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, product

from tuple_out_cli.core.cards import SUITS, Card
from tuple_out_cli.games.quaranta.contracts import (
    ALL_DOWN,
    FLUSH_LENGTH,
    FORTY,
    FORTY_POINTS,
    STRAIGHT_FLUSH,
    Contract,
)
from tuple_out_cli.games.quaranta.melds import Meld
from tuple_out_cli.games.quaranta.pack import JOKER, POINTS, Cards, by_rank, is_high, without
from tuple_out_cli.games.quaranta.search import (
    NEVER,
    Group,
    Splitter,
    melds_among,
    melds_in,
    runs_of,
)

Opening = tuple[Meld, ...]
FLUSHES = runs_of(FLUSH_LENGTH)


def openings(hand: Cards, terms: Contract, jokers: bool = False) -> list[Opening]:
    """Ways to open: all of them or, for Forty and All Down where they are many, the best.

    Where `jokers` may open, those that spend one are given only if there are no others.
    """
    if terms is ALL_DOWN:
        return _all_down(hand)
    found = _openings(hand, terms, 0)
    if not found and jokers and JOKER in hand:
        return _openings(hand, terms, hand.count(JOKER))
    return found


def _openings(hand: Cards, terms: Contract, jokers: int) -> list[Opening]:
    if terms is FORTY:
        melds = richest_melds(hand, jokers > 0)
        return [melds] if sum(meld.worth for meld in melds) >= FORTY_POINTS else []
    if terms is STRAIGHT_FLUSH:
        return [(meld,) for meld in _held(FLUSHES, hand, jokers)]
    return list(_set_openings(hand, terms, jokers))


def _held(shapes: Iterable[Cards], hand: Cards, jokers: int) -> Iterator[Meld]:
    held = set(hand)
    for faces in shapes:
        lacking = [face for face in faces if face not in held]
        if len(lacking) <= min(jokers, 1):
            yield Meld(faces, *lacking)


def ranks_in(hand: Sequence[Card]) -> dict[str, list[Card]]:
    """The different cards of each rank, without jokers."""
    ranks: dict[str, list[Card]] = {}
    for card in by_rank(set(hand) - {JOKER}):
        ranks.setdefault(card[0], []).append(card)
    return ranks


def _set_openings(hand: Cards, terms: Contract, jokers: int) -> Iterator[Opening]:
    ranks = [
        [rank + suit for suit in SUITS] if jokers else cards
        for rank, cards in ranks_in(hand).items()
    ]
    choices = [
        list(_held((faces for cards in ranks for faces in combinations(cards, size)), hand, jokers))
        for size in terms.sets
    ]
    for melds in product(*choices):
        firsts = [meld.faces[0] for meld in melds]
        different = len({card[0] for card in firsts}) == len(melds)
        affordable = sum(meld.wild is not None for meld in melds) <= jokers
        if different and affordable and (not terms.high or any(map(is_high, firsts))):
            yield melds


def richest_melds(hand: Cards, with_jokers: bool = False) -> Opening:
    """The melds that are worth most, and leave a card to discard."""
    groups = [
        Group(meld.cards, sum(POINTS[card] for card in meld.cards) - meld.worth, meld)
        for meld in melds_in(hand, with_jokers)
    ]
    splitter = Splitter(groups, {card: POINTS[card] for card in hand})
    unlaid = splitter.cost_without(hand, hand)
    spare = min(hand, key=lambda card: unlaid[card] + POINTS[card])
    return melds_among(splitter.split(without(hand, [spare])))


def _all_down(hand: Cards) -> list[Opening]:
    splitter = Splitter((Group(meld.cards, 0, meld) for meld in melds_in(hand)), {})
    for spare in hand:
        if splitter.cost(rest := without(hand, [spare])) < NEVER:
            return [melds_among(splitter.split(rest))]
    return []
