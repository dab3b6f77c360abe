"""`stats --skill`, and what `--player` says of a person."""

import json
import re
from collections import Counter
from functools import partial
from pathlib import Path

import pytest

from tests.benchmarks.bench_coverage import errors_of, skill_misses
from tests.games.tuple_out.brute_force import SlowSolver, points, rerolls
from tests.games.tuple_out.strategies import rules_of
from tests.harness import home, logged, run
from tuple_out_cli import api
from tuple_out_cli.core.standings import t_95
from tuple_out_cli.games.tuple_out.coaching import skill as reviews


def as_people(players, games, **keys):
    """Put bots' games on record as though people had played them."""
    home().mkdir(exist_ok=True)
    with (home() / "records.jsonl").open("a") as log:
        for game in api.play(players, games=games, seed=1, **keys):
            for seat in game["players"]:
                seat["agent"] = "human"
            log.write(json.dumps(game) + "\n")


@pytest.mark.slow
def test_errors_match_the_slow_solver():
    as_people(["ana=bot:random", "bo=bot:cautious"], 6, faces=4, target=12)
    rules = rules_of(faces=4, target=12)
    slow, errors, par = SlowSolver(rules), Counter(), Counter()
    for game in logged():
        scores, first = [0, 0], slow.mover_wins(0, 1, (0, 0))
        par.update({game["players"][0]["name"]: first, game["players"][1]["name"]: 1 - first})
        for turn in game["turns"]:
            after = partial(slow.after, turn["player"], 1, tuple(scores))
            keeps = slow.keep_values(after)
            for dice, move in zip(turn["rolls"], [*turn["rerolled"], []], strict=True):
                values = {each: keeps[keep] for each, keep in rerolls(dice, rules).items()}
                values[()] = after(points(dice, rules))
                errors[game["players"][turn["player"]]["name"]] += (
                    max(values.values()) - values[tuple(move)]
                )
            scores[turn["player"]] += turn["points"]
    players = run("stats --skill --format json").json["players"]
    assert {each["name"]: each["errors_per_game"] * 6 for each in players} == pytest.approx(errors)
    assert {each["name"]: each["par_wins"] for each in players} == pytest.approx(par)


@pytest.mark.slow
def test_the_verdict_waits_for_evidence_and_each_game_is_reviewed_once(monkeypatch):
    pair = ["ana=bot:optimal", "bo=bot:cautious"]
    assert "too early" in run("stats --skill").out
    as_people(pair, 3)
    assert "too early" in api.stats(skill=True)["verdict"]
    reviewed, usual = [], reviews._review
    monkeypatch.setattr(reviews, "_review", lambda game: reviewed.append(game) or usual(game))
    as_people(pair, 12, first_game=4)
    assert "ana is the best" in run("stats --skill").out
    run("records rename bo Bob")
    best, worst = api.stats(skill=True)["players"]
    assert (best["errors_per_game"], best["best_move_rate"], len(reviewed)) == (0, 1, 12)
    assert worst["interval"][0] < worst["errors_per_game"] < worst["interval"][1]
    assert worst["habits"][0]["habit"].startswith("Stopping too soon")


def test_a_figure_that_rests_on_an_estimate_says_so():
    as_people([f"{name}=bot:greedy" for name in "abcd"], 1)
    assert not api.stats(skill=True)["exact"]
    assert "rest on estimates" in run("stats --skill").out


@pytest.mark.slow
def test_a_player_who_learns_is_told_so_and_can_be_compared():
    as_people(["ana=bot:random", "bo=bot:greedy"], 10)
    as_people(["ana=bot:optimal", "bo=bot:greedy"], 10, first_game=11)
    assert "improving" in run("stats --player ana --all").out
    ana, bo = run("stats --player ana --player bo --format json --plot both.svg").json
    assert (ana["skill"]["trend"], bo["skill"]["trend"], ana["starting"]["games"]) == (
        "improving",
        "steady",
        10,
    )
    assert "Win rate so far" in Path("both.svg").read_text()
    assert "Against bo" in run("stats --player ana --player bo --all").out


