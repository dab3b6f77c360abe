import json
import os
import resource
import shlex
import signal
import sys
import time
from pathlib import Path

import pytest

from tests.harness import logged, run, run_process, start_process, wait_until
from tuple_out_cli.core.match import EndlessGameError
from tuple_out_cli.core.programs import child, command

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


@pytest.mark.slow
@pytest.mark.parametrize("jobs", [1, 2])
def test_own_bots_play_like_their_built_in_twin_and_keep_off_the_data(jobs):
    def turns(seat):
        line = f"play --seed 3 --games 30 --format jsonl --jobs {jobs} --players"
        return [game["turns"] for game in run_process(line, f"{seat},bot:greedy").lines]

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
        "game": 1,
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


@pytest.mark.slow
@pytest.mark.parametrize(
    ("make", "body", "told"),
    [
        (python_bot, "return 1 / 0", ["crashed", "bot.py, line 3", "ZeroDivisionError"]),
        (python_bot, "sys.exit(0)", ["crashed", "SystemExit"]),
        (python_bot, "return input()", ["crashed", "EOFError"]),
        (python_bot, "os._exit(0)", ["ended without answering (exit code 0)"]),
        (python_bot, "os.fork() and os._exit(3); __import__('time').sleep(999)", ["The bot"]),
        (python_bot, "while True: 'no sleep'", ["no answer in 0.5 s"]),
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
            ["no answer in 0.5 s", "hmm"],
        ),
    ],
)
def test_a_failing_bot_is_named_with_the_position_and_a_way_to_see_it_again(make, body, told):
    patience = 0.5 if "sleep" in body else 60
    failed = run(
        f"play --seed 1 --games 3 --faces 8 --bot-timeout {patience} --format jsonl --players",
        make(body),
    )
    assert (failed.code, failed.out) == (1, "")
    for words in [*told, "The bot", "The position: dice [", "--faces 8 --seed 1 --first-game 1"]:
        assert words in failed.err
    assert make is python_bot or all_programs_gone()


@pytest.mark.slow
@pytest.mark.parametrize("jobs", [1, 2])
def test_games_before_a_failure_stay_recorded_and_the_printed_command_repeats_it(jobs):
    seat = python_bot("assert view['dice'] != [1, 1, 2] or view['round'] < 5; return []")
    failed = run_process(f"play --seed 1 --games 900 --jobs {jobs} --players", f"{seat},bot:greedy")
    again = shlex.split(failed.err.splitlines()[-1])
    number = int(again[again.index("--first-game") + 1])
    assert [game["number"] for game in logged()] == list(range(1, number))
    assert number > 1
    assert run("", *again[1:]).err.splitlines()[:2] == failed.err.splitlines()[:2]


@pytest.mark.slow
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


@pytest.mark.slow
def test_a_bot_that_circles_on_safe_rerolls_is_stopped(monkeypatch):
    assert "200,000 moves" in str(EndlessGameError())
    monkeypatch.setattr("tuple_out_cli.core.match.MAX_MOVES", 3000)
    seat = python_bot("dice = view['dice']; return [dice[1]]")
    failed = run(f"simulate --players {seat},bot:greedy --fix-at 3 --target 9 --seed 1")
    assert failed.code == 1
    assert "3,000 moves" in failed.err


@pytest.mark.slow
def test_a_worker_that_dies_ends_the_run():
    failed = run_process(
        f"play --players {python_bot('os.kill(os.getppid(),9)')} --games 9 --jobs 2"
    )
    assert failed.code == 1
    assert "--jobs 1" in failed.err


@pytest.mark.slow
def test_the_summary_lists_the_costliest_mistakes():
    match = f"--players {python_bot('return []')},bot:optimal --seed 1 --games 40"
    own, _ = run(f"simulate {match} --format json").json["players"]
    assert own["mistakes"][0]["kind"] == "Stops when it should re-roll, with no dice fixed"
    assert own["mistakes"][0]["kind"] in run(f"play {match}").out
    reviews = [run("replay --review --format json", game["id"]).json for game in logged()]
    errors = sum(player["errors"] for review in reviews for player in review["players"])
    assert sum(kind["cost_per_game"] for kind in own["mistakes"]) == pytest.approx(errors / 40)


def wins(*seats, flags="--games 60"):
    result = run(f"simulate --seed 1 {flags} --format json --players", ",".join(seats)).json
    return [player["wins"] for player in result["players"]]


