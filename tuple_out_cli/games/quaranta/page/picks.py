"""A phone only picks cards, so this works out where each meld ends and what a joker is."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from functools import cache

from tuple_out_cli.core.cards import DECK, RANKS, SUITS, read_card
from tuple_out_cli.core.errors import IllegalMoveError, MoveError
from tuple_out_cli.games.quaranta.cards import JOKER, SMALLEST_MELD, Cards, Meld, by_suit, without
from tuple_out_cli.games.quaranta.notation import read_moves
from tuple_out_cli.games.quaranta.referee import (
    check_a_card_remains,
    check_held,
    check_is_due,
    check_move,
)
from tuple_out_cli.games.quaranta.search import all_runs, all_sets
from tuple_out_cli.games.quaranta.state import Add, Lay, View

_MOST_SPLITS = 500
_NO_MELDS = (
    "These cards make no melds. A set is one rank in different suits, and a run is three or more "
    "of one suit in a row, each with one joker at most."
)


def lines_meant(line: str, view: View) -> list[str]:
    """List the whole lines that a tap may mean, or raise the rule that it breaks."""
    verb, *words = line.split() or [""]
    has_no_card = all(word.isdigit() for word in words)
    if verb in ("lay", "add", "discard") and has_no_card:
        raise MoveError(f"Tap the {'card' if verb == 'discard' else 'cards'} to {verb} first.")
    if verb == "discard" and len(words) > 1:
        raise MoveError("Only one card is discarded. Tap the others to put them back.")
    if verb == "lay" and "/" not in line and "=" not in line:
        check_is_due(Lay, view)
        cards = [word if word == JOKER else read_card(word) for word in words]
        return [str(lay) for lay in _legal_lays(by_suit(cards), view)]
    if verb == "add" and len(words) == 2 and _is_own_joker(words[0], words[1], view):
        return [f"swap {words[0]} {words[1]}"]
    if verb == "add" and words.count(JOKER) == 1:
        check_is_due(Add, view)
        check_a_card_remains(len(words) - 1, view)
        return _with_each_face(line, view) or [line]
    return [line]


def _is_own_joker(card: str, number: str, view: View) -> bool:
    """Say whether the meld of this number has a joker that stands for this card."""
    wilds = {str(each): meld.wild for each, meld in enumerate(view.table, 1)}
    return wilds.get(number) == card


def _with_each_face(line: str, view: View) -> list[str]:
    lines = []
    for face in DECK:
        with_face = line.replace(JOKER, f"{JOKER}={face}")
        with suppress(MoveError):
            read_moves(with_face, view)
            lines.append(with_face)
    return lines


def _legal_lays(cards: Cards, view: View) -> list[Lay]:
    """List the legal ways to lay all these cards, in as few melds as can be."""
    check_held(cards, view)
    has_pairs = not view.is_open and bool(view.contract.set_sizes)
    legal: list[Lay] = []
    refusals = []
    smallest = 2 if has_pairs else SMALLEST_MELD
    for melds in splits(cards, smallest):
        try:
            check_move(Lay(melds), view)
        except IllegalMoveError as refusal:
            refusals.append(refusal)
            continue
        if not legal or len(melds) == len(legal[0].melds):
            legal.append(Lay(melds))
    if legal:
        return legal
    if refusals:
        raise refusals[0]
    for card in dict.fromkeys(cards):
        others = without(cards, [card])
        if card != JOKER and others and splits(others, smallest):
            raise IllegalMoveError(
                f"The {card} fits in none of these melds. Tap it to put it back."
            )
    raise IllegalMoveError(_NO_MELDS)


def splits(cards: Cards, smallest: int) -> list[tuple[Meld, ...]]:
    """List ways to make melds of all these cards, which go by suit. The fewest melds come first."""
    candidates = _melds_among(cards, smallest)

    @cache
    def ways_for(left: Cards) -> list[tuple[Meld, ...]]:
        if not left:
            return [()]
        held = Counter(left)
        ways: dict[frozenset[tuple[Meld, int]], tuple[Meld, ...]] = {}
        for meld in candidates.get(left[0], ()):  # The first card must go into some meld.
            if all(held[card] for card in meld.cards):
                for rest in ways_for(without(left, meld.cards)):
                    ways.setdefault(frozenset(Counter((meld, *rest)).items()), (meld, *rest))
        return sorted(ways.values(), key=len)[:_MOST_SPLITS]

    return ways_for(cards)


def _melds_among(cards: Sequence[str], smallest: int) -> dict[str, list[Meld]]:
    """Give each meld that these cards could make, under each plain card that it holds."""
    shapes = [faces for size in range(smallest, len(SUITS) + 1) for faces in all_sets(size)]
    for length in range(SMALLEST_MELD, len(RANKS) + 1):
        # The run of all thirteen is one meld, whichever end its ace is at.
        shapes += [run for run in all_runs(length) if length < len(RANKS) or run[0][0] == "A"]
    melds: dict[str, list[Meld]] = {}
    for faces in shapes:
        for wild in (None, *faces):
            meld = Meld(faces, wild)
            if set(meld.cards) <= set(cards):
                for card in set(meld.cards) - {JOKER}:
                    melds.setdefault(card, []).append(meld)
    return melds
