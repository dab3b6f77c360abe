"""No move is lost or made twice, whatever happens to a page, the network or the host."""

import json
import queue
import signal
import socket
import threading
from contextlib import suppress
from http.client import HTTPConnection
from types import SimpleNamespace

import pytest

from tests.harness import home, run, saves, wait_until
from tests.share.tables import (
    SHORT_GAME,
    SHORT_GAME_MOVES,
    Phone,
    QuickTable,
    SharedTable,
    TerminalTable,
    keyboards_records,
    post,
    records,
    seated_phones,
)
from tuple_out_cli.share import host, server

pytestmark = pytest.mark.slow

RESUME = "play --resume"


def saved_moves():
    (path,) = saves()
    return json.loads(path.read_bytes())["moves"]


def short_games_records():
    return keyboards_records(SHORT_GAME, [line for _, line in SHORT_GAME_MOVES])


# A page


def test_a_reload_and_a_second_tab_have_the_same_seat():
    with QuickTable(SHORT_GAME) as table:
        ana, bo = seated_phones(table, 2)
        ana.move("r")
        ana.close()
        reloaded = Phone(table.link, ana.key)
        assert reloaded.page == ana.page
        second_tab = Phone(table.link, ana.key)
        second_tab.move("s")
        assert reloaded.catch_up(second_tab) == second_tab.page
        bo.move("s")
        assert table.finish() == 0
    assert records() == short_games_records()


def test_the_terminal_says_who_drops_out_and_who_is_back(monkeypatch):
    monkeypatch.setattr(server, "_SECONDS_FOR_A_RELOAD", 0.5)
    with QuickTable(SHORT_GAME) as table:
        (ana,) = seated_phones(table, 1)
        table.wait_for("ana has joined on a phone.")
        Phone(table.link, ana.key).close()  # The first tab is still open.
        ana.move("r")
        assert "dropped out" not in table.screen
        ana.close()
        table.wait_for("ana's phone has dropped out.")
        assert Phone(table.link).shows("phone has dropped out.")
        assert Phone(table.link, ana.key).page["is_yours"]
        table.wait_for("ana's phone is back.")


def test_a_double_tap_and_a_stale_tap_count_once():
    with QuickTable(SHORT_GAME) as table:
        ana, bo = seated_phones(table, 2)
        first_step = ana.page["step"]
        ana.move("r")
        assert "too late" in ana.answer_to("r", first_step)
        assert "too late" in ana.answer_to("s", first_step)
        assert len(saved_moves()) == 1
        ana.move("s")
        bo.move("s")
        assert table.finish() == 0
    assert records() == short_games_records()


def test_a_tap_from_before_an_undo_is_stale():
    with QuickTable(SHORT_GAME) as table:
        (ana,) = seated_phones(table, 1)
        first_step = ana.page["step"]
        ana.move("r")
        table.type("undo")
        ana.until(lambda page: "taken back" in page["html"])
        assert "too late" in ana.answer_to("r", first_step)
    with QuickTable(RESUME) as table:
        assert "too late" in Phone(table.link, ana.key).answer_to("r", first_step)
    assert saved_moves() == []


def test_a_tap_on_real_dice_that_were_taken_back_is_stale_after_a_resume():
    with QuickTable("play --players ana --rolls ask") as table:
        (ana,) = seated_phones(table, 1)
        table.type("6 6 5")
        mistyped_step = ana.until(lambda page: page["is_yours"])["step"]
        table.type("undo")
        table.type("1 2 3")
    with QuickTable(RESUME) as table:
        ana = Phone(table.link, ana.key)
        assert "too late" in ana.answer_to("s", mistyped_step)


def test_no_tap_waits_for_a_pause_and_an_undo_comes_before_the_bots_win():
    """Each pause here would last a minute, and the bot's first roll would win."""
    command = "play --players ana,bot:cautious --target 12 --rolls 1,2,4,4,5,6"
    with QuickTable(command, pace=60) as table:
        (ana,) = seated_phones(table, 1)
        ana.move("s")
        assert ana.answer_to("hint") == "It is not your move."
        assert ana.tap("undo", ana.undo_step) is None
        ana.until(lambda page: page["is_yours"])
        table.wait_for("Taken back: ana's stop.")
    assert saved_moves() == []


def test_a_page_that_stops_reading_holds_up_nobody_and_gets_no_backlog():
    pages = [{"html": "x" * 150_000, "step": step} for step in range(8)]
    token = "t" * 22
    table = server.Server(token, "http://127.0.0.1", {}, queue.Queue())
    message = json.dumps({"type": "watch", "key": "0" * 32, "seen": ""})
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 2**14)
        link = f"http://127.0.0.1:{listener.getsockname()[1]}/{token}/"
        table.publish({}, pages[0], token)
        table.start(listener)
        try:
            asleep = HTTPConnection(*listener.getsockname())
            asleep.request("POST", f"/{token}/table", message, {"Content-Type": "application/json"})
            awake = Phone(link)
            for page in pages:
                table.publish({}, page, token)
                assert awake.until(lambda shown, page=page: shown["step"] == page["step"]) == page
            asleep.getresponse().read()
            assert json.loads(post(link, message, asleep)[1])["page"] == pages[-1]
        finally:
            table.stop()


