import msgspec
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from tests.games.setups import run_between
from tests.games.tuple_out import brute_force
from tests.games.tuple_out.strategies import rule_sets
from tests.harness import run
from tuple_out_cli.games.tuple_out.game import GAME
from tuple_out_cli.table.table import Table


def play(flags, rolls, players="a=bot:cautious,b=bot:cautious"):
    (record,) = run(f"play --players {players} {flags} --rolls {rolls} --format jsonl").lines
    return [(player["score"], player["result"]) for player in record["players"]], record


@pytest.mark.parametrize(
    ("flags", "rolls", "results"),
    [
        ("--target 10", "2,3,5", [(10, "win"), (0, "loss")]),
        ("--target 10", "6,6,6,2,3,5", [(0, "loss"), (10, "win")]),
        ("--target 10 --finish-round", "2,3,5,2,4,5", [(10, "loss"), (11, "win")]),
        ("--target 10 --finish-round", "2,3,5,1,4,5", [(10, "tie"), (10, "tie")]),
        ("--turns 1", "1,1,1,2,2,2", [(0, "tie"), (0, "tie")]),
        ("--turns 2 --target 15", "4,5,6", [(15, "win"), (0, "loss")]),
        ("--turns 1 --target 15", "1,2,3,1,2,4", [(6, "loss"), (7, "win")]),
    ],
)
def test_each_ending(flags, rolls, results):
    outcome, record = play(flags, rolls)
    assert outcome == results
    assert record["winners"] == [
        name for name, (_, result) in zip("ab", results, strict=True) if result != "loss"
    ]


def test_two_pairs_among_four_dice_score_without_a_question():
    outcome, record = play("--dice 4 --turns 1", "2,5,2,5", players="ana")
    assert outcome == [(14, "solo")]
    assert record["winners"] == []


@pytest.mark.slow
@given(rule_sets(most_target=40), st.integers(1, 4), st.integers(0, 99))
def test_random_games_obey_the_rules(rules, players, seed):
    slow = brute_force.SlowSolver(rules)
    assume(sum(slow.chance[0] * slow.points) > 0.2)
    with Table(run_between(GAME, rules, ["bot:random"] * players, seed)) as table:
        line = table.record("0", 1, table.play(1))
    record = msgspec.json.decode(line)
    scores, over = [0] * players, False
    for played, turn in enumerate(record["turns"]):
        assert not over
        assert turn["player"] == played % players
        for before, move, after in zip(
            turn["rolls"], turn["rerolled"], turn["rolls"][1:], strict=False
        ):
            kept = brute_force.rerolls(before, rules)[tuple(move)]
            assert all(after.count(face) >= kept.count(face) for face in kept)
            assert after == sorted(after)
        assert turn["points"] == brute_force.points(turn["rolls"][-1], rules)
        scores[turn["player"]] += turn["points"]
        closes_round = turn["player"] == players - 1
        reached = max(scores) >= (rules.target or float("inf"))
        is_last_turn = played + 1 == players * (rules.turns or 0)
        over = is_last_turn or (reached and (closes_round or not rules.finish_round))
    assert over
    assert [player["score"] for player in record["players"]] == scores
