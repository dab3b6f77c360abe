"""What a preset may change, and the limits that it may not."""

from typing import Annotated

import msgspec

from tuple_out_cli.core.fields import Fields
from tuple_out_cli.core.presets import SHARED_KEYS
from tuple_out_cli.core.rule_keys import Key
from tuple_out_cli.games.quaranta.contracts import CONTRACTS

RACE_HANDS = 30
TURNS_EACH = 60
TOO_MANY_TO_BUY = 20
MOST_PENALTY = 5  # keeps a hand to 26 cards, which the search for melds answers at once
_SYNONYMS = {
    "rounds": "hands",
    "deals": "hands",
    "penalty": "buy_penalty",
    "start": "first_hand",
    "jokers": "jokers_in_openings",
}


class Rules(msgspec.Struct, frozen=True):
    hands: Annotated[int, Key(since=1)] = len(CONTRACTS)
    buy_penalty: Annotated[int, Key(since=1)] = 0
    race: Annotated[bool, Key(since=1)] = False
    first_hand: Annotated[int, Key(since=2)] = 1
    play_on_opening: Annotated[bool, Key(since=2)] = False
    jokers_in_openings: Annotated[bool, Key(since=2)] = False


def read_rules(fields: Fields) -> Rules:
    fields.allow_only((*SHARED_KEYS, *Rules.__struct_fields__), _SYNONYMS)
    race = fields.boolean("race", False)
    first = fields.integer("first_hand", 1, len(CONTRACTS), 1)
    most = RACE_HANDS if race else len(CONTRACTS)
    hands = fields.integer("hands", 1, most, most)
    return Rules(
        hands if race else min(hands, len(CONTRACTS) + 1 - first),  # All Down is always the last
        fields.integer("buy_penalty", 0, MOST_PENALTY, 0),
        race,
        first,
        fields.boolean("play_on_opening", False),
        fields.boolean("jokers_in_openings", False),
    )


def merit(score: int) -> int:
    """Say how good a score is. Points count against a player, so the fewest are the best."""
    return -score
