"""A finished game with a price on each hold, and its luck apart from its skill."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

import msgspec

from tuple_out_cli.core.progress import long_task
from tuple_out_cli.games.poker.advice import rank_holds
from tuple_out_cli.games.poker.engine import Settled
from tuple_out_cli.games.poker.hands import Cards, Hand
from tuple_out_cli.games.poker.lessons import rule_to_remember
from tuple_out_cli.games.poker.rules import Rules


class PricedHold(msgspec.Struct):
    number: int
    bet: int
    dealt: Cards
    held: Cards
    best: Cards  # the player's own hold, where that is as good as any
    expected_return: float
    best_return: float
    cost: float  # in dollars, on average
    hand: Hand
    paid: int
    rule: str | None  # only for a mistake


class Review(msgspec.Struct):
    """In dollars, `net` is `deals` less `cost` plus `draws`."""

    exact: bool
    name: str
    best_holds: int
    best_hold_rate: float | None
    deals: float  # what the best holds of these deals win on average, beyond the bets
    cost: float
    draws: float  # what the draws paid beyond their average
    net: int
    hands: list[PricedHold]


def _with_progress(hands: Sequence[Settled]) -> Iterator[Settled]:
    with long_task("Pricing the holds") as report:
        for done, played in enumerate(hands, 1):
            yield played
            report(done / len(hands))


def review_game(hands: Sequence[Settled], name: str, rules: Rules) -> Review:
    priced: list[PricedHold] = []
    deals = cost = Fraction()
    for number, played in enumerate(_with_progress(hands), 1):
        options = rank_holds(played.dealt, rules)
        chosen = next(option for option in options if option.hold == played.hold)
        loss = options[0].expected_return - chosen.expected_return
        best = options[0] if loss else chosen
        deals += played.bet * (best.expected_return - 1)
        cost += played.bet * loss
        priced.append(
            PricedHold(
                number,
                played.bet,
                played.dealt,
                chosen.cards,
                best.cards,
                float(chosen.expected_return),
                float(best.expected_return),
                float(played.bet * loss),
                played.hand,
                played.paid,
                rule_to_remember(options, rules, chosen) if loss else None,
            )
        )
    found, net = sum(not each.cost for each in priced), sum(each.paid - each.bet for each in priced)
    rate, draws = found / len(priced) if priced else None, net - deals + cost
    return Review(True, name, found, rate, float(deals), float(cost), float(draws), net, priced)
