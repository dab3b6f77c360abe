"""The rules are the eight contracts, the scoring, and the keys that a preset may change."""

from collections.abc import Sequence
from typing import Annotated, Any, NamedTuple

import msgspec

from tuple_out_cli.core.cards import Card
from tuple_out_cli.core.fields import Fields
from tuple_out_cli.core.presets import SHARED_KEYS
from tuple_out_cli.core.rule_keys import Key, keys_of
from tuple_out_cli.core.text import counted, listed, spelled
from tuple_out_cli.games.quaranta.cards import HIGH_ACE, LOW_ACE, POINTS

CARDS_DEALT = 13
FORTY_POINTS = 40
FLUSH_LENGTH = 5
MOST_POINTS = 100  # Nobody scores more in one hand.
RACE_HANDS = 30
TURNS_EACH = 60  # A hand ends after so many turns, even with nobody out.
TOO_MANY_TO_BUY = 20
MOST_PENALTY = 5  # This keeps a player to 26 cards, whose melds can still be found at once.


class Contract(NamedTuple):
    """A contract is what a player must lay first in a hand, which is called opening."""

    number: int
    name: str
    demand: str
    example: str
    set_sizes: tuple[int, ...] = ()  # A contract of sets alone lists them, largest first.
    needs_high_set: bool = False  # One set must be of J, Q, K or A, and none may be discarded.


CONTRACTS = (
    Contract(1, "High Pair", "a pair of J, Q, K or A", "Jh Js", (2,), needs_high_set=True),
    Contract(
        2,
        "Two Pair",
        "two pairs, one or both of J, Q, K or A",
        "4c 4d / Jh Js",
        (2, 2),
        needs_high_set=True,
    ),
    Contract(3, "Three of a Kind", "a set of three", "7c 7d 7s", (3,)),
    Contract(4, "Full House", "a set of three and a pair", "7c 7d 7s / 2h 2s", (3, 2)),
    Contract(5, "Forty", "melds of three or more, worth 40 in all", "3c 4c 5c / Kd Kh Ks"),
    Contract(6, "Four of a Kind", "a set of four", "7c 7d 7h 7s", (4,)),
    Contract(7, "Straight Flush", "a run of five", "4c 5c 6c 7c 8c"),
    Contract(8, "All Down", "all cards but one, in melds of three or more", "4c 5c *=6c / ..."),
)


def contract_numbered(number: int) -> Contract:
    return CONTRACTS[number - 1]


FORTY = contract_numbered(5)
STRAIGHT_FLUSH = contract_numbered(7)
ALL_DOWN = contract_numbered(8)


def points_left_in(hand: Sequence[Card]) -> int:
    """Give what a player scores for the cards that they hold when a hand ends."""
    points = sum(POINTS[card] for card in hand)
    aces = sum(card[0] == "A" for card in hand)
    if aces == 1:
        points -= HIGH_ACE - LOW_ACE
    return min(points, MOST_POINTS)


def merit(score: int) -> int:
    """Say how good a score is. Points count against a player, so the fewest are the best."""
    return -score


class Rules(msgspec.Struct, frozen=True):
    """Each field is a key that a preset may set."""

    hands: Annotated[int, Key(since=1, least=1, most=RACE_HANDS)] = len(CONTRACTS)
    buy_penalty: Annotated[int, Key(since=1, most=MOST_PENALTY)] = 0
    race: Annotated[bool, Key(since=1)] = False
    first_hand: Annotated[int, Key(since=2, least=1, most=len(CONTRACTS))] = 1
    play_on_opening: Annotated[bool, Key(since=2)] = False
    jokers_in_openings: Annotated[bool, Key(since=2)] = False


_SYNONYMS = {
    "rounds": "hands",
    "deals": "hands",
    "penalty": "buy_penalty",
    "start": "first_hand",
    "jokers": "jokers_in_openings",
}


def read_rules(fields: Fields) -> Rules:
    fields.allow_only((*SHARED_KEYS, *Rules.__struct_fields__), _SYNONYMS)
    # The most hands depend on the other keys, so they are read last.
    keys: dict[str, Any] = {
        key.name: key.read(fields) for key in keys_of(Rules) if key.name != "hands"
    }
    most_hands = RACE_HANDS if keys["race"] else len(CONTRACTS)
    hands = fields.integer("hands", 1, most_hands, most_hands)
    if not keys["race"]:
        hands = min(hands, ALL_DOWN.number - keys["first_hand"] + 1)  # No hand follows All Down.
    return Rules(hands, **keys)


def explain_briefly(rules: Rules) -> dict[str, str]:
    """Give only what a first turn needs. The table tells each other rule when it is broken."""
    winning = "Cards left in your hand count against you. The lowest total wins."
    if rules.race:
        winning = "Open, and you get the next contract. The first to finish the last one wins."
    return {
        "Aim": "Be rid of your cards in melds: sets (7c 7d 7s) and runs (4h 5h 6h).",
        "A turn": "Get a card, lay or add to melds if you can, and discard one.",
        "Opening": "Each hand has a contract, which is what you must lay first.",
        "Winning": winning,
    }


def explain_by_topic(rules: Rules) -> dict[str, str]:
    """Give the rules in plain sentences, under short captions."""
    price = ""
    if rules.buy_penalty:
        price = f", taking {counted(rules.buy_penalty, 'stock card')} with it"
    jokers = "with no joker except in All Down"
    if rules.jokers_in_openings:
        jokers = "and may hold jokers"
    when = "On later turns"
    if rules.play_on_opening:
        when = "From then on, even in that turn"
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
        "Winning": _explain_winning(rules),
    }


def _explain_winning(rules: Rules) -> str:
    names = [contract.name for contract in CONTRACTS if contract.number >= rules.first_hand]
    if rules.race:
        return (
            f"Open in a hand, and you move on to your next contract: {listed(names)}. The first "
            f"to go All Down wins. After {counted(rules.hands, 'hand')}, the furthest contract "
            "wins, then the fewest points."
        )
    noun = "hand" if rules.hands == 1 else "hands"
    played = listed(names[: rules.hands])
    return f"The lowest total wins after {spelled(rules.hands)} {noun}: {played}."


def summarize(rules: Rules) -> str:
    """Give the rules in a few words that tell variants apart."""
    summary = counted(rules.hands, "hand")
    if rules.race:
        summary = f"a race of up to {summary}"
    if rules.first_hand > 1:
        summary += f" from {contract_numbered(rules.first_hand).name}"
    if rules.buy_penalty:
        summary += f", buying costs {counted(rules.buy_penalty, 'card')}"
    if rules.play_on_opening:
        summary += ", play on after opening"
    if rules.jokers_in_openings:
        summary += ", jokers open"
    return summary
