"""The installed program on Windows, as processes. `.ci/windows` runs this under Wine.

It needs nothing but the program, and works in a new folder whose name has a space in it.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

SCRIPTS = Path(sys.executable).parent
ANSWER = "[] if view['points'] >= 11 else view['free']"
PROGRAM = f"""import json, sys, msgspec  # only the virtual environment's Python has this
for line in sys.stdin:
    view = json.loads(line)
    print({ANSWER}, flush=True)
"""


def run(*words, typed="", code=0):
    done = subprocess.run(
        [SCRIPTS / "tuple-out", *words], input=typed.encode(), capture_output=True, timeout=120
    )
    out, err = done.stdout.decode(), done.stderr.decode()
    assert done.returncode == code, (words, done.returncode, err)
    assert "Traceback" not in err, err
    return out + err if code else out


def data(*words):
    return json.loads(run(*words, "--format", "json"))


def wins(seat, *more):
    match = ["--players", f"{seat},bot:greedy", "--seed", "1", "--games", "40", *more]
    return [player["wins"] for player in data("simulate", *match)["players"]]


def play_resume_and_stats():
    left = run("play", "--players", "Łukasz,bo", "--seed", "1", typed="s\nq\n")
    assert "Łukasz" in left
    assert "wins with" in run("play", "--resume", typed="s\n" * 40)
    assert data("stats", "--player", "łukasz", "--since", "1970-01-01")["games"] == 1
    assert "Luck and skill" in run("replay", "--review", "--all")


def a_printed_command_can_be_pasted():
    command = run("play", "--players", "ana", "--turns", "1", typed="q\n").splitlines()[-1]
    done = subprocess.run(command, shell=True, input=b"s\n", capture_output=True, timeout=120)
    assert b"ana finishes" in done.stdout, (command, done.stderr)


def a_save_outlasts_a_program_that_holds_it_open():
    run("play", "--players", "cy", "--turns", "1", typed="q\n")
    (save,) = Path("home", "saves").glob("*.json")
    hold = "import sys, time; file = open(sys.argv[1]); print(flush=True); time.sleep(0.4)"
    with subprocess.Popen([sys.executable, "-c", hold, save], stdout=subprocess.PIPE) as holder:
        holder.stdout.readline()
        from tuple_out_cli.core.files import replace_file

        replace_file(save, save.read_bytes())
    assert "cy finishes" in run("play", "--resume", typed="s\n")


def a_log_merged_by_powershell_is_read():
    Path("all.jsonl").write_text(Path("home", "records.jsonl").read_text("utf-8"), "utf-16")
    assert data("stats", "--records", "all.jsonl") == data("stats")
    assert "UTF-16" in run("play", "--players", "bot:random", "--records", "all.jsonl", code=1)
    run("variants", "new", "COM\xb9", code=2)


def the_records_are_indexed_and_corrected():
    games = data("stats")["games"]
    run("play", "--players", "anna,bo", "--best-of", "1", typed="s\nundo\n" + "s\n" * 40)
    run("records", "rename", "anna", "ana maria")
    assert data("stats", "--player", "ana maria")["skill"]["games"] == 1
    run("records", "void", data("replay")["id"])
    assert data("stats")["games"] == games
    assert list(Path("home", "cache").glob("index-*.sqlite"))


def a_tournament_outlasts_its_bad_bots():
    Path("my class").mkdir()
    Path("my class", "amy.py").write_text(f"def choose(view):\n    return {ANSWER}\n")
    Path("my class", "bad.py").write_text("def choose(:")
    Path("my class", "calm.cmd").write_text(
        f'@"{sys.executable}" -c "import sys; [print([], flush=True) for _ in sys.stdin]"'
    )
    ranked = data(
        "tournament", "my class", "bot:optimal", "--games", "20", "--seed", "1", "--jobs", "2"
    )
    first, *middle, last = ranked["players"]
    assert (first["name"], last["name"], last["withdrawn"]) == (
        "bot:optimal",
        "bad",
        "it cannot start",
    )
    assert {(each["name"], each["games"], each["forfeits"]) for each in middle} == {
        ("amy", 40, 0),
        ("calm", 40, 0),
    }


def workers():
    match = ["play", "--players", "a,b", "--auto", "--seed", "1", "--games", "50", "--jobs"]
    alone, shared = ([game["turns"] for game in data(*match, jobs)] for jobs in "12")
    assert alone == shared


def both_kinds_of_own_bot():
    Path("my bot.py").write_text(f"def choose(view):\n    return {ANSWER}\n")
    Path("program.py").write_text(PROGRAM)
    Path("wrapped.cmd").write_text("@python program.py\n")
    expected = wins("bot:threshold:11")
    for seat in ("py:my bot.py", "exec:python program.py", "exec:wrapped"):
        assert wins(seat) == wins(seat, "--jobs", "2") == expected, seat


def a_stuck_bot_is_timed_out_with_its_children():
    Path("stuck.py").write_text("import time\ndef choose(view):\n    time.sleep(900)\n")
    Path("stuck.cmd").write_text('@python -c "import time; time.sleep(900)"\n')
    for seat in ("py:stuck.py", "exec:stuck"):
        assert "no answer" in run("play", "--players", seat, "--bot-timeout", "2", code=1)


def a_closed_pipe_ends_the_run_quietly():
    endless = "play --players a,b --auto --games 99999999 --jobs 1 --no-record --format jsonl"
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([SCRIPTS / "tuple-out", *endless.split()], **pipes) as program:
        program.stdout.readline()
        program.stdout.close()
        assert (program.stderr.read(), program.wait(120)) == (b"", 0)


CHECKS = (
    play_resume_and_stats,
    a_printed_command_can_be_pasted,
    a_save_outlasts_a_program_that_holds_it_open,
    a_log_merged_by_powershell_is_read,
    the_records_are_indexed_and_corrected,
    a_tournament_outlasts_its_bad_bots,
    workers,
    both_kinds_of_own_bot,
    a_stuck_bot_is_timed_out_with_its_children,
    a_closed_pipe_ends_the_run_quietly,
)

if __name__ == "__main__":
    os.chdir(tempfile.mkdtemp(prefix="smoke test "))
    os.environ["TUPLE_OUT_HOME"] = str(Path("home").absolute())
    os.environ["PATH"] = f"{SCRIPTS}{os.pathsep}{os.environ['PATH']}"
    for check in CHECKS:
        start = time.monotonic()
        check()
        print(
            f"ok  {check.__name__.replace('_', ' ')} ({time.monotonic() - start:.0f} s)", flush=True
        )
    print(f"{len(CHECKS)} passed, 0 failed")
