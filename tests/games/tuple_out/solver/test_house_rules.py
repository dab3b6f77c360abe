"""The solver under house rules, and for three or more players."""

from functools import cache
from unittest import mock

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from tests.games.tuple_out.brute_force import SlowSolver, new_score, wins
from tests.games.tuple_out.slow_table import Going, PlayingOff, SlowTable, UnsettledError
from tests.games.tuple_out.strategies import ENDINGS, rule_sets, rules_of
from tuple_out_cli import api
from tuple_out_cli.games.tuple_out.flow import Position
from tuple_out_cli.games.tuple_out.rules import merit, play_off_rules
from tuple_out_cli.games.tuple_out.solver import turn_solver
from tuple_out_cli.games.tuple_out.solver.positions import stacked_scores
from tuple_out_cli.games.tuple_out.solver.shared_policies import SharedPolicies
from tuple_out_cli.games.tuple_out.solver.turn_graph import turn_graph
from tuple_out_cli.games.tuple_out.solver.win_chances import (
    EstimatedChances,
    GeneralChances,
    valuation_for,
)

SHIP = {"dice": 5, "tuple_at": 5, "fix_at": 5, "max_rolls": 3, "turns": 1}
CREW = [
    {"unless": "contains", "dice": [4, 5, 6], "multiplier": 0},
    {"when": "contains", "dice": [4, 5, 6], "points": -15},
]


def rule(when, **keys):
    return {"bonus": [{"when": when, **keys}]}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("keys", "chances"),
    [
        ({"max_rolls": 3}, [0.700666489]),
        ({"opening": 14}, [0.664569380]),
        ({"exact_finish": True}, [0.623311405]),
        (rule("tuple_out", penalty=10), [0.716015111]),
        (rule("tuple_out", penalty="all"), [0.709676158]),
        (rule("tuple_out", face=6, points=50), [0.617010404]),
        (rule("pair", ends_turn=True), [0.713522170]),
        (rule("contains", dice=[1], multiplier=0, ends_turn=True), [0.555330050]),
        (SHIP | {"bonus": CREW}, [0.482994194]),
        ({"seats": 3, "target": 20}, [0.874858296, 0.111044996, 0.014096708]),
        ({"last_turn": True}, [0.660178603]),
        ({"last_turn": True, "tie_break": True}, [0.656562605]),
        ({"finish_round": True, "tie_break": True}, [0.479099558]),
        ({"turns": 1}, [0.453406042]),
        ({"turns": 1, "tie_break": True}, [0.445116657]),
        ({"lowest_wins": True}, [0.385449427]),
        ({"variant": "golf"}, [0.481882497]),
        (rule("tuple_out", face=6, wins=True), [0.617010404]),
        (
            {"seats": 3, "turns": 1, "max_rolls": 3, "tie_break": True},
            [0.307050026, 0.329059847, 0.363890127],
        ),
        (
            {"seats": 3, "faces": 4, "target": 10, "max_rolls": 3, "last_turn": True},
            [0.483416288, 0.281829980, 0.234753732],
        ),
        ({"seats": 3}, [0.63729572, 0.24654312, 0.11616116]),
        ({"seats": 4, "turns": 1}, [0.236842185, 0.240282827, 0.251674649, 0.271200338]),
        (
            {"seats": 4, "turns": 1, "reroll": "all"},
            [0.214472343, 0.232809546, 0.257946342, 0.294771770],
        ),
        (
            {"seats": 4, "faces": 4, "target": 12, "max_rolls": 3},
            [0.846036033, 0.130665729, 0.020181201, 0.003117037],
        ),
    ],
)
def test_reference_values(keys, chances):
    analysis = api.analyze(**keys)
    assert (analysis["exact"], analysis["seat_intervals"]) == (True, None)
    assert analysis["seat_chances"][: len(chances)] == pytest.approx(chances, abs=1e-8)
    assert analysis["first_player_win_chance"] == analysis["seat_chances"][0]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("start", "chance"), [(5, 0.542458591), (6, 0.500442138), (15, 0.188980821)]
)
def test_reference_values_from_a_later_start(start, chance):
    assert valuation_for(rules_of(), 2).start([0, start])[0] == pytest.approx(chance, abs=1e-8)