@pytest.mark.slow
def test_each_python_bot_has_its_own_helpers():
    for folder, enough in (("a", 3), ("b", 17)):
        Path(folder).mkdir()
        Path(folder, "helper.py").write_text(f"ENOUGH = {enough}")
        Path(folder, "random.py").write_text("raise SystemExit")
        Path(folder, "bot.py").write_text(
            "import helper, random\ndef choose(view):\n"
            "    return [] if view['points'] >= helper.ENOUGH else view['free']"
        )
    assert wins("py:a/bot.py", "py:b/bot.py") == wins("bot:threshold:3", "bot:threshold:17")


@pytest.mark.slow
@pytest.mark.parametrize(
    "draw",
    [
        "__import__('numpy').random.random()",
        "__import__('numpy').random.default_rng().random()",
        "random.Random().random()",
        "hash(str(view)) % 100 / 100",
    ],
)
def test_any_usual_source_of_chance_repeats_with_the_seed(draw):
    seat = python_bot(f"return [] if {draw} < 0.5 else view['free']")
    line = f"play --players {seat} --seed 1 --format jsonl"
    whole = run(f"{line} --games 3").lines
    assert run(f"{line} --first-game 3").lines[0]["turns"] == whole[2]["turns"]


def test_two_python_bots_share_one_stream_of_random_as_they_did_in_release_1_0():
    python_bot("return random.choice([[], view['free']])")
    result = run("simulate --players py:bot.py,py:bot.py --seed 1 --games 20 --format json").json
    assert [player["average"] for player in result["players"]] == [45.3, 43.75]


@pytest.mark.parametrize(
    "deed",
    [
        "os.fork()",
        "__import__('threading').Thread(target=__import__('time').sleep, args=(999,)).start()",
    ],
)
def test_a_fork_or_a_thread_does_no_harm_and_the_bots_files_are_finished(deed):
    Path("bot.py").write_text(
        f"import os\nnotes = open('notes', 'w')\ndef choose(view):\n    {deed}\n"
        "    notes.write('.')\n    return []"
    )
    assert run("play --players py:bot.py --turns 2 --rolls 1,2,3,1,2,4").code == 0
    assert (len(logged()), Path("notes").read_text()) == (1, "..")


@pytest.mark.slow
def test_a_python_bot_is_timed_only_when_that_is_asked_for(monkeypatch):
    monkeypatch.setattr(command, "USUAL_TIMEOUT", 0.01)
    seat = python_bot("__import__('time').sleep(0.3); return []")
    assert run(f"play --players {seat} --turns 1 --rolls 1,2,3").code == 0


def test_a_python_bot_that_dies_is_noticed_though_its_child_holds_the_pipe():
    seat = python_bot("os.fork() and os._exit(3); __import__('time').sleep(999)")
    assert "exit code 3" in run(f"play --players {seat} --rolls 1,2,3").err


@pytest.mark.slow
@pytest.mark.parametrize("pipes", [child.PolledPipes, child.ThreadedPipes])
def test_a_grandchild_that_holds_the_pipe_does_not_outlast_the_time_limit(pipes, monkeypatch):
    monkeypatch.setattr(child, "PolledPipes", pipes)
    assert wins(program_bot(f"print({THRESHOLD}, flush=True)"), "bot:greedy") == wins(
        "bot:threshold:11", "bot:greedy"
    )
    seat = program_bot(
        "os.fork() or (os.setsid(), time.sleep(5), open('late', 'w')); time.sleep(99)"
    )
    assert "no answer" in run("play --rolls 1,2,3 --bot-timeout 0.5 --players", seat).err
    assert not Path("late").exists()


@pytest.mark.slow
def test_time_spent_suspended_is_not_the_bots():
    seat = program_bot("open('asked', 'w'); time.sleep(2.2); print([], flush=True)")
    with start_process("play --turns 1 --rolls 1,2,3 --bot-timeout 1.5 --players", seat) as game:
        wait_until(Path("asked").exists)
        game.send_signal(signal.SIGSTOP)
        time.sleep(2)
        game.send_signal(signal.SIGCONT)
        assert (game.stderr.read(), game.wait()) == (b"", 0)


