"""A file that was asked for is written, and no other is lost on the way."""

import json
import os
import subprocess
from pathlib import Path

import pytest

from tests.harness import PATIENCE, PROGRAM, logged, run

BOT = "def choose(view):\n    return []\n"
MARKING = "tournament amy.py --against bot:greedy --games 4 --target 10 --feedback term"


def into_closed_pipe(command):
    """Run a command whose reader has gone, from its notes too, and give its exit code."""
    reading, writing = os.pipe()
    os.close(reading)
    with os.fdopen(writing) as pipe:
        words = [*PROGRAM, *command.split()]
        return subprocess.call(words, stdout=pipe, stderr=pipe, timeout=PATIENCE)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["marks.csv", "amy-feedback.txt"])
def test_feedback_keeps_whatever_a_teacher_made_or_changed(name):
    Path("amy.py").write_text(BOT)
    file = Path("term", name)
    file.parent.mkdir()
    file.write_text("my own")
    assert "is kept as" in run(MARKING).err
    assert "is kept as" not in run(MARKING).err
    marked = file.read_bytes() + b"A+"
    file.write_bytes(marked)
    run(MARKING)
    kept = {path.read_bytes() for path in file.parent.glob("*-kept*")}
    assert kept == {b"my own", marked}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("command", "files"),
    [
        (f"{MARKING} --games 5 --plot r.svg", ["term/marks.csv", "r.svg"]),
        ("stats --player ana --plot r.svg", ["r.svg"]),
    ],
)
def test_files_are_written_whatever_happens_to_the_pipe(command, files):
    Path("amy.py").write_text(BOT)
    run("play --players ana,bo --auto")
    assert into_closed_pipe(command) == 0
    assert all(Path(file).stat().st_size for file in files)


@pytest.mark.slow
def test_a_named_log_gets_every_game_whatever_happens_to_the_pipe():
    batch = "play --players ana,bo --auto --games 2500 --turns 1 --format jsonl --records log"
    assert into_closed_pipe(batch) == 0
    assert len(Path("log").read_text().splitlines()) == 2500


@pytest.mark.slow
def test_an_import_goes_on_and_says_that_lines_were_left_out_whatever_happens_to_the_pipe():
    for name in "ab":
        run(f"play --players ana,bo --auto --records {name}")
    Path("a").write_text(Path("a").read_text() + json.dumps({"v": 99}))
    assert into_closed_pipe("records import a b") == 1
    assert len(logged()) == 2
