"""An extra turn, a missed turn and stealing, from the rules' words to the screen."""

import json

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from tests.games.tuple_out.simulator.test_simulator import SIMULATED, assert_same_games
from tests.games.tuple_out.slow_table import SlowTable, UnsettledError
from tests.games.tuple_out.solver.test_house_rules import assert_matches_table
from tests.games.tuple_out.strategies import rules_between_players, rules_of
from tests.harness import ROOT, home, logged, run, saves
from tuple_out_cli import api
from tuple_out_cli.core.match import EndlessGameError
from tuple_out_cli.games.tuple_out.solver.positions import stacked
from tuple_out_cli.games.tuple_out.solver.turn_graph import turn_graph
from tuple_out_cli.games.tuple_out.solver.turn_solver import usual_gain
from tuple_out_cli.games.tuple_out.solver.win_chances import estimate_for, valuation_for

EXTRA = {"when": "straight", "extra_turn": True}
MISS = {"when": "tuple_out", "miss_turn": True}
STEAL = {"when": "all_odd", "steal": 5}
ALL = {"bonus": [EXTRA, MISS, STEAL]}
FLAGS = "--bonus straight,extra_turn --bonus tuple_out,miss_turn --bonus all_odd,steal=5"
FIVE_DICE = {"turns": 1, "dice": 5, "tuple_at": 5, "fix_at": 5, "max_rolls": 3}
HOUSES = [{"when": "full_house", "points": 25}, {"when": "two_pair", "points": 5}]
SMALL = {"most_dice": 3, "most_faces": 3, "most_turns": 2}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("keys", "chances"),
    [
        ({"bonus": [EXTRA]}, [0.655010393]),
        ({"bonus": [MISS]}, [0.707895028]),
        ({"bonus": [{"when": "straight", "steal": 5}]}, [0.638161497]),
        (ALL, [0.598889534]),
        (ALL | {"target": 30, "finish_round": True}, [0.416053799]),
        (ALL | {"target": 30, "last_turn": True}, [0.576774951]),
        (ALL | {"turns": 2, "tie_break": True}, [0.400550386]),
        (
            ALL | {"seats": 3, "faces": 4, "target": 12, "max_rolls": 2},
            [0.503906192, 0.307229587, 0.188864220],
        ),
        (FIVE_DICE | {"bonus": HOUSES}, [0.461308896]),
    ],
)
def test_reference_values(keys, chances):
    analysis = api.analyze(**keys)
    assert analysis["exact"]
    assert analysis["seat_chances"][: len(chances)] == pytest.approx(chances, abs=1e-6)


