"""Own bots: one with its mistakes, and a class of them."""

import json
import subprocess
from statistics import median

from tests.benchmarks.baseline import seconds_per_game
from tests.benchmarks.measure import PROGRAM, cost, fresh_home, report

BOT = """
def choose(view):
    return [] if view["points"] >= {} else [die for die in view["free"] if die <= {}]
"""


def wins(command):
    words = [*PROGRAM, *command.split(), "--format", "json"]
    summary = json.loads(subprocess.run(words, capture_output=True, check=True).stdout)
    return [player["wins"] for player in summary["players"]]


def measure_promise(home):
    (home / "twelve.py").write_text('LOOKS_AT = ["free", "points"]' + BOT.format(12, 6))
    games = 5_000_000
    command = f"simulate --games {games} --seed 1 --players {{}},bot:greedy"
    promised = command.format(f"py:{home}/twelve.py")
    assert wins(promised) == wins(command.format("bot:threshold:12"))
    speed = median(seconds_per_game() * games / cost(promised).cpu for _ in range(3))
    report("5 million games of a LOOKS_AT bot, against the plain loop", speed, at_least=20)


def main():
    with fresh_home() as home:
        measure_promise(home)
        for size in (3, 30):
            (home / str(size)).mkdir()
            for number in range(size):
                (home / f"{size}/bot{number}.py").write_text(
                    BOT.format(13 + number % 5, 3 - number % 3)
                )
        command = f"simulate --players py:{home}/3/bot0.py,bot:greedy --games 20000 --seed 1"
        ratio = median(cost(command).cpu / 20_000 / seconds_per_game() for _ in range(3))
        report("a game of a py: bot, with its mistakes, against the plain loop", ratio)
        few, many = (
            cost(f"tournament {home}/{size} --games 50 --seed 1 --jobs 1") for size in (3, 30)
        )
        report("30 bots, 21,750 games", many.cpu, " s")
        report("  its memory", many.megabytes, " MB")
        report(
            "  its time against 3 bots, for 145 times the games", many.cpu / few.cpu, at_most=145
        )
