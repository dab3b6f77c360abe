"""How often a tournament's 95% interval misses the true score, for common and for rare mistakes.

The truth comes from counting wins over millions of simulated games, with no luck taken out.
"""

import random
from functools import cache

from tests.benchmarks.measure import report
from tuple_out_cli import api

RULES = {"faces": 4, "target": 20}
RIVAL = "bot:threshold:8"
SEEDS = 400


@cache
def true_score(threshold):
    players = [f"bot:threshold:{threshold}", RIVAL]
    first = api.simulate(players, games=2_000_000, seed=0, **RULES)["players"][0]
    return (first["wins"] + first["ties"] / 2) / first["games"]


def lapsing_bot(usual, chance, lapse):
    """Stop on `usual` points but, in a game drawn by this chance, on `lapse`. None crashes."""

    def bot(view):
        return [] if view["points"] >= bot.threshold else view["free"]

    def start_game():
        bot.threshold = lapse if random.random() < chance else usual
        assert bot.threshold is not None

    bot.start_game = start_game
    return bot


def misses(usual, chance, lapse, seeds, **keys):
    """Give the share of intervals that miss, and the games that a tournament took on average."""
    truth = (1 - chance) * true_score(usual)
    if lapse is not None:
        truth += chance * true_score(lapse)
    missed = games = 0
    for seed in range(seeds):
        bot = lapsing_bot(usual, chance, lapse)
        (pair,) = api.tournament([bot, RIVAL], seed=seed, **keys, **RULES)["pairs"]
        low, high = pair["interval"]
        missed += not low <= truth <= high
        games += pair["games"]
    return missed / seeds, games / seeds


CASES = {
    "only common mistakes": (7, 0, None),
    "a better bot never stops in 1 game of 20": (0, 1 / 20, 99),
    "a better bot crashes in 1 game of 10": (7, 1 / 10, None),
    "an equal never stops in 1 game of 25": (8, 1 / 25, 99),
    "an equal crashes in 1 game of 50": (8, 1 / 50, None),
}


def main():
    for keys in ({"games": 200, "until_decided": True}, {"games": 100}):
        print(f"Intervals that miss, with {keys}:")
        for case, bot in CASES.items():
            share, games = misses(*bot, SEEDS, **keys)
            report(f"  {case} ({games:.0f} games)", 100 * share, "%", at_most=5)
