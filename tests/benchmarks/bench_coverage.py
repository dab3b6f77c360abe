"""How often each 95% interval misses the truth, and each verdict finds a difference that is none.

A score's truth comes from counting wins over millions of simulated games, with no luck taken out.
A person's true errors are the mean over all the games that their samples are drawn from.
"""

import random
from functools import cache
from itertools import product
from math import comb
from statistics import fmean

from tests.benchmarks.measure import report
from tuple_out_cli import api
from tuple_out_cli.core.standings import Sample, wilson_interval
from tuple_out_cli.games.tuple_out.analysis.sampling import simulator_of
from tuple_out_cli.games.tuple_out.bots import OptimalBot
from tuple_out_cli.games.tuple_out.coaching.advisor import advisor_for
from tuple_out_cli.games.tuple_out.coaching.skill import interval_of, is_clearly_better
from tuple_out_cli.games.tuple_out.flow import Position
from tuple_out_cli.games.tuple_out.rules import Rules, legal_moves
from tuple_out_cli.games.tuple_out.scoring import judge_roll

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


def simulation_misses(usual, chance, lapse, games):
    """Give the share of `simulate`'s luck-free intervals that miss."""
    truth = (1 - chance) * true_score(usual) + chance * true_score(lapse or usual)
    missed = 0
    for seed in range(SEEDS):
        players = [lapsing_bot(usual, chance, lapse), RIVAL]
        result = api.simulate(players, games=games, seed=seed, **RULES)
        low, high = result["players"][0]["score_interval"]
        missed += not low <= truth <= high
    return missed / SEEDS


def false_winners(seats, games):
    """Give the share of simulations that call one of some equal bots the better."""
    results = (api.simulate([RIVAL] * seats, games=games, seed=s, **RULES) for s in range(SEEDS))
    return sum(result["better"] is not None for result in results) / SEEDS


def win_rate_misses(games):
    """Give the exact chance that Wilson's interval misses, at the rate for which that is worst."""
    intervals = [wilson_interval(wins, games) for wins in range(games + 1)]
    rates = [end + step for ends in intervals for end in ends for step in (-1e-9, 1e-9)]
    return max(
        sum(
            comb(games, wins) * rate**wins * (1 - rate) ** (games - wins)
            for wins, (low, high) in enumerate(intervals)
            if not low <= rate <= high
        )
        for rate in rates
        if 0 < rate < 1
    )


# For each, these are its chances of a random move, and of a game in which it never stops.
PEOPLE = {"near-perfect": (0.01, 0), "throws away 1 game in 20": (0, 0.05)}


@cache
def errors_of(player, games=8000):
    """Give what a player gives away in each of many classic games against bot:greedy."""
    if player in PEOPLE:
        player = slipping_player(*PEOPLE[player])
    errors = []
    for record in api.play([player, "rival=bot:greedy"], games=games, seed=1):
        players = api.review(record)["players"]
        errors += [each["errors"] for each in players if each["name"] != "rival"]
    return errors


def slipping_player(slips, blunders):
    rules = Rules()
    advisor = advisor_for(rules, 2)

    def player(view):
        hand = judge_roll(tuple(view["dice"]), rules)
        if player.never_stops:
            return hand.free
        if random.random() < slips:
            return random.choice(legal_moves(hand, rules))
        return advisor.best_move(Position(view["seat"], 1, tuple(view["scores"])), hand)

    def start_game():
        player.never_stops = random.random() < blunders

    player.start_game = start_game
    return player


def skill_misses(errors, games, samples=4000):
    """Give the share of `stats --skill`'s intervals that miss, and their average width."""
    lots = random.Random(0)
    truth = fmean(errors)
    intervals = [interval_of(Sample.of(lots.choices(errors, k=games))) for _ in range(samples)]
    missed = fmean(not low <= truth <= high for low, high in intervals)
    return missed, fmean(high - low for low, high in intervals)


def false_verdicts(errors, games, samples=4000):
    """Give the share of verdicts between this player and a steady one who is exactly as good."""
    lots = random.Random(0)
    steady = Sample.of([fmean(errors)] * games)
    drawn = (Sample.of(lots.choices(errors, k=games)) for _ in range(samples))
    return fmean(is_clearly_better(x, steady) or is_clearly_better(steady, x) for x in drawn)


def seat_interval_misses(games=10_000, seeds=300):
    """Sample a game of four that is also solved, as `analyze` does those that are not."""
    rules = Rules(target=None, turns=1, reroll="all")
    exact = advisor_for(rules, 4).valuation.start([0] * 4)
    simulator = simulator_of([OptimalBot(rules, 4)] * 4)
    missed = []
    for first in range(1, seeds * games, games):
        winners = simulator.results(range(first, first + games)).winners
        for wins, chance in zip((winners / winners.sum(axis=0)).sum(axis=1), exact, strict=True):
            low, high = wilson_interval(wins, games)
            missed.append(not low <= chance <= high)
    return fmean(missed)


def main():
    report("A seat's interval in analyze", 100 * seat_interval_misses(), "%", at_most=5)
    for games in (1, 5, 20, 100):
        report(f"A win rate after {games}, at worst", 100 * win_rate_misses(games), "%", at_most=7)
    for player in (*PEOPLE, "bot:greedy", "bot:easy"):
        for games in (5, 20, 100):
            share, width = skill_misses(errors_of(player), games)
            title = f"Skill after {games}, {player}"
            report(f"{title} ({100 * width:.1f} points wide)", 100 * share, "%", at_most=7)
            share = false_verdicts(errors_of(player), games)
            report("  A verdict or a trend that is false", 100 * share, "%", at_most=7)
    for seats, games in product((2, 4), (10, 100)):
        share = false_winners(seats, games)
        report(f"A false winner among {seats} in {games} games", 100 * share, "%", at_most=5)
    for games in (4, 20):
        for case, (usual, chance, lapse) in CASES.items():
            if lapse or not chance:  # A crash ends a simulation.
                share = simulation_misses(usual, chance, lapse, games)
                report(f"simulate, {games} games, {case}", 100 * share, "%", at_most=5)
    for keys in ({"games": 200, "until_decided": True}, {"games": 100}, {"games": 20}):
        print(f"Intervals that miss, with {keys}:")
        for case, bot in CASES.items():
            share, games = misses(*bot, SEEDS, **keys)
            report(f"  {case} ({games:.0f} games)", 100 * share, "%", at_most=5)
