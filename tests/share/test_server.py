"""The server gives nothing without the token, and refuses whatever is bad or too much."""

import json
import re
import socket
from contextlib import ExitStack
from http.client import HTTPConnection
from types import SimpleNamespace
from urllib.parse import urlsplit

import pytest

from tests.harness import PATIENCE, home, saves, wait_until
from tests.share.tables import SHORT_GAME, SHORT_GAME_MOVES, Phone, QuickTable, post, seated_phones
from tuple_out_cli.share import server

pytestmark = pytest.mark.slow

QUARANTA = "arcade quaranta --players ana,bo --seed 1"
WATCH = json.dumps({"type": "watch", "key": "0" * 32, "seen": ""})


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
    monkeypatch.setattr(server, "MOST_TAPS_A_SECOND", 10_000)


# The link


def test_without_the_token_there_is_nothing_to_see():
    with QuickTable(SHORT_GAME) as table:
        token = token_of(table.link)
        assert len(token) == 22  # That is 128 bits in base 64.
        near = f"/{token[:-1]}/", f"/{token}x/", f"/{token.swapcase()}/", f"/other/{token}/"
        for path in ("/", "/page.js", "/table", "/%ff/", "/%00/", *near):
            response = fetch(table.link, path)
            assert response.status == 404
            assert b"This link has run out" in response.body
            assert b"viewport" in response.body
        assert post(table.link.replace(token, "x" * 22), WATCH)[0] == 404
        assert fetch(table.link).status == 200
        assert fetch(table.link, f"/{token}").headers["Location"] == f"{token}/"


def test_only_the_pages_own_files_are_served_and_all_with_strict_headers():
    with QuickTable(SHORT_GAME) as table:
        assert fetch(table.link, method="POST").status == 405
        statuses = {"": 200, "page.js": 200, "page.css": 200, "quaranta.css": 200, "table": 400}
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
    assert files_that_hold(token) == ["links"]
    assert table.screen.count(token) == 1
    assert not [record for record in caplog.records if record.name.startswith("aiohttp")]


def test_another_origin_cannot_join():
    with QuickTable(SHORT_GAME) as table:
        own = f"http://{urlsplit(table.link).netloc}"
        for origin in ("https://other.example", "null", "http://127.0.0.1", f"{own}.example"):
            assert post(table.link, WATCH, Origin=origin)[0] == 403
        assert post(table.link, WATCH, Host="[odd", Origin="null")[0] == 403
        assert post(table.link, WATCH, **{"Content-Type": "text/plain"})[0] == 400  # A form's type.
        Phone(table.link, Origin=own).sit("ana").move("r")


@pytest.mark.parametrize("passed_on", ["", "/games/dice"])
def test_a_link_with_a_path_works_whether_or_not_the_proxy_strips_it(passed_on):
    with QuickTable(SHORT_GAME, "--link", "https://Dice.example:443/games/dice/") as table:
        assert re.fullmatch(r"https://Dice\.example:443/games/dice/[\w-]{22}/", table.link)
        table.wait_for("ana> ")
        address = re.search(r"127\.0\.0\.1:\d+", table.screen)[0]
        behind_proxy = f"http://{address}{passed_on}/{token_of(table.link)}/"
        assert fetch(behind_proxy).status == 200
        Phone(behind_proxy, Origin="https://dice.example").sit("ana").move("r")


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
            assert ana.tap(line)["is_refusal"], line
        assert (saved(), table.screen) == before


def test_an_odd_message_is_refused_and_changes_nothing(any_rate):
    with QuickTable(SHORT_GAME) as table:
        (ana,) = seated_phones(table, 1)
        tap = {"type": "tap", "key": ana.key, "line": "s", "step": ana.page["step"]}
        unreadable = [
            "",
            "s",
            "null",
            "[]",
            "{}",
            "[" * 4000,
            json.dumps(tap)[:-1],
            b"\xed\xa0\x80",
        ]
        for change in ({"line": "\ud800"}, {"line": 1}, {"step": None}, {"seat": 1}, {"key": "x"}):
            unreadable.append(json.dumps(tap | change))
        refusals = dict.fromkeys(unreadable, "cannot be read")
        refusals[json.dumps(tap | {"key": "0" * 32})] = "only watching"
        refusals[json.dumps(tap).ljust(4097)] = "4,096 bytes at most"
        refusals["x" * 70_000] = "4,096 bytes at most"
        refusals[iter([json.dumps(tap).encode()])] = "has a length"
        before = saved()
        for message, refusal in refusals.items():
            assert refusal in json.loads(post(table.link, message)[1])["notice"], message
        assert saved() == before

        assert post(table.link, json.dumps(tap).ljust(4096)) == (204, b"")
        ana.until(lambda page: not page["is_yours"])


def test_too_many_taps_are_refused(monkeypatch):
    monkeypatch.setattr(server, "time", SimpleNamespace(monotonic=lambda: 0.0))
    with QuickTable(SHORT_GAME) as table:
        ana, bo = seated_phones(table, 2)  # Sitting down was the first tap.
        for _ in range(29):
            assert "too late" in ana.answer_to("s", "old")
        before = saved()
        assert ana.answer_to("s") == "Too fast: 30 taps a second at most."
        assert saved() == before
        assert bo.answer_to("s") == "It is not your move."


def test_a_request_for_a_page_is_held_until_there_is_one_or_its_time_is_up(monkeypatch):
    with QuickTable(SHORT_GAME) as table:
        table.wait_for("ana> ")
        tag = json.loads(post(table.link, WATCH)[1])["tag"]
        monkeypatch.setattr(server, "_SECONDS_HELD", 0.05)
        assert post(table.link, json.dumps(json.loads(WATCH) | {"seen": tag})) == (204, b"")


# Connections


def test_a_connection_past_the_limit_is_told_that_the_table_is_full(monkeypatch):
    monkeypatch.setattr(server, "_SECONDS_OF_SILENCE", PATIENCE)
    with QuickTable(SHORT_GAME) as table:
        watcher = Phone(table.link)
        address = ("127.0.0.1", urlsplit(table.link).port)
        with ExitStack() as crowd:
            for _ in range(255):
                crowd.enter_context(socket.create_connection(address))
            response = fetch(table.link)
            assert response.status == 503
            assert b"256 connections" in response.body
            table.type("s")
            watcher.shows("ana stops")
        wait_until(lambda: fetch(table.link).status == 200)


def test_a_connection_that_says_nothing_is_dropped(monkeypatch):
    with QuickTable(SHORT_GAME) as table:
        monkeypatch.setattr(server, "_SECONDS_OF_SILENCE", 0)
        address = ("127.0.0.1", urlsplit(table.link).port)
        with socket.create_connection(address, PATIENCE) as silent:
            assert silent.recv(1) == b""
        # The phone comes only now, since no patience at all would cut its messages off too.
        monkeypatch.setattr(server, "_SECONDS_OF_SILENCE", PATIENCE)
        (ana,) = seated_phones(table, 1)
        ana.move("r")
