"""Coaching gives the rule to remember from a hold, and the review of a whole game.

The rule is read off the exact ranking of the holds, so it fits any pay table.
"""

from collections.abc import Sequence
from fractions import Fraction

import msgspec

from tuple_out_cli.core.cards import rank_of
from tuple_out_cli.core.progress import long_task
from tuple_out_cli.core.text import spelled
from tuple_out_cli.games.poker.engine import Settled
from tuple_out_cli.games.poker.odds import Option, option_for, rank_holds
from tuple_out_cli.games.poker.rules import (
    ACE,
    HAND_SIZE,
    HANDS,
    JACK,
    ROYAL,
    STRAIGHTS,
    Cards,
    Hand,
    Rules,
    grouped_hand,
    groups_of,
    is_suited,
    judge,
    name_hand,
)

# Kinds of hold

_ODD_CARDS = "cards that do not work together"
_LOW_CARD = "one low card"
_KICKER = " with a kicker"
_HIGH_NAMES = {11: "jack", 12: "queen", 13: "king", 14: "ace"}


def kind_of(held: Cards) -> str:
    """Name a hold as a strategy card would."""
    if not held:
        return "five new cards"
    ranks = [rank_of(card) for card in held]
    groups = groups_of(ranks)
    if groups:
        return _kind_of_groups(groups, len(held))
    if len(held) < HAND_SIZE:
        return _kind_of_draw(set(ranks), is_suited(held))
    hand = judge(held)
    if hand is Hand.HIGH_CARD:
        return _ODD_CARDS
    return f"a made {hand.words}"


def _kind_of_groups(groups: dict[int, int], size: int) -> str:
    hand = grouped_hand(groups)
    name = "a high pair" if hand is Hand.JACKS_OR_BETTER else name_hand(hand)
    has_unmatched_card = sum(groups.values()) < size
    if has_unmatched_card and hand is not Hand.FOUR_OF_A_KIND:
        return name + _KICKER
    return name


def _kind_of_draw(ranks: set[int], suited: bool) -> str:
    """Name a hold of one to four cards, no two of which have the same rank."""
    size = len(ranks)
    high = sum(rank >= JACK for rank in ranks)
    straights = sum(ranks <= run for run in STRAIGHTS)
    shape = "an open" if straights > 1 else "an inside"
    if size == 1:
        return "one high card" if high else _LOW_CARD
    if suited and ranks <= ROYAL:
        return _kind_of_royal_draw(ranks)
    if suited and size == 3:
        if straights:
            return f"three to a straight flush ({spelled(straights)}-way, {_high_cards(high)})"
        return f"three to a flush with {_high_cards(high)}"
    if suited and size == 4:
        if straights:
            return f"four to {shape} straight flush"
        return "four to a flush"
    if size == 4 and straights:
        return f"four to {shape} straight with {_high_cards(high)}"
    if size == 2 and high == 1:
        return "a high card" + _KICKER
    if high == size:
        return f"{spelled(size)} unsuited high cards"
    return _ODD_CARDS


def _kind_of_royal_draw(ranks: set[int]) -> str:
    has_ten = 10 in ranks
    if len(ranks) == 3 and ACE in ranks:
        ten = "a ten" if has_ten else "no ten"
        return f"three to a royal flush with an ace and {ten}"
    if len(ranks) > 2:
        return f"{spelled(len(ranks))} to a royal flush"
    if has_ten:
        return f"a suited {_HIGH_NAMES[max(ranks)]} and ten"
    return "two suited high cards"


def _high_cards(count: int) -> str:
    if count == 0:
        return "no high card"
    if count == 1:
        return "one high card"
    return f"{spelled(count)} high cards"


# The rule to remember

# Within this share of the best return, the other cards of a deal can turn a choice round.
_CLOSE = Fraction(1, 10)
# That share was measured under the built-in pay tables. Another may turn a far wider gap round.
_MEASURED_PAYS = (Rules().pays, (800, *Rules().pays[1:]))


