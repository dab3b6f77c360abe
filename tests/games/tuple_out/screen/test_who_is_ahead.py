"""The screens ask the rules who is ahead, and say what is at stake under each ending."""

import io

import pytest

from tests.harness import run
from tuple_out_cli.ui.commands.playing import PlayOptions
from tuple_out_cli.ui.terminal import Terminal


def pictures(monkeypatch, flags, typed="s\n" * 30):
    shown = io.StringIO()
    monkeypatch.setattr(PlayOptions, "terminal", lambda _: Terminal(shown, plain=False))
    played = run(f"play --no-record {flags}", typed=typed)
    assert played.code == 0
    return shown.getvalue()


@pytest.mark.parametrize(
    ("rolls", "said"),
    [
        ("1,2,4,1,3,5", ["Stopping wins the game!", "ana was only 2 points behind"]),
        ("1,3,5,1,2,4", ["Stopping loses the game!", "You need 10 to win.", "bo was only 2"]),
        ("1,3,5,2,3,4", ["Stopping ties the game!", "needs 10 to win", "Nobody could be closer"]),
    ],
)
def test_the_highest_score_is_ahead(monkeypatch, rolls, said):
    shown = pictures(monkeypatch, f"--players ana,bo --turns 1 --rolls {rolls}")
    for words in said:
        assert words in shown


@pytest.mark.parametrize(
    ("rolls", "said"),
    [
        ("1,2,4,1,3,5", ["Stopping loses the game!", "bo was only 2 points behind"]),
        (
            "1,3,5,1,2,4",
            ["Stopping wins the game!", "you need 8 or fewer to win", "ana was only 2"],
        ),
        ("1,2,4,5,5,6,5", ["Roll a 5 and the turn counts 18.", "needs 6 or fewer to win"]),
    ],
)
def test_the_lowest_score_is_ahead_and_nobody_is_told_to_score_more(monkeypatch, rolls, said):
    shown = pictures(monkeypatch, f"--players ana,bo --turns 1 --lowest-wins --rolls {rolls}")
    for words in said:
        assert words in shown
    assert "lose it all" not in shown


PLAY_OFF = "--players ana,bo,kit --turns 1 --tie-break --rolls 1,2,4,1,2,3,1,3,3,"


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        (
            "--players ana,bo,kit --target 12 --last-turn --rolls 1,2,3,3,4,6,1,2,4,2,3,5",
            ["Last turn for kit and ana!", "you need 14 to lead.", "Last turn: you need 8 to win."],
        ),
        (
            f"{PLAY_OFF}2,4,6,3,4,5,1,2,4,3,5,6",
            [
                "Stopping ties, and you play off!",
                "ana and kit are level, so they play off",
                "12 in the play-off",
                "Play-off: beat 12.",
                "level again",
                "play-off round 2",
                "kit wins the play-off, 14 to 7!",
            ],
        ),
        ("--players ana,bo --turns 1 --opening 9 --rolls 1,2,3,1,2,4", ["you need 9 to win"]),
        (
            "--players ana,bo --bonus tuple_out,face=6,wins --rolls 6,6,5,6,6,6",
            ["Roll a 6 and you win the game!", "bo wins outright with 6 6 6!"],
        ),
        (
            "--players ana --target 20 --lowest-wins --rolls 2,2,2,1,2,3",
            ["Three 2s. That counts 18.", "2 below 20", "That lasted 2 turns."],
        ),
    ],
)
def test_the_screen_says_what_is_at_stake_and_what_decided_it(monkeypatch, flags, said):
    shown = pictures(monkeypatch, flags)
    for words in said:
        assert words in shown


