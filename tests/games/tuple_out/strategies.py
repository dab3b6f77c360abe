"""These are the random rule sets of the property-based tests.

They are drawn field by field from `Rules` and `EFFECTS`, so a new key needs no change here.
"""

from hypothesis import assume
from hypothesis import strategies as st

from tuple_out_cli.core.fields import Fields
from tuple_out_cli.core.rule_keys import keys_of
from tuple_out_cli.games.tuple_out.bonuses import CONDITIONS, EFFECTS
from tuple_out_cli.games.tuple_out.bots import BOTS, Sight
from tuple_out_cli.games.tuple_out.preset import UnplayableError, read_rules, write_rules
from tuple_out_cli.games.tuple_out.rules import Rules

ENDINGS = ("race", "finished round", "turn limit", "target and turns", "all three")
FIRST_KEYS = ("when", "points", "multiplier", "face", "total", "dice")  # A bonus of version 1.


def rules_of(**keys):
    return read_rules(Fields(keys, "test"))


def agents(points, lots=True):
    """List every built-in bot's seat, with or without those that draw lots."""
    return [
        f"{name}:{points}" if kind.takes_points else name
        for name, kind in BOTS.items()
        if lots or Sight.LOTS not in kind.looks_at
    ]


def values_of(key):
    """Give small values for a key of which only its declaration is known."""
    if key.kind is bool:
        return st.booleans()
    if key.kind in (int, int | None) and key.most:
        return st.just(key.default) | st.integers(key.least, min(key.most, key.least + 6))
    raise AssertionError(f"Say in {__name__} which values to draw for {key.name}.")


def values_of_effect(effect):
    if effect.between_players:  # These are rare, or no fast path would be tried.
        return st.sampled_from([effect.default] * 7 + [True if effect.is_switch else 2])
    if effect.is_switch:
        return st.sampled_from([False, False, False, True])
    return st.sampled_from([0, 0, 1, 3, "all" if effect.takes_all else 0])


def draw_keys(draw, values, house):
    """Draw a value for each key of the rules. Only `house` includes those after version 1."""
    keys = {}
    for key in keys_of(Rules):
        if key.since > 1 and not house:
            continue
        if key.name in values:
            keys[key.name] = draw(values[key.name])
        else:
            keys[key.name] = draw(values_of(key))
    return keys


@st.composite
def details(draw, when, dice, faces):
    """Draw a value for a condition's own key, such as a `total`, that some roll matches."""
    roll = draw(st.lists(st.sampled_from(faces), min_size=dice, max_size=dice))
    values = {"face": min(roll), "total": sum(roll), "dice": tuple(roll)}
    value = values[CONDITIONS[when].takes.key]
    if when == "contains":
        value = value[: draw(st.integers(1, dice))]
    return list(value) if isinstance(value, tuple) else value


@st.composite
def bonuses(draw, dice, faces, house=False):
    known = [name for name, row in CONDITIONS.items() if house or row.since == 1]
    when = draw(st.sampled_from(known))
    condition = CONDITIONS[when]
    values = {key: values_of_effect(effect) for key, effect in EFFECTS.items()}
    values |= {
        "when": st.just(when),
        "points": st.integers(-4, 5),
        "multiplier": st.integers(0, 2),
        "unless": st.sampled_from([False, False, False, True]),
        "name": st.sampled_from(["", "Lucky"]),
    }
    if condition.takes and (condition.takes.required or draw(st.booleans())):
        values[condition.takes.key] = details(when, dice, faces)
    if condition.of_tuple_out:
        values |= {"multiplier": st.none(), "ends_turn": st.none(), "unless": st.none()}
    keys = {key: draw(value) for key, value in values.items() if house or key in FIRST_KEYS}
    if keys.pop("unless", False):
        keys["unless"] = keys.pop("when")  # A preset writes the condition under this key.
    return keys


@st.composite
def rule_sets(
    draw, ending=None, most_dice=4, most_faces=5, most_target=14, most_turns=3, house=False
):
    """Draw playable rules. `house` adds every key that came after version 1 of the records."""
    dice = draw(st.integers(2, most_dice))
    faces = draw(st.lists(st.integers(0, most_faces), min_size=2, max_size=most_faces))
    tuple_at = draw(st.integers(2, dice))
    ending = ending or draw(st.sampled_from(ENDINGS))
    values = {
        "dice": st.just(dice),
        "faces": st.just(faces),
        "tuple_at": st.just(tuple_at),
        "fix_at": st.sampled_from([2, tuple_at, max(2, tuple_at - 1)]),
        "reroll": st.sampled_from(["any", "any", "all"]),
        "target": st.integers(1, most_target),
        "turns": st.integers(1, most_turns),
        "finish_round": st.just(ending in ("finished round", "all three")),
        "bonus": st.lists(bonuses(dice, faces, house), max_size=3),
        "max_rolls": st.sampled_from([None, None, 1, 2, 3]),
        "opening": st.sampled_from([0, 0, 3, 6]),
    }
    if ending == "turn limit":
        values |= {"target": st.none(), "exact_finish": st.none(), "last_turn": st.none()}
    if ending in ("finished round", "all three"):
        values["last_turn"] = st.none()
    # Most draws would be refused if lowest_wins were drawn apart from the keys that it rules out.
    is_golf = house and draw(st.sampled_from([False, False, True]))
    values["lowest_wins"] = st.just(is_golf)
    if is_golf:
        harmless = bonuses(dice, faces, house).map(lambda keys: keys | {"penalty": 0, "steal": 0})
        values |= {"opening": st.none(), "exact_finish": st.none()}
        values["bonus"] = st.lists(harmless, max_size=3)
    if ending in ("race", "finished round"):
        values["turns"] = st.none()
    try:
        keys = draw_keys(draw, values, house)
        if any(bonus.get("steal") for bonus in keys["bonus"]):
            keys |= {"opening": None, "exact_finish": None}
        return rules_of(**keys)
    except UnplayableError:
        assume(False)  # Any other refusal means that a key is drawn wrongly, and fails the test.


@st.composite
def rules_between_players(draw, **limits):
    """Draw rules with any ending, to which one to three effects between players are added."""
    keys = write_rules(draw(rule_sets(house=True, **limits)))
    forbids_steal = any(keys.get(key) for key in ("lowest_wins", "opening", "exact_finish"))
    effects = [key for key, row in EFFECTS.items() if row.between_players]
    if forbids_steal:
        effects.remove("steal")
    for key in draw(st.lists(st.sampled_from(effects), min_size=1, max_size=3)):
        when = draw(st.sampled_from(["tuple_out", "pair", "no_pair", "all_odd", "all_even"]))
        value = True if EFFECTS[key].is_switch else draw(st.sampled_from([1, 2, 5, 1000]))
        keys["bonus"].append({"when": when, key: value})
    return rules_of(**keys)
