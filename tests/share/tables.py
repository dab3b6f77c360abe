"""A shared table, in a real process or on a thread, and its visitors: a client and a browser."""

import io
import json
import os
import queue
import re
import secrets
import shutil
import socket
import subprocess
import sys
import threading
from contextlib import ExitStack, contextmanager, suppress
from http.client import HTTPConnection, HTTPException
from unittest import mock
from urllib.parse import urlsplit

from playwright.sync_api import sync_playwright

from tests.harness import PATIENCE, Pty, logged, new_home, run, start_process, timeless, wait_until
from tuple_out_cli.cli import app

SHARE = "--share --listen 127.0.0.1:0"
_BROWSERS = (
    "chromium-headless-shell",
    "chromium",
    "chromium-browser",
)  # The first is the quickest.
CHROMIUM = next(filter(None, map(shutil.which, _BROWSERS)), None)
# Ana re-rolls 1 4 5 and stops on 9, and Bo stops on 5.
SHORT_GAME = "play --players ana,bo --turns 1 --seed 1"
SHORT_GAME_MOVES = [(0, "r"), (0, "s"), (1, "s")]  # Each is a place, and its line.


class SharedTable:
    """`tuple-out COMMAND --share` on 127.0.0.1, with pipes for its keyboard and its screen."""

    def __init__(self, command, *more, pace=0):
        self.process = start_process(
            f"{command} {SHARE} --pace {pace}", *more, stderr=subprocess.STDOUT
        )
        self._output = b""
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()
        self._find_link()

    def _find_link(self):
        self.wait_for("Join on a phone: ")
        wait_until(lambda: re.search(r"phone: (\S+)\n", self.screen))
        self.link = re.search(r"phone: (\S+)\n", self.screen)[1]

    def _read(self):
        while data := self.process.stdout.read1():
            self._output += data

    @property
    def screen(self):
        return self._output.decode(errors="replace")

    def wait_for(self, words, times=1):
        wait_until(lambda: self.screen.count(words) >= times or not self._reader.is_alive())
        assert self.screen.count(words) >= times, self.screen

    def type(self, line):
        self.process.stdin.write(f"{line}\n".encode())
        self.process.stdin.flush()

    def finish(self):
        """Wait for the end, and give the exit code."""
        self._reader.join(PATIENCE)
        return self.process.wait()

    def kill(self):
        self.process.kill()
        self.finish()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.kill()
        self.process.stdin.close()
        self.process.stdout.close()


class QuickTable(SharedTable):
    """The same on a thread of this process. It cannot be killed, so it is told to quit."""

    def __init__(self, command, *more, pace=0):
        reading_end, writing_end = os.pipe()
        self._stdin = os.fdopen(reading_end, encoding="utf-8")
        self.keys = os.fdopen(writing_end, "w", encoding="utf-8")
        self._stdout = io.TextIOWrapper(io.BytesIO(), "utf-8", write_through=True)
        self._code = None
        argv = ["-m", *f"{command} {SHARE} --pace {pace}".split(), *map(str, more)]
        streams = {"stdin": self._stdin, "stdout": self._stdout, "stderr": self._stdout}
        self._patches = ExitStack()
        self._patches.enter_context(mock.patch.multiple(sys, argv=argv, **streams))
        self._patches.enter_context(
            mock.patch("signal.signal")
        )  # Only the main thread may call it.
        self._reader = threading.Thread(target=self._run, daemon=True)
        self._reader.start()
        try:
            self._find_link()
        except AssertionError:
            self.__exit__()
            raise

    def _run(self):
        self._code = app.run()

    @property
    def screen(self):
        return self._stdout.buffer.getvalue().decode()

    def type(self, line):
        print(line, file=self.keys, flush=True)

    def finish(self):
        self._reader.join(PATIENCE)
        assert not self._reader.is_alive(), self.screen
        return self._code

    def __exit__(self, *_):
        with self._patches, self._stdin:
            if not self.keys.closed:
                self.type("quit")
                self.keys.close()
            code = self.finish()
            for thread in threading.enumerate():
                if "_read_one" in thread.name:  # It must not outlive its pipe's number.
                    thread.join(PATIENCE)
        assert code is not None, self.screen


def post(link, body, connection=None, **headers):
    """Send one message to a table, and give the status and the bytes of the answer."""
    parts = urlsplit(link)
    own = connection or HTTPConnection(parts.netloc, timeout=PATIENCE)
    own.request("POST", f"{parts.path}table", body, {"Content-Type": "application/json"} | headers)
    with own.getresponse() as response:
        answer = response.status, response.read()
    if connection is None:
        own.close()
    return answer