@pytest.mark.slow
@pytest.mark.parametrize("make", [python_bot, program_bot])
@pytest.mark.parametrize("blow", [signal.SIGHUP, signal.SIGTERM])
def test_a_signal_stops_a_thinking_bot_and_is_not_blamed_on_it(make, blow):
    seat = make("open('pids', 'w').write(str(os.getpid())); open('asked', 'w'); any(iter(int, 1))")
    with start_process("play --rolls 1,2,3 --bot-timeout 99 --players", seat) as game:
        wait_until(Path("asked").exists)
        game.send_signal(blow)
        assert (game.stderr.read(), game.wait()) == (b"", 128 + blow)
    assert all_programs_gone()


def test_paths_as_people_write_them(monkeypatch):
    monkeypatch.setenv("HOME", str(Path("my bots").absolute()))
    Path("my bots").mkdir()
    Path("my bots/b.sh").write_text("#!/bin/sh\necho hello >&2\nwhile read x; do echo []; done")
    Path("my bots/b.sh").chmod(0o755)
    for seat in ("exec:~/b.sh", "exec:sh ~/b.sh", "exec:'./my bots/b.sh'"):
        played = run("play --turns 1 --rolls 1,2,3 --players", seat)
        assert (played.code, played.err) == (0, "hello\n")
    assert "exec:'./my bots/b.sh'" in run("play --players", "exec:./my bots/b.sh").err
    assert "exec:sh 'my bots/b.sh'" in run("play --players", "exec:sh my bots/b.sh").err
    assert '"py:amy.py"' in run("play --players amy.py", typed="q\n").err
    Path("amy.py").touch()
    for command_name in ("play", "simulate"):
        refused = run(f"{command_name} --players amy.py,bot:greedy")
        assert (refused.code, '"py:amy.py"' in refused.err) == (2, True)


def test_a_crash_in_a_helper_names_the_line_that_failed():
    Path("helper.py").write_text("def think():\n    return 1 / 0")
    failed = run("play --rolls 1,2,3 --players", python_bot("import helper; helper.think()"))
    assert "helper.py, line 2: return 1 / 0" in failed.err


@pytest.mark.slow
def test_mistakes_that_would_take_long_to_find_wait_to_be_asked_for(monkeypatch):
    match = f"simulate --players {python_bot('return []')},bot:greedy --games 2 --format json"
    quick = run(f"{match} --target 1400")
    assert "mistakes" not in quick.json["players"][0]
    assert "--mistakes" in quick.err
    monkeypatch.setattr("tuple_out_cli.games.tuple_out.contests.simulation._AUDIT_SECONDS", 0)
    assert run(f"{match} --target 41 --mistakes").json["players"][0]["mistakes"]


@pytest.mark.slow
@pytest.mark.parametrize(
    "line",
    [
        "tournament bot.py bot.py bot.py bot.py bot.py --games 2",
        "play --games 2 --players py:bot.py,py:bot.py,py:bot.py,py:bot.py",
        "simulate --players bot:easy,bot:easy --games 90 --jobs 8",
    ],
)
def test_too_few_file_descriptors_are_not_blamed_on_a_bot(line):
    python_bot("return []")
    ran = run_process(
        f"{line} --target 9",
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (16, 16)),
    )
    assert (ran.code, ran.out, "The bot" in ran.err) == (1, "", False)
    assert "too many open files" in ran.err
    assert "ulimit -n" in ran.err


@pytest.mark.slow
def test_a_command_repeats_the_crash_of_a_bot_that_remembers():
    seat = python_bot(
        "vars(os).setdefault('seen', set()).add(view['game']); assert len(os.seen) < 3; return []"
    )
    failed = run(
        f"simulate --players {seat},bot:easy --games 9 --first-game 4 --seed 1 --target 20"
    )
    whole, alone = (
        shlex.split(line) for line in failed.err.splitlines() if "tuple-out play" in line
    )
    assert run("", *whole[1:]).err.splitlines()[:2] == failed.err.splitlines()[:2]
    assert logged() == []
    assert run("", *alone[1:]).code == 0


@pytest.mark.slow
def test_mistakes_among_three_are_those_that_reviews_find():
    match = (
        f"--players bot:easy,{python_bot('return []')},bot:greedy --seed 1 --games 6 --target 15"
    )
    own = run(f"simulate {match} --mistakes --format json").json["players"][1]
    run(f"play {match}")
    reviews = [run("replay --review --format json", game["id"]).json for game in logged()]
    errors = [
        each["errors"] for review in reviews for each in review["players"] if each["name"] == "me"
    ]
    assert own["gives_away"] == pytest.approx(sum(errors) / 6)
    assert own["mistakes"]
