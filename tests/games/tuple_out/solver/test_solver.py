from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from tests.games.tuple_out.brute_force import SlowSolver, rerolls
from tests.games.tuple_out.strategies import ENDINGS, agents, rule_sets, rules_of
from tuple_out_cli import api
from tuple_out_cli.games.tuple_out.bots import make_bot
from tuple_out_cli.games.tuple_out.coaching.advisor import Advisor
from tuple_out_cli.games.tuple_out.engine import State
from tuple_out_cli.games.tuple_out.flow import NOTHING, Position
from tuple_out_cli.games.tuple_out.scoring import judge_roll
from tuple_out_cli.games.tuple_out.solver import turn_solver
from tuple_out_cli.games.tuple_out.solver.estimate import DuelEstimate
from tuple_out_cli.games.tuple_out.solver.turn_graph import turn_graph
from tuple_out_cli.games.tuple_out.solver.win_chances import DuelChances, GridChances, valuation_for

FEWER = settings(max_examples=settings().max_examples // 4)


def solved(rules, players=2, surplus=0):
    return valuation_for(rules, players, surplus)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("keys", "points", "first_player"),
    [
        ({}, Fraction(7473, 595), 0.730322659),
        ({"reroll": "all"}, Fraction(1421, 130), 0.669842605),
        ({"finish_round": True}, 12.559663866, 0.480916813),
        ({"turns": 5}, 12.559663866, 0.480798249),
        ({"dice": 4}, 13.724509804, 0.651759525),
        ({"bonus": [{"when": "straight", "points": 10}]}, 14.460620915, 0.664517068),
    ],
)
def test_reference_values(keys, points, first_player):
    analysis = api.analyze(**keys)
    assert analysis["exact"]
    assert analysis["expected_points"] == pytest.approx(float(points), abs=1e-9)
    assert analysis["first_player_win_chance"] == pytest.approx(first_player, abs=1e-9)


@pytest.mark.slow
def test_reference_turns():
    assert api.analyze()["tuple_out_chance"] == pytest.approx(9 / 175, abs=1e-12)
    graph = turn_graph(rules_of())
    cautious = turn_solver.ending_chances(graph, turn_solver.always_stop(graph, 1))[0]
    assert cautious @ graph.ending_points == pytest.approx(245 / 24, abs=1e-12)


@pytest.mark.parametrize(
    ("dice", "scores", "move", "points", "chance"),
    [
        ([1, 3, 6], [0, 0], [], 10, 0.664207744),
        ([1, 3, 6], [0, 0], [1], 14.75, 0.802697423),
        ([5, 5, 2], [37, 44], [], 12, 0.036496350),
        ([5, 5, 2], [37, 44], [2], 11, 0.756593245),
    ],
)
def test_reference_positions(dice, scores, move, points, chance):
    (found,) = (each for each in api.advise(dice, scores=scores)["moves"] if each["reroll"] == move)
    assert found["expected_points"] == pytest.approx(points, abs=1e-9)
    assert found["win_chance"] == pytest.approx(chance, abs=1e-9)


def quick_to_iterate(rules):
    slow = SlowSolver(rules)
    assume(slow.chance[0] @ (np.array(slow.points) > 0) > 0.15)
    return slow


@pytest.mark.slow
@given(rule_sets())
def test_greedy_matches_the_slow_solver(rules):
    graph, expected = turn_graph(rules), SlowSolver(rules).keep_values(float)
    greedy = turn_solver.greedy_play(graph)
    assert dict(zip(graph.keeps, greedy.keep_values[0], strict=True)) == pytest.approx(
        expected, abs=1e-8
    )
    assert turn_solver.ending_chances(graph, greedy.policy)[
        0
    ] @ graph.ending_points == pytest.approx(expected[()], abs=1e-7)


def assert_matches_slow_solver(rules, slow, seat, round_number, scores):
    advisor = Advisor(solved(rules, surplus=max(scores)))
    keeps = slow.keep_values(lambda gained: slow.after(seat, round_number, scores, gained))
    position = Position(seat, round_number, scores)
    assert advisor.valuation.value(position, seat) == pytest.approx(keeps[()], abs=1e-8)
    for dice, points in zip(slow.rolls, slow.points, strict=True):
        expected = {move: keeps[keep] for move, keep in rerolls(dice, rules).items()}
        expected[()] = slow.after(seat, round_number, scores, points)
        choices = advisor.choices(position, judge_roll(dice, rules))
        assert {choice.move: choice.value for choice in choices} == pytest.approx(
            expected, abs=1e-8
        )
        assert choices[0].value == pytest.approx(max(expected.values()), abs=1e-8)


@pytest.mark.slow
@pytest.mark.parametrize("ending", ENDINGS)
@FEWER
@given(data=st.data())
def test_win_chances_match_the_slow_solver(ending, data):
    rules = data.draw(rule_sets(ending, most_dice=3, most_faces=4, most_target=9, most_turns=2))
    slow = quick_to_iterate(rules)
    assert_matches_slow_solver(rules, slow, 0, 1, (0, 0))
    seat, round_number = data.draw(st.integers(0, 1)), data.draw(st.integers(1, rules.turns or 1))
    below = st.integers(0, (rules.target or 30) - 1)
    first = data.draw(st.integers(0, 20) if seat and rules.finish_round else below)
    assert_matches_slow_solver(rules, slow, seat, round_number, (first, data.draw(below)))


