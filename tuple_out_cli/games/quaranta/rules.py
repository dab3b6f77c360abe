"""What a preset may change, and the limits that it may not."""

import msgspec

from tuple_out_cli.core.fields import Fields
from tuple_out_cli.core.json_type import Json
from tuple_out_cli.core.presets import SHARED_KEYS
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
_LATER = ("first_hand", "play_on_opening", "jokers_in_openings")


class Rules(msgspec.Struct, frozen=True):
    hands: int = len(CONTRACTS)
    buy_penalty: int = 0
    race: bool = False
    first_hand: int = 1
    play_on_opening: bool = False
    jokers_in_openings: bool = False


def house_rules(rules: Rules) -> Json:
    """The keys that version 1 of the records lacks, where they differ from their defaults."""
    usual = Rules()
    return {
        key: getattr(rules, key) for key in _LATER if getattr(rules, key) != getattr(usual, key)
    }


def write_rules(rules: Rules) -> Json:
    """Later keys are left out at their defaults, so that a usual game's record never changes."""
    keys = msgspec.structs.asdict(rules)
    return {key: value for key, value in keys.items() if key not in _LATER} | house_rules(rules)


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
