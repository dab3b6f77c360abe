"""A game's review: the price of each hold, the rules to remember, and luck apart from skill."""

from collections import defaultdict

from tuple_out_cli.core.text import counted, listed
from tuple_out_cli.games.poker.review import PricedHold, Review
from tuple_out_cli.games.poker.rules import Rules
from tuple_out_cli.games.poker.screen.advice import card_list, cents
from tuple_out_cli.ui.screen import Stage
from tuple_out_cli.ui.terminal import NOTICE, Part, Terminal, percent, show_table, text

_MOST_RULES = 8
_MOST_NUMBERS = 5


def show_review(stage: Stage[Rules], review: Review) -> None:
    terminal = stage.station.terminal
    terminal.heading("The price of each hold", note="on average")
    if terminal.plain:
        for hand in review.hands:
            _tell_hold(terminal, hand)
    else:
        headers = ["Hand", "Dealt", "Held", "Better", "Return", "Cost"]
        rows = [_row(terminal, hand) for hand in review.hands]
        show_table(terminal, headers, rows, left=(1, 2, 3))
    terminal.gap()
    terminal.say_indented(
        (review.name, "bold"),
        f" found the best hold in {review.best_holds:,} of {counted(len(review.hands), 'hand')} "
        f"({percent(review.best_hold_rate)}).",
    )
    _show_rules(terminal, review.hands)
    terminal.heading("Luck and skill")
    parts = {
        "The deals, if played perfectly": review.deals,
        "Lost by mistakes": -review.cost,
        "Luck of the draws": review.draws,
        "Net result": review.net,
    }
    show_table(terminal, ["", ""], [[label, _signed(value)] for label, value in parts.items()])


def _row(terminal: Terminal, hand: PricedHold) -> list[Part]:
    cost = f"${hand.cost:,.2f}" if hand.cost >= 0.005 else "<$0.01"
    return [
        f"{hand.number:,}",
        card_list(terminal, hand.dealt),
        "all" if hand.held == hand.dealt else card_list(terminal, hand.held),
        ("all" if hand.best == hand.dealt else card_list(terminal, hand.best)) if hand.cost else "",
        f"{hand.expected_return:,.4f}",
        (cost, NOTICE) if hand.cost else ("best", "green"),
    ]


def _tell_hold(terminal: Terminal, hand: PricedHold) -> None:
    better = text(
        "Better: ",
        card_list(terminal, hand.best),
        f", which returns {hand.best_return:,.4f}. That cost {cents(hand.cost)}.",
    )
    terminal.say(
        f"Hand {hand.number:,}: of ",
        card_list(terminal, hand.dealt),
        ", held ",
        card_list(terminal, hand.held),
        f", which returns {hand.expected_return:,.4f}. ",
        better if hand.cost else "That is the best hold.",
    )


def _show_rules(terminal: Terminal, hands: list[PricedHold]) -> None:
    broken: defaultdict[str, list[PricedHold]] = defaultdict(list)
    for hand in hands:
        if hand.rule:
            broken[hand.rule].append(hand)
    costs = {rule: sum(hand.cost for hand in cases) for rule, cases in broken.items()}
    if costs:
        terminal.heading("Rules to remember", note="costliest first")
    for rule in sorted(costs, key=lambda rule: -costs[rule])[:_MOST_RULES]:
        numbers = [f"{hand.number:,}" for hand in broken[rule]]
        where = f"hand{'s' if numbers[1:] else ''} {listed(numbers)}"
        if len(numbers) > _MOST_NUMBERS:
            where = counted(len(numbers), "hand")
        terminal.say_indented(rule, (f" ({cents(costs[rule])} in {where})", "dim"))


def _signed(dollars: float) -> Part:
    if abs(dollars) < 0.005:
        return "$0.00"
    return (f"+${dollars:,.2f}", "green") if dollars > 0 else (f"-${-dollars:,.2f}", "red")
