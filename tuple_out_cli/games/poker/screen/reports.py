"""These are the reports: a game's review, a player's statistics, and pay tables side by side."""

from collections import defaultdict
from collections.abc import Sequence
from typing import TYPE_CHECKING

from tuple_out_cli.core.text import counted, listed, places_apart
from tuple_out_cli.games.poker.coaching import PricedHold, Review
from tuple_out_cli.games.poker.record import Accuracy, HandStatistics
from tuple_out_cli.games.poker.rules import HANDS, Cards
from tuple_out_cli.games.poker.screen.advice import USUAL_PLACES, card_list, one_in, to_the_cent
from tuple_out_cli.ui.stats import local_time
from tuple_out_cli.ui.terminal import NOTICE, Part, Terminal, percent, show_table, text

if TYPE_CHECKING:  # The analysis needs NumPy, which the other reports must not wait for.
    from tuple_out_cli.core.comparison import Analyzed
    from tuple_out_cli.games.poker.analysis import Returns

_HALF_A_CENT = 0.005
_MOST_RULES = 8
_HANDS_FOR_SKILL = 30  # Fewer hands than this say too little about anybody's skill.
_MOST_HAND_NUMBERS = 5


# The review of a game


def show_short_review(terminal: Terminal, review: Review, count: int) -> None:
    hands = counted(len(review.hands), "hand")
    terminal.say_indented(f"{review.name} held the best cards in {review.best_holds:,} of {hands}.")
    worst_by_rule: dict[str, PricedHold] = {}
    for hand in sorted(review.hands, key=lambda hand: -hand.cost):
        if hand.rule:
            worst_by_rule.setdefault(hand.rule, hand)
    for rule, hand in list(worst_by_rule.items())[:count]:
        terminal.gap()
        terminal.say_indented((rule, "bold"))
        terminal.say_indented(
            f"Hand {hand.number:,} was ",
            card_list(terminal, hand.dealt),
            f". {review.name} held ",
            card_list(terminal, hand.held),
            ". ",
            ("Better: ", "green"),
            card_list(terminal, hand.best),
            ".",
        )


def show_review(terminal: Terminal, review: Review) -> None:
    terminal.heading("The price of each hold", note="on average")
    if terminal.plain:
        for hand in review.hands:
            _tell_hold(terminal, hand)
    else:
        headers = ["Hand", "Dealt", "Held", "Better", "Return", "Cost"]
        rows = [_hold_row(terminal, hand) for hand in review.hands]
        show_table(terminal, headers, rows, left=(1, 2, 3))
    terminal.gap()
    terminal.say_indented(
        (review.name, "bold"),
        f" found the best hold in {review.best_holds:,} of {counted(len(review.hands), 'hand')} "
        f"({percent(review.best_hold_rate)}).",
    )
    _show_broken_rules(terminal, review.hands)
    terminal.heading("Luck and skill")
    parts: list[list[Part]] = [
        ["The deals, if played perfectly", _signed(review.deals)],
        ["Lost by mistakes", _signed(-review.cost)],
        ["Luck of the draws", _signed(review.draws)],
        ["Net result", _signed(review.net)],
    ]
    show_table(terminal, ["", ""], parts)


def _hold_row(terminal: Terminal, hand: PricedHold) -> list[Part]:
    def name_hold(cards: Cards) -> Part:
        return "all" if cards == hand.dealt else card_list(terminal, cards)

    better: Part = ""
    cost = ("best", "green")
    if hand.cost:
        better = name_hold(hand.best)
        amount = "<$0.01" if hand.cost < _HALF_A_CENT else f"${hand.cost:,.2f}"
        cost = (amount, NOTICE)
    return [
        f"{hand.number:,}",
        card_list(terminal, hand.dealt),
        name_hold(hand.held),
        better,
        f"{hand.expected_return:,.4f}",
        cost,
    ]


def _tell_hold(terminal: Terminal, hand: PricedHold) -> None:
    verdict: Part = "That is the best hold."
    places = places_apart(hand.best_return, hand.expected_return, USUAL_PLACES)
    if hand.cost:
        verdict = text(
            "Better: ",
            card_list(terminal, hand.best),
            f", which returns {hand.best_return:,.{places}f}. That cost {to_the_cent(hand.cost)}.",
        )
    terminal.say(
        f"Hand {hand.number:,}: of ",
        card_list(terminal, hand.dealt),
        ", held ",
        card_list(terminal, hand.held),
        f", which returns {hand.expected_return:,.{places}f}. ",
        verdict,
    )


def _show_broken_rules(terminal: Terminal, hands: list[PricedHold]) -> None:
    mistakes: defaultdict[str, list[PricedHold]] = defaultdict(list)
    for hand in hands:
        if hand.rule:
            mistakes[hand.rule].append(hand)
    if not mistakes:
        return
    costs = {rule: sum(hand.cost for hand in cases) for rule, cases in mistakes.items()}
    costliest_first = sorted(costs, key=lambda rule: -costs[rule])
    terminal.heading("Rules to remember", note="costliest first")
    for rule in costliest_first[:_MOST_RULES]:
        note = f" ({to_the_cent(costs[rule])} in {_which_hands(mistakes[rule])})"
        terminal.say_indented(rule, (note, "dim"))


