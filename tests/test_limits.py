"""Input far past each limit is refused, in a process whose memory and CPU time are capped."""

import resource
import subprocess
from pathlib import Path

import pytest

from tests.harness import PATIENCE, PROGRAM

HUGE = "9" * 17


def cap():
    resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))
    resource.setrlimit(resource.RLIMIT_CPU, (20, 20))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("command", "code", "limit"),
    [
        ("variants check vast.toml", 2, "16 KB"),
        ("play --players a --variant /dev/zero", 2, "device"),
        (f"play --players a --dice {HUGE}", 2, "2 to 10"),
        (f"play --players a --faces {HUGE}", 2, "2 to 100"),
        (f"play --players a --faces {'1,2,' * 20_000}3", 2, "1,000 values"),
        (f"play --players a {'--bonus pair ' * 2000}", 2, "limit is 100"),
        (f"play --players {'a,' * 50_000}", 2, "at most 32"),
        (f"play --players {'a=' * 50_000}", 2, "at most 40"),
        (f"play --players a --games {HUGE}", 2, "A seed has"),
        ("play --players a --rolls 1,2,3", 1, "endless line"),
        ("simulate --players bot:greedy --dice 10 --faces 100", 2, "10,000"),
        (f"variants sweep --target 1-{HUGE[:9]}", 2, "2,000"),
        ("replay --records vast.toml", 2, "1 damaged line"),
        (f"arcade rps --players a --rounds {HUGE}", 2, "5,000"),
        (f"arcade poker --funds {HUGE}", 2, "1,000,000,000"),
        (f"arcade quaranta --players a,b --hands {HUGE}", 2, "1 to 8"),
        ("arcade fort-boyard --players a --riddles vast.toml", 2, "512 KB"),
    ],
    ids=lambda value: str(value)[:40],
)
def test_input_past_a_limit(command, code, limit):
    with Path("vast.toml").open("wb") as vast:
        vast.truncate(2**30 + 1)  # one line, more than the process may hold, in no room on disk
    with Path("/dev/zero").open("rb") as endless:
        done = subprocess.run(
            [*PROGRAM, *command.split()],
            stdin=endless,
            capture_output=True,
            text=True,
            preexec_fn=cap,
            timeout=PATIENCE,
        )
    assert done.returncode == code, done.stderr[-500:]
    assert limit in done.stderr
    assert len(done.stderr) < 1000
