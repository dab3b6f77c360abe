"""`tuple-out tournament`."""

import gc
import json
import random
import shlex
import signal
import warnings
from pathlib import Path

import numpy as np
import pytest

from tests.benchmarks.bench_coverage import misses
from tests.harness import logged, run, run_process, start_process, wait_until
from tuple_out_cli import api

LOW = "def choose(view):\n    return [die for die in view['free'] if die <= {}]\n"

NOTE_PID = "import os\nopen('pids', 'a').write(f'{os.getpid()} ')\n"


def folder(**bots):
    Path("class").mkdir()
    for name, code in bots.items():
        Path(f"class/{name}.py").write_text(code)


def by_name(report):
    return {player["name"]: player for player in report["players"]}


@pytest.mark.slow
def test_a_folder_is_ranked_and_any_number_of_workers_agree():
    lots = "import random\ndef choose(view):\n    return view['free'][: random.randint(0, 1)]"
    flaky = "def choose(view):\n    return [1 // (view['game'] % 7)] * 0"
    folder(amy=LOW.format(2), lots=lots, flaky=flaky, broken="def choose(:", _helper="")
    Path("class/team").mkdir()
    Path("class/team/bot.py").write_text(LOW.format(1))
    Path("class/notes.txt").write_text("not a bot")
    Path("class/a sh").write_text("#!/bin/sh\nwhile read line; do echo []; done")
    Path("class/a sh").chmod(0o755)
    command = "tournament class bot:optimal --games 40 --seed 1 --target 25 --until-decided"
    alone, shared = (run_process(f"{command} --format json --jobs {jobs}") for jobs in (1, 2))
    assert alone.json == shared.json
    players = alone.json["players"]
    assert {player["name"] for player in players} == {
        "amy",
        "lots",
        "flaky",
        "broken",
        "team",
        "a sh",
        "bot:optimal",
    }
    assert (players[0]["name"], players[0]["gives_away"]) == ("bot:optimal", 0)
    assert (players[-1]["name"], players[-1]["withdrawn"]) == ("broken", "it cannot start")
    assert sum(each["wins"] - each["losses"] for each in players[:-1]) == 0
    assert len(alone.json["pairs"]) == 15
    failed = by_name(alone.json)["flaky"]
    assert (failed["forfeits"] > 0, failed["withdrawn"]) == (True, None)
    again = run("", *shlex.split(failed["again"])[1:])
    assert (again.code, "ZeroDivisionError" in again.err, logged()) == (1, True, [])


@pytest.mark.slow
def test_a_withdrawn_bot_tilts_nobodys_rank():
    def late(view):
        return [] if view["game"] < 3 else [9]

    field = ["bot:greedy", "bot:cautious", "bot:threshold:12"]
    clean, mixed = (
        api.tournament(entrants, games=60, seed=2) for entrants in (field, [late, *field])
    )
    assert (mixed["players"][:3], mixed["pairs"]) == (clean["players"], clean["pairs"])
    assert mixed["players"][3]["withdrawn"] == "it keeps failing"


@pytest.mark.slow
def test_one_odd_deal_costs_only_its_own_games_however_many_rivals_there_are():
    def unlucky(view):
        return [9] if view["game"] == 1 else []

    own = by_name(api.tournament([unlucky, *["bot:cautious"] * 8], games=8, seed=2))["unlucky"]
    assert (own["forfeits"], own["games"], own["withdrawn"]) == (16, 64, None)


@pytest.mark.slow
def test_bots_that_hang_or_get_nowhere_cost_little_and_leave_no_process():
    stuck = f"{NOTE_PID}def choose(view):\n    while True: pass"
    folder(stuck=stuck, one=LOW.format(6), two=LOW.format(6))
    report = run(
        "tournament class --games 1000 --target 5 --bot-timeout 0.2 --jobs 1 --format json"
    ).json
    assert by_name(report)["stuck"]["withdrawn"] == "it keeps running out of time"
    assert [(pair["games"], pair["stalled"]) for pair in report["pairs"]] == [(6, 6)]
    assert 3 <= len(pids := Path("class/pids").read_text().split()) <= 10
    assert not any(Path(f"/proc/{pid}").exists() for pid in pids)


def test_a_turn_without_end_is_a_forfeit():
    def circles(view):
        return (
            view["free"][:1]
            if len(set(view["dice"])) != 2
            else [max(view["dice"], key=view["dice"].count)]
        )

    report = api.tournament([circles, "bot:cautious"], games=2, fix_at=3, target=9, seed=1)
    assert "never stops" in by_name(report)["circles"]["failure"]


