import json
import os
import signal
import subprocess
import time

import pytest

from tests.harness import logged, run, run_process, start_process, timeless, wait_until

SEATS = "--players bot:optimal,bot:random,x=bot:greedy --target 20 --seed 5 --first-game 11"


@pytest.mark.slow
def test_simulate_counts_the_games_that_play_plays():
    games = run(f"play {SEATS} --finish-round --games 300 --no-record --format jsonl").lines
    result = run(f"simulate {SEATS} --finish-round --games 300 --format json").json
    assert (result["games"], result["seed"], result["exact"]) == (300, 5, True)
    assert (
        result["first_player_win_rate"]
        == sum(game["players"][0]["result"] == "win" for game in games) / 300
    )
    for player in result["players"]:
        seats = [
            seat for game in games for seat in game["players"] if seat["name"] == player["name"]
        ]
        counts = [sum(seat["result"] == kind for seat in seats) for kind in ("win", "tie", "loss")]
        assert [player["wins"], player["ties"], player["losses"]] == counts
        assert player["average"] == sum(seat["score"] for seat in seats) / 300
        assert player["interval"][0] < player["win_rate"] < player["interval"][1]
    assert logged() == []


@pytest.mark.slow
def test_the_verdict():
    assert (
        "bot:greedy is better than bot:cautious"
        in run("simulate --players bot:cautious,bot:greedy --seed 1").out
    )
    assert "Too close to call" in run("simulate --players bot:greedy,bot:greedy --seed 1").out
    assert (
        "Too close to call"
        in run("simulate --players bot:cautious,bot:greedy --seed 1 --games 3").out
    )
    assert (
        "in this seating order"
        in run("simulate --players bot:greedy,bot:greedy,bot:cautious --seed 1").out
    )
    assert "approximation" in run(f"simulate {SEATS} --players bot:cautious --games 9").err


@pytest.mark.slow
def test_one_bot_alone_and_dice_too_large_for_tables():
    (solo,) = run(
        "simulate --players bot:random --dice 10 --faces 100 --games 50 --format json"
    ).json["players"]
    assert (solo["games"], solo["win_rate"], solo["interval"]) == (50, None, None)


def test_people_are_refused():
    refused = run("simulate --players ana,bot:greedy")
    assert (refused.code, refused.out) == (2, "")
    assert "ana=bot:greedy" in refused.err


@pytest.mark.slow
def test_any_number_of_workers_gives_the_same_games():
    def played(jobs):
        return [
            timeless(game)
            for game in run_process(f"play {SEATS} --games 500 --format jsonl --jobs {jobs}").lines
        ]

    def simulated(jobs):
        match = "--players bot:random,bot:greedy --seed 1 --games 400001"
        return run_process(f"simulate {match} --format json --jobs {jobs}").json

    assert played(1) == played(3)
    assert len({game["id"] for game in logged()}) == 1000
    assert simulated(1) == simulated(2)


def family_of(program):
    """The living processes of a program that was started in its own session."""
    listing = subprocess.run(
        ["ps", "-A", "-o", "pgid=,stat="], capture_output=True, text=True
    ).stdout
    return [
        row
        for row in map(str.split, listing.splitlines())
        if row[0] == str(program.pid) and row[1][0] != "Z"
    ]


ENDLESS = "--players bot:greedy,bot:greedy --games 100000000000 --jobs 2"


@pytest.mark.slow
def test_ctrl_c_reports_what_was_finished_and_leaves_no_worker():
    with start_process(
        f"simulate {ENDLESS} --seed 1 --format json", start_new_session=True
    ) as program:
        wait_until(lambda: len(family_of(program)) >= 3)
        time.sleep(1)
        os.killpg(program.pid, signal.SIGINT)
        out, err = program.communicate()
    assert program.returncode == 130
    assert b"Traceback" not in err
    wait_until(lambda: not family_of(program))
    result = json.loads(out)
    assert sum(player["wins"] for player in result["players"]) == result["games"]


@pytest.mark.slow
@pytest.mark.parametrize(
    "blow", [None, signal.SIGTERM, signal.SIGKILL], ids=["closed pipe", "TERM", "KILL"]
)
def test_no_worker_outlives_the_run(blow):
    with start_process(
        f"play {ENDLESS} --format jsonl --no-record", start_new_session=True
    ) as program:
        assert json.loads(program.stdout.readline())["number"] == 1
        if blow:
            program.send_signal(blow)
        program.stdout.close()
        assert b"Traceback" not in program.stderr.read()
        assert blow or program.wait() == 0
    wait_until(lambda: not family_of(program))
