"""These are the house rules that `variants new` offers, and that docs/house-rules.md prints."""

from collections.abc import Iterable
from copy import deepcopy
from typing import NamedTuple

from tuple_out_cli.core.fields import Json
from tuple_out_cli.core.text import spelled
from tuple_out_cli.games.tuple_out.bonuses import MAX_BONUS_POINTS
from tuple_out_cli.games.tuple_out.rules import Rules


class Recipe(NamedTuple):
    """A recipe is a rule as a family says it, with the keys that a preset needs for it."""

    saying: str
    keys: Json
    number: str = ""  # A family may choose this key's value. It may be a key of the first bonus.
    question: str = ""

    def words(self, rules: Rules) -> str:
        """Give the saying as it goes with these dice and this target."""
        return self.saying.format(Alike=spelled(rules.tuple_at).title(), target=rules.target)

    @property
    def usual_number(self) -> str:
        return str(_table_with(self.number, self.keys)[self.number])

    def with_number(self, value: str) -> "Recipe":
        keys = deepcopy(self.keys)
        _table_with(self.number, keys)[self.number] = value
        return self._replace(keys=keys)


def _table_with(key: str, keys: Json) -> Json:
    if key in keys:
        return keys
    first_bonus: Json = keys["bonus"][0]
    return first_bonus


def mix(keys: Json, recipes: Iterable[Recipe]) -> Json:
    """Give a preset's keys with these recipes added."""
    mixed = dict(keys)
    for recipe in recipes:
        bonuses = mixed.get("bonus", []) + recipe.keys.get("bonus", [])
        mixed.update(recipe.keys)
        if bonuses:
            mixed["bonus"] = bonuses
    return mixed


def _bonuses(*tables: Json) -> Json:
    return {"bonus": list(tables)}


# Without the points, those of another bonus would still be added.
_NOTHING = {"multiplier": 0, "points": -MAX_BONUS_POINTS}
_SNAKE_EYES = {"name": "Snake eyes", "face": 1, "penalty": "all"}

EQUAL_TURNS = Recipe("Everybody gets the same number of turns.", {"finish_round": True})
RECIPES = (
    EQUAL_TURNS,
    Recipe("Once somebody has {target}, everybody else gets a last turn.", {"last_turn": True}),
    Recipe("A tie is played off.", {"tie_break": True}),
    Recipe("The lowest score wins, as in golf.", {"lowest_wins": True}),
    Recipe("Land exactly on {target}.", {"exact_finish": True}),
    Recipe(
        "{Alike} sixes win the game.",
        _bonuses({"when": "tuple_out", "face": 6, "wins": True}),
    ),
    Recipe(
        "{Alike} sixes pay 50.",
        _bonuses({"name": "Jackpot", "when": "tuple_out", "face": 6, "points": 50}),
        number="points",
        question="What do the sixes pay?",
    ),
    Recipe(
        "A straight is worth ten more.",
        _bonuses({"when": "straight", "points": 10}),
        number="points",
        question="How much more is a straight worth?",
    ),
    Recipe(
        "Three rolls at most.",
        {"max_rolls": 3},
        number="max_rolls",
        question="How many rolls in a turn, at most?",
    ),
    Recipe(
        "You need 14 to get on the board.",
        {"opening": 14},
        number="opening",
        question="What do you need to get on the board?",
    ),
    Recipe(
        "A tuple out costs ten.",
        _bonuses({"when": "tuple_out", "penalty": 10}),
        number="penalty",
        question="What does a tuple out cost: points, or all?",
    ),
    Recipe(
        "Any 1 scores nothing.",
        _bonuses({"when": "contains", "dice": [1], **_NOTHING, "ends_turn": True}),
    ),
    Recipe("A pair ends your turn.", _bonuses({"when": "pair", "ends_turn": True})),
    Recipe(
        "Snake eyes wipe out your score.",
        _bonuses(
            {"when": "pair", **_SNAKE_EYES, **_NOTHING, "ends_turn": True},
            {"when": "tuple_out", **_SNAKE_EYES},
        ),
    ),
    Recipe(
        "Nothing under 10 counts, and 16 or more counts double.",
        _bonuses(
            {"unless": "at_least", "total": 10, **_NOTHING},
            {"when": "at_least", "total": 16, "multiplier": 2},
        ),
    ),
    Recipe("A straight earns an extra turn.", _bonuses({"when": "straight", "extra_turn": True})),
    Recipe("A tuple out misses a turn.", _bonuses({"when": "tuple_out", "miss_turn": True})),
    Recipe(
        "All odd steals five from the top rival.",
        _bonuses({"when": "all_odd", "steal": 5}),
        number="steal",
        question="How many points does all odd steal?",
    ),
)
