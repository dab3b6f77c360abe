"""Phones, the keyboard and bots play at one table, with all that a table offers."""

import re

import pytest

from tests.harness import run
from tests.share.tables import (
    SHORT_GAME,
    SHORT_GAME_MOVES,
    Phone,
    QuickTable,
    TerminalTable,
    keyboards_records,
    records,
    seated_phones,
)

pytestmark = pytest.mark.slow

QUARANTA = "arcade quaranta --players ana,bo,cy --seed 1"


def first_card(phone):
    return phone.page["html"].partition('data-word="')[2].partition('"')[0]


def test_a_phone_the_keyboard_and_a_bot_play_the_keyboards_game():
    command = "play --players ana,bo,bot:cautious --turns 1 --seed 1"
    with QuickTable(command) as table:
        (ana,) = seated_phones(table, 1)
        watcher = Phone(table.link)
        ana.move("r 1 4")
        ana.move("s")
        table.wait_for("bo> ")
        assert ana.answer_to("s") == "It is not your move."
        table.type("s")
        assert table.finish() == 0
        assert " wins " in watcher.until(lambda page: page["is_over"])["html"]
    assert records() == keyboards_records(command, ["r 1 4", "s", "s"])


def test_a_phone_takes_a_seat_in_mid_prompt_and_the_host_frees_it():
    with QuickTable(SHORT_GAME) as table:
        table.wait_for("ana> ")
        table.type("free ana")
        table.wait_for("No seat is on a phone.")
        (ana,) = seated_phones(table, 1)
        table.wait_for("Waiting for ana> ")
        table.type("s")
        table.wait_for("ana is on a phone.")
        table.type("free bo")
        table.wait_for("a seat on a phone: ana.")
        ana.move("r")
        table.type("free  ANA")
        ana.until(lambda page: not page["is_yours"])
        assert "only watching" in ana.answer_to("s")
        table.type("s")
        ana.sit("bo").move("s")
        assert table.finish() == 0
    assert records() == keyboards_records(SHORT_GAME, ["r", "s", "s"])


def test_a_seat_is_one_phones_and_a_phone_has_one_seat():
    with QuickTable("play --players ana,bo,bot:cautious --seed 1") as table:
        (ana,) = seated_phones(table, 1)
        other = Phone(table.link)
        for phone, name, refusal in [
            (other, "ANA", 'ana is on another phone. Tap "Not you?" there, or type free ana'),
            (other, "bot:cautious", "Only people can join"),
            (other, "kit=py:bot.py", "Only people can join"),
            (other, "exec:true", "Only people can join"),
            (other, "kit,lu", "one person's name"),
            (other, "\x1b[2J", "control character"),
            (other, " ", "empty"),
            (ana, "bo", "has a seat already"),
        ]:
            assert refusal in phone.send(type="sit", name=name)["notice"]
        assert ana.send(type="sit", name="ana") is None  # A double tap on a name is no fault.
        ana.move("r")


def test_phones_play_on_when_the_hosts_input_has_ended():
    with QuickTable(SHORT_GAME) as table:
        table.keys.close()
        table.wait_for("only phones can move now")
        phones = seated_phones(table, 2)
        for place, line in SHORT_GAME_MOVES:
            phones[place].move(line)
        assert table.finish() == 0


def test_a_phone_keeps_its_seat_through_leave_and_back():
    command = "play --players ana,bo --turns 2 --seed 1"
    with QuickTable(command) as table:
        ana, bo = seated_phones(table, 2)
        table.type("leave ana")
        bo.until(lambda page: page["is_yours"])
        assert "plays for ana" in ana.catch_up(bo)["html"]
        assert ana.undo_step is None
        table.type("back ana")
        ana.until(lambda page: "ana is back" in page["html"])
        for phone in (bo, ana, bo):
            phone.move("s")
        assert table.finish() == 0
    assert records() == keyboards_records(command, ["leave ana", "back ana", "s", "s", "s"])


def test_a_page_takes_back_only_its_own_latest_move_and_the_host_any():
    command = "play --players ana,bo --turns 2 --seed 1"
    with QuickTable(command) as table:
        ana, bo = seated_phones(table, 2)
        assert ana.undo_step is None
        ana.move("s")
        undo_step = ana.undo_step
        bo.catch_up(ana)
        assert bo.undo_step is None
        assert "too late" in bo.answer_to("undo", undo_step)
        assert bo.answer_to("undo")
        assert "too late" in ana.answer_to("s", undo_step)
        ana.tap("undo", undo_step)
        assert "too late" in ana.answer_to("undo", undo_step)
        ana.move("s")
        undo_step = ana.undo_step
        bo.catch_up(ana)
        bo.move("s")
        assert "too late" in ana.answer_to("undo", undo_step)
        table.type("undo")
        for phone in (bo, ana, bo):
            phone.until(lambda page: page["step"].split(".")[1] == "2")
            phone.move("s")
        assert table.finish() == 0
    assert records() == keyboards_records(command, ["s", "undo", "s", "s", "undo", "s", "s", "s"])


def test_a_hint_is_the_keyboards_and_goes_to_its_own_page_only():
    with QuickTable(SHORT_GAME) as table:
        ana, bo = seated_phones(table, 2)
        hint = ana.answer_to("hint")
        assert bo.answer_to("hint") == "It is not your move."
    hint, _, how = hint.partition(" It is picked")
    assert (how, hint in table.screen) == (": tap Re-roll.", False)
    assert hint in run(SHORT_GAME, typed="hint\nq\n").out


