"""The rule to remember. It is read off the exact ranking, so it fits any pay table."""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction

from tuple_out_cli.core.cards import rank_of, suit_of
from tuple_out_cli.core.text import spelled
from tuple_out_cli.games.poker.advice import Option
from tuple_out_cli.games.poker.hands import (
    ACE,
    HAND_SIZE,
    HANDS,
    JACK,
    ROYAL,
    STRAIGHTS,
    Cards,
    Hand,
    judge,
    matched_hand,
)
from tuple_out_cli.games.poker.rules import Rules
from tuple_out_cli.games.poker.wording import name_hand

# Within this share of the best return, the other cards of a deal can turn a choice round.
CLOSE = Fraction(1, 10)
ODD_CARDS = "cards that do not work together"
_LOW_CARD = "one low card"
_HIGH_NAMES = dict(enumerate(("jack", "queen", "king", "ace"), JACK))
_KICKER = " with a kicker"


def kind_of(held: Cards) -> str:
    """A hold as a strategy card would name it."""
    ranks = Counter(map(rank_of, held))
    if groups := {rank: size for rank, size in ranks.items() if size > 1}:
        hand = matched_hand(tuple(sorted(groups.values())), max(groups) >= JACK)
        name = "a high pair" if hand is Hand.JACKS_OR_BETTER else name_hand(hand)
        has_kicker = len(groups) < len(ranks) and hand is not Hand.FOUR_OF_A_KIND
        return name + _KICKER if has_kicker else name
    if len(held) == HAND_SIZE:
        return ODD_CARDS if (hand := judge(held)) is Hand.HIGH_CARD else f"a made {hand.words}"
    if not held:
        return "five new cards"
    return _kind_of_draw(set(ranks), suited=len(set(map(suit_of, held))) == 1)


def _kind_of_draw(ranks: set[int], suited: bool) -> str:
    size, high = len(ranks), sum(rank >= JACK for rank in ranks)
    count, runs = spelled(size), sum(ranks <= run for run in STRAIGHTS)
    highs = f"{spelled(high) if high else 'no'} high card{'s' if high > 1 else ''}"
    if size == 1:
        return "one high card" if high else _LOW_CARD
    if suited and ranks <= ROYAL:
        if size == 3 and ACE in ranks:
            return f"three to a royal flush with an ace and {'no' if high == size else 'a'} ten"
        if size > 2:
            return f"{count} to a royal flush"
        return (
            "two suited high cards"
            if high == size
            else f"a suited {_HIGH_NAMES[max(ranks)]} and ten"
        )
    if suited and size == 3 and runs:
        return f"three to a straight flush ({spelled(runs)}-way, {highs})"
    shape = "an open" if runs > 1 else "an inside"
    if suited and size == 3:
        return f"three to a flush with {highs}"
    if suited and size == 4:
        return f"four to {shape} straight flush" if runs else "four to a flush"
    if size == 4 and runs:
        return f"four to {shape} straight with {highs}"
    if (size, high) == (2, 1):
        return "a high card" + _KICKER
    return f"{count} unsuited high cards" if high == size else ODD_CARDS


def rule_to_remember(options: Sequence[Option], rules: Rules, chosen: Option | None = None) -> str:
    """Why the first of a ranking beats the hold chosen or, without one, the most tempting other."""
    best = options[0]
    rival = chosen or _most_tempting(options)
    if rival is None or rival.expected_return == best.expected_return:
        return "No other kind of hold is worth comparing here."
    kind, other = kind_of(best.cards), kind_of(rival.cards)
    if kind == ODD_CARDS:
        return f"No usual hold is best here: this pay table rewards {_edge(best, rival, rules)}."
    # The rival's kind is judged by its best example, which need not be the one that was chosen.
    champion = next(option for option in options if kind_of(option.cards) == other)
    margin = best.expected_return - champion.expected_return
    if not margin:
        return (
            f"With more than one way to hold {other}, count the draws: "
            f"here the best hold has more ways to make {_edge(best, rival, rules)}."
        )
    if other == kind + _KICKER:
        return f"Keep no kicker beside {kind}."
    if margin < CLOSE * best.expected_return:
        return f"A close call, which other cards can turn: here, prefer {kind} to {other}."
    return f"Prefer {kind} to {other}."


def _most_tempting(options: Sequence[Option]) -> Option | None:
    """A hold that goes another way teaches more than the best one with a card more or less."""
    best = options[0]
    level = {
        kind_of(each.cards) for each in options if each.expected_return == best.expected_return
    }
    ignored = (*level, ODD_CARDS, _LOW_CARD) if best.cards else (*level, ODD_CARDS)
    worse = [each for each in options if kind_of(each.cards) not in ignored]
    apart = (
        each
        for each in worse
        if not set(each.cards) < set(best.cards) and not kind_of(each.cards).endswith(_KICKER)
    )
    return next(apart, worse[0] if worse else None)


def _edge(best: Option, rival: Option, rules: Rules) -> str:
    """The final hand from which the best hold gains most over the rival."""
    return name_hand(
        max(HANDS, key=lambda hand: rules.pay(hand) * (best.chance(hand) - rival.chance(hand)))
    )
