"""Tab is pressed in a real bash, and the words that the program would then get are checked."""

import os
import shlex
from pathlib import Path

import pexpect
import pytest

from tests.harness import PATIENCE, PROGRAM, run, run_process

NAMES = "Mary Ann,O'Neil,Bo$$,x$(touch ran),Star*,me@home"
# What is typed before Tab, and the last word after it.
CASES = {
    "play --players bot:gr": "bot:greedy",
    "play --variant=fiv": "--variant=five-turns",
    "play --players=bot:easy,bot:gr": "--players=bot:easy,bot:greedy",
    "play --format=json --players Ma": "Mary Ann",
    "stats --player Mary\\ A": "Mary Ann",
    'play --players bo,"Mary A': "bo,Mary Ann",
    "stats --player O": "O'Neil",
    "stats --player 'Bo": "Bo$$",
    "stats --player x": "x$(touch ran)",
    "stats --player Star": "Star*",
    "stats --player me@h": "me@home",
}


def offered(monkeypatch, shell, **request):
    for name, value in (request | {"_TUPLE_OUT_COMPLETE": f"complete_{shell}"}).items():
        monkeypatch.setenv(name, value)
    return run("").out


@pytest.fixture(autouse=True)
def _people_on_record():
    assert run("play --turns 1 --players", NAMES, typed="s\n" * 6).code == 0


@pytest.mark.slow
def test_bash_inserts_the_word_as_text():
    Path("Starfile").touch()  # A * that was taken for a pattern would become this.
    script = run_process("", env={"_TUPLE_OUT_COMPLETE": "source_bash"}).out
    Path("rc").write_text(script + 'tuple-out() { echo "<${*: -1}>"; }\nPS1="ready "\n')
    # The script asks the program that is on the PATH, while Enter runs the function above.
    Path("tuple-out").write_text(f"#!/bin/sh\nexec {shlex.join(PROGRAM)}\n")
    Path("tuple-out").chmod(0o755)
    path = f"{Path.cwd()}:{os.environ['PATH']}"
    env = os.environ | {"PATH": path, "TERM": "dumb", "HOME": str(Path.cwd())}
    with pexpect.spawn("bash --rcfile rc", env=env, encoding="utf-8", timeout=PATIENCE) as bash:
        for typed, word in CASES.items():
            bash.expect_exact("ready ")
            bash.send(f"tuple-out {typed}\t\r")
            bash.expect("<(.*)>\r")
            assert bash.match[1] == word
    assert not Path("ran").exists()


def test_nothing_is_offered_that_would_act_inside_double_quotes(monkeypatch):
    offers = offered(
        monkeypatch, "bash", COMP_WORDS='tuple-out\nstats\n--player\n"', COMP_CWORD="3"
    )
    assert sorted(offers.splitlines()) == ["Mary Ann", "O'Neil", "me@home"]


@pytest.mark.parametrize(("shell", "takes_spaces"), [("zsh", True), ("powershell", False)])
def test_shells_that_evaluate_an_offer_get_only_plain_words(monkeypatch, shell, takes_spaces):
    offers = offered(monkeypatch, shell, _TYPER_COMPLETE_ARGS="tuple-out stats --player ")
    assert "me@home" in offers
    assert ("Mary Ann" in offers) == takes_spaces
    assert not any(name in offers for name in ("Neil", "Bo", "touch", "Star"))
