"""The screens ask the rules who is ahead, and so follow rules in which the lowest score wins."""

import io

import pytest

from tests.harness import run
from tuple_out_cli.games.tuple_out import commentary, rules
from tuple_out_cli.games.tuple_out.screen import game_end
from tuple_out_cli.ui.commands.playing import PlayOptions
from tuple_out_cli.ui.terminal import Terminal


def let_the_lowest_win(monkeypatch):
    for module in (rules, commentary, game_end):
        monkeypatch.setattr(module, "merit", lambda score, _: -score)


def pictures_of_one_round(monkeypatch, rolls):
    shown = io.StringIO()
    monkeypatch.setattr(PlayOptions, "terminal", lambda _: Terminal(shown, plain=False))
    played = run(f"play --players ana,bo --turns 1 --no-record --rolls {rolls}", typed="s\ns\n")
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
    shown = pictures_of_one_round(monkeypatch, rolls)
    for words in said:
        assert words in shown


@pytest.mark.parametrize(
    ("rolls", "said"),
    [
        ("1,2,4,1,3,5", ["Stopping loses the game!", "bo was only 2 points behind"]),
        ("1,3,5,1,2,4", ["Stopping wins the game!", "in the lead", "ana was only 2"]),
    ],
)
def test_the_lowest_score_is_ahead_and_nobody_is_told_to_score_more(monkeypatch, rolls, said):
    let_the_lowest_win(monkeypatch)
    shown = pictures_of_one_round(monkeypatch, rolls)
    for words in said:
        assert words in shown
    assert "need" not in shown