def _which_hands(hands: list[PricedHold]) -> str:
    if len(hands) > _MOST_HAND_NUMBERS:
        return counted(len(hands), "hand")
    numbers = listed([f"{hand.number:,}" for hand in hands])
    if len(hands) == 1:
        return f"hand {numbers}"
    return f"hands {numbers}"


def _signed(dollars: float) -> Part:
    if abs(dollars) < _HALF_A_CENT:
        return "$0.00"
    if dollars > 0:
        return f"+${dollars:,.2f}", "green"
    return f"-${-dollars:,.2f}", "red"


# A player's statistics


def tell_figures(figures: HandStatistics) -> list[str]:
    sentences = [f"Played {counted(figures.hands, 'hand')}."]
    if figures.biggest_payout:
        sentences.append(f"Most paid by one hand: ${figures.biggest_payout:,}.")
    accuracy = figures.accuracy
    if accuracy and accuracy.hands >= _HANDS_FOR_SKILL:
        sentences.append(f"Holds the best cards {percent(accuracy.best_hold_rate)} of the time.")
    return sentences


def show_figures(terminal: Terminal, figures: HandStatistics) -> None:
    rows: list[list[Part]] = []
    for hand in HANDS:
        times = figures.hands_made[hand]
        if times:
            rows.append([hand.label, f"{times:,}", percent(times / figures.hands, 1)])
    if rows:
        terminal.heading("Hands made")
        show_table(terminal, ["Hand", "Times", "Share"], rows)
    if figures.accuracy:
        _show_accuracy(terminal, figures.accuracy)


def _show_accuracy(terminal: Terminal, accuracy: Accuracy) -> None:
    terminal.heading("Accuracy over time", note="judged before the draw")
    headers = ["Until", "Hands", "Given away", "Best holds"]
    if not terminal.plain:
        headers.append("")
    rows = []
    hands_before = 0
    for stretch in accuracy.over_time:
        row: list[Part] = [
            local_time(stretch.until),
            f"{hands_before + 1:,} to {hands_before + stretch.hands:,}",
            percent(stretch.loss_rate, 1),
            percent(stretch.best_hold_rate),
        ]
        if not terminal.plain:
            row.append(terminal.bar(stretch.best_hold_rate, terminal.width // 4, "cyan"))
        rows.append(row)
        hands_before += stretch.hands
    show_table(terminal, headers, rows)
    terminal.say(
        f"The best hold in {accuracy.best_holds:,} of {counted(accuracy.hands, 'hand')} "
        f"({percent(accuracy.best_hold_rate)}). On average the holds give away "
        f"{percent(accuracy.loss_rate, 1)} of a bet, against perfect play.",
        indent=2,
    )


# Pay tables side by side


def show_analysis(terminal: Terminal, analyses: "Sequence[Analyzed[Returns]]") -> None:
    headers = ["", *(analysis.label for analysis in analyses)]
    columns = [analysis.figures for analysis in analyses]

    terminal.heading("Video Poker under perfect play", note="exact")
    returns: list[Part] = ["Expected return"]
    paying: list[Part] = ["Hands that pay"]
    deviations: list[Part] = ["Standard deviation"]
    for figures in columns:
        returns.append((f"{figures.expected_return:,.6%}", "bold"))
        paying.append(percent(figures.paying_chance, 2))
        deviations.append(f"{figures.standard_deviation:,.2f} bets")
    show_table(terminal, headers, [returns, paying, deviations])

    terminal.heading("What each hand pays")
    pay_rows: list[list[Part]] = []
    for hand in HANDS:
        pays = [analysis.rules["pays"].get(hand, 0) for analysis in analyses]
        if any(pays):
            pay_rows.append([hand.label, *(f"x{pay:,}" for pay in pays)])
    show_table(terminal, headers, pay_rows)

    terminal.heading("How often each hand comes")
    chance_rows: list[list[Part]] = []
    for hand in HANDS:
        chances = [_how_often(figures.frequencies[hand]) for figures in columns]
        chance_rows.append([hand.label, *chances])
    show_table(terminal, headers, chance_rows)

    terminal.line()
    for analysis in analyses:
        terminal.say((analysis.label, "bold"), f": {_verdict(analysis.figures)}", indent=2)


def _how_often(chance: float) -> str:
    if chance >= 0.01:
        return percent(chance, 2)
    return one_in(chance)


def _verdict(returns: "Returns") -> str:
    edge = 100 * (returns.expected_return - 1)
    if abs(edge) < _HALF_A_CENT:
        return "a perfect player breaks even, to within a cent of every $100 bet."
    if edge > 0:
        return f"a perfect player gains ${edge:,.2f} for every $100 bet, in the long run."
    return f"even a perfect player loses ${-edge:,.2f} of every $100 bet, in the long run."
