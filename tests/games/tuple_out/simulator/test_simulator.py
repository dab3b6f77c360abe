from math import sqrt
from unittest import mock

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from tests.games.setups import run_between
from tests.games.tuple_out.strategies import agents, rule_sets, rules_of
from tuple_out_cli import api
from tuple_out_cli.core import match
from tuple_out_cli.core.match import EndlessGameError
from tuple_out_cli.core.standings import Standings
from tuple_out_cli.games.tuple_out.bots import BOTS, GreedyBot, Sight, make_bot
from tuple_out_cli.games.tuple_out.contests.simulation import (
    SimulatorRunner,
    quickest_runner,
    simulator_for,
)
from tuple_out_cli.games.tuple_out.game import GAME
from tuple_out_cli.games.tuple_out.simulator import endless, packed_games
from tuple_out_cli.games.tuple_out.simulator.games_in_step import GamesInStep
from tuple_out_cli.games.tuple_out.solver import turn_solver
from tuple_out_cli.games.tuple_out.solver.turn_graph import turn_graph
from tuple_out_cli.table.batch import Batch, EngineRunner
from tuple_out_cli.table.table import Table

# bot:easy is the one built-in bot that only the engine can play.
SIMULATED = [agent for agent in agents(1) if agent != "bot:easy"]
BLIND = [agent for agent in SIMULATED if make_bot(agent, rules_of(), 2).looks_at is Sight.DICE]


def runner_for(rules, bots):
    with Table(run_between(GAME, rules, bots, 1)) as table:
        return quickest_runner(Batch(table))


def assert_same_games(rules, bots, seed=3, first=1, rotate=True, games=40):
    """Check that the simulator takes these games on and plays them as the engine does. Give it."""
    run = run_between(GAME, rules, bots, seed, range(first, first + games), rotate)
    with Table(run) as table:
        expected = Standings.empty(len(bots))
        scores = {}
        for number in run.deals.numbers:
            game = table.play(number)
            scores[number] = list(game.state.scores)
            expected.add(game.outcome(), run.roster.starter(number))

        batch = Batch(table)
        runner = quickest_runner(batch)
        assert isinstance(runner, SimulatorRunner)
        batch.play(runner)
        assert batch.standings == expected

        simulator = simulator_for(table)
        for offset in range(len(bots)):
            same_starter = run.deals.numbers[offset :: len(bots)]
            simulated = simulator.results(same_starter).scores.T.tolist()
            assert simulated == [scores[number] for number in same_starter]
    return simulator


class Chaser(GreedyBot):
    """Built on a bot that looks only at the dice, and says nothing of looking at more."""

    def choose(self, view):
        is_behind = view.scores[view.seat] < max(view.scores)
        return view.hand.free if is_behind and view.hand.points < 15 else super().choose(view)


def test_a_bot_that_looks_at_the_scores_and_has_no_twin_runs_on_the_engine(monkeypatch):
    monkeypatch.setitem(BOTS, "bot:chaser", Chaser)
    assert isinstance(runner_for(rules_of(), ["bot:chaser", "bot:greedy"]), EngineRunner)
    assert isinstance(runner_for(rules_of(), ["bot:easy", "bot:greedy"]), EngineRunner)


def test_every_other_built_in_bot_runs_on_the_simulator():
    assert_same_games(rules_of(), SIMULATED, games=len(SIMULATED))


def test_a_bot_that_looks_at_more_than_it_says_gives_no_figures(monkeypatch):
    monkeypatch.setitem(BOTS, "bot:chaser", Chaser)
    monkeypatch.setattr(Chaser, "looks_at", Sight.DICE)
    with pytest.raises(AttributeError, match="scores"):
        api.simulate(["bot:chaser", "bot:greedy"], games=10)


@pytest.mark.slow
@pytest.mark.parametrize("bots", [BLIND, SIMULATED], ids=["packed", "turn by turn"])
@given(rules=rule_sets(most_target=25), data=st.data())
def test_the_simulator_plays_the_engines_games(bots, rules, data):
    graph = turn_graph(rules)
    assume(turn_solver.ending_chances(graph, turn_solver.always_stop(graph, 1))[0, 0] < 0.8)
    seats = data.draw(st.lists(st.sampled_from(bots), min_size=1, max_size=4))
    seed, first = data.draw(st.integers(0, 2**53 - 1)), data.draw(st.integers(1, 2**52))
    simulator = assert_same_games(rules, seats, seed, first, data.draw(st.booleans()), games=24)
    assert simulator.is_packed == all(seat in BLIND for seat in seats)


@pytest.mark.slow
@given(rules=rule_sets(most_dice=3, most_target=12, house=True), data=st.data())
def test_it_does_so_under_house_rules(rules, data):
    seats = data.draw(st.lists(st.sampled_from(SIMULATED), min_size=1, max_size=4))
    try:
        with mock.patch.object(match, "MAX_MOVES", 2000):
            assert_same_games(rules, seats, data.draw(st.integers(0, 99)), games=16)
    except EndlessGameError:
        assume(False)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("keys", "bots"),
    [
        ({"max_rolls": 2, "dice": 8, "tuple_at": 5}, ["bot:greedy", "bot:random"]),
        ({"max_rolls": 3}, ["bot:greedy", "bot:threshold:12"]),
        ({"exact_finish": True}, ["bot:threshold:12", "bot:optimal", "bot:greedy", "bot:random"]),
        ({}, ["bot:greedy", "bot:threshold:12"] * 16),
        ({"finish_round": True}, ["bot:optimal", "bot:random"]),
        ({"finish_round": True}, ["bot:optimal", "bot:greedy", "bot:optimal"]),
        ({"turns": 4}, ["bot:optimal"]),
        ({}, ["bot:optimal", "bot:greedy"] * 3),
        ({"target": 2000}, ["bot:optimal", "bot:greedy"]),
        ({"dice": 10, "tuple_at": 5, "target": 90}, ["bot:greedy", "bot:random"]),
        ({"turns": 9, "bonus": [{"when": "pair", "multiplier": 1000}] * 3}, ["bot:greedy"] * 2),
    ],
)
def test_large_tables_targets_dice_and_scores(keys, bots):
    assert_same_games(rules_of(**keys), bots, games=max(4, len(bots)))


