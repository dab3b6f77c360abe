"""The server gives nothing without the token, and refuses whatever is bad or too much."""

import json
import re
import socket
from contextlib import ExitStack
from http.client import HTTPConnection
from types import SimpleNamespace
from urllib.parse import urlsplit

import pytest
from websockets.exceptions import ConnectionClosedError, InvalidStatus

from tests.harness import PATIENCE, home, saves, wait_until
from tests.share.tables import SHORT_GAME, SHORT_GAME_MOVES, Phone, QuickTable, seated_phones
from tuple_out_cli.share import server

pytestmark = pytest.mark.slow

QUARANTA = "arcade quaranta --players ana,bo --seed 1"


def fetch(link, path=None, method="GET", **headers):
    parts = urlsplit(link)
    connection = HTTPConnection(parts.netloc, timeout=PATIENCE)
    connection.request(method, path or parts.path, headers=headers)
    with connection.getresponse() as response:
        response.body = response.read()
    return response


def token_of(link):
    return link.split("/")[-2]


def saved():
    return [path.read_bytes() for path in saves()]


@pytest.fixture
def any_rate(monkeypatch):
    monkeypatch.setattr(server, "MOST_MESSAGES_A_SECOND", 10_000)


# The link


def test_without_the_token_there_is_nothing_to_see():
    with QuickTable(SHORT_GAME) as table:
        token = token_of(table.link)
        assert len(token) == 22  # That is 128 bits in base 64.
        near = f"/{token[:-1]}/", f"/{token}x/", f"/{token.swapcase()}/", f"/other/{token}/"
        for path in ("/", "/page.js", "/socket", "/%ff/", "/%00/", *near):
            response = fetch(table.link, path)
            assert response.status == 404
            assert response.body == b"There is no table here. Ask for the link again.\n"
        with pytest.raises(InvalidStatus, match="404"):
            Phone(table.link.replace(token, "x" * 22))
        assert fetch(table.link).status == 200
        assert fetch(table.link, f"/{token}").headers["Location"] == f"{token}/"


def test_only_the_pages_own_files_are_served_and_all_with_strict_headers():
    with QuickTable(SHORT_GAME) as table:
        assert fetch(table.link, method="POST").status == 405
        statuses = {"": 200, "page.js": 200, "page.css": 200, "socket": 400}
        statuses |= dict.fromkeys(["server.py", "table.html", "../page.js", "..%2fpage.js"], 404)
        for name, status in statuses.items():
            response = fetch(table.link + name)
            assert response.status == status
            assert response.headers["Referrer-Policy"] == "no-referrer"
            assert response.headers["Cache-Control"] == "no-store"
            policy = response.headers["Content-Security-Policy"]
            assert {"default-src 'none'", "script-src 'self'"} <= set(policy.split("; "))
            assert "unsafe" not in policy


def test_no_token_or_key_is_in_a_record_a_save_or_a_log(caplog):
    def files_that_hold(secret):
        files = [path for path in home().rglob("*") if path.is_file()]
        return [path.parent.name for path in files if secret.encode() in path.read_bytes()]

    caplog.set_level("DEBUG", logger="aiohttp")
    with QuickTable(SHORT_GAME) as table:
        token = token_of(table.link)
        phones = seated_phones(table, 2)
        assert files_that_hold(token) == ["links"]
        assert (home() / "links").stat().st_mode & 0o077 == 0
        assert files_that_hold(phones[0].key) == []
        assert fetch(table.link, method="BAD(").status == 400
        for place, line in SHORT_GAME_MOVES:
            phones[place].move(line)
        assert table.finish() == 0
    assert files_that_hold(token) == []
    assert table.screen.count(token) == 1
    assert not [record for record in caplog.records if record.name.startswith("aiohttp")]


def test_another_origin_cannot_join():
    with QuickTable(SHORT_GAME) as table:
        own = f"http://{urlsplit(table.link).netloc}"
        for origin in ("https://other.example", "null", "http://127.0.0.1", f"{own}.example"):
            with pytest.raises(InvalidStatus, match="403"):
                Phone(table.link, origin=origin)
        assert fetch(f"{table.link}socket", Host="[odd", Origin="null").status == 403
        Phone(table.link, origin=own).sit(0).move("r")


@pytest.mark.parametrize("passed_on", ["", "/games/dice"])
def test_a_link_with_a_path_works_whether_or_not_the_proxy_strips_it(passed_on):
    with QuickTable(SHORT_GAME, "--link", "https://Dice.example:443/games/dice/") as table:
        assert re.fullmatch(r"https://Dice\.example:443/games/dice/[\w-]{22}/", table.link)
        table.wait_for("ana> ")
        address = re.search(r"127\.0\.0\.1:\d+", table.screen)[0]
        behind_proxy = f"http://{address}{passed_on}/{token_of(table.link)}/"
        assert fetch(behind_proxy).status == 200
        Phone(behind_proxy, origin="https://dice.example").sit(0).move("r")


def test_names_stay_text():
    with QuickTable("play --seed 1 --players <i>x</i>,a&b") as table:
        html = Phone(table.link).page["html"]
    assert "&lt;i&gt;x" in html
    assert "<i>x" not in html


