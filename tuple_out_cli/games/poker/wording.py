"""The rules in words."""

from tuple_out_cli.games.poker.rules import Rules


def money(dollars: int) -> str:
    return f"${dollars:,}"


def how_to_play(rules: Rules) -> list[str]:
    return [
        f"You start with {money(rules.funds)}. Bet, get five cards, and hold the ones you like: "
        "the rest are replaced once, from the same deck.",
        "The final hand pays your bet times its row of the pay table. Jacks or better is a pair "
        "of jacks, queens, kings or aces. Aces run high or low.",
        "Leave between any two hands: the money that you leave with is your score.",
    ]


def explain(rules: Rules) -> list[str]:
    rows = ", ".join(f"{hand.words} {pay:,}" for hand, pay in rules.table.items())
    rest = "" if rules.pays[-1] else " Anything else pays 0."
    return [*how_to_play(rules), f"The pay table: {rows}.{rest}"]


def summarize(rules: Rules) -> str:
    return f"{money(rules.funds)} to start, pays {'/'.join(map(str, rules.table.values()))}"
