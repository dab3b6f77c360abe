"""The review of a game, and accuracy over time."""

import csv
import io
import json
from fractions import Fraction
from pathlib import Path

import pytest

from tests.games.poker.brute_force import finals_of_every_hold
from tests.harness import logged, run
from tuple_out_cli import api

CLASSROOM = "arcade poker --players ana --seed 581321"
A_MISTAKE_THEN_THE_BEST = "10\n124\n5\n3\nn\n"
ANA = "stats --game poker --player ana --records games.jsonl"


def returns_of(dealt, pays):
    return {
        tuple(dealt[place] for place in hold): Fraction(
            sum(ways * pays.get(name, 0) for name, ways in finals.items()), sum(finals.values())
        )
        for hold, finals in finals_of_every_hold(dealt).items()
    }


def with_hands(record, hands):
    """Give a sound record of these hands, each for $1 so that the funds last."""
    hands = [hand | {"bet": 1, "paid": hand["paid"] // hand["bet"]} for hand in hands]
    score = record["rules"]["funds"] + sum(hand["paid"] - 1 for hand in hands)
    return record | {"hands": hands, "players": [record["players"][0] | {"score": score}]}


def write_log(*games):
    Path("games.jsonl").write_text("".join(json.dumps(game) + "\n" for game in games))


@pytest.fixture
def record():
    run(f"{CLASSROOM} --variant full-pay", typed=A_MISTAKE_THEN_THE_BEST)
    return logged()[0]


@pytest.mark.slow
def test_prices_agree_with_dealing_every_draw(record):
    review, losses, deals = run("replay --review --format json").json, [], 0
    for played, priced in zip(record["hands"], review["hands"], strict=True):
        returns = returns_of(played["dealt"], record["rules"]["pays"])
        best, own = max(returns.values()), returns[tuple(played["held"])]
        assert (priced["best_return"], priced["expected_return"]) == (float(best), float(own))
        assert returns[tuple(priced["best"])] == best
        assert priced["cost"] == float(played["bet"] * (best - own))
        assert bool(priced["rule"]) == (own < best)
        losses.append(best - own)
        deals += played["bet"] * (best - 1)
    assert (review["best_holds"], review["deals"]) == (1, float(deals))
    assert review["net"] == record["players"][0]["score"] - 100
    assert review["deals"] - review["cost"] + review["draws"] == pytest.approx(review["net"])
    assert api.review(record) == review
    accuracy = run("stats --game poker --player ana --format json").json["accuracy"]
    assert accuracy["loss_rate"] == pytest.approx(float(sum(losses) / 2), abs=1e-6)


def test_the_review_as_text_and_as_a_table(record):
    rows = list(csv.DictReader(io.StringIO(run("replay --review --format csv").out)))
    assert [(row["number"], row["bet"]) for row in rows] == [("1", "10"), ("2", "5")]
    shown = run("replay --review --all").out
    assert "Better: Ad Jc" in shown
    assert f"{rows[0]['rule']} (${float(rows[0]['cost']):.2f} in hand 1)" in shown
    assert "ana found the best hold in 1 of 2 hands (50%)." in shown


def test_a_game_without_a_review_says_so():
    run("arcade rps --players ana --rounds 1", typed="r\n")
    refused = run("replay --review")
    assert refused.code == 2
    assert "no review of Rock Paper Scissors" in refused.err


def test_accuracy_goes_by_time_whatever_the_order_of_the_log(record):
    bad, good = record["hands"]
    write_log(
        with_hands(record, [good] * 20) | {"id": "b" * 16, "time": "2030-02-01T09:00:00+02:00"},
        with_hands(record, [bad] * 30 + [good] * 10)
        | {"id": "a" * 16, "time": "2030-01-01T09:00:00Z"},
    )
    accuracy = run(f"{ANA} --format json").json["accuracy"]
    assert (accuracy["hands"], accuracy["best_holds"]) == (60, 30)
    assert [(each["until"], each["best_hold_rate"]) for each in accuracy["over_time"]] == [
        ("2030-01-01T09:00:00Z", 0),
        ("2030-01-01T09:00:00Z", 0.5),
        ("2030-02-01T07:00:00Z", 1),
    ]
    assert "The best hold in 30 of 60 hands (50%)" in run(ANA, "--all").out
    assert "Holds the best cards 50% of the time." in run(ANA).out
    assert "--player NAME to see accuracy over time" in run("stats --game poker --all").out
    columns = run(f"{ANA} --format csv").out.splitlines()[0].split(",")
    assert "accuracy" in columns


@pytest.mark.parametrize("damage", [{"dealt": ["Zz"] * 5}, {"held": ["Kh"]}, {"held": ["2c"] * 2}])
@pytest.mark.parametrize(("agent", "counted"), [("human", 0), ("bot:random", 1)])
def test_a_hand_of_impossible_cards_is_never_judged(record, damage, agent, counted):
    """Only a person's game is played again before it counts."""
    players = [record["players"][0] | {"agent": agent}]
    write_log(record | {"hands": [record["hands"][0] | damage], "players": players})
    figures = run(f"{ANA} --format json").json
    assert (figures["hands"], figures["accuracy"]) == (counted, None)


def test_games_that_end_in_one_second_stay_apart(record):
    bad, good = record["hands"]
    write_log(
        with_hands(record, [bad] * 20) | {"id": "b b"},
        with_hands(record, [good] * 20) | {"id": "a"},
    )
    over_time = run(f"{ANA} --format json").json["accuracy"]["over_time"]
    assert [each["best_hold_rate"] for each in over_time] == [0, 1]
