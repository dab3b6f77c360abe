"""The rules in words."""

from tuple_out_cli.games.poker.hands import Hand
from tuple_out_cli.games.poker.rules import Rules

_TAKES_NO_ARTICLE = (Hand.FOUR_OF_A_KIND, Hand.THREE_OF_A_KIND, Hand.TWO_PAIR, Hand.JACKS_OR_BETTER)


def money(dollars: int) -> str:
    return f"${dollars:,}"


def name_hand(hand: Hand) -> str:
    """A class as a sentence names it."""
    if hand is Hand.ONE_PAIR:
        return "a low pair"
    return hand.words if hand in _TAKES_NO_ARTICLE else f"a {hand.words}"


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