@pytest.mark.slow
@pytest.mark.parametrize("seat_count", [1, 2, 3])
@settings(max_examples=settings().max_examples // 3)
@given(data=st.data())
def test_every_position_matches_the_slow_solver(seat_count, data):
    rules = data.draw(rules_between_players(**SMALL, most_target=10 - 2 * seat_count))
    assume(turn_graph(rules).best_points <= 18 // seat_count)
    try:
        slow = SlowTable(rules, (0,) * seat_count, sweeps=150)
    except UnsettledError:
        assume(False)
    valuation = valuation_for(rules, seat_count)
    assume(valuation.exact or seat_count > 1)
    assert valuation.exact
    assert_matches_table(valuation, slow, rules)


@pytest.mark.slow
@given(
    rules_between_players(**SMALL, most_target=12),
    st.lists(st.sampled_from(SIMULATED), min_size=1, max_size=6),
)
def test_the_simulator_plays_the_engines_games(rules, bots):
    assume(usual_gain(turn_graph(rules), rules) > 0.5)
    try:
        assert_same_games(rules, bots)
    except EndlessGameError:  # The engine has found that these bots never finish.
        assume(False)


@pytest.mark.slow
def test_the_estimate_is_near_the_truth_for_three():
    rules = rules_of(**ALL, faces=4, target=16)
    exact = valuation_for(rules, 3)
    estimate = estimate_for(rules, exact.graph, 3, 0)
    assert (exact.exact, estimate.exact) == (True, False)
    rows = np.indices([2, 2, 16, 16, 16]).reshape(5, -1).T * [1, 2, 1, 1, 1]
    positions = stacked(0, 1, rows)
    assert np.abs(estimate.worth(positions) - exact.worth(positions)).mean() < 0.07


@pytest.mark.slow
@pytest.mark.parametrize("seat_count", [3, 6, 32])
def test_no_table_is_too_large_for_a_hint(seat_count):
    advice = api.advise([2, 3, 4], scores=[20] * seat_count, missing=[2], **ALL)
    assert not advice["exact"]
    assert advice["moves"][0]["reroll"] == []


@pytest.mark.slow
def test_scores_that_stealing_can_raise_for_ever_are_estimated():
    keys = {"target": 10, "last_turn": True, "bonus": [{"when": "pair", "steal": 1_000_000}]}
    assert not api.advise([1, 2, 4], scores=[0, 0], **keys)["exact"]


def play(flags, rolls, players="ana,bo", typed="s\n" * 30):
    played = run(f"play --players {players} {FLAGS} {flags} --rolls {rolls}", typed=typed)
    return " ".join(played.out.split())


@pytest.mark.parametrize(
    ("flags", "rolls", "seats", "scores"),
    [
        ("--turns 1", "1,2,3,2,3,4,1,2,4", [0, 0, 1], [15, 7]),  # An extra turn earns no other.
        ("--turns 2", "2,2,2,1,2,4,1,2,4", [0, 1, 1], [0, 14]),  # A miss uses a last go up.
        ("--turns 3", "2,2,2,4,4,4,1,2,4,1,2,5", [0, 1, 0, 1], [7, 8]),
        ("--turns 1", "1,1,2,1,3,5", [0, 1], [0, 13]),  # Only as many as they have are stolen.
        ("--target 14", "1,2,4,1,3,5", [0, 1], [2, 14]),
        ("--target 15", "4,5,6", [0], [15, 0]),  # A race is won before any extra turn.
        ("--target 15 --finish-round", "5,6,6,1,1,3,1,2,4,1,2,4", [0, 1, 0, 1], [19, 17]),
        ("--target 15 --last-turn", "5,6,6,1,1,3,1,2,4,1,2,4", [0, 1, 0, 1], [19, 17]),
    ],
)
def test_examples(flags, rolls, seats, scores):
    play(flags, rolls)
    (record,) = logged()
    assert [turn["player"] for turn in record["turns"]] == seats
    assert ([each["score"] for each in record["players"]], record["v"]) == (scores, 4)


def test_of_equal_rivals_the_next_in_order_is_robbed_and_the_record_says_so():
    shown = play("--turns 2", "1,2,4,1,2,4,1,2,4,2,2,2,1,3,5,1,2,4", "ana,bo,cy")
    assert "bo steals 5 from cy." in shown
    (theft,) = [turn for turn in logged()[0]["turns"] if "stolen" in turn]
    assert (theft["player"], theft["points"], theft["stolen"], theft["stolen_from"]) == (1, 9, 5, 2)
    row = run("records export --by turn --format jsonl").lines[4]
    assert (row["stolen"], row["stolen_from"], row["score_after"]) == (5, 3, 21)


def test_a_record_that_lies_about_a_theft_counts_nowhere():
    play("--turns 1", "1,2,4,1,3,5")
    (record,) = logged()
    record["turns"][1]["stolen_from"] = 1
    (home() / "records.jsonl").write_text(json.dumps(record) + "\n")
    assert "disagree" in run("replay").err


def test_the_table_says_what_stopping_would_do_and_what_it_did():
    shown = play("--target 15 --finish-round", "1,2,3,4,5,6,1,1,3,2,2,2,1,1,3,1,2,4,1,2,4")
    for words in (
        "stop and score 6, then go again",
        "ana goes again!",
        "round 1, extra turn",
        "stop and score 5, then steal 5",
        "bo steals 5 from ana.",
    ):
        assert words in shown
    shown = play("--turns 3", "2,2,2,1,2,4,1,2,4,1,2,4,1,2,4")
    assert "ana will miss a turn." in shown
    assert "ana misses this turn." in shown
    assert "so the game goes on!" in play("--target 15 --finish-round", "5,6,6,1,1,3,1,2,4,1,2,4")


def test_a_save_and_an_undo_keep_who_is_missing_and_what_was_stolen():
    rolls = "2,2,2,1,2,4,1,2,4,1,3,5,1,2,4"
    play("--turns 3", rolls, typed="s\ns\ns\nundo\nq\n")
    assert json.loads(saves()[0].read_text())["v"] == 4
    assert run("play --resume", typed="s\n" * 9).code == 0
    assert [each["score"] for each in logged()[0]["players"]] == [14, 16]


def test_a_play_off_knows_none_of_the_three():
    play("--turns 1 --tie-break", "1,1,2,1,2,4,1,2,4,2,3,4,1,3,5,1,2,3,1,2,4", "cy,ana,bo")
    (record,) = logged()
    assert [turn["player"] for turn in record["play_off"]] == [1, 2, 1, 2]
    assert [each["score"] for each in record["players"]] == [4, 7, 7]


@pytest.mark.parametrize("flag", ["--lowest-wins", "--opening 5", "--exact-finish"])
def test_steal_is_refused_beside_keys_that_it_makes_no_sense_with(flag):
    refused = run(f"play --players ana,bo --bonus pair,steal=1 {flag}")
    assert (refused.code, "steal cannot go with" in refused.err) == (2, True)


def test_greedy_counts_what_it_would_steal():
    def first_move(rival_score):
        keys = {"bonus": [{"when": "all_odd", "steal": 30}], "head_start": {"bo": rival_score}}
        records = api.play(
            ["bot:greedy", "bo=bot:cautious"], games=40, rotate=False, seed=1, **keys
        )
        turns = [record["turns"][0] for record in records]
        return sum(all(die % 2 for die in turn["rolls"][-1]) for turn in turns)

    assert first_move(30) > first_move(0) + 10


def test_an_own_bot_is_told_what_stopping_would_do():
    views = []

    def watcher(view):
        views.append(view)
        return []

    list(api.play([watcher, watcher, watcher], games=30, seed=1, **ALL))
    for view in views:
        rivals = [score for seat, score in enumerate(view["scores"]) if seat != view["seat"]]
        is_odd = all(die % 2 for die in view["dice"])
        assert view["steal"] == min(5 * is_odd, max(rivals))
        assert view["miss_turn"] is False
    straights = [view for view in views if view["dice"] in ([1, 2, 3], [2, 3, 4])]
    assert {view["extra_turn"] for view in straights} == {True, False}
    assert any(any(view["missing"]) for view in views)
    list(api.play([watcher, watcher], seed=1))
    assert views[-1].keys().isdisjoint(["steal", "extra_turn", "miss_turn", "missing"])


@pytest.mark.slow
def test_a_strategy_card_declines():
    command = "variants analyze --target 12 --bonus straight,extra_turn --strategy"
    assert "card" not in run(f"{command} --format json").json[0]
    assert "neither steal nor" in " ".join(run(command).out.split())


@pytest.mark.slow
@pytest.mark.parametrize("seats", [2, 3, 4])
def test_party_is_short_and_near_fair(seats):
    figures = api.analyze("party", seats=seats)
    assert figures["seat_chances"] == pytest.approx([1 / seats] * seats, abs=0.03)
    assert figures["expected_turns"] < 4 * seats


def test_the_samples_of_version_4_open():
    samples = ROOT / "tests" / "samples" / "v4"
    assert run("variants check", samples / "tuple-out-preset.toml").code == 0
    assert "steals" in run("replay --records", samples / "tuple-out-record.jsonl").out
    save = (samples / "tuple-out-save.json").read_bytes()
    (home() / "saves").mkdir(parents=True)
    (home() / "saves" / f"{json.loads(save)['id']}.json").write_bytes(save)
    (record,) = run("play --resume --format jsonl", typed="r\n" * 99).lines
    assert record["turns"] == json.loads((samples / "tuple-out-record.jsonl").read_bytes())["turns"]
