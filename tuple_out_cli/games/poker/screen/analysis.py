"""Pay tables side by side."""

from collections.abc import Sequence

from tuple_out_cli.core.comparison import Analyzed
from tuple_out_cli.games.poker.analysis import Returns
from tuple_out_cli.games.poker.hands import HANDS
from tuple_out_cli.games.poker.screen.advice import one_in
from tuple_out_cli.ui.terminal import Part, Terminal, percent, show_table


def show_analysis(terminal: Terminal, analyses: Sequence[Analyzed[Returns]]) -> None:
    names = [analysis.label for analysis in analyses]
    terminal.heading("Video Poker under perfect play", note="exact")
    summary: list[list[Part]] = [
        [
            "Expected return",
            *((f"{each.figures.expected_return:,.6%}", "bold") for each in analyses),
        ],
        ["Hands that pay", *(percent(each.figures.paying_chance, 2) for each in analyses)],
        [
            "Standard deviation",
            *(f"{each.figures.standard_deviation:,.2f} bets" for each in analyses),
        ],
    ]
    show_table(terminal, ["", *names], summary)
    terminal.heading("What each hand pays")
    pay_tables = [each.rules["pays"] for each in analyses]
    paid: list[list[Part]] = [
        [hand.label, *(f"x{pays.get(hand, 0):,}" for pays in pay_tables)]
        for hand in HANDS
        if any(pays.get(hand) for pays in pay_tables)
    ]
    show_table(terminal, ["", *names], paid)
    terminal.heading("How often each hand comes")
    chances: list[list[Part]] = [
        [hand.label, *(_how_often(each.figures.frequencies[hand]) for each in analyses)]
        for hand in HANDS
    ]
    show_table(terminal, ["", *names], chances)
    terminal.line()
    for analysis in analyses:
        terminal.say((analysis.label, "bold"), f": {_verdict(analysis.figures)}", indent=2)


def _how_often(chance: float) -> str:
    return percent(chance, 2) if chance >= 0.01 else one_in(chance)


def _verdict(returns: Returns) -> str:
    edge = 100 * (returns.expected_return - 1)
    if abs(edge) < 0.005:
        return "a perfect player breaks even, to within a cent of every $100 bet."
    if edge > 0:
        return f"a perfect player gains ${edge:,.2f} for every $100 bet, in the long run."
    return f"even a perfect player loses ${-edge:,.2f} of every $100 bet, in the long run."
