"""Real terminals, under readline or libedit. `.ci/run` runs this file on a Python with each."""

import json
import signal
from pathlib import Path

import pytest

from tests.harness import Pty, run, saves, wait_until

pytestmark = pytest.mark.slow
GAME = "play --players Zoë --turns 2 --pace 0 --rolls 1,2,4,6,1,2,4"


def test_a_game_is_played_resumed_and_read_from_the_log():
    game = Pty(GAME)
    game.answer("Zoë>", "1\x1b[Dr ")  # The left arrow makes this "r 1".
    game.answer("Zoë>", "s")
    game.answer("Zoë>", "q")
    assert game.finish() == 0

    game = Pty("play --resume --pace 0")
    game.answer("Zoë>", "s")
    assert game.finish() == 0

    stats = Pty("stats --player Zoë --format json")
    assert stats.finish() == 0
    assert json.loads(stats.text)["best"] == (6 + 2 + 4) + (1 + 2 + 4)


def test_there_is_a_prompt_with_editing_while_the_data_goes_to_a_file():
    game = Pty(f"{GAME} --format json", shell='exec "$@" > games.json')
    for typed in ("1\x1b[Dr ", "s", "\x1b[A"):  # The up arrow brings back the "s".
        game.answer("Zoë>", typed)
    assert game.finish() == 0
    (record,) = json.loads(Path("games.json").read_text("utf-8"))
    assert [turn["points"] for turn in record["turns"]] == [6 + 2 + 4, 1 + 2 + 4]


@pytest.mark.parametrize("shell", ['exec "$@"', 'trap "" HUP; exec "$@"'])
def test_closing_the_terminal_ends_the_program_and_keeps_the_game(shell):
    game = Pty(GAME, shell=shell)
    game.answer("Zoë>", "s")
    game.wait_for("Zoë>")
    game.child.send("r")  # This move is never entered, so it must not be made.
    game.wait_for_text("Zoë> r")
    game.child.ptyproc.fileobj.close()
    try:
        wait_until(lambda: not game.child.isalive())
    finally:
        game.child.kill(signal.SIGKILL)
    assert len(saves()) == 1
    (record,) = run("play --resume --format json", typed="s\n").json
    assert [turn["points"] for turn in record["turns"]] == [1 + 2 + 4, 6 + 1 + 2]


def test_a_window_of_no_columns_gets_the_usual_output():
    game = Pty(GAME, env={"COLUMNS": "0"})
    game.wait_for(">")
    game.child.sendline("q")
    assert game.finish() == 0
    assert "7 points on offer" in game.text
