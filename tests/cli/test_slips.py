"""Input that is nearly right, and rules that are not what they are called."""

import csv
import io
import json
import re
import signal
from pathlib import Path

import pytest

from tests.harness import Pty, logged, run, saves
from tests.test_docs import commands
from tuple_out_cli.games.tuple_out.game import TupleOut

IDLE = "--bonus exact,dice=6,6,6,points=50"
ENDLESS = "--faces 30 --target 40 --bonus pair,multiplier=0 --bonus no_pair,multiplier=0 "
ENDLESS += "--bonus exact,dice=1,2,3,points=1 --reroll all --tuple-at 2"


@pytest.mark.slow
def test_text_does_not_call_changed_rules_by_the_presets_name():
    run("play --players ana,bo --faces 8", typed="q\n")
    for command in (
        "play --players ana,bo --auto --faces 8",
        "variants analyze --faces 8",
        "simulate --players bot:greedy --games 5 --faces 8",
        *(
            "replay",
            "stats --all",
            "stats --last 1",
            "stats --player ana --all",
            "stats --unfinished",
        ),
        "play --resume",
    ):
        shown = run(command).out
        assert ("3d8, to 50" in shown, "classic" in shown) == (True, False), command
    assert run("variants analyze --faces 8 --format json").json[0]["name"] == "classic"
    assert logged()[0]["variant"] == "classic"
    assert "(classic)" in run("play --players a --auto --target 50").out
    Path("mine.toml").write_text("dice = 4")
    assert "(mine)" in run("play --players a --auto --variant mine.toml").out
    assert "(5d6, to 50)" in run("play --players a --auto --variant mine.toml --dice 5").out
    assert "(9 rounds" in run("arcade rps --players a --rounds 9").out


@pytest.mark.parametrize(
    "command",
    [
        "play --players a --auto",
        "simulate --players bot:greedy --games 3",
        "advise 1,2,3",
        "variants analyze",
        "variants sweep",
    ],
)
def test_a_bonus_that_never_comes_is_doubted_wherever_rules_are_used(command):
    assert run(f"{command} --target 9 {IDLE}").err.count("exactly 6-6-6 never changes") == 1


@pytest.mark.slow
def test_rules_whose_games_never_end_are_called_unplayable():
    shown = run(f"variants analyze {ENDLESS}").out
    assert ("is unplayable" in shown, "is fair" in shown) == (True, False)
    assert run(f"variants sweep {ENDLESS} --format json").json[0]["status"] == "unplayable"


def test_a_flag_given_twice_or_without_its_value():
    twice = run("play --players a --auto --target 9 --target=12 --format json")
    assert twice.json[0]["rules"]["target"] == 12
    assert "--target is given twice" in twice.err
    assert run("play --players a --players b --auto --auto").err == ""
    for command in (
        "play --players --auto",
        "stats --player --humans",
        "arcade rps --players --plain",
    ):
        refused = run(command)
        assert (refused.code, "is missing its name" in refused.err, saves()) == (2, True, [])


def test_full_width_typing_is_read_as_the_plain_kind():
    played = run(
        "play --players ana --rolls \uff11\uff0c2\u30013", typed="\uff48\n\uff1f\n\uff51\n"
    )
    assert (played.code, "not a move" in played.out) == (0, False)
    assert "Coach: best to " in played.out
    assert "s, stop" in played.out
    wide = "advise 1\u30013\u30016 --scores \uff14\uff0c9 --faces 1\uff0c3\uff0c6"
    assert run(wide).out == run("advise 1,3,6 --scores 4,9 --faces 1,3,6").out != ""


def test_a_leaders_name_wins_over_a_seats_number():
    run("arcade fort-boyard --players 7,1 --leader 1")
    assert json.loads(saves()[0].read_text())["setup"]["team"]["leader"] == 1


