"""What holds are worth, and why: `--advise`, the hint and the coach's word."""

from collections.abc import Sequence
from fractions import Fraction

from rich.text import Text

from tuple_out_cli.core.text import listed
from tuple_out_cli.games.poker.advice import Option
from tuple_out_cli.games.poker.hands import HAND_SIZE, Cards
from tuple_out_cli.games.poker.lessons import rule_to_remember
from tuple_out_cli.games.poker.moves import write_hold
from tuple_out_cli.games.poker.rules import Rules
from tuple_out_cli.games.poker.wording import name_hand
from tuple_out_cli.ui.art import card_label
from tuple_out_cli.ui.terminal import NOTICE, Part, Terminal, percent, show_table, text

HINT_ROWS = 5
_REASONS = 2
_WIDE_ENOUGH = 50  # columns, for the table with its chance of being paid


def card_list(terminal: Terminal, cards: Cards) -> Text:
    return text(" ").join(card_label(terminal, card) for card in cards) or text("nothing")


def one_in(chance: float) -> str:
    """A chance as people quote it at a table."""
    if chance == 0 or chance >= 0.1:
        return percent(chance)
    return f"1 in {round(1 / chance):,}"


def cents(dollars: Fraction | float) -> str:
    return "less than a cent" if dollars < Fraction(1, 200) else f"${float(dollars):,.2f}"


def why(option: Option, rules: Rules) -> str:
    """Where most of a hold's return comes from."""
    worth = {hand: ways * rules.pay(hand) for hand, ways in option.finals.items()}
    sources = sorted(filter(worth.__getitem__, worth), key=lambda hand: -worth[hand])[:_REASONS]
    if not sources:
        return "No draw can make it pay."
    if len(option.finals) == 1:
        sure = "It is already" if len(option.cards) == HAND_SIZE else "It is sure to be"
        return f"{sure} {name_hand(sources[0])}."
    odds = (f"{name_hand(hand)} ({one_in(float(option.chance(hand)))})" for hand in sources)
    often = "It always pays" if option.paying_chance == 1 else None
    often = often or f"It pays {percent(float(option.paying_chance))} of the time"
    return f"{often}, and earns most from {listed(odds)}."


def show_hint(terminal: Terminal, options: Sequence[Option], rules: Rules) -> None:
    _show_best(terminal, options[:HINT_ROWS], rules)
    terminal.say_indented(remember(options, rules))


def show_advice(terminal: Terminal, options: Sequence[Option], rules: Rules) -> None:
    """Every hold. To fit one screen, all but the best few are in brief."""
    rows = len(options) if terminal.plain else HINT_ROWS
    _show_best(terminal, options[:rows], rules)
    terminal.flow(
        (
            text((f"{write_hold(each.hold):>4}", "cyan"), f" {float(each.expected_return):,.4f}")
            for each in options[rows:]
        ),
        terminal.indent,
        gap=2,
    )


def remember(options: Sequence[Option], rules: Rules, chosen: Option | None = None) -> Text:
    return text(("Remember: ", "bold"), rule_to_remember(options, rules, chosen))


def _show_best(terminal: Terminal, options: Sequence[Option], rules: Rules) -> None:
    """The best hold in words, and all that are given in a table."""
    best = options[0]
    terminal.say(
        ("Best: hold ", "bold green"),
        card_list(terminal, best.cards),
        f" (type {write_hold(best.hold)}). On average each $1 comes back as "
        f"${float(best.expected_return):,.4f}. {why(best, rules)}",
        indent=terminal.indent,
    )
    columns = 4 if terminal.width >= _WIDE_ENOUGH else 3
    table: list[list[Part]] = [
        [
            (write_hold(option.hold), "cyan"),
            card_list(terminal, option.cards),
            f"{float(option.expected_return):,.4f}",
            percent(float(option.paying_chance), 1),
        ]
        for option in options
    ]
    headers = ["Type", "Hold", "Return", "Pays"][:columns]
    show_table(
        terminal, headers, [row[:columns] for row in table], left=(0, 1), indent=terminal.indent
    )


def coach_remark(
    terminal: Terminal, options: Sequence[Option], chosen: Option, bet: int, rules: Rules
) -> Text:
    best = options[0]
    if chosen.expected_return == best.expected_return:
        return text(("Coach: ", "bold green"), "that is the best hold.")
    place = 1 + sum(option.expected_return > chosen.expected_return for option in options)
    return text(
        ("Coach: ", NOTICE),
        "better to hold ",
        card_list(terminal, best.cards),
        f" ({write_hold(best.hold)}), which returns {float(best.expected_return):,.4f} on each $1. "
        f"{why(best, rules)} Yours returns {float(chosen.expected_return):,.4f}, number {place} "
        f"of {len(options)}, and so costs "
        f"{cents(bet * (best.expected_return - chosen.expected_return))} on average.",
    )
