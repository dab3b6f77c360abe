"""The simulator against the plain loop, start-up included."""

from statistics import median

from tests.benchmarks.baseline import seconds_per_game
from tests.benchmarks.bench_solver import EFFECTS
from tests.benchmarks.measure import cost, fresh_home, report

GREEDY = "bot:greedy,bot:greedy"


def simulate(players, games, jobs=1):
    with fresh_home():
        return cost(f"simulate --players {players} --games {games} --jobs {jobs} --seed 1")


def speed(players, games=10_000_000):
    return median(seconds_per_game() * games / simulate(players, games).cpu for _ in range(5))


def main():
    report("ten million greedy games, against the baseline", speed(GREEDY), at_least=100)
    report("optimal against greedy", speed("bot:optimal,bot:greedy"), at_least=40)
    report("optimal against optimal", speed("bot:optimal,bot:optimal"), at_least=40)
    report("greedy with all three effects", speed(f"{GREEDY} {EFFECTS}", 2_000_000), at_least=25)
    report("optimal alone", speed("bot:optimal"))
    report("optimal against two greedy bots", speed(f"bot:optimal,{GREEDY}", 3_000_000))
    report("optimal against three", speed(f"bot:optimal,bot:greedy,{GREEDY}", 100_000), at_least=6)
    runs = [(simulate(GREEDY, 10**8), simulate(GREEDY, 10**8, jobs=2)) for _ in range(3)]
    gain = median(alone.wall / shared.wall for alone, shared in runs)
    report("two workers against one, 100 million games, wall time", gain, at_least=1.7)
    report("memory for a million games", simulate(GREEDY, 10**6).megabytes, " MB", at_most=200)
    report("memory for 100 million games", runs[0][0].megabytes, " MB", at_most=200)