@pytest.mark.slow
@pytest.mark.parametrize(
    "ending",
    [{"target": 12}, {"target": 9, "finish_round": True}, {"turns": 2}, {"target": 14, "turns": 2}],
)
def test_weighted_faces_stacked_bonuses_and_nothing_fixed_at_once(ending):
    bonus = [
        {"when": "pair", "multiplier": 2},
        {"when": "all_odd", "points": -7},
        {"when": "straight", "points": 2},
    ]
    rules = rules_of(faces=[0, 1, 1, 2, 3], fix_at=3, bonus=bonus, **ending)
    assert_matches_slow_solver(rules, SlowSolver(rules), 0, 1, (0, 0))


@FEWER
@given(rule_sets(most_dice=3, most_faces=4))
def test_solo_play_matches_the_slow_solver(rules):
    slow, target = quick_to_iterate(rules), rules.target or float("inf")
    known = {}

    def final_score(round_number, score):
        if round_number > rules.turns or score >= target:
            return score
        if (round_number, score) not in known:
            known[round_number, score] = slow.turn(
                lambda gained: final_score(round_number + 1, score + gained)
            )
        return known[round_number, score]

    def minus_turns(score):
        if score < target and score not in known:
            known[score], previous = 0, 1
            while abs(known[score] - previous) > 1e-11:
                previous, known[score] = (
                    known[score],
                    slow.turn(lambda gained: minus_turns(score + gained)) - 1,
                )
        return known.get(score, 0)

    expected = final_score(1, 0) if rules.turns else minus_turns(0)
    assert solved(rules, 1).start([0])[0] == pytest.approx(expected, abs=1e-7)


@pytest.mark.slow
@given(
    rule_sets(),
    st.sampled_from([*agents(7, lots=False), *agents(99, lots=False)]),
    st.data(),
)
def test_every_bot_can_end_its_turn_from_every_roll(rules, name, data):
    players = data.draw(st.integers(1, 3))
    scores = tuple(data.draw(st.integers(0, (rules.target or 30) - 1)) for _ in range(players))
    bot, slow = make_bot(name, rules, players), SlowSolver(rules)
    bot.prepare()
    leads_to = {}
    for dice in slow.rolls:
        hand = judge_roll(dice, rules)
        if hand.free and (move := bot.choose(State(0, Position(0, 1, scores), 1, hand))):
            chances = slow.chance[slow.keeps.index(rerolls(dice, rules)[move])]
            leads_to[dice] = {
                roll for roll, chance in zip(slow.rolls, chances, strict=True) if chance
            }
    while ending := [dice for dice, rolls in leads_to.items() if rolls - leads_to.keys()]:
        for dice in ending:
            del leads_to[dice]
    assert leads_to == {}


def test_equal_moves_are_settled_by_the_fewest_rerolls_then_the_fewest_dice():
    greedy = make_bot("bot:greedy", rules_of(fix_at=3), 1)
    greedy.prepare()
    rules = rules_of(fix_at=3)
    moves = {
        dice: greedy.choose(State(0, Position(0, 1, (0,)), 1, judge_roll(dice, rules)))
        for dice in [(1, 5, 6), (1, 1, 6), (5, 6, 6)]
    }
    assert moves == {(1, 5, 6): (1,), (1, 1, 6): (1,), (5, 6, 6): ()}
    hopeless = api.advise([1, 2, 4], scores=[90, 0], seat=2, turns=1)["moves"]
    assert {move["win_chance"] for move in hopeless} == {0}
    assert hopeless[0]["reroll"] == []


@pytest.mark.slow
@pytest.mark.parametrize(
    "keys", [{"target": 150}, {"turns": 12}, {"target": 100, "finish_round": True}]
)
def test_the_estimate_for_large_games_is_near_the_truth(keys):
    rules = rules_of(**keys)
    exact, estimate = solved(rules), DuelEstimate(rules, turn_graph(rules))
    assert exact.exact
    pairs = np.array(list(product(range(0, 99, 7), repeat=2))).T
    positions = Position(1, 4, tuple(pairs))
    gaps = np.abs(estimate.value(positions, 0) - exact.value(positions, 0))
    assert gaps.mean() < 0.02
    assert gaps.max() < 0.15


@pytest.mark.parametrize(
    "keys", [{"dice": 5}, {"faces": 20}, {"target": 200}, {"faces": 20, "target": 200}]
)
def test_the_limits_are_generous(keys):
    assert valuation_for(rules_of(**keys), 2).exact


@pytest.mark.slow
@pytest.mark.parametrize(
    "ending",
    [
        {"target": 25},
        {"target": 20, "finish_round": True},
        {"turns": 3},
        {"target": 25, "turns": 2, "finish_round": True},
    ],
)
def test_the_duel_solver_and_the_grid_solver_agree(ending):
    rules = rules_of(**ending)
    duel = solved(rules)
    assert isinstance(duel, DuelChances)
    grid = GridChances(rules, duel.graph, seat_count=2, surplus=0)
    scores = tuple(np.indices([18, 18]).reshape(2, -1))
    for seat, round_number in [(1, 1), (0, 2)]:
        by_duel = duel.after(Position(seat, round_number, scores), NOTHING, who=0)
        by_grid = grid.after(Position(seat, round_number, scores), NOTHING, who=0)
        assert by_duel == pytest.approx(by_grid, abs=1e-8)
    for start in (Position(0, 1, (0, 0)), Position(0, 1, (0, 5))):
        by_grid = GridChances(rules, duel.graph, 2, max(start.scores)).game_figures(start)
        assert np.hstack(duel.game_figures(start)) == pytest.approx(np.hstack(by_grid), abs=1e-7)


def test_a_target_out_of_reach_does_not_count_against_the_limit():
    assert api.analyze(target=10_000, turns=5)["first_player_win_chance"] == pytest.approx(
        0.480798249, abs=1e-9
    )
