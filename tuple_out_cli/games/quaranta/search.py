"""Finding the melds in a hand, and the cheapest way to split a hand into groups."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import combinations
from typing import NamedTuple

from tuple_out_cli.core.cards import DECK, RANKS, SUITS, Card
from tuple_out_cli.games.quaranta.melds import LADDER, Meld
from tuple_out_cli.games.quaranta.pack import JOKER, Cards

# A hand is one number with four bits for each card's count, so that taking cards is subtracting.
_CARDS = (*DECK, JOKER)
_ONE = {card: 1 << 4 * place for place, card in enumerate(_CARDS)}
_ONES = sum(_ONE.values())
_CARD_OF = {one: card for card, one in _ONE.items()}
NEVER = 10**6  # the cost of cards that cannot be split


def runs_of(length: int) -> list[Cards]:
    starts = range(len(LADDER) - length + 1)
    return [tuple(r + suit for r in LADDER[low : low + length]) for suit in SUITS for low in starts]


def sets_of(size: int) -> list[Cards]:
    choices = list(combinations(SUITS, size))
    return [tuple(rank + suit for suit in suits) for rank in RANKS for suits in choices]


def packed(cards: Iterable[Card]) -> int:
    return sum(map(_ONE.__getitem__, cards))


def _present(held: int) -> int:
    """The hand with one of each card."""
    return (held | held >> 1 | held >> 2) & _ONES


# Any longer run splits into these, with no loss of cards or worth.
_SHAPES = [
    (packed(faces), faces)
    for faces in (*runs_of(5), *runs_of(4), *sets_of(4), *runs_of(3), *sets_of(3))
]


def melds_in(hand: Sequence[Card], with_jokers: bool = True) -> Iterator[Meld]:
    """Every meld of three to five cards that a hand could lay."""
    absent = _ONES ^ _present(packed(hand))
    has_joker = with_jokers and JOKER in hand
    for shape, faces in _SHAPES:
        lacking = shape & absent
        if not lacking:
            yield Meld(faces)
            if has_joker:  # it may free a card that is needed elsewhere
                yield from (Meld(faces, face) for face in faces)
        elif has_joker and lacking in _CARD_OF:
            yield Meld(faces, _CARD_OF[lacking])


class Group(NamedTuple):
    """Different cards that may be kept or played together, and what that costs."""

    cards: Cards
    cost: int = 0
    meld: Meld | None = None


class Splitter:
    """Splits any part of one hand into groups and loose cards, for the least cost in all.

    No cost may be negative. Results are remembered, so trying each discard costs little more
    than trying one.
    """

    def __init__(self, groups: Iterable[Group], loose: Mapping[Card, int]) -> None:
        # The first card of what is left is always placed next, so a group is filed under its first.
        self._options: dict[int, list[tuple[int, int, Group]]] = {}
        for group in [*groups, *(Group((card,), cost) for card, cost in loose.items())]:
            cards = packed(group.cards)
            self._options.setdefault(cards & -cards, []).append((cards, group.cost, group))
        self._costs = {0: 0}
        self._choices: dict[int, tuple[int, Group]] = {}

    def cost(self, cards: Iterable[Card]) -> int:
        return self._solve(packed(cards))

    def cost_without(self, cards: Sequence[Card], choices: Iterable[Card]) -> dict[Card, int]:
        """The cost of the rest, for each choice of a card to part with."""
        held = packed(cards)
        return {card: self._solve(held - _ONE[card]) for card in choices}

    def split(self, cards: Iterable[Card]) -> list[Group]:
        """The cheapest groups, where a loose card is a group of one."""
        held, groups = packed(cards), []
        self._solve(held)
        while held:
            held, group = self._choices[held]
            groups.append(group)
        return groups

    def _solve(self, held: int) -> int:
        if (known := self._costs.get(held)) is not None:
            return known
        present, best = _present(held), NEVER
        for cards, cost, group in self._options.get(present & -present, ()):
            if cost < best and cards & present == cards:
                total = cost + self._solve(held - cards)
                if total < best:
                    best, self._choices[held] = total, (held - cards, group)
        self._costs[held] = best
        return best


def melds_among(groups: Iterable[Group]) -> tuple[Meld, ...]:
    return tuple(group.meld for group in groups if group.meld is not None)