@pytest.mark.slow
def test_ctrl_c_reports_what_was_finished():
    folder(amy=NOTE_PID + LOW.format(2))
    program = start_process(
        "tournament class bot:greedy --games 9000000 --jobs 2 --records log --format json"
        " --feedback out"
    )
    wait_until(lambda: Path("log").exists() and Path("log").stat().st_size > 20_000)
    program.send_signal(signal.SIGINT)
    out, _ = program.communicate()
    assert (program.returncode, json.loads(out)["games"]) == (
        130,
        len(Path("log").read_text().splitlines()),
    )
    assert "unfinished: marked on" in Path("out/marks.csv").read_text()
    assert "Your bot scored" in Path("out/amy-feedback.txt").read_text()
    assert not any(Path(f"/proc/{pid}").exists() for pid in Path("class/pids").read_text().split())


SMALL = {"faces": 4, "target": 20}


def true_rate(players):
    first = api.simulate(players, games=2_000_000, seed=0, **SMALL)["players"][0]
    return (first["wins"] + first["ties"] / 2) / first["games"]


@pytest.mark.slow
def test_at_least_95_in_100_intervals_hold_the_true_rate():
    players = ["bot:greedy", "bot:threshold:8"]
    truth = true_rate(players)
    pairs = [
        api.tournament(players, games=100, seed=seed, **SMALL)["pairs"][0] for seed in range(200)
    ]
    assert sum(pair["interval"][0] <= truth <= pair["interval"][1] for pair in pairs) >= 190
    # They are no wider than the scores' own spread, and room for a rare mistake, call for.
    four_lost_deals = 4 * max(truth, 1 - truth) / 50
    needed = np.hypot(2 * np.std([pair["score"] for pair in pairs]), four_lost_deals)
    assert np.mean([np.ptp(pair["interval"]) / 2 for pair in pairs]) < 1.1 * needed
    assert np.mean([pair["score"] for pair in pairs]) == pytest.approx(truth, abs=0.004)


@pytest.mark.slow
def test_forfeits_leave_the_score_unbiased():
    def brittle(view):
        return [9] if view["points"] > 9 else []

    report = api.tournament([brittle, "bot:cautious"], games=4000, seed=1, **SMALL | {"target": 12})
    own = by_name(report)["brittle"]
    assert (own["forfeits"] > 300, own["withdrawn"]) == (True, None)
    assert own["score"] == pytest.approx(own["wins"] / own["games"], abs=0.02)


@pytest.mark.slow
def test_until_decided_seldom_parts_equals_and_soon_parts_unequals():
    def whimsical(view):
        return view["free"][:1] if random.random() < 0.5 else []

    def mirrored(view):
        random.random()
        return view["free"][:1] if random.random() > 0.5 else []

    def pair(players, seed):
        return api.tournament(
            players, games=120, until_decided=True, seed=seed, faces=4, target=10
        )["pairs"][0]

    assert sum(pair([whimsical, mirrored], seed)["better"] is not None for seed in range(200)) <= 10
    clear = pair(["bot:random", "bot:optimal"], 1)
    assert (clear["better"], clear["games"] < 100) == ("bot:optimal", True)


@pytest.mark.slow
def test_stopping_when_that_wins_is_shown_better_and_has_its_name():
    def plain(view):
        return [] if view["points"] >= 12 else view["free"]

    def closer(view):
        return [] if view["scores"][view["seat"]] + view["points"] >= 50 else plain(view)

    report = api.tournament([plain, closer], games=1000, seed=1)
    assert report["pairs"][0]["better"] == "closer"
    habits = [[habit["kind"] for habit in player["mistakes"]] for player in report["players"]]
    assert ["Re-rolls when stopping wins the game" in kinds for kinds in habits] == [False, True]
    simulated = api.simulate([plain, closer], games=1000, seed=1)
    assert simulated["players"][0]["score"] + simulated["players"][1]["score"] == pytest.approx(1)
    assert simulated["better"] == "closer"


@pytest.mark.slow
def test_greedy_against_optimal_is_47_percent_and_the_api_agrees_with_the_command():
    report = run("tournament bot:greedy --against bot:optimal --seed 1 --format json").json
    low, high = by_name(report)["bot:greedy"]["interval"]
    assert 0.455 < low < high < 0.485
    assert high - low < 0.015
    assert report == api.tournament(["bot:greedy"], against="bot:optimal", seed=1)
    simulated = api.simulate(["bot:greedy", "bot:cautious"], seed=1)
    assert (simulated["better"], api.simulate(["bot:greedy"] * 2, seed=1)["better"]) == (
        "bot:greedy",
        None,
    )


@pytest.mark.slow
def test_unsolved_rules_count_results_and_say_so():
    ran = run("tournament bot:cautious bot:random --faces 100 --games 20 --plot ranks.svg")
    assert "scores count results" in ran.out
    assert "by results" in Path("ranks.svg").read_text()


