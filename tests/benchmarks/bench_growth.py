"""Ten times the job may cost ten times as much, as whole processes."""

import json

from tests.benchmarks.measure import cost, fresh_home, report


def riddles(count, folder):
    entries = [{"question": f"What is {n}?", "answers": [f"number {n}"]} for n in range(count)]
    (folder / "riddles.json").write_text(json.dumps(entries))
    return (
        f"arcade fort-boyard --players a --challenge riddle --riddles {folder}/riddles.json",
        "w\ne\nr\n",
    )


# What grows, a large but ordinary size, and the command and typing for a size.
JOBS = [
    ("turns of a person's game", 100, lambda n, _: (f"play --players a --turns {n}", "s\n" * n)),
    (
        "coached games in a sitting",
        10,
        lambda n, _: (f"play --players a,b --turns 3 --games {n} --coach", "s\n" * 6 * n),
    ),
    (
        "seats in a batch",
        3,
        lambda n, _: (f"play --players {'bot:greedy,' * n} --games 5000 --jobs 1", ""),
    ),
    (
        "rounds against the predictor",
        300,
        lambda n, _: (f"arcade rps --players a --opponent predictor --rounds {n}", "r\n" * n),
    ),
    ("hands of poker", 200, lambda n, _: ("arcade poker --funds 1000000", "1\nall\n" * n + "n\n")),
    (
        "games of Quaranta",
        3,
        lambda n, _: (f"arcade quaranta --players bot:steady,bot:steady --games {n} --jobs 1", ""),
    ),
    ("riddles in a file", 800, riddles),
]


def spent(job, size):
    runs = []
    for _ in range(5):
        with fresh_home() as home:
            command, typed = job(size, home)
            runs.append(cost(f"{command} --seed 1", typed))
    return min(runs)


def main():
    for what, usual, job in JOBS:
        small, large = spent(job, usual), spent(job, 10 * usual)
        report(f"{10 * usual:,} {what} against {usual:,}: time", large.cpu / small.cpu, at_most=10)
        report("  memory", large.megabytes / small.megabytes, at_most=10)
