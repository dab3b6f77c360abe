"""Under any rules, a game that is played, recorded and read back is the same game everywhere."""

import doctest
import json

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from tests.games.tuple_out.slow_table import Going, Over, following
from tests.games.tuple_out.strategies import rule_sets, rules_between_players, rules_of
from tests.games.tuple_out.test_endings import played
from tests.harness import new_home, run
from tuple_out_cli.games.tuple_out import flow
from tuple_out_cli.games.tuple_out.bonuses import EFFECTS, Bonus
from tuple_out_cli.games.tuple_out.wording import explain

SMALL = {"most_dice": 3, "most_faces": 3, "most_target": 8, "most_turns": 2}
NAMES = ["ana", "bo", "cy", "di", "ed", "flo"]


def by_the_words(record, rules):
    """Give the seat of each turn, and the winners, by the rules as the tests write them."""
    position = Going(1, 0, (0,) * len(record["players"]))
    seats = []
    for turn in record["turns"] + record.get("play_off", []):
        seats.append(position.seat)
        position = following(position, tuple(turn["rolls"][-1]), rules)
    assert isinstance(position, Over)
    return seats, position.winners


@pytest.mark.slow
@settings(max_examples=settings().max_examples * 2)
@given(
    rule_sets(**SMALL, house=True) | rules_between_players(**SMALL),
    st.integers(1, 6),
    st.integers(0, 99),
)
def test_every_reader_of_a_record_finds_the_game_that_was_played(rules, seat_count, seed):
    names = NAMES[:seat_count]
    match, _, line = played(rules, [f"{name}=bot:random" for name in names], seed)
    record = json.loads(line)
    assume(len(record["turns"]) < 80)
    seats, winning_seats = by_the_words(record, rules)
    scores = list(match.outcome().scores)
    winners = [names[seat] for seat in winning_seats if seat_count > 1]
    assert ([each["score"] for each in record["players"]], record["winners"]) == (scores, winners)

    with new_home() as home:
        # People's games are checked whenever they are read, so these are made people's.
        (home / "records.jsonl").write_bytes(line.replace(b"bot:random", b"human"))

        replayed = run("replay --plain")
        assert (replayed.code, replayed.err) == (0, "")
        rows = run("records export --by turn --format jsonl").lines
        assert [row["name"] for row in rows] == [names[seat] for seat in seats]
        for seat, name in enumerate(names):
            profile = run(f"stats --player {name} --format json").json
            assert profile["turns"] == seats.count(seat)
            assert profile["wins"] == (winners == [name])
            assert profile["ties"] == (name in winners and len(winners) > 1)

        if seat_count in (2, 3):
            review = run("replay --review --format json").json
            for each, name in zip(review["players"], names, strict=True):
                total = each["start_chance"] + each["luck"] - each["errors"] + each["others"]
                assert total == pytest.approx((name in winners) / len(winners), abs=1e-6)


@pytest.mark.parametrize("key", EFFECTS)
def test_every_effect_has_words_of_its_own(key):
    def words(**effect):
        return explain(rules_of(bonus=[{"when": "straight", "points": 1} | effect]))

    value = True if EFFECTS[key].is_switch else 7
    assert EFFECTS[key].words(value) in str(words(**{key: value}))
    assert words(**{key: value}) != words()


def test_every_field_of_a_bonus_is_an_effect_or_says_when_it_applies():
    others = {"when", "unless", "face", "total", "dice", "name"}
    assert set(Bonus.__dataclass_fields__) == set(EFFECTS) | others


def test_the_examples_in_docstrings_are_true():
    results = doctest.testmod(flow)
    assert (results.failed, results.attempted > 0) == (0, True)
