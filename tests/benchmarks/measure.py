"""Timing whole processes, and reporting each figure beside its target. Needs Linux or macOS."""

import os
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from typing import NamedTuple

PROGRAM = [sys.executable, "-m", "tuple_out_cli"]
HERE = Path(__file__).parent
BARE = [sys.executable, HERE / "bare_program.py"]
LAUNCHER = [sys.executable, "-S", HERE / "launcher.py"]
misses = []


class Cost(NamedTuple):
    cpu: float  # seconds, user and system, of the process and its workers
    wall: float
    megabytes: float


def cost(command, typed=""):
    """Run a command line, or the words after `tuple-out`, and give what it cost."""
    words = [*PROGRAM, *command.split()] if isinstance(command, str) else command
    launched = subprocess.run(
        [*LAUNCHER, *words], input=typed.encode(), stdout=subprocess.PIPE, check=True
    )
    code, *figures = map(float, launched.stdout.split())
    assert code == 0, words
    return Cost(*figures)


def cpu_on_a_terminal(command, typed):
    """Run the words after `tuple-out` on a pseudo-terminal, and give the seconds of CPU."""
    ours, its = os.openpty()
    program = subprocess.Popen([*PROGRAM, *command.split()], stdin=its, stdout=its)
    os.write(ours, typed.encode())
    _, status, usage = os.wait4(program.pid, 0)
    program.returncode = status
    os.close(ours)
    os.close(its)
    assert status == 0
    return usage.ru_utime + usage.ru_stime


def times_bare(command, repeats=9, cold=False):
    """CPU time as a multiple of a bare Typer and Rich program's: the median of alternating runs."""
    ratios = []
    for _ in range(repeats):
        if cold:
            with fresh_home():
                ratios.append(cost(command).cpu / cost(BARE).cpu)
        else:
            ratios.append(cost(command).cpu / cost(BARE).cpu)
    return median(ratios)


@contextmanager
def fresh_home():
    before = os.environ.copy()
    with tempfile.TemporaryDirectory() as folder:
        os.environ["TUPLE_OUT_HOME"] = folder
        try:
            yield Path(folder)
        finally:
            os.environ.clear()
            os.environ.update(before)


def report(what, figure, unit="x", at_most=None, at_least=None):
    target = ""
    if at_most is not None or at_least is not None:
        met = figure <= at_most if at_least is None else figure >= at_least
        bound = f"at most {at_most}" if at_least is None else f"at least {at_least}"
        target = f"({bound}{unit}: {'met' if met else 'MISSED'})"
        misses.extend([] if met else [what])
    print(f"{what:<58}{figure:>10,.2f}{unit}  {target}", flush=True)
