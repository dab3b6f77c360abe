"""This shows what holds are worth, and why: for `--advise`, for a hint, and for the coach."""

from collections.abc import Sequence
from fractions import Fraction

from rich.text import Text

from tuple_out_cli.core.text import listed, places_apart
from tuple_out_cli.games.poker.coaching import rule_to_remember
from tuple_out_cli.games.poker.engine import write_hold
from tuple_out_cli.games.poker.odds import Option
from tuple_out_cli.games.poker.rules import HAND_SIZE, Cards, Rules, name_hand
from tuple_out_cli.ui.art import card_label
from tuple_out_cli.ui.terminal import NOTICE, Part, Terminal, percent, show_table, text

USUAL_PLACES = 4
_HINT_ROWS = 5
_MOST_REASONS = 2
_WIDTH_FOR_CHANCES = 50  # With fewer columns, the table leaves out the chance of being paid.


def card_list(terminal: Terminal, cards: Cards) -> Text:
    if not cards:
        return text("nothing")
    return text(" ").join(card_label(terminal, card) for card in cards)


def one_in(chance: float) -> str:
    """Give a chance as people quote it at a table."""
    if chance == 0 or chance >= 0.1:
        return percent(chance)
    return f"1 in {round(1 / chance):,}"


def to_the_cent(dollars: Fraction | float) -> str:
    if dollars < Fraction(1, 200):
        return "less than a cent"
    return f"${float(dollars):,.2f}"


def _return_of(option: Option, places: int = USUAL_PLACES) -> str:
    return f"{float(option.expected_return):,.{places}f}"


def _places_for(best: Option, others: Sequence[Option]) -> int:
    """Give the decimal places in which no worse hold looks as good as the best."""
    most = float(best.expected_return)
    return max(places_apart(most, float(each.expected_return), USUAL_PLACES) for each in others)


def explain_return(option: Option, rules: Rules) -> str:
    """Say where most of a hold's return comes from."""
    worth = {hand: ways * rules.pay(hand) for hand, ways in option.finals.items()}
    sources = [hand for hand in worth if worth[hand]]
    sources.sort(key=lambda hand: -worth[hand])
    if not sources:
        return "No draw can make it pay."
    if len(option.cards) == HAND_SIZE:
        return f"It is already {name_hand(sources[0])}."
    if len(option.finals) == 1:
        return f"It is sure to be {name_hand(sources[0])}."
    reasons = []
    for hand in sources[:_MOST_REASONS]:
        chance = one_in(float(option.chance(hand)))
        reasons.append(f"{name_hand(hand)} ({chance})")
    if option.paying_chance == 1:
        how_often = "It always pays"
    else:
        how_often = f"It pays {percent(float(option.paying_chance))} of the time"
    return f"{how_often}, and earns most from {listed(reasons)}."


def show_hint(terminal: Terminal, options: Sequence[Option], rules: Rules) -> None:
    _show_best(terminal, options[:_HINT_ROWS], rules)
    terminal.say_indented(reminder(options, rules))


def show_advice(terminal: Terminal, options: Sequence[Option], rules: Rules) -> None:
    """Show every hold. To fit one screen, all but the best few are in brief."""
    rows = len(options) if terminal.plain else _HINT_ROWS
    _show_best(terminal, options[:rows], rules)
    in_brief = []
    for option in options[rows:]:
        keys = f"{write_hold(option.hold):>4}"
        in_brief.append(text((keys, "cyan"), f" {_return_of(option)}"))
    terminal.flow(in_brief, terminal.indent, gap=2)


def _show_best(terminal: Terminal, options: Sequence[Option], rules: Rules) -> None:
    """Show the first of these holds in words, and all of them in a table."""
    best = options[0]
    places = _places_for(best, options)
    terminal.say(
        ("Best: hold ", "bold green"),
        card_list(terminal, best.cards),
        f" (type {write_hold(best.hold)}). On average each $1 comes back as "
        f"${_return_of(best, places)}. {explain_return(best, rules)}",
        indent=terminal.indent,
    )
    shows_chances = terminal.width >= _WIDTH_FOR_CHANCES
    headers = ["Type", "Hold", "Return"]
    if shows_chances:
        headers.append("Pays")
    rows = []
    for option in options:
        row: list[Part] = [
            (write_hold(option.hold), "cyan"),
            card_list(terminal, option.cards),
            _return_of(option, places),
        ]
        if shows_chances:
            row.append(percent(float(option.paying_chance), 1))
        rows.append(row)
    show_table(terminal, headers, rows, left=(0, 1), indent=terminal.indent)
    equals = [each for each in options[1:] if each.expected_return == best.expected_return]
    if equals:
        keys = listed([write_hold(each.hold) for each in equals], "or")
        terminal.say_indented((f"Just as good: type {keys}.", "dim"))


def reminder(options: Sequence[Option], rules: Rules, chosen: Option | None = None) -> Text:
    return text(("Remember: ", "bold"), rule_to_remember(options, rules, chosen))


def coach_remark(
    terminal: Terminal, options: Sequence[Option], chosen: Option, bet: int, rules: Rules
) -> Text:
    """Confirm the hold that was chosen, or name a better one and say what the mistake cost."""
    best = options[0]
    loss = best.expected_return - chosen.expected_return
    if not loss:
        return text(("Coach: ", "bold green"), "that is the best hold.")
    place = 1 + sum(option.expected_return > chosen.expected_return for option in options)
    places = _places_for(best, [chosen])
    return text(
        ("Coach: ", NOTICE),
        "better to hold ",
        card_list(terminal, best.cards),
        f" ({write_hold(best.hold)}), which returns {_return_of(best, places)} on each $1. "
        f"{explain_return(best, rules)} Yours returns {_return_of(chosen, places)}, "
        f"number {place} of {len(options)}, and so costs {to_the_cent(bet * loss)} on average.",
    )
