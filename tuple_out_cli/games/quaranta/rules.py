"""What a preset may change, and the limits that it may not."""

import msgspec

from tuple_out_cli.core.fields import Fields
from tuple_out_cli.core.presets import SHARED_KEYS
from tuple_out_cli.games.quaranta.contracts import CONTRACTS

RACE_HANDS = 30
TURNS_EACH = 60
TOO_MANY_TO_BUY = 20
MOST_PENALTY = 5  # keeps a hand to 26 cards, which the search for melds answers at once
_SYNONYMS = {"rounds": "hands", "deals": "hands", "penalty": "buy_penalty"}


class Rules(msgspec.Struct, frozen=True):
    hands: int = len(CONTRACTS)
    buy_penalty: int = 0
    race: bool = False


def read_rules(fields: Fields) -> Rules:
    fields.allow_only((*SHARED_KEYS, *Rules.__struct_fields__), _SYNONYMS)
    race = fields.boolean("race", False)
    most = RACE_HANDS if race else len(CONTRACTS)
    return Rules(
        fields.integer("hands", 1, most, most),
        fields.integer("buy_penalty", 0, MOST_PENALTY, 0),
        race,
    )