@pytest.mark.slow
def test_a_play_off_is_taken_back_resumed_and_reviewed():
    begun = run(f"play {PLAY_OFF}2,4,6,1,2,5", typed="s\ns\ns\ns\nu\nq\n").out
    after_undo = begun.split("Taken back")[1]
    assert "ana 7 (to play off), bo 6 (finished)" in after_undo
    assert "ana's turn, play-off round 1.\nPlay-off: set the score to beat." in after_undo
    resumed = run("play --resume", typed="s\nh\ns\n").out
    assert ", so stopping loses the game" in resumed
    assert "ana wins the play-off, 12 to 8!" in resumed
    assert "ana won the play-off, 12 to 8." in run("replay --review").out
    whole = run("replay --review --all").out
    assert "Play-off round 1, kit held 1 2 5" in whole
    assert "ana has 12, so stopping loses the game" in whole
    assert run("replay --review --format json").json["mistakes"][-1]["play_off"] == 1


def test_scores_to_expect_are_true_points_where_the_lowest_wins():
    moves = run("advise 1,1,2 --variant golf --scores 30 --round 5 --format json").json["moves"]
    assert (moves[0]["reroll"], moves[0]["final_score"]) == ([], 34)
    run("play --players ana --turns 1 --lowest-wins --rolls 1,2,3", typed="s\n")
    assert run("replay --review --format json").json["after_turns"] == [[6]]


def test_no_final_score_is_made_up_for_giving_up_a_win():
    advice = run("advise 1,2,3 --bonus straight,wins --turns 3 --scores 5 --format json").json
    assert [(move["reroll"], move["final_score"]) for move in advice["moves"]] == [([], 11)]


def test_bars_tell_apart_two_scores_that_are_past_the_target(monkeypatch):
    shown = pictures(monkeypatch, "--players ana,bo --target 5 --last-turn --rolls 1,2,3,3,4,5")
    ana, bo = [line for line in shown.splitlines() if "█" in line][1:3]
    assert 2 * ana.count("█") == bo.count("█")
    assert bo.endswith("the winner")


def test_luck_is_put_down_to_whoever_rolled(monkeypatch):
    shown = pictures(monkeypatch, "--players bot:cautious,bo --bonus tuple_out,wins --rolls 6,6,6")
    assert "Three 6s. bot:cautious wins the game!" in shown


def test_a_player_alone_who_runs_out_of_turns_is_not_called_the_winner(monkeypatch):
    assert "44 to go" in pictures(monkeypatch, "--players ana --target 50 --turns 1 --rolls 1,2,3")


def test_a_jackpot_is_told_in_one_line(monkeypatch):
    shown = pictures(monkeypatch, "--players ana --variant jackpot --turns 1 --rolls 6,6,6")
    assert "Three 6s. Jackpot! ana scores 50!" in shown
    assert "lose" not in shown.partition("T U P L E")[2]


def test_the_warning_says_what_is_at_stake(monkeypatch):
    flags = "--players ana --turns 2 --rolls 1,2,6,3,3,5"
    assert "Roll a 3 and you lose this turn's 11." in pictures(monkeypatch, flags)
    costly = pictures(monkeypatch, f"{flags} --bonus tuple_out,penalty=10")
    assert "this turn's 11, and 9 of your" in costly


@pytest.mark.parametrize(
    ("flags", "told"),
    [
        ("--turns 2 --lowest-wins --rolls 1,1,2,1,2,4,1,1,2,1,2,3", "best score is out of reach."),
        ("--turns 1 --lowest-wins --rolls 1,1,2,1,2,3", "you need 4 to tie."),
        ("--turns 1 --lowest-wins --rolls 1,2,2,1,2,3", "you need 4 or fewer to win."),
        ("--turns 2 --rolls 6,6,5,1,1,2,6,6,5,1,2,3", "best score is out of reach."),
        ("--turns 1 --rolls 6,6,5,1,2,3", "you need 17 to tie."),
        ("--turns 1 --rolls 6,6,4,1,2,3", "you need 17 to win."),
        ("--turns 1 --faces 100 --rolls 100,100,99,1,2,3", "you need 299 to tie."),
        ("--turns 1 --tie-break --rolls 6,6,5,6,6,5,6,6,5,1,2,3", "match 17, which cannot be"),
    ],
)
def test_no_score_is_asked_for_that_the_dice_cannot_give(flags, told):
    assert told in run(f"play --players ana,bo {flags}", typed="s\n" * 4).out