@pytest.mark.slow
def test_a_bot_under_a_persons_name_stands_apart_in_text_and_series_are_counted():
    run("play --players ana,bo --best-of 1 --target 10 --rolls 4,5,1", typed="s\n")
    run("play --players ana,bo --auto --games 50 --target 10")
    board, profile = run("stats --all").out, run("stats --player ana --all").out
    assert re.search(r"ana +1 +1 ", board)
    assert re.search(r"ana \(bot\) +50 ", board)
    assert re.search(r"1\. +ana +10 .* won in 1 turn", board.partition("High scores")[2])
    assert all(
        words in profile for words in ("1 game of", "a bot played 50 games as ana", "won 1 of 1")
    )
    keys = api.stats(player="ana")
    assert (keys["games"], keys["as_person"]["games"], keys["series"]) == (
        51,
        1,
        {"played": 1, "won": 1},
    )


@pytest.mark.parametrize(
    ("freedom", "published"), [(1, 12.706), (4, 2.776), (10, 2.228), (120, 1.980)]
)
def test_students_factor(freedom, published):
    assert t_95(freedom) == pytest.approx(published, rel=1e-3)


def test_a_game_is_judged_whenever_its_line_is_sound_and_only_then():
    as_people(["ana=bot:random", "bo=bot:cautious"], 1, faces=4, target=12)
    (sound,) = logged()
    damaged = json.loads(json.dumps(sound))
    damaged["players"][0]["score"] += 1
    for game, judged in ((damaged, 0), (sound, 2), (damaged, 0)):
        (home() / "records.jsonl").write_text(json.dumps(game) + "\n")
        assert len(api.stats(skill=True)["players"]) == judged
    assert "Skipped 1 damaged line" in run("stats --skill").err


def test_rules_that_the_solver_declines_are_not_called_damage():
    as_people(["ana=bot:cautious", "bo=bot:cautious"], 2, faces=100)
    shown = run("stats --skill").out
    assert "2 games are left out, because the solver" in shown
    assert "damaged" not in shown


def test_perfect_players_share_first_place():
    as_people(["bo=bot:optimal", "ana=bot:optimal"], 5, faces=4, target=12)
    assert api.stats(skill=True)["verdict"].startswith("ana and bo share first place")


@pytest.mark.slow
def test_a_players_text_starts_no_long_solve_and_says_what_that_leaves_out(monkeypatch):
    as_people(["ana=bot:random", "bo=bot:random", "cy=bot:random"], 5, target=90)
    monkeypatch.setattr(reviews, "_review", lambda game: pytest.fail("It was judged."))
    for flags in ("", "--all", "--all --player bo"):
        assert "Skill leaves out 5 games" in run(f"stats --player ana {flags}").out


@pytest.mark.slow
def test_the_command_that_is_offered_judges_the_rest(monkeypatch):
    as_people(["ana=bot:random", "bo=bot:random"], 12, target=20)
    latest = (home() / "records.jsonl").read_bytes().splitlines()[-5:]
    monkeypatch.setattr(reviews, "_QUICK_BYTES", len(b"".join(latest)))
    quick = run("stats --player ana --all").out
    assert "Skill leaves out 7 games" in quick
    assert run("stats --player ana --all").out == quick
    run(quick.splitlines()[-1].strip().removeprefix("tuple-out "))
    whole = run("stats --player ana").out
    skill = run("stats --player ana --format json").json["skill"]
    assert skill["games"] == 12
    assert f"best move {skill['best_move_rate']:.0%} of" in whole
    assert "leaves out" not in whole


def test_under_five_games_there_is_no_interval_and_no_ranking():
    as_people(["zed=bot:optimal", "ana=bot:random"], 4, faces=4, target=12)
    players = api.stats(skill=True)["players"]
    assert [(each["name"], each["interval"]) for each in players] == [("ana", None), ("zed", None)]
    shown = run("stats --skill").out
    assert "Not ranked, with under 5 games: ana (4) and zed (4)." in shown
    assert "%" not in shown
    assert "95% interval" not in run("stats --player ana --all").out.partition("Skill")[2]


def test_a_player_without_a_mistake_so_far_is_not_called_perfect():
    as_people(["ana=bot:optimal", "bo=bot:optimal"], 5, faces=4, target=12)
    low, high = api.stats(skill=True)["players"][0]["interval"]
    assert low == 0 < 0.1 < high < 1


@pytest.mark.slow
@pytest.mark.parametrize("player", ["near-perfect", "bot:greedy", "bot:easy"])
def test_the_interval_holds_the_true_errors_and_narrows(player):
    errors = errors_of(player, games=2000)
    rows = [skill_misses(errors, games, samples=2000) for games in (5, 20, 100)]
    assert max(share for share, _ in rows) <= 0.07
    widths = [width for _, width in rows]
    assert widths[0] > 1.5 * widths[1] > 3 * widths[2]
