"""Random rule sets for property-based tests."""

from hypothesis import assume
from hypothesis import strategies as st

from tuple_out_cli.core.errors import UsageError
from tuple_out_cli.core.fields import Fields
from tuple_out_cli.games.tuple_out.bonuses import CONDITIONS
from tuple_out_cli.games.tuple_out.bots import BOTS, Sight
from tuple_out_cli.games.tuple_out.preset import read_rules

ENDINGS = ("race", "finished round", "turn limit", "target and turns", "all three")


def rules_of(**keys):
    return read_rules(Fields(keys, "test"))


def agents(points, lots=True):
    """Every built-in bot's seat, with or without those that draw lots."""
    return [
        f"{name}:{points}" if kind.takes_points else name
        for name, kind in BOTS.items()
        if lots or Sight.LOTS not in kind.looks_at
    ]


@st.composite
def bonuses(draw, dice, faces, house=False):
    when = draw(st.sampled_from(list(CONDITIONS)))
    bonus = {
        "when": when,
        "points": draw(st.integers(-4, 5)),
        "multiplier": draw(st.integers(0, 2)),
    }
    some_dice = draw(st.lists(st.sampled_from(faces), min_size=dice, max_size=dice))
    detail = CONDITIONS[when].takes
    if detail and (detail.required or draw(st.booleans())):
        value = detail.of_roll(tuple(some_dice))
        bonus[detail.key] = list(value) if isinstance(value, tuple) else value
    if house and when == "contains":
        bonus["dice"] = bonus["dice"][: draw(st.integers(1, dice))]
    if house:
        bonus["penalty"] = draw(st.sampled_from([0, 0, 1, 3, "all"]))
    if CONDITIONS[when].of_tuple_out:
        del bonus["multiplier"]
    elif house:
        bonus["ends_turn"] = draw(st.booleans())
        if draw(st.integers(0, 3)) == 3:
            bonus["unless"] = bonus.pop("when")
    return bonus


@st.composite
def rule_sets(
    draw, ending=None, most_dice=4, most_faces=5, most_target=14, most_turns=3, house=False
):
    """`house` adds the keys that limit rolls, or make a turn depend on the score."""
    dice = draw(st.integers(2, most_dice))
    faces = draw(st.lists(st.integers(0, most_faces), min_size=2, max_size=most_faces))
    tuple_at = draw(st.integers(2, dice))
    ending = ending or draw(st.sampled_from(ENDINGS))
    keys = {
        "dice": dice,
        "faces": faces,
        "tuple_at": tuple_at,
        "fix_at": draw(st.sampled_from([2, tuple_at, max(2, tuple_at - 1)])),
        "reroll": draw(st.sampled_from(["any", "any", "all"])),
        "bonus": draw(st.lists(bonuses(dice, faces, house), max_size=3)),
        "finish_round": ending in ("finished round", "all three"),
    }
    if ending != "turn limit":
        keys["target"] = draw(st.integers(1, most_target))
    if ending not in ("race", "finished round"):
        keys["turns"] = draw(st.integers(1, most_turns))
    if house:
        keys["max_rolls"] = draw(st.sampled_from([None, None, 1, 2, 3]))
        keys["opening"] = draw(st.sampled_from([0, 0, 3, 6]))
        keys["exact_finish"] = "target" in keys and draw(st.booleans())
    try:
        return rules_of(**keys)
    except UsageError:
        assume(False)