class Phone:
    """This says and hears what a page's script does, without a browser."""

    def __init__(self, link, key=None, **headers):
        self.link = link
        self.key = key or secrets.token_hex(16)
        self.heard = []
        self.page = None
        self._headers = headers
        self._pages = queue.Queue()
        self._connection = HTTPConnection(urlsplit(link).netloc, timeout=PATIENCE)
        threading.Thread(target=self._watch, daemon=True).start()
        self.until(lambda page: True)

    def _watch(self):
        seen = ""
        with suppress(OSError, HTTPException, ValueError):
            while True:
                message = json.dumps({"type": "watch", "key": self.key, "seen": seen})
                status, body = post(self.link, message, self._connection, **self._headers)
                if status != 204:
                    seen = json.loads(body).get("tag")
                    self._pages.put(body)
                if seen is None:
                    break
        self._connection.close()
        self._pages.put(None)

    def send(self, **message):
        """Give the notice that answers a wish, if any does."""
        _, body = post(self.link, json.dumps(message | {"key": self.key}), **self._headers)
        self.heard.append(body)
        return json.loads(body) if body else None

    def until(self, is_wanted):
        """Listen until the page is one that is wanted, and give it."""
        while self.page is None or not is_wanted(self.page):
            body = self._pages.get(timeout=PATIENCE)
            assert body, f"The table has gone. The page was: {self.page}"
            self.heard.append(body)
            self.page = json.loads(body)["page"]
        return self.page

    def shows(self, words):
        return self.until(lambda page: words in page["html"])["html"]

    def sit(self, name):
        assert self.send(type="sit", name=name, is_sure=True) is None
        self.shows("data-stand")
        return self

    def tap(self, line, step=None):
        return self.send(type="tap", line=line, step=step or self.page["step"])

    def move(self, line):
        """Wait for this seat's turn, make a move, and wait until the page has moved on."""
        step = self.until(lambda page: page.get("is_yours"))["step"]
        assert self.tap(line) is None
        self.until(lambda page: page["step"] != step)

    def answer_to(self, line, step=None):
        """Tap, and give the words of the hint or the refusal that comes back."""
        return self.tap(line, step)["notice"]

    def catch_up(self, other):
        """Listen until this page stands at the same step as another phone's."""
        return self.until(lambda page: page["step"] == other.page["step"])

    @property
    def undo_step(self):
        """Give the step that the page's Undo button names, if it has one."""
        found = re.search(r'data-step="([^"]+)"', self.page["html"])
        return found and found[1]

    def close(self):
        wait_until(lambda: self._connection.sock)
        self._connection.sock.shutdown(socket.SHUT_RDWR)


def seated_phones(table, count):
    """Give a phone to each of the first so many of ana, bo and cy."""
    return [Phone(table.link).sit(name) for name in ("ana", "bo", "cy")[:count]]


class TerminalTable(Pty):
    """`tuple-out COMMAND --share` on 127.0.0.1, on a terminal."""

    def __init__(self, command, prompt, pace=0, **options):
        super().__init__(f"{command} {SHARE} --pace {pace}", **options)
        self.wait_for(prompt)
        self.link = self.text.partition("Join on a phone: ")[2].split()[0]


def keyboards_records(command, lines):
    """Give the records of the same command and moves at a keyboard, with no table shared."""
    with new_home():
        typed = "".join(f"{line}\n" for line in lines)
        ran = run(command, typed=typed)
        assert ran.code == 0, ran.err
        return records()


def records():
    """Give the games on record, without what differs each time."""
    games = [timeless(record) for record in logged()]
    for game in games:
        game.get("match", {}).pop("id", None)
    return games


@contextmanager
def chromium():
    assert CHROMIUM, "There is no chromium on the PATH."
    with sync_playwright() as playwright:
        # No name is looked up, so the browser can reach nothing but 127.0.0.1.
        only_loopback = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        flags = [only_loopback, "--no-proxy-server"]
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=flags)
        yield browser
        browser.close()


def open_page(browser, link, name=None, size=(390, 844), **options):
    """Open the link as a new phone would, and take the seat of that name."""
    viewport = {"width": size[0], "height": size[1]}
    page = browser.new_context(viewport=viewport, has_touch=True, **options).new_page()
    page.goto(link)
    if name:
        sit_down(page, name)
    return page


def sit_down(page, name):
    page.locator("#seats button", has=page.get_by_text(name, exact=True)).tap()
    page.locator("[data-sure], [data-stand]").wait_for()
    if page.locator("[data-sure]").count():
        page.locator("[data-sure]").tap()
    page.locator("[data-stand]").wait_for()
