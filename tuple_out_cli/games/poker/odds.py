"""How many draws end in each class of hand, counted without dealing any of them."""

from collections import Counter
from math import comb, prod

from tuple_out_cli.core.cards import RANKS, SUITS, rank_of, suit_of
from tuple_out_cli.games.poker.hands import (
    HAND_SIZE,
    JACK,
    STRAIGHTS,
    Cards,
    Hand,
    Matches,
    judge,
    matched_hand,
    straight_hand,
)

_ALL_RANKS = range(2, 2 + len(RANKS))


def count_finals(held: Cards, discarded: Cards = ()) -> Counter[Hand]:
    """The ways to fill the hand up from the rest of the deck, by the class that each makes."""
    if len(held) == HAND_SIZE:
        return Counter([judge(held)])
    ranks = [rank_of(card) for card in held]
    gone = [(rank_of(card), suit_of(card)) for card in held + discarded]
    left = dict.fromkeys(_ALL_RANKS, len(SUITS))
    for rank, _ in gone:
        left[rank] -= 1
    finals: Counter[Hand] = Counter()
    for (matches, high), ways in _count_matches(ranks, left).items():
        finals[matched_hand(matches, high) if matches else Hand.HIGH_CARD] += ways
    if finals[Hand.HIGH_CARD]:
        flush_suits = [suit for suit in SUITS if all(suit_of(card) == suit for card in held)]
        suited_left = [
            {rank for rank in _ALL_RANKS if (rank, suit) not in gone} for suit in flush_suits
        ]
        made = _count_straights_and_flushes(set(ranks), left, suited_left)
        finals[Hand.HIGH_CARD] -= made.total()
        finals.update(made)
    return +finals


def _count_matches(held: list[int], left: dict[int, int]) -> dict[tuple[Matches, bool], int]:
    """Go through the ranks, deciding how many of each are drawn, and merge draws that are alike."""
    partial: dict[tuple[int, Matches, bool], int] = {(HAND_SIZE - len(held), (), False): 1}
    for rank, available in left.items():
        kept, before, partial = held.count(rank), partial, {}
        for (due, matches, high), ways in before.items():
            for drawn in range(min(due, available) + 1):
                if (size := kept + drawn) < 2:
                    key = due - drawn, matches, high
                else:
                    key = due - drawn, tuple(sorted((*matches, size))), high or rank >= JACK
                partial[key] = partial.get(key, 0) + ways * comb(available, drawn)
    return {(matches, high): ways for (due, matches, high), ways in partial.items() if not due}


def _count_straights_and_flushes(
    held: set[int], left: dict[int, int], suited_left: list[set[int]]
) -> Counter[Hand]:
    """`suited_left` has the ranks still to be drawn in each suit that could make a flush."""
    made: Counter[Hand] = Counter()
    made[Hand.FLUSH] = sum(comb(len(ranks), HAND_SIZE - len(held)) for ranks in suited_left)
    for run in STRAIGHTS:
        if held <= run:
            missing = run - held
            suited = sum(missing <= ranks for ranks in suited_left)
            made[straight_hand(run, suited=True)] += suited
            made[straight_hand(run, suited=False)] += prod(left[rank] for rank in missing) - suited
            made[Hand.FLUSH] -= suited
    return made
