"""`tuple-out play --daily`."""

import json
import re
import time
from datetime import UTC, date, datetime
from pathlib import Path

import pytest

from tests.harness import Pty, logged, new_home, run, saves
from tuple_out_cli.records.stats import profile
from tuple_out_cli.table import run as runs

DAILY = "play --daily --players ana"
STOPS = "s\n" * 20


@pytest.fixture
def clock(monkeypatch):
    """Give a function that sets the time in UTC, and the machine's zone."""
    moment = []

    class Today(date):
        @classmethod
        def today(cls):
            return date.fromtimestamp(moment[-1])

    def set_to(when, zone="UTC0"):
        moment.append(datetime.fromisoformat(when).replace(tzinfo=UTC).timestamp())
        monkeypatch.setenv("TZ", zone)
        time.tzset()

    for module in (runs, profile):
        monkeypatch.setattr(module, "date", Today)
    set_to("2026-03-01 12:00")
    yield set_to
    monkeypatch.undo()
    time.tzset()


def streak(name="ana"):
    return run(f"stats --player {name} --format json").json["daily_streak"]


def tries():
    return [(game["daily"], game.get("practice", False)) for game in logged()]


def test_everybody_gets_the_same_strict_game_of_classic(clock):
    run("variants new classic --faces 8 --force")
    played = run(DAILY, typed=f"h\ns\nundo\n{STOPS}")
    run("play --daily --players bo", typed=STOPS)
    ana, bo = logged()
    assert (ana["turns"], ana["seed"], ana["rules"]["faces"]) == (
        bo["turns"],
        20260301,
        [*range(1, 7)],
    )
    assert tries() == [("2026-03-01", False)] * 2
    assert ("has no hints" in played.out, "has no undo" in played.out) == (True, True)


def test_the_line_to_send_has_the_turns_and_the_reviews_marks_but_no_dice(clock):
    line = re.search(r"Tuple Out 2026-03-01: (\d+) turns (\S+)\n", run(DAILY, typed=STOPS).out)
    (game,) = logged()
    choices = [turn for turn in game["turns"] if turn["points"]]
    costs = {
        each["round"]: each["cost"]
        for each in run("replay --review --format json").json["mistakes"]
    }
    rounds = [game["turns"].index(turn) + 1 for turn in choices]
    marks = [
        "✗" if costs.get(each, 0) >= 0.02 else "~" if each in costs else "✓" for each in rounds
    ]
    assert line.groups() == (str(len(game["turns"])), "".join(marks))
    assert {"✓", "✗"} <= set(marks)


def test_only_the_first_finished_try_counts(clock):
    slow = run(DAILY, typed="r\n" * 9 + STOPS)
    again = run("play --daily --players ANA", typed=STOPS)
    assert tries() == [("2026-03-01", False), ("2026-03-01", True)]
    assert ("(practice)" in slow.out, "(practice)" in again.out) == (False, True)
    assert "(practice)" in run(f"{DAILY} --no-record", typed=STOPS).out
    rows = run("records export --format json").json
    assert [(row["daily"], row["practice"]) for row in rows] == tries()
    first, second = (len(game["turns"]) for game in logged())
    assert second < first == run("stats --player ana --format json").json["fewest_turns"]


def test_a_game_keeps_its_date_across_midnight_and_a_resume(clock):
    clock("2026-03-01 23:59")
    run(DAILY, typed="s\nq\n")
    clock("2026-03-02 00:01")
    assert "Tuple Out 2026-03-01: " in run("play --resume", typed=STOPS).out
    assert "2 days in a row" in run(DAILY, typed=STOPS).out
    assert (tries(), saves()) == ([("2026-03-01", False), ("2026-03-02", False)], [])
    clock("2026-03-03 23:59")
    assert streak() == 2
    clock("2026-03-04 00:01")
    assert streak() == 0
    run(DAILY, typed=STOPS)
    assert streak() == 1


def test_the_date_is_the_local_one_and_a_streak_survives_a_journey_west(clock):
    clock("2026-03-01 12:00", "NZDT-13")
    run(DAILY, typed=STOPS)
    clock("2026-03-01 13:00", "HST10")
    assert streak() == 1
    run(DAILY, typed=STOPS)
    clock("2026-03-02 13:00", "HST10")
    run(DAILY, typed=STOPS)
    assert tries() == [("2026-03-02", False), ("2026-03-01", False), ("2026-03-02", True)]
    assert streak() == 2


def test_games_from_another_home_join_the_streak(clock):
    with new_home():
        for day in (1, 2):
            clock(f"2026-03-0{day} 12:00")
            run(DAILY, typed=STOPS)
        lines = "".join(f"{json.dumps(game)}\n" for game in logged())
    Path("laptop.jsonl").write_text(lines)
    assert run("records import laptop.jsonl").code == 0
    assert "(practice)" in run(DAILY, typed=STOPS).out
    clock("2026-03-03 12:00")
    run(DAILY, typed=STOPS)
    assert (streak(), "3 days in a row" in run("stats --player ana").out) == (3, True)


def test_nothing_gives_a_look_at_the_dice_before_the_try_that_counts(clock):
    begun = run(DAILY, typed="leave\njoin kit\ns\nq\n")
    assert ("bot:greedy" in begun.out, "kit joins" in begun.out, logged()) == (False, False, [])
    assert run("play --resume --coach").code == 2
    assert "round 1." not in run(DAILY, typed=STOPS).out
    assert (tries(), saves()) == ([("2026-03-01", False)], [])


@pytest.mark.parametrize(
    "flags",
    ["", "--players ana,bo", "--players bot:easy"]
    + [f"--players ana {flag}" for flag in ("--seed 1", "--target 9", "--coach", "--games 2")],
)
def test_what_would_be_another_game_is_refused(flags):
    ran = run(f"play --daily {flags}")
    assert (ran.code, "--daily" in ran.err, logged()) == (2, True, [])


@pytest.mark.slow
def test_the_menu_offers_it_and_keeps_the_familys_table():
    run("play --players ana,bo --turns 1", typed="s\ns\n")
    game = Pty("--plain")
    game.answer(")>", "5")
    game.answer("(Enter for ana)>", "")
    while game.wait_for("ana>", ")>") == "ana>":
        game.child.sendline("s")
    game.child.sendline("q")
    assert (game.finish(), logged()[-1]["daily"]) == (0, str(date.today()))
    assert game.text.count("again: bo and ana") == 2
