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
    def first(command):
        shutil.rmtree(home / "cache")
        return cost(command)

    scan = [sys.executable, "-c", JSON_SCAN, home / "records.jsonl"]
    runs = [(first("stats"), cost(scan), first("stats --player ana")) for _ in range(repeats)]
    speed = median(plain.cpu / board.cpu for board, plain, _ in runs)
    report(f"a first stats on {games} games, faster than json.loads by", speed, at_least=1)
    report("  its memory", runs[0][0].megabytes, " MB", at_most=250)
    time = median(player.cpu / plain.cpu for _, plain, player in runs)
    report("  a first stats --player, against json.loads", time, at_most=3.5)
    report("  its memory", runs[0][2].megabytes, " MB", at_most=250)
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


def games_that_are_slow_to_judge():
    with fresh_home() as home:
        for target in (70, 90):
            cost(f"play --players ana,bo,cy --target {target} --seed 1", "s\n" * 60)
        for command in ("stats --player ana", "stats --player ana --all"):
            ratios = []
            for _ in range(7):
                shutil.rmtree(home / "cache", ignore_errors=True)
                ratios.append(cost(command).cpu / cost(BARE).cpu)
            report(f"{command}, two games of three, against bare", median(ratios), at_most=3)


def main():
    report("variants, against the bare program", times_bare("variants"), at_most=1.5)
    games_that_are_slow_to_judge()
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