def test_a_word_that_must_be_passed_over_sends_the_games_down_the_other_path(monkeypatch):
    monkeypatch.setattr(packed_games, "WORDS", 2**63)
    other_path = mock.create_autospec(GamesInStep.play, side_effect=GamesInStep.play)
    monkeypatch.setattr(GamesInStep, "play", other_path)
    assert assert_same_games(rules_of(), ["bot:greedy", "bot:cautious"]).is_packed
    assert other_path.called


@pytest.mark.parametrize("bots", [["bot:greedy"] * 2, ["bot:greedy", "bot:random"]])
def test_both_stop_a_game_at_the_very_same_move(bots, monkeypatch):
    run = run_between(GAME, rules_of(), bots, 1, rotate=False)
    with Table(run) as table:
        longest = max(table.play(number).state.rolls for number in range(1, 30))
        for limit in (longest, longest - 1):
            monkeypatch.setattr(match, "MAX_MOVES", limit)
            monkeypatch.setattr(endless, "MAX_MOVES", limit)
            if limit == longest:
                assert simulator_for(table).standings(range(1, 30)).games == 29
                continue
            with pytest.raises(endless.EndlessNumberError) as stopped:
                simulator_for(table).standings(range(1, 30))
            with pytest.raises(EndlessGameError):
                table.play(stopped.value.number)


def within_luck(rate, chance, games):
    return abs(rate - chance) <= 4 * sqrt(chance * (1 - chance) / games)


@pytest.mark.slow
@pytest.mark.parametrize(
    "keys",
    [
        {},
        {"finish_round": True},
        {"turns": 3},
        {"target": 30, "turns": 2},
        {"target": 25, "finish_round": True, "exact_finish": True},
        {"target": 30, "max_rolls": 3, "bonus": [{"when": "pair", "penalty": 4}]},
    ],
)
def test_long_runs_converge_on_the_solver(keys):
    exact, games = api.analyze(**keys), 400_000
    assert exact["exact"]
    even = api.simulate(["bot:optimal"] * 2, games=games, seed=1, **keys)
    ties = even["players"][0]["ties"] / games
    assert within_luck(ties, exact["tie_chance"], games)
    assert within_luck(
        even["first_player_win_rate"] + ties / 2, exact["first_player_win_chance"], games
    )
    best = api.simulate(["bot:optimal", "bot:cautious"], games=games, seed=2, **keys)["players"][0]
    assert within_luck((best["wins"] + best["ties"] / 2) / games, exact["skill"], games)
    lengths = [
        len(game["turns"]) for game in api.play(["bot:optimal"] * 2, games=1000, seed=3, **keys)
    ]
    assert (
        abs(np.mean(lengths) - exact["expected_turns"]) <= 4 * np.std(lengths) / sqrt(1000) + 1e-9
    )


@pytest.mark.slow
def test_choices_per_turn_match_played_turns():
    turns = [
        turn
        for game in api.play(["bot:greedy"], games=20, seed=1, turns=1000)
        for turn in game["turns"]
    ]
    choices = [len(turn["rerolled"]) + (turn["points"] > 0) for turn in turns]
    assert abs(np.mean(choices) - api.analyze()["decisions_per_turn"]) < 4 * np.std(choices) / sqrt(
        len(turns)
    )


@pytest.mark.slow
@pytest.mark.parametrize(
    ("keys", "players"), [({}, 3), ({"finish_round": True}, 3), ({"turns": 3}, 4)]
)
def test_with_more_players_optimal_still_beats_greedy(keys, players):
    bots = ["bot:optimal"] + ["bot:greedy"] * (players - 1)
    optimal, *others = api.simulate(bots, games=12_000, seed=1, **keys)["players"]
    assert all(optimal["interval"][0] > other["interval"][1] for other in others)


@pytest.mark.slow
@pytest.mark.parametrize("keys", [{"target": 25}, {"turns": 2}])
def test_long_runs_of_three_converge_on_the_solver(keys):
    exact, games = api.analyze(seats=3, **keys), 200_000
    assert exact["exact"]
    even = api.simulate(["bot:optimal"] * 3, games=games, seed=1, rotate=False, **keys)["players"]
    for player, chance in zip(even, exact["seat_chances"], strict=True):
        assert within_luck((player["wins"] + player["ties"] / 2.05) / games, chance, games)
    bots = ["bot:optimal", "bot:cautious", "bot:cautious"]
    best = api.simulate(bots, games=games, seed=2, **keys)["players"][0]
    assert within_luck((best["wins"] + best["ties"] / 2.05) / games, exact["skill"], games)
