"""The prompt, its table commands, and a shared keyboard."""

import io
import re

import pytest
from msgspec.structs import replace

from tests.games.quaranta.screen.screens import ANA, SHARED, answered, screen_for, seats
from tests.games.quaranta.tables import Table
from tests.harness import Pty, run
from tuple_out_cli.core.players import Player
from tuple_out_cli.games.quaranta.state import HandResult, Phase


@pytest.mark.slow
def test_a_shown_hand_is_gone_before_the_next_player_is_asked():
    terminal = Pty(SHARED, rows=24)
    terminal.answer("quit>", "")
    terminal.answer("ana>", "show")
    terminal.answer("ana>", "draw")
    terminal.wait_for("ana>")
    assert "║8 ║" in terminal.text
    terminal.child.sendline("d 8c")
    terminal.wait_for("bo>")
    assert "ana discards 8♣" in terminal.text
    assert "╭" not in terminal.text
    terminal.child.sendline("show")
    terminal.wait_for("bo>")
    assert re.search(r"ana discards 8♣(.|\n)*╭", terminal.text)
    terminal.child.sendintr()
    assert terminal.finish() == 130
    outside = re.sub(rb"\x1b\[\?1049h.*?\x1b\[\?1049l", b"", terminal.raw, flags=re.S)
    assert "╭".encode() not in outside


@pytest.mark.slow
def test_a_shared_keyboard_hides_hands_until_show():
    def hands_shown(*lines):
        return run(SHARED, typed="\n".join(lines)).out.count("Hand: ")

    turn = ("show", "draw", "d 8c")
    assert hands_shown("hint", "sort", "draw", "d 8c", "draw", "pass") == 0
    assert hands_shown(*turn) == 2
    assert hands_shown(*turn, "draw", "show") == 3  # cy looks, at the offer to buy
    assert hands_shown(*turn, "show", "draw", "pass") == 3  # and bo has to ask again after it
    assert hands_shown("show", "hide", "draw") == 1
    assert "Type show first" in run(SHARED, typed="hint").out


def test_the_plain_position_and_its_commands():
    out = run(ANA, typed="scores\nsort suit\nsort sideways\ndraw\nlay Qc Qs\n?\n").out
    for line in (
        "Contract: High Pair: open with a pair of J, Q, K or A",
        "Hand: 2d 3h 4d 5c 5c 9d 9h Td Jc Qc Qs Ks *",
        "Nobody has scored yet.",
        "Hand: 5c 5c Jc Qc 2d 4d 9d Td 3h 9h Qs Ks *",
        "Type sort suit, sort rank, or just sort for the other one.",
        "New: 8c",
        "Cannot discard: Jc Qc Qs Ks",
        "Table: [1] Qc Qs",
        "swap 6c 2: give 6c for the joker in meld 2 (s)",
    ):
        assert line in out.split("\n")


def test_one_line_adds_several_cards_and_undo_takes_back_one(monkeypatch):
    position = Table("4d 5d 9s Kc", melds="6d 7d 8d", is_open=True)
    moves, out = answered(monkeypatch, position, "add 4d 5d 1\nundo\n", asks=3)
    assert moves == ["add 5d 1", "add 4d 1", "undo"]
    assert out.count("Hand: ") == 2


def test_pass_all_lasts_for_the_hand_or_until_offers(monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("pass all\nbuy\noffers\ndraw\nbuy\n"))
    screen, _ = screen_for(seats(3), plain=True)
    offer = Table("2c 9s", phase=Phase.BUY).view
    next_hand = replace(offer, sheet=(HandResult((1,) * 3, (0,) * 3, (True,) * 3, 0),))
    views = [offer, offer, next_hand, replace(offer, phase=Phase.DRAW), offer]
    assert [screen.ask_move(view) for view in views] == ["pass", "pass", "buy", "draw", "buy"]


def test_the_earlier_discards_say_who_threw_and_who_took(monkeypatch):
    position = Table("2c 9s Kd", "3h 4h 5s", "6s 7s Qc", discards=("8h",))
    position.play("d 2c", "take", "d 5s", "draw", "pass", "d Qc")
    _, out = answered(monkeypatch, position, "discards\ndraw\n")
    assert (
        "Pile, top first: Qc 5s 8h\n[b]ana discarded 2c (to hal1).\n"
        "hal1 discarded 5s; picked up and holds 2c.\nhal2 discarded Qc.\n"
    ) in out


@pytest.mark.parametrize(("plain", "written", "other"), [(True, "T", "10"), (False, "10", "T")])
def test_tens_are_written_one_way(monkeypatch, plain, written, other):
    position = Table("Td Th", melds="7d 8d 9d", is_open=True)
    _, out = answered(monkeypatch, position, "?\nrules\nh\nd td\nd ts\nd th\n", plain=plain)
    assert f"Type: add {written}d 1" in out
    assert f"You cannot discard {written}d" in out
    assert not re.search(rf"\b{other}[cdhs♣♦♥♠]\b", out)


def test_a_seats_own_screen_shows_its_cards_without_being_asked():
    screen, output = screen_for([Player("ana"), Player("bo"), Player("cy")], viewer=0, plain=True)
    screen.offer(Table("2c 9s").view)
    assert "Hand: 2c 9s" in output()


def test_the_help_names_every_table_command():
    screen, output = screen_for([Player("ana"), Player("bo")], plain=True)
    screen.help(Table("2c 9s", "3c").view)
    captions = re.findall(r"^([A-Za-z, ]+):", output(), re.M)
    named = set(", ".join(captions).split(", "))
    for command in screen.table_commands():
        assert named & set(command.spellings), command.spellings


def test_the_rules_start_short_and_the_rest_come_on_request():
    assert "a joker 25" not in run(ANA, typed="rules\nq\n").out
    assert "a joker 25" in " ".join(run(ANA, typed="rules all\nq\n").out.split())


@pytest.mark.slow
def test_the_words_of_the_table_are_not_taken_for_enter():
    terminal = Pty(f"{ANA} --hands 2 --pace 0.001 --plain")
    terminal.answer("quit>", "scores")
    terminal.wait_for_text("Press Enter for your cards first.")
    terminal.answer("quit>", "")
    terminal.answer("ana>", "leave")
    terminal.answer("[y/N]", "y")
    terminal.answer("quit>", "scores")
    terminal.answer("quit>", "back ana")
    terminal.answer("ana>", "q")
    assert terminal.finish() == 0
    assert terminal.text.index("ana is back.") < terminal.text.index("Hand 2 of 2")