# The host


def tap_unheard(phone, line):
    def tap():
        with suppress(OSError):
            phone.tap(line)

    threading.Thread(target=tap, daemon=True).start()


def test_the_host_is_killed_at_every_step_of_a_game():
    """Before each move the host dies with the tap unread, and after it with the answer unheard."""
    with SharedTable(SHORT_GAME) as table:
        link = table.link
        keys = [phone.key for phone in seated_phones(table, 2)]
    answered_step = None
    for made, (place, line) in enumerate(SHORT_GAME_MOVES):
        with SharedTable(RESUME) as table:
            assert table.link == link
            phone = Phone(link, keys[place])
            page = phone.until(lambda page: page["is_yours"])
            if answered_step:  # The last tap comes again, because its phone never heard the answer.
                assert "too late" in phone.answer_to(line, answered_step)
            table.process.send_signal(signal.SIGSTOP)
            tap_unheard(phone, line)
        assert len(saved_moves()) == made
        with SharedTable(RESUME) as table:
            phone = Phone(link, keys[place])
            assert phone.page == page
            tap_unheard(phone, line)
            answered_step = page["step"]
            if made + 1 < len(SHORT_GAME_MOVES):
                wait_until(lambda made=made: len(saved_moves()) > made)
            else:
                assert table.finish() == 0
    assert records() == short_games_records()
    assert saves() == []


def test_a_game_from_the_keyboard_keeps_the_link_that_it_is_resumed_with():
    assert run(SHORT_GAME, typed="r\nq\n").code == 0
    with SharedTable(RESUME) as killed:
        (ana,) = seated_phones(killed, 1)
    with QuickTable(RESUME) as table:
        assert table.link == killed.link
        assert Phone(table.link, ana.key).page["is_yours"]


def test_quitting_closes_the_pages_and_says_how_to_open_them_again():
    with QuickTable(SHORT_GAME) as table:
        (ana,) = seated_phones(table, 1)
        table.type("quit")
        assert table.finish() == 0
        assert ana.until(lambda page: page["is_closed"])
    assert "--share" in table.screen.splitlines()[-1]


def test_a_resumed_series_shows_no_page_before_it_has_caught_up():
    with QuickTable(f"{SHORT_GAME} --best-of 3") as table:
        phones = seated_phones(table, 2)
        for place, line in [*SHORT_GAME_MOVES, (1, "s")]:
            phones[place].move(line)
        page = phones[0].catch_up(phones[1])
    with QuickTable(RESUME, pace=0.05) as table:
        first_step = Phone(table.link, phones[0].key).page["step"]
    number, take_backs, steps = first_step.split(".")
    assert page["step"].startswith(f"{number}.{take_backs}.")
    assert int(steps) >= 2  # Bo's roll and his stop were saved.


def test_a_lost_link_is_told_of_and_the_game_goes_on():
    with QuickTable(SHORT_GAME) as first:
        (ana,) = seated_phones(first, 1)
        ana.move("r")
    (door,) = (home() / "links").glob("*.json")
    door.write_bytes(b"\xff{")
    with QuickTable(RESUME) as table:
        assert "link is lost" in table.screen
        assert table.link != first.link
        assert Phone(table.link).sit("ana").page["step"] == ana.page["step"]


@pytest.mark.parametrize(
    ("ending", "codes"), [("ctrl-c", [130]), ("ctrl-d", [1]), ("term", [143]), ("close", [1, 129])]
)
def test_the_host_ends_cleanly_while_phones_are_connected(ending, codes, tmp_path):
    errors = tmp_path / "errors"
    terminal = TerminalTable(SHORT_GAME, "ana>", shell=f'exec "$@" 2>{errors}')
    (ana,) = seated_phones(terminal, 1)
    ana.move("r")
    terminal.wait_for_text("re-rolls")
    terminal.wait_for("Waiting for ana>")
    if ending == "close":
        terminal.child.ptyproc.fileobj.close()
        code = terminal.child.wait()
    else:
        if ending == "term":
            terminal.child.kill(signal.SIGTERM)
        else:
            terminal.child.sendcontrol(ending[-1])
        code = terminal.finish()
    assert code in codes
    assert "Traceback" not in errors.read_text()
    assert "Exception" not in errors.read_text()
    assert ana.until(lambda page: page["is_closed"])
    assert len(saved_moves()) == 1


@pytest.mark.parametrize("has_visitor", [False, True])
def test_a_word_about_firewalls_comes_only_if_no_phone_has(has_visitor, monkeypatch):
    with QuickTable(SHORT_GAME) as table:
        if has_visitor:
            Phone(table.link)
        monkeypatch.setattr(host, "time", SimpleNamespace(monotonic=lambda: float("inf")))
        table.type("r")
        table.wait_for("ana> ", times=2)
    assert table.screen.count("firewall") == (0 if has_visitor else 1)
