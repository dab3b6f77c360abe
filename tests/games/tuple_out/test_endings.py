"""Who wins under each of the four endings, against the rules written again from their words."""

import json

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from tests.games.setups import run_between
from tests.games.tuple_out.slow_table import Going, Over, following
from tests.games.tuple_out.strategies import rule_sets
from tests.harness import logged, run
from tuple_out_cli import api
from tuple_out_cli.games.tuple_out.coaching.advisor import advisor_for
from tuple_out_cli.games.tuple_out.coaching.review import review_game
from tuple_out_cli.games.tuple_out.game import GAME
from tuple_out_cli.games.tuple_out.record import turns_from_events, turns_from_record
from tuple_out_cli.games.tuple_out.solver.turn_solver import usual_gain
from tuple_out_cli.table.table import Table

SMALL = {"most_dice": 3, "most_faces": 3, "most_target": 8, "most_turns": 2, "house": True}


def played(rules, bots, seed):
    assume(usual_gain(advisor_for(rules, 0).graph, rules) > 0.3)
    with Table(run_between(GAME, rules, bots, seed)) as table:
        match = table.start(1)
        steps = list(match.steps(table.seats(1)))
        return match, steps, table.record("0" * 16, 1, match)


@pytest.mark.slow
@settings(max_examples=settings().max_examples * 3)
@given(rule_sets(**SMALL), st.integers(2, 5), st.integers(0, 99))
def test_the_engine_and_its_records_follow_the_words(rules, players, seed):
    match, _, line = played(rules, ["bot:random"] * players, seed)
    record = json.loads(line)
    position = Going(1, 0, (0,) * players)
    for turn in record["turns"] + record.get("play_off", []):
        assert turn["player"] == position.seat
        assert isinstance(position, Going) == any(turn is each for each in record["turns"])
        position = following(position, tuple(turn["rolls"][-1]), rules)
    assert isinstance(position, Over)
    results = [seat["result"] for seat in record["players"]]
    assert [seat for seat in range(players) if results[seat] != "loss"] == list(position.winners)
    assert (len(position.winners) == 1) == ("win" in results)
    from_record = [(turn.position, turn.rolls.decisions) for turn in turns_from_record(line, rules)]
    assert from_record == turns_from_events(match.events)


@pytest.mark.slow
@given(rule_sets(**SMALL), st.integers(2, 4), st.integers(0, 99))
def test_a_reviews_sums_come_to_the_result(rules, players, seed):
    bots = ["bot:random", "bot:optimal", "bot:cautious", "bot:easy"][:players]
    match, steps, _ = played(rules, bots, seed)
    review = review_game(advisor_for(rules, players), steps, bots)
    winners = [result != "loss" for result in match.outcome().results]
    for player, has_won in zip(review.players, winners, strict=True):
        total = player.start + player.luck - player.errors + player.others
        assert total == pytest.approx(has_won / sum(winners), abs=1e-6)
    assert review.players[1].errors == 0


@pytest.mark.parametrize(
    ("flags", "rolls", "scores", "winners"),
    [
        ("--turns 1 --lowest-wins", "1,1,1,5,6,6", [18, 17], ["bo"]),
        ("--turns 1 --lowest-wins --bonus tuple_out,points=-16", "1,1,1,1,1,2", [2, 4], ["ana"]),
        ("--target 10 --last-turn", "1,2,3,4,5,6,1,5,6", [18, 15], ["ana"]),
        ("--turns 1 --tie-break", "1,2,3,1,1,4,1,2,4,1,3,3,1,2,4,1,2,5", [6, 6], ["bo"]),
        ("--turns 1 --tie-break", ",".join(["1,2,3"] * 22), [6, 6], ["ana", "bo"]),
        ("--turns 1 --tie-break --opening 15", "1,2,3,1,2,4,1,2,5,1,2,3", [0, 0], ["ana"]),
        ("--turns 1 --tie-break --bonus tuple_out,wins", "1,2,3,1,2,3,2,2,2", [6, 6], ["ana"]),
        ("--turns 3 --bonus straight,wins", "5,6,6,1,2,3", [17, 6], ["bo"]),
    ],
)
def test_examples(flags, rolls, scores, winners):
    assert run(f"play --players ana,bo {flags} --rolls {rolls}", typed="s\n" * 30).code == 0
    (record,) = logged()
    assert [seat["score"] for seat in record["players"]] == scores
    assert (record["v"], record["winners"]) == (3, winners)
    assert run("replay").code == 0


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--lowest-wins --opening 5", "cannot go with opening"),
        ("--lowest-wins --exact-finish", "cannot go with exact_finish"),
        ("--lowest-wins --bonus pair,penalty=1", "cannot go with a penalty"),
        ("--lowest-wins --head-start ana=1", "cannot go with lowest_wins"),
        ("--lowest-wins --head-start even", "cannot go with lowest_wins"),
        ("--last-turn --turns 3", "needs a target"),
        ("--last-turn --finish-round", "two ways to end"),
    ],
)
def test_keys_at_odds_are_refused(flags, cause):
    refused = run(f"play --players ana,bo {flags}")
    assert (refused.code, cause in refused.err) == (2, True)


def test_an_own_bot_is_told_what_is_at_stake():
    views = []

    def watcher(view):
        views.append(view)
        return []

    keys = {"target": 4, "faces": 3, "last_turn": True, "tie_break": True}
    for seed in range(40):
        list(api.play([watcher, watcher], seed=seed, **keys))
    for view in views:
        rival = view["scores"][1 - view["seat"]]
        if view["play_off"]:
            assert view["to_beat"] == max(view["play_off"]["points"], default=None)
        else:
            assert view["last_turn"] == (rival >= 4)
            assert view["to_beat"] == (rival - view["scores"][view["seat"]] if rival >= 4 else None)
    assert any(view["play_off"] for view in views)
