"""Tuple Out on a real pseudo-terminal."""

import json
from pathlib import Path

import pytest
from rich.cells import cell_len

from tests.harness import Pty, logged, run, run_process, saves

AWKWARD = ["[/]", "[bot]Al", ":pig:", "Al\\", "太郎", "José", "❤️"]


@pytest.mark.slow
def test_a_first_game_from_the_question_of_who_plays_to_a_rematch():
    game = Pty("play --target 12 --pace 0 --rolls ask")
    game.answer("Players>", "ana,ana")
    game.answer("Players>", "ana, bo")
    game.answer("what fell:", "3 3 6")
    game.wait_for("ana>")
    assert (
        "  ╔═══════╗ ╔═══════╗ ╭───────╮\n"
        "  ║ ●     ║ ║ ●     ║ │ ●   ● │   12 points on offer\n"
        "  ║   ●   ║ ║   ●   ║ │ ●   ● │   Stopping wins the game!\n"
        "  ║     ● ║ ║     ● ║ │ ●   ● │   Roll a 3 and you lose this turn's 12.\n"
        "  ╚3 FIXED╝ ╚3 FIXED╝ ╰── 6 ──╯\n"
        "  [s] stop and score 12   [r] re-roll the 6\n"
    ) in game.text
    game.child.sendline("r")
    game.answer("what fell:", "3")
    game.answer("what fell:", "4 5 6")
    game.answer("bo>", "s")
    game.answer("undo:", "")
    game.answer("[y/N]", "y")
    game.answer("what fell:", "q")
    assert game.finish() == 0
    for seen in (
        "same player",
        "T U P L E   O U T !",
        "12 points gone!",
        "12 to go",
        "★ bo wins with 15 points! ★",
    ):
        assert seen in game.text
    assert "Rematch, with bo to start?" in game.text
    assert "Roll 3 dice for bo" in game.text.rpartition("[y/N]")[2]
    assert "Well played!" in game.text
    assert (len(logged()), len(saves())) == (1, 1)


@pytest.mark.slow
def test_ctrl_c_at_the_prompt_saves():
    game = Pty("play --players ana --rolls 1,2,3")
    game.wait_for("ana>")
    game.child.sendintr()
    assert game.finish() == 130
    assert f"--resume-id {saves()[0].stem}" in game.text


@pytest.mark.slow
def test_large_dice_show_numerals_and_wrap():
    game = Pty(
        "play --players bot:cautious --dice 10 --faces 100 --turns 1 --rolls 1,2,3,4,5,6,7,8,9,100"
    )
    assert game.finish() == 0
    assert "│   8   │ │   9   │ │  100  │\n" in game.text
    assert "●" not in game.text


@pytest.mark.slow
@pytest.mark.parametrize(
    "command",
    [
        "stats",
        "stats --all",
        "replay --review --all",
        "stats --player 太郎 --all",
        "stats --last 2",
        "stats --player 太郎",
    ],
)
def test_awkward_names_are_shown_as_typed_and_line_up(command):
    run("play --auto --turns 1 --seed 1 --players", ",".join(AWKWARD))
    game = Pty(command, env={"NO_COLOR": "1", "TERM": "dumb"})
    assert game.finish() == 0
    lines = game.raw.decode().splitlines()
    # A profile has its player at the top, and the others only where a game set them apart.
    for name in ["太郎", *logged()[0]["winners"]] if "--player" in command else AWKWARD:
        assert any(name in line for line in lines)
    assert "--player" not in command or lines[1].startswith("── 太郎 (bot) ─")
    assert max(map(cell_len, lines)) <= 80
    if command == "stats --all":
        assert len({cell_len(line) for line in lines[2 : 3 + len(AWKWARD)]}) == 1


@pytest.mark.slow
@pytest.mark.parametrize(
    "command",
    [
        "play --players a-rather-long-name --auto --variant bonus --seed 1 --turns 2 --target 99",
        "stats",
        "stats --player ana",
        "stats --player ana --all",
        "replay --review",
        "replay --review --all",
        "variants analyze classic fair",
        "advise 1,3,6 --scores 0,0",
    ],
)
def test_forty_columns_and_ascii(command):
    run("play --players ana,bo --auto --target 20 --seed 1")
    game = Pty(command, columns=40, env={"PYTHONIOENCODING": "ascii", "TERM": "dumb"})
    assert game.finish() == 0
    shown = game.raw.decode("ascii")
    assert "?" not in shown
    assert "\x1b" not in shown
    assert max(map(len, shown.splitlines())) <= 40


@pytest.mark.slow
def test_plain_on_a_terminal_has_no_pictures_or_colour():
    game = Pty("play --players ana --turns 1 --rolls 2,2,5 --plain")
    game.answer("ana>", "s")
    assert game.finish() == 0
    assert "ana has 2 2 5. 9 points. Fixed: 2 2." in game.text
    assert game.raw.isascii()
    assert b"\x1b" not in game.raw


@pytest.mark.slow
def test_a_name_beyond_the_encoding_is_still_recorded_whole():
    played = run_process(
        "play --players 太郎,José --turns 1", typed="s\ns\n", env={"PYTHONIOENCODING": "cp1252"}
    )
    assert played.code == 0
    assert [player["name"] for player in logged()[0]["players"]] == ["太郎", "José"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("flag", "command"), [("--no-record", None), ("--records x", "/x --review")]
)
def test_the_coach_is_still_in_sight_after_a_bots_turn(flag, command):
    rolls = "1,2,4,1,2,3,5,6,6,1,2,3"
    game = Pty(
        f"play --players ana,bot:cautious --turns 2 --coach --pace 0 --rolls {rolls} {flag}",
        rows=24,
        columns=200,
    )
    game.answer("ana>", "s")
    game.wait_for("ana>")
    assert "Last time, with 1 2 4, it was better to re-roll" in game.text
    game.child.sendline("s")
    assert game.finish() == 0
    if command:
        assert f"replay {json.loads(Path('x').read_text())['id'][:8]} --records" in game.text
        assert command in game.text
    else:
        assert "replay" not in game.text


def test_undo_and_leave_work_where_real_dice_are_asked_for():
    typed = "1 2 4\nr 1\nUNDO\nr 2\nundo that\nleave cy\nleave BO\nq\n"
    played = run("play --players ana,bo --rolls ask", typed=typed)
    assert played.code == 0
    assert played.out.count("Taken back") == 1
    assert "Taken back: ana's re-roll of the 1." in played.out
    assert "Give 1 value" in played.out
    assert "Only a person at the table can leave" in played.out
    assert "bot:greedy plays for bo from here on." in played.out
