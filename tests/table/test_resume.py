import json
import shlex
import signal

import pytest

from tests.harness import home, logged, run, saves, start_process, timeless, wait_until
from tuple_out_cli.table.saves import Save

GAME = "play --players ana,bot:random --seed 8 --target 30"
STOPS = "s\n" * 30


def saved_moves():
    return json.loads(saves()[0].read_text())["moves"] if saves() else []


def test_quitting_saves_and_the_printed_command_goes_on():
    left = run(GAME, typed="s\nq\n")
    assert left.code == 0
    assert run("", *shlex.split(left.out.splitlines()[-1])[1:], typed=STOPS).code == 0
    run(GAME, typed=STOPS)
    resumed, whole = logged()
    assert timeless(resumed) == timeless(whole)
    assert saves() == []


@pytest.mark.slow
@pytest.mark.parametrize(
    ("blow", "code"), [(signal.SIGINT, 130), (signal.SIGKILL, -9), (signal.SIGHUP, 129)]
)
def test_an_interrupted_game_loses_nothing(blow, code):
    with start_process(GAME) as program:
        program.stdin.write(b"s\n")
        program.stdin.flush()
        wait_until(lambda: len(saved_moves()) > 1)
        program.send_signal(blow)
        assert program.wait() == code
        assert b"Traceback" not in program.stderr.read()
    run("play --resume", typed=STOPS)
    run(GAME, typed=STOPS)
    resumed, whole = logged()
    assert timeless(resumed) == timeless(whole)


def test_a_resumed_run_goes_on_to_its_later_games_in_its_own_log(tmp_path):
    run("play --players a,b --turns 1 --games 3 --seed 1 --records other.jsonl", typed="s\ns\ns\n")
    assert run("play --resume", typed=STOPS).code == 0
    assert [json.loads(line)["number"] for line in (tmp_path / "other.jsonl").open()] == [1, 2, 3]
    assert logged() == []


def test_a_log_whose_path_is_not_valid_text_is_remembered(tmp_path):
    run(f"{GAME} --records caf\udce9.jsonl")
    assert run("play --resume", typed=STOPS).code == 0
    assert len((tmp_path / "caf\udce9.jsonl").read_bytes().splitlines()) == 1


def test_players_choose_among_saves_and_other_flags_are_not_silently_dropped():
    run("play --players ana,bo --seed 1")
    run("play --players cy --seed 1")
    assert [game["players"] for game in run("stats --unfinished --format json").json] == [
        ["cy"],
        ["ana", "bo"],
    ]
    assert "between" in run("play --resume --players dee").err
    resumed = run("play --resume --players ANA,bo --target 5", typed=STOPS)
    assert "keeps its own rules" in resumed.err
    assert logged()[0]["rules"]["target"] == 50
    assert "cy" in run("stats --unfinished").out


def test_a_crash_between_recording_and_tidying_up_records_once(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(Save, "remove", lambda _: None)
        run(GAME, typed=STOPS)
    assert len(saves()) == 1
    assert "on record" in run("play --resume").err
    assert (len(logged()), saves()) == (1, [])


@pytest.mark.parametrize(
    "change",
    [
        {"moves": ["r 9"]},
        {"moves": ["s"] * 99},
        {"rules": {"dice": 99}},
        {"seed": "x"},
        {"v": 5},
        {"id": "../x"},
        {"players": [{"name": "\x1b[2J", "agent": "human"}]},
        {"game": "go"},
        b"",
        b"[" * 100_000,
        b"\xff{",
    ],
    ids=lambda change: str(change)[:30],
)
def test_a_damaged_save_is_named_and_left_alone(change):
    run(GAME)
    (path,) = saves()
    data = (
        change
        if isinstance(change, bytes)
        else json.dumps(json.loads(path.read_text()) | change).encode()
    )
    path.write_bytes(data)
    refused = run("play --resume", typed=STOPS)
    assert refused.code == 1
    assert path.name in refused.err
    assert "\x1b" not in refused.err
    assert path.read_bytes() == data


@pytest.mark.slow
def test_a_save_never_starts_a_program_by_itself(tmp_path):
    (tmp_path / "my bot.py").write_text("open('ran', 'w')\ndef choose(view): return []")
    stopped = run("play --seed 1 --players", "ana,py:my bot.py")
    (tmp_path / "ran").unlink()
    assert run("play --resume", typed=STOPS).code == 2
    assert not (tmp_path / "ran").exists()
    assert run("", *shlex.split(stopped.err.splitlines()[-1])[1:], typed=STOPS).code == 0
    assert logged()[0]["players"][1]["agent"] == "py:my bot.py"


def test_a_home_that_cannot_hold_saves_is_found_before_the_game():
    home().mkdir()
    (home() / "saves").write_text("in the way")
    refused = run(GAME, typed=STOPS)
    assert (refused.code, refused.out) == (1, "")
    assert "TUPLE_OUT_HOME" in refused.err


def test_a_typo_in_more_rolls_leaves_the_save_as_it_was():
    assert "ran out" in run("play --players ana --turns 1 --rolls 1,2,3", typed="r\n").err
    before = saves()[0].read_bytes()
    assert run("play --resume --rolls 9,9,1").code == 2
    assert saves()[0].read_bytes() == before
    assert "finishes with 15" in run("play --resume --rolls 4,5,6", typed="s\n").out


def test_the_coach_stays_with_a_saved_game():
    run("play --players ana --turns 1 --coach --rolls 1,2,4", typed="q\n")
    assert "Coach: better to" in run("play --resume", typed="s\n").out


def test_a_resume_names_another_games_save():
    run("arcade quaranta --players ana,bo", typed="q\n")
    assert f"arcade quaranta --resume-id {saves()[0].stem}" in run("play --resume").err
