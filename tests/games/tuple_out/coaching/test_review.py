import re
from unittest import mock

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from tests.games.setups import run_between
from tests.games.tuple_out.strategies import rule_sets
from tests.harness import run
from tuple_out_cli import api
from tuple_out_cli.core.match import EndlessGameError
from tuple_out_cli.games.tuple_out.coaching.advisor import advisor_for
from tuple_out_cli.games.tuple_out.coaching.review import review_game
from tuple_out_cli.games.tuple_out.game import GAME
from tuple_out_cli.games.tuple_out.solver.turn_solver import usual_gain
from tuple_out_cli.table.table import Table


def reviewed(rules, bots, seed):
    advisor = advisor_for(rules, len(bots))
    assume(usual_gain(advisor.graph, rules) > 0.3)
    with Table(run_between(GAME, rules, bots, seed)) as table:
        match = table.start(1)
        return review_game(advisor, list(match.steps(table.seats(1))), bots), match.outcome()


@pytest.mark.slow
@given(
    rule_sets(most_target=25),
    st.permutations(["bot:optimal", "bot:random", "bot:cautious"]),
    st.integers(0, 99),
)
def test_luck_and_errors_add_up_to_the_result(rules, bots, seed):
    review, outcome = reviewed(rules, bots[:2], seed)
    for own, other in ((0, 1), (1, 0)):
        me, rival = review.players[own], review.players[other]
        luck, errors = me.luck - rival.luck, me.errors - rival.errors
        result = {"win": 1, "tie": 0.5, "loss": 0}[outcome.results[own]]
        assert me.start + luck - errors == pytest.approx(result, abs=1e-6)
        assert me.errors >= 0
        if bots[own] == "bot:optimal":
            assert me.errors == 0


@pytest.mark.slow
@given(rule_sets(), st.sampled_from([1, 3]), st.integers(0, 99))
def test_every_table_size_is_reviewed_with_reasons(rules, players, seed):
    review, _ = reviewed(rules, ["bot:random", "bot:optimal", "bot:random"][:players], seed)
    assert sum(player.errors for player in review.players) == pytest.approx(
        sum(mistake.cost for mistake in review.mistakes)
    )
    for mistake in review.mistakes:
        assert mistake.name != "bot:optimal"
        assert mistake.why.endswith(".")


@pytest.mark.slow
def test_hint_coach_advise_and_review_agree():
    played = run(
        "play --players ana,bo --target 20 --coach --rolls 1,3,6,4,5,6,1,1,2,4,5,6",
        typed="h\nwhy\ns\nwhy\ns\ns\ns\n",
    )
    hinted, coached = re.findall(r"Best: (.*?)\. (.*)", played.out)
    mistake = run("replay --review --format json").json["mistakes"][0]
    advice = run("advise 1,3,6 --scores 0,0 --target 20 --format json").json
    stop = next(move for move in advice["moves"] if not move["reroll"])
    assert hinted == coached == ("re-roll the 1", mistake["why"])
    assert mistake["better"] == advice["moves"][0]["reroll"] == [1]
    assert mistake["cost"] == pytest.approx(advice["moves"][0]["win_chance"] - stop["win_chance"])
    assert re.findall(r"Coach: \w+ to (.*?)\.", played.out)[:2] == ["re-roll the 1"] * 2
    assert re.findall(r"\n  stop +(\S+)", played.out) == [f"{stop['win_chance']:.1%}"] * 2
    assert "Luck and skill" in run("replay --review --all").out


@pytest.mark.slow
@pytest.mark.parametrize(
    ("dice", "position", "why"),
    [
        (
            [5, 5, 2],
            {"scores": [37, 44]},
            "Player 2 needs only 6, so 12 will not be enough",
        ),
        ([5, 5, 2], {"scores": [38, 44]}, "Stopping wins the game"),
        (
            [5, 5, 2],
            {"scores": [53, 40], "seat": 2, "finish_round": True},
            "Player 1 has 53, so stopping loses the game",
        ),
        ([5, 5, 2], {"scores": [38]}, "Stopping reaches 50"),
        ([5, 5, 2], {}, "risks these 12 points one time in six, for 4 more at most"),
        ([1, 3, 6], {}, "A new die beats a 1 five times in six"),
        (
            [1, 6, 6],
            {"scores": [39, 40], "finish_round": True},
            "Player 2 needs only 13, so 13 may not be enough",
        ),
        ([2, 2, 3], {"scores": [28, 22]}, "That wins 73% of games, against 72% for stopping"),
        ([1, 1, 3], {"scores": [40, 42]}, "Stopping leaves you only 5 to go"),
        ([2, 6, 6], {"scores": [35]}, "The next roll reaches 50 three times in six"),
        ([2, 2, 5, 5], {"dice": 4}, "No die is free"),
        ([1, 3, 6], {"max_rolls": 2, "rolls_made": 2}, "That was the last roll"),
        ([1, 3, 6], {"variant": "snake-eyes"}, "That is Snake bite"),
        (
            [4, 5, 6],
            {"variant": "snake-eyes", "scores": [0, 0]},
            "risks these 15 points one time in six",
        ),
        ([5, 5, 4], {"variant": "jackpot", "scores": [30, 20]}, "the 4 tuples out one time in six"),
        ([2, 4, 6], {"variant": "bullseye", "scores": [41, 0]}, "too many: you need exactly 9"),
        ([2, 4, 6], {"opening": 14, "scores": [0, 0]}, "too few: you need 14 to open"),
    ],
)
def test_reasons_speak_of_the_position(dice, position, why):
    assert re.search(why, api.advise(dice, **position)["why"])


@pytest.mark.slow
@given(rule_sets(most_dice=3, most_target=12, house=True), st.integers(1, 4), st.integers(0, 99))
def test_the_sums_add_up_under_house_rules_at_any_table(rules, players, seed):
    bots = ["bot:random", "bot:cautious", "bot:greedy", "bot:random"][:players]
    try:
        with mock.patch("tuple_out_cli.core.match.MAX_MOVES", 500):
            review, outcome = reviewed(rules, bots, seed)
    except EndlessGameError:
        assume(False)
    winners = sum(result != "loss" for result in outcome.results)
    for seat, player in enumerate(review.players):
        result = (outcome.results[seat] != "loss") / winners
        if players == 1:
            result = outcome.scores[0] if rules.turns else -len(review.after_turns)
            result *= -1 if rules.lowest_wins else 1
        total = player.start + player.luck - player.errors + player.others
        assert total == pytest.approx(result, abs=1e-6)
    assert all(mistake.why.endswith(".") for mistake in review.mistakes)