@pytest.mark.slow
def test_a_python_bot_is_told_of_each_games_start_and_end():
    told = "def note(what):\n    open('told', 'a').write(f'{what} ')\n"
    hooks = (
        "def start_game():\n    note('start')\ndef end_game(record):\n    note(record['number'])\n"
    )
    folder(
        amy=told + hooks + LOW.format(2), ben="def start_game(a, b):\n    1 / 0\n" + LOW.format(2)
    )
    assert run("tournament class --games 4").code == 0
    assert run("simulate --players py:class/amy.py --games 1 --first-game 7").code == 0
    assert Path("class/told").read_text() == "start 1 start 1 start 2 start 2 "
    assert Path("told").read_text() == "start 7 "


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("bot:greedy", "2 to 64"),
        ("ana bot:greedy", "no file, folder or bot"),
        (". bot:greedy", "holds no bot"),
        ("bot:greedy " * 65, "not 65"),
        ("bot:easy bot:easy --games 0", "1 or more"),
    ],
)
def test_what_is_no_tournament_is_refused(words, cause):
    ran = run(f"tournament {words}")
    assert (ran.code, cause in ran.err) == (2, True)


@pytest.mark.slow
def test_results_are_counted_where_they_vary_less_than_the_errors():
    def plain(view):
        return [] if view["points"] >= 12 or sum(view["dice"]) > 13 else view["free"]

    keys = {"games": 200, "seed": 3, "variant": "bullseye"}
    report = api.tournament([plain, "bot:cautious"], **keys)
    (pair,), own = report["pairs"], by_name(report)["plain"]
    assert (pair["luck_free"], pair["better"]) == (False, "bot:cautious")
    assert pair["score"] == pytest.approx((own["wins"] + own["ties"] / 2) / 200)


def test_games_that_others_forfeit_do_not_keep_a_failing_bot_in():
    def never(view):
        return None

    def absent(view):
        return []

    absent.start_game = lambda: 1 / 0
    report = api.tournament([never, "bot:greedy", "bot:easy", absent, absent], games=10, seed=1)
    assert [player["name"] for player in report["players"] if not player["withdrawn"]] == [
        "bot:greedy",
        "bot:easy",
    ]


@pytest.mark.slow
@pytest.mark.parametrize("until_decided", [False, True])
def test_intervals_allow_for_a_mistake_too_rare_to_have_shown(until_decided):
    share, _ = misses(8, 1 / 8, None, seeds=30, games=30, until_decided=until_decided)
    assert share <= 0.05


def test_a_pairing_that_was_decided_early_borrows_no_certainty_from_a_longer_one():
    field = ["bot:threshold:11", "bot:cautious"]
    keys = {"games": 160, "until_decided": True, "seed": 1, "faces": 4, "target": 12}
    report = api.tournament(field, against="bot:cautious", **keys)
    (pair,) = report["pairs"]
    twin = api.tournament([*field, "bot:cautious"], against="bot:cautious", **keys)
    assert [each["games"] for each in twin["pairs"]] == [pair["games"], 160]
    assert pair["games"] < 160
    assert by_name(twin)[field[0]]["interval"] == pytest.approx(pair["interval"])


@pytest.mark.slow
@pytest.mark.parametrize("words", ["bot:easy bot:cautious --against", "bot:easy"])
def test_a_tournament_in_which_no_game_counts_fails(words):
    folder(broken="def choose(:")
    ran = run(f"tournament {words} class/broken.py --target 9 --format json")
    assert (ran.code, json.loads(ran.out)["games"]) == (1, 0)
    assert "No game counts, because broken" in ran.err
    with pytest.warns(UserWarning, match="No game counts"):
        api.tournament(["bot:easy", "class/broken.py"], target=9)


def test_bots_with_the_same_score_share_a_place():
    field = ["bot:threshold:11", *["bot:greedy"] * 3, "bot:threshold:11"]
    report = api.tournament(field, games=6, seed=1, faces=4, target=12)
    assert [player["rank"] for player in report["players"]] == [1, 1, 1, 4, 4]


@pytest.mark.slow
def test_turns_that_the_rules_make_long_are_played_out():
    """A turn takes 348 rolls on average, and only 3 turns in 23 score."""
    players = ["bot:threshold:59"] * 2
    keys = {"faces": 20, "fix_at": 3, "reroll": "all", "target": 5, "seed": 1}
    report = api.tournament(players, games=8, **keys)
    assert [player["forfeits"] for player in report["players"]] == [0, 0]
    assert (report["games"], report["pairs"][0]["stalled"]) == (8, 0)


@pytest.mark.slow
def test_a_python_bot_leaves_no_file_open():
    folder(amy=LOW.format(2))
    gc.collect()
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        api.tournament(["class/amy.py", "bot:easy"], games=2, target=9)
        gc.collect()
    assert [str(each.message) for each in caught] == []


@pytest.mark.slow
def test_the_command_for_a_failure_has_the_apis_rules_and_a_path_with_a_comma():
    Path("a,b.py").write_text("def choose(view):\n    assert view['round'] < 2\n    return []")
    keys = {"variant": "jackpot", "faces": [1, 2, 5, 8], "bonus": {"when": "pair", "points": 3}}
    own = by_name(api.tournament(["a,b.py", "bot:easy"], games=2, seed=1, turns=2, **keys))["a b"]
    again = run("", *shlex.split(own["again"])[1:])
    assert own["failure"] in again.err