@pytest.mark.parametrize("command", ["stats", "stats --last 1", "replay", "stats --player zo\xeb"])
def test_excel_gets_the_rows_of_csv_with_a_mark_and_its_line_ends(command):
    run("play --players Zo\xeb --auto")
    plain = run(f"{command} --format csv").out
    assert ("Zo\xeb" in plain, "\r" in plain, plain.startswith("\ufeff")) == (True, False, False)
    assert run(f"{command} --format excel").out == "\ufeff" + plain.replace("\n", "\r\n")


@pytest.mark.slow
def test_nested_values_also_get_flat_columns_after_the_others():
    shown = run("simulate --players bot:greedy,bot:random --games 9 --format csv").out
    row = next(csv.DictReader(io.StringIO(shown)))
    assert shown.startswith("name,games,wins,ties,losses,win_rate,interval,average,")
    assert json.loads(row["interval"]) == [float(row["interval.1"]), float(row["interval.2"])]
    row = next(csv.DictReader(io.StringIO(run("variants analyze --format csv").out)))
    assert (row["rules.target"], row["turn_scores.1.points"]) == ("50", "0")


def test_without_a_home_folder(monkeypatch):
    monkeypatch.delenv("TUPLE_OUT_HOME")
    monkeypatch.setattr("platformdirs.user_data_path", lambda *_, **__: Path("~/.local/share"))
    for command in ("play --players a --auto", "stats", "variants new mine"):
        assert "Set TUPLE_OUT_HOME" in run(command).err
    for command in ("variants", "advise 1,2,3 --scores 0,0", "play --players a --auto --no-record"):
        assert run(command).code == 0
    assert list(Path().iterdir()) == []


@pytest.mark.slow
@pytest.mark.parametrize("columns", [50, 80])
def test_help_cuts_no_flags_name(columns, monkeypatch):
    monkeypatch.setenv("COLUMNS", str(columns))
    for words, command in commands():
        shown = run(f"{words} --help").out
        for flag in (
            flag for each in command.params for flag in (*each.opts, *each.secondary_opts)
        ):
            assert not flag.startswith("--") or re.search(rf"{flag}(?![\w-])", shown), (words, flag)


@pytest.mark.slow
def test_no_word_is_yellow():
    game = Pty("play --players ana --turns 1 --coach --rolls 2,2,5 --seed 1 --seed 2")
    game.answer("ana>", "x")
    game.answer("ana>", "s")
    assert game.finish() == 0
    cells = [cell for row in game.screen.buffer.values() for cell in row.values()]
    assert "not a move" in game.text
    assert not any(cell.data.isalpha() and "brown" in cell.fg for cell in cells)


@pytest.mark.slow
def test_slow_games_show_progress_and_ctrl_c_keeps_those_that_were_finished():
    game = Pty("simulate --players bot:optimal,bot:greedy --target 3000 --games 9999 --jobs 1")
    game.wait_for_text("Playing", "0%")
    game.child.kill(signal.SIGINT)
    assert game.finish() == 130
    assert re.search(r"Stopped: [1-9]\d* of 9,999", game.text)


@pytest.mark.slow
def test_work_that_never_reports_still_shows_a_bar():
    game = Pty("advise 1,1,2,2,3,3,4,5,6,7 --dice 10 --faces 7 --tuple-at 10 --fix-at 10")
    game.wait_for_text("Listing the rolls")
    game.child.kill(signal.SIGINT)
    assert game.finish() == 130


def test_ctrl_c_in_a_sweep_keeps_what_was_finished(monkeypatch):
    usual = TupleOut.analyze

    def analyze(game, rules, seats):
        if rules.target == 7:
            raise KeyboardInterrupt
        return usual(game, rules, seats)

    monkeypatch.setattr(TupleOut, "analyze", analyze)
    stopped = run("variants sweep --target 5-9 --format json")
    assert (stopped.code, len(json.loads(stopped.out))) == (130, 2)


def test_a_replay_has_its_own_games_names_for_the_bonuses():
    for name in ("Alpha", "Beta"):
        bonus = f"--bonus at_least,total=3,points=1,name={name}"
        run(f"play --players ana --turns 1 --rolls 1,2,4 {bonus}", typed="s\n")
    shown = run("replay").out
    assert ("Alpha" in shown, "Beta" in shown) == (False, True)