def rule_to_remember(options: Sequence[Option], rules: Rules, chosen: Option | None = None) -> str:
    """Say why the best hold beats the one chosen or, without one, the most tempting other."""
    best = options[0]
    rival = chosen or _most_tempting(options)
    if rival is None or rival.expected_return == best.expected_return:
        return "No other kind of hold is worth comparing here."
    kind = kind_of(best.cards)
    rival_kind = kind_of(rival.cards)
    if kind == _ODD_CARDS:
        return f"No usual hold is best here: this pay table rewards {_edge(best, rival, rules)}."
    # The rival's kind is judged by its best example, which need not be the one that was chosen.
    best_of_kind = next(option for option in options if kind_of(option.cards) == rival_kind)
    margin = best.expected_return - best_of_kind.expected_return
    if not margin:
        return (
            f"With more than one way to hold {rival_kind}, count the draws: "
            f"here the best hold has more ways to make {_edge(best, rival, rules)}."
        )
    if rules.pays not in _MEASURED_PAYS:
        return f"With these cards, prefer {kind} to {rival_kind}."
    if rival_kind == kind + _KICKER:
        return f"Keep no kicker beside {kind}."
    if margin < _CLOSE * best.expected_return:
        return f"A close call, which other cards can turn: here, prefer {kind} to {rival_kind}."
    return f"Prefer {kind} to {rival_kind}."


def _most_tempting(options: Sequence[Option]) -> Option | None:
    """Give the best of the holds whose kind is worse than the best hold's, if there is one.

    A hold that goes another way teaches more than the best one with a card more or less.
    """
    best = options[0]
    ignored_kinds = {_ODD_CARDS}
    if best.cards:
        ignored_kinds.add(_LOW_CARD)
    for option in options:
        if option.expected_return == best.expected_return:
            ignored_kinds.add(kind_of(option.cards))
    worse = [option for option in options if kind_of(option.cards) not in ignored_kinds]
    if not worse:
        return None
    for option in worse:
        is_part_of_best = set(option.cards) < set(best.cards)
        if not is_part_of_best and not kind_of(option.cards).endswith(_KICKER):
            return option
    return worse[0]


def _edge(best: Option, rival: Option, rules: Rules) -> str:
    """Name the final hand from which the best hold gains most over the rival."""

    def gain(hand: Hand) -> Fraction:
        return rules.pay(hand) * (best.chance(hand) - rival.chance(hand))

    return name_hand(max(HANDS, key=gain))


# The review of a game


class PricedHold(msgspec.Struct):
    """This sets the hold of one hand against the best hold."""

    number: int
    bet: int
    dealt: Cards
    held: Cards
    best: Cards  # This is the player's own hold, where that is as good as any.
    expected_return: float
    best_return: float
    cost: float  # This is in dollars, on average.
    hand: Hand
    paid: int
    rule: str | None  # Only a mistake has one.


class Review(msgspec.Struct):
    """This splits a game's result into luck and skill: `net` is `deals` - `cost` + `draws`."""

    exact: bool
    name: str
    best_holds: int
    best_hold_rate: float | None
    deals: float  # The best holds of these deals win this on average, beyond the bets.
    cost: float
    draws: float  # The draws paid this beyond their average.
    net: int
    hands: list[PricedHold]


def review_game(hands: Sequence[Settled], name: str, rules: Rules) -> Review:
    priced: list[PricedHold] = []
    deals = Fraction()
    cost = Fraction()
    with long_task("Pricing the holds") as report:
        for number, played in enumerate(hands, 1):
            options = rank_holds(played.dealt, rules)
            best_return = options[0].expected_return
            chosen = option_for(played.hold, options)
            deals += played.bet * (best_return - 1)
            cost += played.bet * (best_return - chosen.expected_return)
            priced.append(_price_hold(number, played, options, rules))
            report(number / len(hands))
    best_holds = sum(not hold.cost for hold in priced)
    net = sum(played.paid - played.bet for played in hands)
    return Review(
        exact=True,
        name=name,
        best_holds=best_holds,
        best_hold_rate=best_holds / len(hands) if hands else None,
        deals=float(deals),
        cost=float(cost),
        draws=float(net - deals + cost),
        net=net,
        hands=priced,
    )


def _price_hold(number: int, played: Settled, options: list[Option], rules: Rules) -> PricedHold:
    chosen = option_for(played.hold, options)
    loss = options[0].expected_return - chosen.expected_return
    best = chosen
    rule = None
    if loss:
        best = options[0]
        rule = rule_to_remember(options, rules, chosen)
    return PricedHold(
        number=number,
        bet=played.bet,
        dealt=played.dealt,
        held=chosen.cards,
        best=best.cards,
        expected_return=float(chosen.expected_return),
        best_return=float(best.expected_return),
        cost=float(played.bet * loss),
        hand=played.hand,
        paid=played.paid,
        rule=rule,
    )
