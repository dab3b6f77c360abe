"""A shared table in a real process, and two kinds of visitor: a bare socket, and a browser."""

import json
import re
import secrets
import shutil
import subprocess
import threading
from contextlib import contextmanager

from playwright.sync_api import sync_playwright
from websockets.sync.client import connect

from tests.harness import PATIENCE, start_process, wait_until

SHARE = "--share --listen 127.0.0.1:0"
CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")


class SharedTable:
    """`tuple-out COMMAND --share` on 127.0.0.1, with pipes for its keyboard and its screen."""

    def __init__(self, command, *more, pace=0):
        self.process = start_process(
            f"{command} {SHARE} --pace {pace}", *more, stderr=subprocess.STDOUT
        )
        self._output = b""
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()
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


class Phone:
    """This says and hears what a page's script does, without a browser."""

    def __init__(self, link, key=None, **options):
        self.key = key or secrets.token_hex(16)
        address = link.replace("http", "ws", 1) + "socket"
        self.socket = connect(address, proxy=None, close_timeout=0.1, **options).__enter__()
        self.heard = []
        self.page = None
        self.send(type="hello", key=self.key)
        self.until(lambda page: True)

    def send(self, **message):
        self.socket.send(json.dumps(message))

    def hear(self):
        self.heard.append(self.socket.recv(PATIENCE))
        message = json.loads(self.heard[-1])
        if "html" in message:
            self.page = message
        return message

    def until(self, is_wanted):
        """Listen until the page is one that is wanted, and give it."""
        while self.page is None or not is_wanted(self.page):
            self.hear()
        return self.page

    def notice(self):
        while "notice" not in (message := self.hear()):
            continue
        return message

    def sit(self, place):
        self.send(type="sit", place=place)
        self.until(lambda page: "data-place" not in page["html"] and "<bdi>" in page["html"])
        return self

    def tap(self, line, step=None):
        self.send(type="tap", line=line, step=step or self.page["step"])

    def move(self, line):
        """Wait for this seat's turn, make a move, and wait until the page has moved on."""
        step = self.until(lambda page: page["is_yours"])["step"]
        self.tap(line)
        while self.page["step"] == step:
            message = self.hear()
            assert "notice" not in message, message

    def close(self):
        self.socket.close()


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
        page.get_by_role("button", name=name, exact=True).tap()
        page.locator("#seats button").first.wait_for(state="detached")
    return page