def test_a_strict_game_has_no_hint_and_no_undo():
    with QuickTable(f"{SHORT_GAME} --strict") as table:
        (ana,) = seated_phones(table, 1)
        assert ana.answer_to("hint") == "A strict game has no hints."
        ana.move("r")
        assert ana.undo_step is None
        assert "too late" in ana.answer_to("undo", "1.0.undo.1")


def test_the_coach_speaks_on_its_pupils_page():
    with QuickTable("play --players ana,bo --rolls 1,2,3,1,2,4 --coach") as table:
        ana, bo = seated_phones(table, 2)
        ana.move("s")
        assert "on your last move with 1 2 3: better to" in ana.page["html"]
        assert "Undo takes it back." in ana.page["html"]
        assert 'class="coach"' not in bo.catch_up(ana)["html"]


def test_a_hint_past_the_solvers_limit_is_refused_on_the_page():
    with QuickTable("play --players ana,bo --faces 100 --rolls 1,2,3") as table:
        (ana,) = seated_phones(table, 1)
        ana.until(lambda page: page["is_yours"])
        assert "past the solver's limit" in ana.answer_to("hint")


def test_a_page_says_that_the_lowest_wins_and_marks_who_did():
    with QuickTable("play --players ana,bo --variant golf --turns 1 --rolls 4,5,6,1,2,3") as table:
        ana, bo = seated_phones(table, 2)
        ana.move("s")
        assert "lowest wins" in ana.page["html"]
        bo.move("s")
        html = ana.until(lambda page: page["is_over"])["html"]
    assert re.findall(r'marked">\s*<bdi>(.*)</bdi>\s*<small>(.*)</', html) == [("bo", "the winner")]


def test_real_dice_are_typed_by_the_host_and_moves_are_tapped():
    command = "play --players ana --turns 1 --rolls ask"
    with QuickTable(command) as table:
        (ana,) = seated_phones(table, 1)
        assert ana.answer_to("6 6 5") == "It is not your move."
        table.type("2 2 5")
        ana.move("r")
        table.type("6")
        ana.move("s")
        assert table.finish() == 0
    assert records() == keyboards_records(command, ["2 2 5", "r", "6", "s"])


@pytest.mark.parametrize(
    "variant", ["all-or-nothing", "balanced", "jackpot", "ship", "snake-eyes", "three-rolls"]
)
def test_house_rules_give_the_keyboards_record(variant):
    command = f"play --players ana --variant {variant} --turns 3 --seed 2"
    lines = []
    with QuickTable(command) as table:
        (ana,) = seated_phones(table, 1)
        while not ana.until(lambda page: page["is_yours"] or page["is_over"])["is_over"]:
            lines.append("s" if len(lines) % 2 else "r")
            ana.move(lines[-1])
        assert table.finish() == 0
    assert lines
    assert records() == keyboards_records(command, lines)


def test_seats_follow_their_players_through_a_series():
    command = "play --players ana,bo,cy --turns 1 --games 3 --rolls " + ",".join(["1,2,4"] * 9)
    with QuickTable(command) as table:
        phones = seated_phones(table, 3)
        for place in (0, 1, 2, 1, 2, 0, 2, 0, 1):
            phones[place].move("s")
        assert table.finish() == 0
    assert [game["players"][0]["name"] for game in records()] == ["ana", "bo", "cy"]
    assert records() == keyboards_records(command, ["s"] * 9)


def test_a_phone_asks_for_a_rematch_once_however_many_tap():
    terminal = TerminalTable(SHORT_GAME, "ana>")
    ana, bo = phones = seated_phones(terminal, 2)
    watcher = Phone(terminal.link)
    for place, line in SHORT_GAME_MOVES:
        phones[place].move(line)
    last_step = ana.until(lambda page: 'data-line="again"' in page["html"])["step"]
    assert "only watching" in watcher.answer_to("again", last_step)
    ana.tap("again")
    bo.until(lambda page: page["is_yours"])
    assert "too late" in bo.answer_to("again", last_step)
    bo.move("s")
    ana.move("s")
    terminal.wait_for_text("Rematch, with ana")
    terminal.child.sendline("n")
    assert terminal.finish() == 0
    assert [game["number"] for game in records()] == [1, 2]


def test_the_terminal_shows_no_hand_that_is_on_a_phone():
    with QuickTable(QUARANTA) as table:
        table.type("show")
        table.wait_for("Hand: ")
        (ana,) = seated_phones(table, 1)
        table.wait_for("Waiting for ana> ")
        seen = len(table.screen)
        for line in ("show", "sort", "hint", "link"):
            table.type(line)
        table.wait_for(table.link, times=2)
        ana.move("draw")
        table.type("free ana")
        table.wait_for("see your cards", times=2)
    assert "Hand: " not in table.screen[seen:]


def test_a_phone_that_declined_offers_decides_nothing_once_its_seat_is_free():
    with QuickTable(QUARANTA) as table:
        ana, bo, cy = seated_phones(table, 3)
        ana.move("draw")
        ana.move(f"discard {first_card(ana)}")
        bo.move("draw")
        cy.move("pass all")
        table.type("free cy")
        bo.until(lambda page: page["is_yours"])
        bo.move(f"discard {first_card(bo)}")
        table.wait_for("cy is no longer on a phone.")
        table.type("draw")
        ana.move("pass")
        table.type(f"discard {first_card(cy)}")
        ana.move("draw")
        bo.move("pass")
        ana.until(lambda page: page["is_yours"])
        ana.move(f"discard {first_card(ana)}")
        bo.move("draw")
    assert "cy may buy" in table.screen
