import json
import os
import shlex
import sys
from pathlib import Path

import pytest

from tests.harness import logged, run, run_process, wait_until

LOOP = """import json, os, sys, time
open('pids', 'a').write(f'{os.getpid()} ')
for line in sys.stdin:
    view = json.loads(line)
    """
NOISE = "print('noise'); os.write(1, b'noise'); import atexit; atexit.register(print, 'noise')"
THRESHOLD = "[] if view['points'] >= 11 else view['free']"


def python_bot(body):
    Path("bot.py").write_text(f"import os, random, sys\ndef choose(view):\n    {body}\n")
    return "me=py:bot.py"


def program_bot(body):
    Path("program.py").write_text(LOOP + body + "\n")
    return f"me=exec:{shlex.quote(sys.executable)} -S program.py"


def all_programs_gone():
    for pid in Path("pids").read_text().split():
        try:
            os.kill(int(pid), 0)
        except ProcessLookupError:
            continue
        return False
    return True


@pytest.mark.parametrize("jobs", [1, 2])
def test_own_bots_play_like_their_built_in_twin_and_keep_off_the_data(jobs):
    def turns(seat):
        command = f"play --seed 3 --games 30 --format jsonl --jobs {jobs} --players"
        return [game["turns"] for game in run_process(command, f"{seat},bot:greedy").lines]

    expected = turns("bot:threshold:11")
    assert (
        turns(python_bot(f"{NOISE}; view['rules']['faces'].remove(6); return {THRESHOLD}"))
        == expected
    )
    assert (
        turns(program_bot(f"print('noise' * 999, file=sys.stderr); print({THRESHOLD}, flush=True)"))
        == expected
    )
    assert 1 <= len(Path("pids").read_text().split()) <= jobs
    wait_until(all_programs_gone)


def test_the_view():
    seat = python_bot("import json; json.dump(view, open('view.json', 'w')); return []")
    run("play --turns 1 --rolls 1,2,3,5,2,2 --players", f"bot:cautious,{seat}")
    assert json.loads(Path("view.json").read_text()) == {
        **{"dice": [2, 2, 5], "free": [5], "points": 9, "scores": [6, 0], "seat": 1, "round": 1},
        "rules": logged()[0]["rules"],
    }


def test_a_bot_that_uses_random_repeats_with_the_seed():
    seat = python_bot("return random.choice([[], view['free']])")
    whole = run(f"play --players {seat} --seed 1 --games 5 --format jsonl").lines
    assert (
        run(f"play --players {seat} --seed 1 --first-game 5 --format jsonl").lines[0]["turns"]
        == whole[4]["turns"]
    )


@pytest.mark.parametrize(
    ("make", "body", "told"),
    [
        (python_bot, "return 1 / 0", ["crashed", "bot.py, line 3", "ZeroDivisionError"]),
        (python_bot, "sys.exit(0)", ["crashed", "SystemExit"]),
        (python_bot, "return input()", ["crashed", "EOFError"]),
        (python_bot, "return None", ["answered None", "not a list"]),
        (python_bot, "return [True]", ["not a list"]),
        (python_bot, "return [9]", ["illegal move [9]", "No die shows 9"]),
        (program_bot, "sys.exit('out of \\x1b cheese')", ["exit code 1", "out of \\x1b cheese"]),
        (program_bot, "print('hello', flush=True)", ['"hello", which is not JSON']),
        (program_bot, "print('[' * 2000, flush=True)", ["not JSON"]),
        (program_bot, "while True: print('x' * 999, end='')", ["more than 4,096 bytes"]),
        (
            program_bot,
            "print('hmm', file=sys.stderr); time.sleep(999)",
            ["no answer in 2 s", "hmm"],
        ),
    ],
)
def test_a_failing_bot_is_named_with_the_position_and_a_way_to_see_it_again(make, body, told):
    patience = 2 if "sleep" in body else 60
    failed = run(
        f"play --seed 1 --games 3 --faces 8 --bot-timeout {patience} --format jsonl --players",
        make(body),
    )
    assert (failed.code, failed.out) == (1, "")
    for words in [*told, "The bot", "The position: dice [", "--faces 8 --seed 1 --first-game 1"]:
        assert words in failed.err
    assert make is python_bot or all_programs_gone()


@pytest.mark.parametrize("jobs", [1, 2])
def test_games_before_a_failure_stay_recorded_and_the_printed_command_repeats_it(jobs):
    seat = python_bot("assert view['dice'] != [1, 1, 2] or view['round'] < 5; return []")
    failed = run_process(f"play --seed 1 --games 900 --jobs {jobs} --players", f"{seat},bot:greedy")
    again = shlex.split(failed.err.splitlines()[-1])
    number = int(again[again.index("--first-game") + 1])
    assert [game["number"] for game in logged()] == list(range(1, number))
    assert number > 1
    assert run("", *again[1:]).err.splitlines()[:2] == failed.err.splitlines()[:2]


@pytest.mark.parametrize(
    ("seat", "code", "cause"),
    [
        ("py:gone.py", 2, "no such file"),
        ("exec:no-such-program", 2, "no such program"),
        ("exec:'open", 2, "quotation"),
        ("py:empty.py", 1, "no function choose"),
        ("py:typo.py", 1, "SyntaxError"),
    ],
)
def test_a_bot_that_cannot_start(seat, code, cause):
    Path("empty.py").touch()
    Path("typo.py").write_text("def choose(")
    failed = run("play --players", seat)
    assert failed.code == code
    assert cause in failed.err


def test_a_bot_that_circles_on_safe_rerolls_is_stopped():
    seat = python_bot("dice = view['dice']; return [dice[1]]")
    failed = run(f"simulate --players {seat},bot:greedy --fix-at 3 --target 9 --seed 1")
    assert failed.code == 1
    assert "200,000 moves" in failed.err


def test_a_worker_that_dies_ends_the_run():
    failed = run_process(f"play --players {python_bot('os._exit(3)')} --games 9 --jobs 2")
    assert failed.code == 1
    assert "--jobs 1" in failed.err


def test_the_summary_lists_the_costliest_mistakes():
    match = f"--players {python_bot('return []')},bot:optimal --seed 1 --games 40"
    own, _ = run(f"simulate {match} --format json").json["players"]
    assert own["mistakes"][0]["kind"] == "Stops when it should re-roll, with no dice fixed"
    assert own["mistakes"][0]["kind"] in run(f"play {match}").out
    reviews = [run("replay --review --format json", game["id"]).json for game in logged()]
    errors = sum(player["errors"] for review in reviews for player in review["players"])
    assert sum(kind["cost_per_game"] for kind in own["mistakes"]) == pytest.approx(errors / 40)
