"""What a hint says."""

import re

import pytest

from tests.games.quaranta.screen.screens import ANA, screen_for, seats
from tests.games.quaranta.tables import Table
from tests.harness import Pty, logged
from tuple_out_cli.games.quaranta.state import Phase


@pytest.mark.slow
def test_a_whole_game_by_hints_on_a_real_terminal():
    terminal = Pty(f"{ANA} --hands 2 --pace 0.001", rows=40)
    terminal.answer("quit>", "")
    sheets = 0
    while (prompt := terminal.wait_for("ana>", "quit>", "[y/N]")) != "[y/N]":
        if prompt == "quit>":
            sheets += 1
            assert re.search(r"is out!(.|\n)*Hand +1 +Total", terminal.text)
            terminal.child.sendline("?")
            terminal.answer("quit>", "")
            continue
        terminal.child.sendline("hint")
        terminal.wait_for("ana>")
        hints = re.findall(rb"Type:.*?\x1b\[1;36m(.*?)\x1b", terminal.raw, re.S)
        terminal.child.sendline(hints[-1].decode())
    terminal.child.sendline("n")
    assert terminal.finish() == 0
    assert sheets == 1
    assert f"{logged()[0]['winners'][0]} wins with" in terminal.text


@pytest.mark.parametrize(
    ("hand", "fields", "words"),
    [
        ("9c 9d 2s", {"phase": Phase.DRAW}, "9h completes your Three of a Kind. Your opening: "),
        ("4c 4d Ks", {"phase": Phase.DRAW}, "9h is in none of the melds that you are building."),
        ("4c 4d Ks", {"phase": Phase.BUY, "discards": ("4h", "Qd", "Qd", "4h", "9h")}, "for 4s."),
        ("2c 2d 7h 8h Ks", {"phase": Phase.BUY, "is_open": True}, "9h makes 7h 8h 9h."),
        ("2c 2d 5s 6s Kd", {}, "5s 6s wait for 4s or 7s."),
        ("9c 9d 2s", {}, "Build on 9c 9d. To open, wait for 9h or 9s. Type: discard 2s"),
        ("9c Tc Jc 2s", {"contract": 5}, "your best melds are worth 29"),
        ("2c 3c * 9c 9d 9s Kd", {"contract": 8}, "these cards make your All Down. Type: lay "),
        (
            "7s 2c",
            {"melds": "7c 7d 7h", "is_open": True},
            "You can go out this turn. Type: add 7s 1",
        ),
        ("2c", {"is_open": True}, "takes you out"),
    ],
)
def test_hints_give_a_reason_and_what_to_type(hand, fields, words):
    screen, output = screen_for(seats(3), plain=True)
    screen.hint(Table(hand, **fields).view)
    assert words in output()
