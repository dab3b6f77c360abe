"""The rules in words."""

from tuple_out_cli.core.text import counted, listed, spelled
from tuple_out_cli.games.quaranta.contracts import CONTRACTS, contract
from tuple_out_cli.games.quaranta.rules import Rules


def topics(rules: Rules) -> dict[str, str]:
    """The rules under short captions."""
    price = (
        f", taking {counted(rules.buy_penalty, 'stock card')} with it" if rules.buy_penalty else ""
    )
    jokers = (
        "and may hold jokers" if rules.jokers_in_openings else "with no joker except in All Down"
    )
    when = "From then on, even in that turn" if rules.play_on_opening else "On later turns"
    return {
        "Aim": "Be rid of your cards by laying melds. A set is one rank in different suits. A run "
        "is three or more in a row of one suit, ace low or high.",
        "A turn": "Draw from the stock or take the top discard, play if you can, and discard. "
        f"When you draw, another player may buy that discard{price}.",
        "Opening": f"Your first play is exactly the contract, {jokers}.",
        "Playing": f"{when}, lay melds of three or more, add to any meld, or swap a card "
        "for the joker that stands for it. A meld holds one joker at most.",
        "Discard": "Never discard what fits the table, what you just took, or a J, Q, K or A "
        "under the first two contracts, unless you hold nothing else.",
        "Scoring": "When someone is out, the others score what they hold, up to 100: J, Q and K "
        "10, a lone ace 1, several aces 11 each, a joker 25.",
        "Winning": _explain_ending(rules),
    }


def _explain_ending(rules: Rules) -> str:
    played = CONTRACTS[rules.first_hand - 1 :][: None if rules.race else rules.hands]
    names = listed(terms.name for terms in played)
    if rules.race:
        return (
            f"Open in a hand, and you move on to your next contract: {names}. The first to go All "
            f"Down wins. After {counted(rules.hands, 'hand')}, the furthest contract wins, then "
            "the fewest points."
        )
    hands = f"{spelled(rules.hands)} hand{'s' if rules.hands > 1 else ''}"
    return f"The lowest total wins after {hands}: {names}."


def summarize(rules: Rules) -> str:
    hands = counted(rules.hands, "hand")
    length = f"a race of up to {hands}" if rules.race else hands
    if rules.first_hand > 1:
        length += f" from {contract(rules.first_hand).name}"
    extras = {
        f"buying costs {counted(rules.buy_penalty, 'card')}": rules.buy_penalty > 0,
        "play on after opening": rules.play_on_opening,
        "jokers open": rules.jokers_in_openings,
    }
    return ", ".join([length, *(words for words, holds in extras.items() if holds)])
