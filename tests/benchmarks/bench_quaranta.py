"""Quaranta: how well the bots play, and how quickly."""

import io
import random
import time
from collections import Counter

from tests.benchmarks.measure import BARE, cost, report, times_bare
from tests.games.quaranta.bots.novice import count_wins
from tests.games.quaranta.tables import Table, play_game
from tuple_out_cli.games.quaranta.bots.steady import steady_move
from tuple_out_cli.games.quaranta.cards import JOKER, PACK
from tuple_out_cli.games.quaranta.rules import CONTRACTS, Rules
from tuple_out_cli.games.quaranta.screen.hint import Hint
from tuple_out_cli.ui.terminal import Terminal

GAMES = 200
SHARP_GAMES = 1000
EASY_GAMES = 100
TIMED_GAMES = 20
FOUR_BOTS = "arcade quaranta --players " + ",".join(["bot:steady"] * 4)


def seconds_for(view):
    start = time.process_time()
    steady_move(view)
    return time.process_time() - start


def against_random():
    wins = 0
    for seed in range(GAMES):
        seat = seed % 3
        match, _ = play_game(["steady" if each == seat else "random" for each in range(3)], seed)
        wins += match.engine.outcome(match.state).results[seat] == "win"
    report("steady's wins against two random bots", 100 * wins / GAMES, "%", at_least=95)


def sharp_against_steady(games):
    wins = 0
    for seed in range(10_000, 10_000 + games):  # the weights were tuned on seeds from 1,000,000 up
        seat = seed % 3
        match, _ = play_game(["sharp" if each == seat else "steady" for each in range(3)], seed)
        wins += match.engine.outcome(match.state).results[seat] == "win"
    share = wins / games
    report(f"sharp's wins in {games:,} games against two steady", 100 * share, "%", at_least=42)
    report("give or take, at 95%", 196 * (share * (1 - share) / games) ** 0.5, "%")


def easy_against_others():
    for agent, rival in (("easy", "steady"), ("novice", "easy"), ("novice", "steady")):
        share = count_wins(agent, rival, EASY_GAMES, Rules()) / EASY_GAMES
        report(f"{agent}'s wins in {EASY_GAMES} games against {rival}", 100 * share, "%")


def seconds_for_hint(view):
    hint = Hint(Terminal(io.StringIO()), view)
    start = time.process_time()
    hint.show()
    return time.process_time() - start


def among_themselves(bare):
    outs, times = Counter(), []
    for seed in range(GAMES):
        match, steps = play_game(["steady"] * 4, seed)
        outs.update(hand.contracts[0] for hand in match.state.sheet if hand.out is not None)
        if seed < TIMED_GAMES:
            states = [step.before for step in steps if step.before.actor >= 0]
            times += [seconds_for(match.engine.view(state, state.actor)) for state in states]
    for terms in CONTRACTS:
        share = 100 * outs[terms.number] / GAMES
        report(f"four steady bots, someone out: {terms.name}", share, "%", at_least=90)
    report("an average move", 1000 * sum(times) / len(times), " ms")
    report(f"the slowest of {len(times):,} moves", 1000 * max(times), " ms")
    report("that move, against a bare program", max(times) / bare, at_most=0.5)


def largest_hands():
    """Hands as large as the rules allow, with every joker, and as rich in melds as can be."""
    rng, dense = random.Random(1), [card for card in PACK if card[0] in "3456789"]
    tables = [
        Table(" ".join(rng.sample(dense, 22) + [JOKER] * 4), contract=terms.number, is_open=is_open)
        for terms in CONTRACTS
        for is_open in (False, True, False)
    ]
    slowest = max(seconds_for_hint(table.view) for table in tables)
    report("the slowest hint for 26 cards with four jokers", 1000 * slowest, " ms", at_most=1000)


def main():
    whole = times_bare(f"{FOUR_BOTS} --seed 1")
    report("a four-bot game, shown and recorded, against a bare program", whole, at_most=10)
    report("its memory", cost(f"{FOUR_BOTS} --seed 1").megabytes, " MB")
    against_random()
    easy_against_others()
    sharp_against_steady(SHARP_GAMES)
    among_themselves(min(cost(BARE).cpu for _ in range(5)))
    largest_hands()