@pytest.mark.slow
@pytest.mark.parametrize("players", [1, 2, 3, 4])
@pytest.mark.parametrize("ending", ENDINGS)
@settings(max_examples=settings().max_examples // 5)
@given(data=st.data())
def test_every_position_matches_the_slow_solver(players, ending, data):
    small = {"most_dice": 3, "most_faces": 4, "most_turns": 2, "most_target": 12 - 2 * players}
    rules = data.draw(rule_sets(ending, **small, house=True))
    assume(turn_graph(rules).best_points <= 24 // players)
    try:
        slow = SlowTable(rules, (0,) * players, sweeps=150)
    except UnsettledError:
        assume(False)
    valuation = valuation_for(rules, players)
    if players == 1 and rules.between_players:
        assume(valuation.exact)
    assert valuation.exact
    assert_matches_table(valuation, slow, rules)
    if players in (2, 3) and not rules.between_players:
        general = GeneralChances(valuation.rules, valuation.graph, players, 0)
        assert_matches_table(general, slow, rules)


def worth_to_each(valuation, position):
    return [valuation.value(position, who) for who in range(len(position.scores))]


def assert_matches_table(valuation, slow, rules):
    play_off_valuation = cache(valuation_for)
    for position, values in zip(slow.positions, slow.values, strict=True):
        if isinstance(position, Going):
            missing = sum(2**seat for seat in position.missing)
            ours = Position(
                position.seat, position.round, position.scores, None, position.is_extra, missing
            )
            assert worth_to_each(valuation, ours) == pytest.approx(values, abs=1e-6)
        elif isinstance(position, PlayingOff):
            round_rules = rules
            for _ in range(position.round):
                round_rules = play_off_rules(round_rules)
            leaders = len(position.leaders)
            played = len(position.points)
            scores = position.points + (0,) * (leaders - played)
            play_off = play_off_valuation(round_rules, leaders)
            standing = worth_to_each(play_off, Position(played, 1, scores))
            assert standing == pytest.approx(values[list(position.leaders)], abs=1e-6)


@pytest.mark.slow
@given(rule_sets(most_dice=3, house=True), st.integers(0, 12))
def test_greedy_makes_the_most_of_its_own_score(rules, score):
    score = min(score, (rules.target or 99) - 1)
    graph, slow = turn_graph(rules), SlowSolver(rules)
    gains = np.array([new_score(score, roll, rules) - score for roll in slow.rolls])
    held = stopping = -gains if rules.lowest_wins else gains
    allowed = slow.allowed & [[not wins(roll, rules)] for roll in slow.rolls]
    for _ in range((rules.max_rolls or 5000) - 1):
        held = np.maximum(stopping, np.where(allowed, slow.chance @ held, -np.inf).max(axis=1))
    greedy = turn_solver.greedy_play(graph, tuple(graph.gains(Position(0, 1, (score,)), rules)))
    assert merit(greedy.keep_values[0, 0], rules) == pytest.approx(slow.chance[0] @ held, abs=1e-7)


@pytest.mark.slow
@pytest.mark.parametrize("keys", [{}, {"max_rolls": 3}, {"fix_at": 3}])
def test_shared_policies_are_the_very_policies_of_solving_each_turn(keys):
    graph = turn_graph(rules_of(**keys))
    lots = np.random.default_rng(1)
    worth = lots.random((3000, len(graph.ending_points))).cumsum(axis=1)
    worth = np.minimum(worth, worth.max(axis=1, keepdims=True) * lots.uniform(0.5, 1.2, (3000, 1)))
    worth *= 10.0 ** -lots.integers(1, 12, (3000, 1))
    expected = turn_solver.best_play(graph, worth).policy
    policies, places = SharedPolicies(graph).policies(worth)
    assert (policies[places] == expected).all()


@pytest.mark.slow
@pytest.mark.parametrize("keys", [{}, {"max_rolls": 3}, {"fix_at": 3}])
def test_the_library_itself_answers_much_of_a_game_rightly(keys):
    """Random turns share few policies, so the turn solver answers nearly all of those."""
    valuation = valuation_for(rules_of(target=35, **keys), 2)
    worth = valuation.worth(stacked_scores(0, 1, np.indices([35, 35]).reshape(2, -1).T))
    expected = turn_solver.best_play(valuation.graph, worth).policy
    with mock.patch.object(turn_solver, "best_play", wraps=turn_solver.best_play) as best_play:
        policies, places = SharedPolicies(valuation.graph).policies(worth)
    assert (policies[places] == expected).all()
    handed_back = sum(len(call.args[1]) for call in best_play.call_args_list)
    assert handed_back < 0.75 * len(worth)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("keys", "mean", "worst"),
    [
        ({}, 0.005, 0.04),
        ({"exact_finish": True, "target": 30}, 0.01, 0.06),
        ({"turns": 3}, 0.01, 0.08),
    ],
)
def test_the_estimate_for_many_players_is_near_the_truth_for_three(keys, mean, worst):
    rules = rules_of(**keys)
    exact, estimate = valuation_for(rules, 3), EstimatedChances(rules, turn_graph(rules), 3, 0)
    assert exact.exact
    scores = np.indices([rules.target or 35] * 3).reshape(3, -1)
    if rules.exact_finish:
        scores = scores[:, scores.max(axis=0) <= rules.target - 4]
    for who in range(3):
        positions = Position(0, 3, tuple(scores))
        gaps = np.abs(estimate.value(positions, who) - exact.value(positions, who))
        assert gaps.mean() <= mean
        assert gaps.max() <= worst


@pytest.mark.slow
def test_four_players_and_long_games_are_marked_as_estimates():
    four = api.analyze(seats=4)
    assert (four["exact"], sum(four["seat_chances"])) == (False, pytest.approx(1))
    assert not api.advise([1, 3, 6], scores=[0, 0, 0], target=200)["exact"]
    assert not api.analyze(seats=4, variant="jackpot")["exact"]
