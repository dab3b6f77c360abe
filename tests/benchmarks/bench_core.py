"""Start-up, recorded batches and statistics."""

import shutil
import sys
from statistics import median

from tests.benchmarks.baseline import seconds_per_game
from tests.benchmarks.measure import BARE, cost, cpu_on_a_terminal, fresh_home, report, times_bare

BATCH = "play --players ana,bo --auto --seed 1 --jobs 1 --games"
JSON_SCAN = "import json, sys\nfor line in open(sys.argv[1], 'rb'): json.loads(line)"
A_GAME = ("play --players ana,bo", "s\n" * 30)


def questions(home, games, repeats):
    def first_stats():
        shutil.rmtree(home / "cache")
        return cost("stats")

    scan = [sys.executable, "-c", JSON_SCAN, home / "records.jsonl"]
    runs = [(cost(scan), first_stats()) for _ in range(repeats)]
    speed = median(plain.cpu / ours.cpu for plain, ours in runs)
    report(f"a first stats on {games} games, faster than json.loads by", speed, at_least=2)
    report("  its memory", runs[0][1].megabytes, " MB", at_most=250)
    report("  a first stats --player", cost("stats --player ana").cpu, " s")
    for command, typed in (
        A_GAME,
        *((each, "") for each in ("stats", "stats --player ana", "stats --last 10", "replay")),
    ):
        cost(command, typed)
        warm = [(cost(command, typed), cost(BARE)) for _ in range(7)]
        report(
            f"  {command}, warm, against bare",
            median(ours.cpu / bare.cpu for ours, bare in warm),
            at_most=2,
        )
        report("    its memory", warm[0][0].megabytes, " MB", at_most=100)


def main():
    report("variants, against the bare program", times_bare("variants"), at_most=1.5)
    with fresh_home() as home:
        unit = seconds_per_game()
        small = cost(f"{BATCH} 100000")
        report("a recorded game, against the baseline's", small.cpu / 100_000 / unit, at_most=6)
        report("a batch of 100,000 games", small.megabytes, " MB")
        cost("stats")
        questions(home, "100,000", 5)
        large = cost(f"{BATCH} 900000")
        report(
            "a batch of 900,000 games", large.megabytes, " MB", at_most=round(small.megabytes * 1.1)
        )
        questions(home, "a million", 3)
        cost("play --players ana,bo --seed 1", "s\ns\nq\n")
        menu = median(cpu_on_a_terminal("", "q\n") / cost(BARE).cpu for _ in range(15))
        report("  the menu with a saved game, against bare", menu, at_most=1.5)