# Messages


@pytest.mark.parametrize(("command", "move"), [(SHORT_GAME, "r"), (QUARANTA, "draw")])
def test_a_tap_is_only_ever_a_move(command, move, any_rate):
    lines = ["quit", "q", "/quit", "leave", "leave bo", "back", "free bo", "link", "show", "again"]
    lines += ["py:bot.py", "exec:true", "bot:sharp", "--records other.jsonl", "../records.jsonl"]
    lines += ["", " ", "\0", "\x1b[2J", "s\nquit", "{}", "{{ 7 * 7 }}", "🎲", "\u202e", "[/red]"]
    for verb in ("r", "discard", "lay", "add", "add 7d", "add *", "swap 7d", "lay *=", "lay 7d /"):
        lines += [f"{verb} {odd}" for odd in ("9" * 4000, "-1", "²", "٣", "1e9", "*=", "* " * 900)]
    with QuickTable(command) as table:
        ana, _ = seated_phones(table, 2)
        ana.move(move)
        table.wait_for("Waiting for ana> ", times=3)
        before = saved(), table.screen
        for line in lines:
            ana.tap(line)
            assert ana.hear().get("is_refusal"), line
        assert (saved(), table.screen) == before


def test_an_odd_message_is_refused_and_changes_nothing(any_rate):
    with QuickTable(SHORT_GAME) as table:
        (ana,) = seated_phones(table, 1)
        tap = {"type": "tap", "line": "s", "step": ana.page["step"]}
        unreadable = ["", "s", "null", "[]", "{}", "[" * 4000, json.dumps(tap)[:-1]]
        for change in ({"line": "\ud800"}, {"line": 1}, {"step": None}, {"seat": 1}, {"type": "x"}):
            unreadable.append(json.dumps(tap | change))
        for place in ("1.5", "1e999", "NaN", "true", '"1"'):
            unreadable.append(f'{{"type": "sit", "place": {place}}}')
        refusals = dict.fromkeys(unreadable, "cannot be read")
        refusals[json.dumps({"type": "sit", "place": 10**4000})] = "seat"
        refusals[json.dumps({"type": "hello", "key": "0" * 32})] = "only once"
        refusals[json.dumps(tap).encode()] = "must be text"
        refusals[json.dumps(tap).ljust(4097)] = "4,096 bytes at most"
        before = saved()
        for message, refusal in refusals.items():
            ana.socket.send(message)
            assert refusal in ana.hear()["notice"], message
        assert saved() == before
        ana.socket.send(json.dumps(tap).ljust(4096))
        ana.until(lambda page: not page["is_yours"])


@pytest.mark.parametrize(("message", "code"), [(b"x" * 70_000, 1009), (b"\xed\xa0\x80", 1007)])
def test_a_frame_that_cannot_be_taken_in_closes_only_its_socket(message, code):
    with QuickTable(SHORT_GAME) as table:
        (ana,) = seated_phones(table, 1)
        second_tab = Phone(table.link, ana.key)
        second_tab.socket.send(message, text=True)
        with pytest.raises(ConnectionClosedError, match=str(code)):
            second_tab.until(lambda page: False)
        ana.move("r")


def test_too_many_messages_are_refused_and_then_the_socket_is_closed(monkeypatch):
    monkeypatch.setattr(server, "time", SimpleNamespace(monotonic=lambda: 0.0))
    with QuickTable(SHORT_GAME) as table:
        (ana,) = seated_phones(table, 1)  # This took two messages.
        for _ in range(28):
            ana.send(type="beat")
            assert ana.hear() == {}
        before = saved()
        for _ in range(30):
            assert ana.answer_to("s") == "Too fast: 30 taps a second at most."
        ana.tap("s")
        with pytest.raises(ConnectionClosedError, match="Too fast"):
            ana.hear()
        assert saved() == before
        Phone(table.link, ana.key).move("s")


# Connections


def test_the_129th_connection_is_told_that_the_table_is_full(monkeypatch):
    monkeypatch.setattr(server, "_SECONDS_TO_BECOME_A_SOCKET", PATIENCE)
    with QuickTable(SHORT_GAME) as table:
        (ana,) = seated_phones(table, 1)
        address = ("127.0.0.1", urlsplit(table.link).port)
        with ExitStack() as crowd:
            for _ in range(126):
                crowd.enter_context(socket.create_connection(address))
            last = Phone(table.link)
            response = fetch(table.link)
            assert response.status == 503
            assert b"128 connections" in response.body
            ana.move("r")
            last.catch_up(ana)
        wait_until(lambda: fetch(table.link).status == 200)


def test_a_connection_that_says_nothing_is_dropped(monkeypatch):
    with QuickTable(SHORT_GAME) as table:
        (ana,) = seated_phones(table, 1)
        monkeypatch.setattr(server, "_SECONDS_TO_BECOME_A_SOCKET", 0)
        address = ("127.0.0.1", urlsplit(table.link).port)
        with socket.create_connection(address, PATIENCE) as silent:
            assert silent.recv(1) == b""
        ana.move("r")
