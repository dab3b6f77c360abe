"""Three ways to run the program: in this process, as a real process, and on a real terminal."""

import gc
import io
import json
import os
import select
import signal
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from unittest import mock

import pexpect
import pyte

from tuple_out_cli.__main__ import main
from tuple_out_cli.core.signals import stop_signals

PROGRAM = [sys.executable, "-m", "tuple_out_cli"]
ROOT = Path(__file__).parent.parent
PATIENCE = 120  # seconds; only ever reached when something hangs


@dataclass
class Ran:
    code: int
    out: str
    err: str

    @property
    def json(self):
        assert self.code == 0, self.err
        return json.loads(self.out)

    @property
    def lines(self):
        assert self.code == 0, self.err
        return [json.loads(line) for line in self.out.split("\n") if line]


def _words(command, more):
    return [*command.split(), *map(str, more)]


@contextmanager
def _process_settings_kept():
    """The program sets up a process that it takes for its own, and this one is the tests'."""
    handlers = {number: signal.getsignal(number) for number in stop_signals()}
    thresholds = gc.get_threshold()
    try:
        yield
    finally:
        gc.unfreeze()
        gc.set_threshold(*thresholds)
        for number, handler in handlers.items():
            signal.signal(number, handler)


def run(command, *more, typed=""):
    """Run `tuple-out COMMAND MORE...` in this process. Only `command` is split at spaces."""
    data = typed if isinstance(typed, bytes) else typed.encode()
    stdin, stdout, stderr = (io.TextIOWrapper(io.BytesIO(d), "utf-8") for d in (data, b"", b""))
    argv = ["-m", *_words(command, more)]
    streams = {"stdin": stdin, "stdout": stdout, "stderr": stderr}
    with mock.patch.multiple(sys, argv=argv, **streams), _process_settings_kept():
        try:
            main()
        except SystemExit as stop:
            code = stop.code
    return Ran(code, stdout.buffer.getvalue().decode(), stderr.buffer.getvalue().decode())


def run_process(command, *more, typed="", env=None, **options):
    done = subprocess.run(
        [*PROGRAM, *_words(command, more)],
        input=typed.encode(),
        capture_output=True,
        env=os.environ | (env or {}),
        timeout=PATIENCE,
        **options,
    )
    return Ran(
        done.returncode, *(data.decode(errors="replace") for data in (done.stdout, done.stderr))
    )


def start_process(command, *more, **options):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    program = subprocess.Popen([*PROGRAM, *_words(command, more)], **pipes | options)
    watchdog = threading.Timer(PATIENCE, program.kill)  # a hang must fail its test, not stall all
    watchdog.daemon = True
    watchdog.start()
    return program


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.01)


def home():
    return Path(os.environ["TUPLE_OUT_HOME"])


@contextmanager
def new_home():
    """For a property test, each of whose cases needs a folder of its own."""
    with (
        tempfile.TemporaryDirectory() as folder,
        mock.patch.dict(os.environ, TUPLE_OUT_HOME=folder),
    ):
        yield Path(folder)


def logged():
    """The games in the records file, read without the program's own reader."""
    path = home() / "records.jsonl"
    return [json.loads(line) for line in path.read_bytes().splitlines()] if path.exists() else []


def saves():
    return sorted((home() / "saves").glob("*.json"))


def timeless(record):
    """A record without the two keys that differ each time."""
    return {key: value for key, value in record.items() if key not in ("id", "time")}


class Pty:
    """The program on a pseudo-terminal, and the screen that a person would see."""

    def __init__(self, command, *more, columns=80, rows=500, env=None, shell=None):
        """`shell` is a line for sh, in which "$@" is the program and its arguments."""
        self.screen = pyte.Screen(columns, rows)
        self._stream = pyte.ByteStream(self.screen)
        settings = os.environ | {"TERM": "xterm-256color"} | (env or {})
        words = [*PROGRAM, *_words(command, more)]
        if shell:
            words = ["sh", "-c", shell, "sh", *words]
        self.child = pexpect.spawn(words[0], words[1:], env=settings, dimensions=(rows, columns))
        self.child.delaybeforesend = None
        self.child.ptyproc.delayafterclose = 0
        self.raw = b""
        self._seen = 0

    @property
    def text(self):
        return "\n".join(line.rstrip() for line in self.screen.display).rstrip()

    def _read(self):
        data = self.child.read_nonblocking(65536, PATIENCE)
        self.raw += data
        self._stream.feed(data)

    def catch_up(self):
        """Read what has come so far. A terminal that nobody reads makes the program wait."""
        while select.select([self.child], [], [], 0)[0]:
            self._read()

    def wait_for(self, *endings):
        """Read until new output leaves the cursor behind one of these prompts. Gives that one."""
        while True:
            row = self.screen.buffer[self.screen.cursor.y]
            line = "".join(row[x].data for x in range(self.screen.cursor.x)).rstrip()
            for ending in endings:
                # The rest of a prompt may come a little later, and is not a new one.
                if line.endswith(ending) and (not self._seen or b"\n" in self.raw[self._seen :]):
                    self._seen = len(self.raw)
                    return ending
            try:
                self._read()
            except (pexpect.EOF, pexpect.TIMEOUT):
                raise AssertionError(f"no {endings} on the screen:\n{self.text}") from None

    def wait_for_text(self, *words):
        while not all(word in self.text for word in words):
            self._read()

    def answer(self, prompt, typed):
        self.wait_for(prompt)
        self.child.sendline(typed)

    def finish(self):
        """Read to the end, and give the exit code."""
        try:
            while True:
                self._read()
        except pexpect.EOF:
            return self.child.wait()
