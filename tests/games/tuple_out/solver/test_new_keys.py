"""A rule key that is new to a fast path sends the work elsewhere, or has it refused."""

import dataclasses

import msgspec
import numpy as np
import pytest

from tests.games.tuple_out.simulator.test_simulator import assert_same_games, runner_for
from tests.games.tuple_out.strategies import rules_of
from tuple_out_cli.core.rule_keys import keys_of
from tuple_out_cli.games.tuple_out.analysis.figures import analyze, best_moves
from tuple_out_cli.games.tuple_out.bonuses import Bonus
from tuple_out_cli.games.tuple_out.flow import NOTHING, Position
from tuple_out_cli.games.tuple_out.rules import PlayOffRules, Rules
from tuple_out_cli.games.tuple_out.simulator import packed_games
from tuple_out_cli.games.tuple_out.solver import estimate, limits
from tuple_out_cli.games.tuple_out.solver.cache import cache_key
from tuple_out_cli.games.tuple_out.solver.turn_graph import turn_graph
from tuple_out_cli.games.tuple_out.solver.win_chances import (
    DuelChances,
    EstimatedChances,
    GeneralChances,
    GridChances,
    valuation_for,
)
from tuple_out_cli.table.batch import EngineRunner

KEY_LISTS = {
    "SOLVER_KEYS": limits,
    "GRID_KEYS": limits,
    "DUEL_KEYS": limits,
    "RACE_KEYS": estimate,
    "PACKED_KEYS": packed_games,
}
BLIND_BOTS = ["bot:cautious", "bot:threshold:12"]


class GolfRules(Rules, frozen=True):
    golf: bool = False


@dataclasses.dataclass(frozen=True)
class SparklingBonus(Bonus):
    sparkles: bool = False


def with_golf(rules, golf=True):
    return GolfRules(**msgspec.structs.asdict(rules), golf=golf)


def with_sparkles(rules, sparkles=True):
    bonus = SparklingBonus("straight", points=1, sparkles=sparkles)
    return msgspec.structs.replace(rules, bonus=(bonus,))


each_new_key = pytest.mark.parametrize(
    ("key", "with_key"),
    [("golf", with_golf), ("bonus.sparkles", with_sparkles)],
    ids=["in the rules", "in a bonus"],
)


@pytest.fixture
def teach(monkeypatch):
    """Give a function that adds a key to some of the lists of understood keys."""

    def teach(key, *names):
        for name in names:
            module = KEY_LISTS[name]
            monkeypatch.setattr(module, name, getattr(module, name) | {key})

    return teach


@pytest.mark.parametrize("name", KEY_LISTS)
def test_the_lists_name_only_keys_that_exist(name):
    keys = {key.name for key in keys_of(PlayOffRules)} | {
        f"bonus.{key.name}" for key in keys_of(Bonus)
    }
    assert getattr(KEY_LISTS[name], name) <= keys


@each_new_key
def test_the_solver_refuses_a_new_key_that_is_set(key, with_key):
    rules = with_key(rules_of())
    assert not limits.turn_is_solvable(rules)
    for ask in (turn_graph, analyze, best_moves, lambda rules: valuation_for(rules, 1)):
        with pytest.raises(limits.UnsolvableError, match=f"no method for {key}"):
            ask(rules)


@each_new_key
def test_a_new_key_that_is_not_set_changes_nothing(key, with_key):
    rules = with_key(rules_of(), False)
    assert isinstance(valuation_for(rules, 2), DuelChances)
    assert assert_same_games(rules, BLIND_BOTS).is_packed


@each_new_key
def test_the_cache_tells_rules_apart_by_a_new_key(key, with_key):
    rules = rules_of()
    assert cache_key("test", with_key(rules, True)) != cache_key("test", with_key(rules, False))


@each_new_key
def test_the_solvers_own_fast_paths_stand_aside_for_a_new_key(key, with_key, teach):
    teach(key, "SOLVER_KEYS")
    rules = with_key(rules_of(target=10))
    assert isinstance(valuation_for(rules, 2), GeneralChances)
    teach(key, "GRID_KEYS")
    assert isinstance(valuation_for(rules, 2), GridChances)
    assert valuation_for(rules, 8).race is None
    teach(key, "DUEL_KEYS", "RACE_KEYS")
    assert isinstance(valuation_for(rules, 2), DuelChances)
    assert valuation_for(rules, 8).race is not None


@each_new_key
def test_the_engine_plays_while_the_solver_lacks_a_new_key(key, with_key, teach):
    teach(key, *(name for name in KEY_LISTS if name != "SOLVER_KEYS"))
    assert isinstance(runner_for(with_key(rules_of()), BLIND_BOTS), EngineRunner)


@each_new_key
def test_games_are_not_packed_under_a_new_key(key, with_key, teach):
    teach(key, *(name for name in KEY_LISTS if name != "PACKED_KEYS"))
    assert not assert_same_games(with_key(rules_of()), BLIND_BOTS).is_packed


@pytest.fixture
def golf():
    return lambda **keys: rules_of(lowest_wins=True, **keys)


def test_greedy_and_solo_play_follow_merit(golf):
    moves = {move.dice: move for move in best_moves(golf())}
    assert moves[1, 1, 2].reroll == ()
    assert 6 in moves[1, 2, 6].reroll
    assert 3 < moves[1, 2, 6].expected_points < 9

    turn_points = analyze(golf(turns=1)).expected_points
    assert valuation_for(golf(turns=2), 1).start([0]) == pytest.approx([-2 * turn_points])
    # A target that one turn cannot reach changes nothing, but it needs the solo solver's table.
    assert valuation_for(golf(turns=2, target=30), 1).start([0]) == pytest.approx(
        [-2 * turn_points]
    )


@pytest.mark.parametrize("players", [2, 3])
def test_the_estimates_follow_merit(players, golf):
    rules = golf(turns=3)
    positions = Position(0, 2, tuple(np.indices([19] * players).reshape(players, -1)))
    exact = valuation_for(rules, players).value(positions, 0)
    graph = turn_graph(rules)
    if players == 2:
        rough = estimate.DuelEstimate(rules, graph).value(positions, 0)
    else:
        rough = EstimatedChances(rules, graph, players, 0).value(positions, 0)
    assert np.abs(rough - exact).mean() < 0.03


def test_sampled_games_follow_merit(golf):
    assert analyze(golf(turns=2), [0] * 4).skill > 0.35


@pytest.mark.slow
@pytest.mark.parametrize("bots", [["bot:greedy", "bot:cautious"], ["bot:optimal", "bot:random"]])
def test_the_simulator_follows_merit(bots, golf):
    assert_same_games(golf(target=25), bots)


@pytest.mark.slow
@pytest.mark.parametrize("ending", ["last_turn", "finish_round"])
def test_the_estimate_knows_who_has_finished_in_a_last_lap(ending, golf):
    rules = golf(target=20, **{ending: True})
    others = np.indices([20, 20]).reshape(2, -1)
    scores = (np.full(400, 22), others[0] + 6, others[1])
    positions = Position(1, 1, scores)
    exact = valuation_for(rules, 3).after(positions, NOTHING, 1)
    rough = EstimatedChances(rules, turn_graph(rules), 3, 0).after(positions, NOTHING, 1)
    assert np.abs(rough - exact).mean() < 0.05
    assert not rough[scores[1] > 22].any()
    four = valuation_for(rules, 4)
    assert four.after(Position(2, 1, (22, 12, 13, 19)), NOTHING, 2) == pytest.approx(0, abs=1e-9)
