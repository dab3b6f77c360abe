"""One link lasts a whole evening, latecomers join, and phones leave the keyboard in peace."""

import json
import os
import re

import pytest

from tests.harness import home, logged, saves, wait_until
from tests.share.tables import (
    SHORT_GAME,
    SHORT_GAME_MOVES,
    Phone,
    QuickTable,
    SharedTable,
    TerminalTable,
    seated_phones,
)

pytestmark = pytest.mark.slow

QUARANTA = "arcade quaranta --players ana,bo,cy --seed 1"


def token_of(table):
    return table.link.split("/")[-2]


def let_hours_pass(hours):
    for path in (home() / "links").iterdir():
        then = path.stat().st_mtime - hours * 3600
        os.utime(path, (then, then))


def finished_game():
    with QuickTable(SHORT_GAME) as table:
        phones = seated_phones(table, 2)
        for place, line in SHORT_GAME_MOVES:
            phones[place].move(line)
        assert table.finish() == 0
    return table, phones


# One link


def test_the_link_and_its_people_last_twelve_hours_from_their_last_use():
    first, (ana, _) = finished_game()
    for _ in range(2):
        let_hours_pass(11)
        with QuickTable(f"{QUARANTA} --no-record") as table:
            assert table.link == first.link
            assert "data-word" in Phone(table.link, ana.key).shows("You are")
        saves()[0].unlink()
    let_hours_pass(13)
    with QuickTable(SHORT_GAME) as table:
        assert token_of(table) != token_of(first)
        assert "data-stand" not in Phone(table.link, ana.key).page["html"]
    assert len(list((home() / "links").glob("*.json"))) == 1


def test_a_saved_game_keeps_its_link_after_the_homes_has_run_out():
    with QuickTable(SHORT_GAME) as first:
        (ana,) = seated_phones(first, 1)
    let_hours_pass(100)
    with QuickTable("play --resume") as table:
        assert table.link == first.link
        assert Phone(table.link, ana.key).page["is_yours"]


def test_a_second_table_has_its_own_link_and_changes_nothing_of_the_first():
    with SharedTable(SHORT_GAME) as first:
        (ana,) = seated_phones(first, 1)
        ana.move("r")
        door = json.loads(saves()[0].read_bytes())["door"]
        with SharedTable("play --resume") as second:
            second.wait_for("ana> ")
            assert token_of(second) != token_of(first)
        assert json.loads(saves()[0].read_bytes())["door"] == door
    with QuickTable("play --resume") as table:
        assert table.link == first.link
        assert Phone(table.link, ana.key).page["is_yours"]
    with QuickTable(QUARANTA) as table:
        assert table.link == first.link


# Sitting down, and joining


def test_phones_fill_the_table_while_the_terminal_asks_who_plays():
    terminal = TerminalTable("play --turns 1 --seed 1", "Players>")
    ana, bo, cy = seated_phones(terminal, 3)
    assert cy.send(type="stand") is None
    terminal.wait_for_text("cy is no longer")
    terminal.child.sendline("gran")
    ana.move("s")
    bo.move("s")
    assert "Or tap your name" in cy.catch_up(bo)["html"]
    terminal.answer("gran>", "s")
    terminal.answer("[y/n]", "n")
    assert terminal.finish() == 0
    assert [each["name"] for each in logged()[0]["players"]] == ["ana", "bo", "gran"]


def test_a_latecomer_types_a_name_and_plays_the_next_game():
    with QuickTable(f"{SHORT_GAME} --games 2") as table:
        phones = seated_phones(table, 2)
        kit = Phone(table.link).sit("kit")
        assert "kit joins from the next game." in kit.shows("a seat in the next game")
        assert "only watching" in kit.answer_to("s")
        assert "another phone" in Phone(table.link).send(type="sit", name="Kit")["notice"]
        for place, line in SHORT_GAME_MOVES:
            phones[place].move(line)
        for phone in (phones[1], kit, phones[0]):
            phone.move("s")
        assert table.finish() == 0
    assert [each["name"] for each in logged()[1]["players"]] == ["bo", "kit", "ana"]


def test_a_seat_with_a_hidden_hand_asks_first_and_can_be_given_up():
    with QuickTable(QUARANTA) as table:
        phone = Phone(table.link)
        question = phone.send(type="sit", name="bo")
        assert question["choices"] == [["Yes, I am bo", {"name": "bo", "sure": "yes"}]]
        assert "data-word" not in Phone(table.link, phone.key).page["html"]
        assert "data-word" in phone.sit("bo").page["html"]
        phone.send(type="stand")
        assert "data-word" not in phone.shows("Or tap your name")
        Phone(table.link).sit("bo")


def test_sitting_down_after_leave_is_coming_back():
    with QuickTable("play --players ana,bo --turns 1 --seed 1") as table:
        table.type("leave bo")
        table.wait_for("plays for bo")
        bo = Phone(table.link).sit("bo")
        table.wait_for("bo is back.")
        table.type("s")
        bo.move("s")
        assert table.finish() == 0
    assert [each["agent"] for each in logged()[0]["players"]] == ["human", "human"]


# What the page says


def test_a_page_knows_of_the_series_the_head_start_and_the_stand_in():
    with QuickTable(f"{SHORT_GAME} --best-of 3 --head-start bo=2", pace=0.01) as table:
        phones = ana, _ = seated_phones(table, 2)
        assert "Best of 3" in ana.shows("Head start: bo starts on 2.")
        for place, line in SHORT_GAME_MOVES:
            phones[place].move(line)
        assert "Wins in 1 game: ana 1, bo 0." in ana.until(lambda page: page["is_over"])["html"]
        ana.shows("Game 2.")
        table.type("leave ana")
        assert "I am back" in ana.shows("bot:greedy plays for ana")


def test_a_page_says_what_the_table_waits_for():
    with QuickTable("play --players ana --rolls ask") as table:
        assert Phone(table.link).shows("dice at the keyboard")
    with QuickTable(QUARANTA) as table:
        (ana,) = seated_phones(table, 1)
        ana.move("draw")
        ana.move("discard " + re.search(r'data-word="(..)"', ana.page["html"])[1])
        table.type("draw")
        assert ana.shows('<h1 class="long">cy may buy the')


# The keyboard


def test_a_half_typed_line_and_a_question_outlast_a_phones_move():
    terminal = TerminalTable("play --players ana,bo,cy --turns 2 --seed 1", "ana>")
    ana, bo = seated_phones(terminal, 2)
    terminal.wait_for("Waiting for ana>")
    terminal.child.send("lave cy")
    terminal.wait_for_text("ana> lave cy")
    ana.move("s")
    terminal.wait_for("Waiting for bo> lave cy")
    terminal.child.send("\x1b[D" * 6 + "e\r")
    terminal.wait_for("play on for cy? [y/N]")
    bo.move("s")
    terminal.wait_for_text("cy's turn")
    terminal.answer("play on for cy? [y/N]", "y")
    assert ana.shows("plays for cy")
    terminal.answer("Waiting for ana>", "q")
    assert terminal.finish() == 0


def test_a_doubled_enter_does_not_close_the_table():
    terminal = TerminalTable(SHORT_GAME, "ana>")
    terminal.child.sendline("s")
    terminal.answer("bo>", "s\n")
    terminal.wait_for_text("Type y for yes")
    terminal.answer("[y/n]", "join kit")
    terminal.answer("[y/n]", "y")
    terminal.answer("bo>", "q")
    assert terminal.finish() == 0
    wait_until(saves)
    assert len(json.loads(saves()[0].read_bytes())["players"]) == 3
