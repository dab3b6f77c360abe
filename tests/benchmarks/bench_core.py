"""Start-up, recorded batches and statistics."""

import sys
from statistics import median

from tests.benchmarks.baseline import seconds_per_game
from tests.benchmarks.measure import cost, fresh_home, report, times_bare

BATCH = "play --players ana,bo --auto --seed 1 --jobs 1 --games"
JSON_SCAN = "import json, sys\nfor line in open(sys.argv[1], 'rb'): json.loads(line)"


def main():
    report("variants, against the bare program", times_bare("variants"), at_most=1.5)
    ratios = []
    for _ in range(3):
        with fresh_home() as home:
            unit = seconds_per_game()
            small = cost(f"{BATCH} 100000")
            ratios.append(small.cpu / 100_000 / unit)
    report("a recorded game, against the baseline's", median(ratios), at_most=6)
    with fresh_home() as home:
        cost(f"{BATCH} 100000")
        scan = [sys.executable, "-c", JSON_SCAN, home / "records.jsonl"]
        speed = median(cost(scan).cpu / cost("stats").cpu for _ in range(7))
        report("stats on 100,000 games, faster than json.loads by", speed, at_least=2)
        tenth = cost("stats")
        large = cost(f"{BATCH} 900000")
        report("a batch of 100,000 games", small.megabytes, " MB")
        report(
            "a batch of 900,000 games", large.megabytes, " MB", at_most=round(small.megabytes * 1.1)
        )
        whole = cost("stats")
        report("stats on a million games", whole.megabytes, " MB", at_most=250)
        report("  its time, against 100,000 games", whole.cpu / tenth.cpu, at_most=11)
        report(
            "stats --player on a million games",
            cost("stats --player ana").megabytes,
            " MB",
            at_most=250,
        )
