"""The predictor against the 43 bots of the International RoShamBo Programming Competition."""

import ctypes
import random
import time
from math import sqrt
from statistics import mean, variance

from tests.benchmarks.measure import misses, report
from tests.games.rps import players
from tuple_out_cli.games.rps import Predictor
from tuple_out_cli.games.rps.habits import strongest_habit
from tuple_out_cli.games.rps.rules import THROWS

THROWS_A_MATCH = 1000
MATCHES = 5  # for each bot. Match k of the whole table has seed k; tuning used seeds from 1000 up.
# The standard error of five matches between equals, where a throw's variance is 2/3. The worst
# of 43 equals would fall three of these below zero about one time in seventeen.
NOISE = sqrt(THROWS_A_MATCH * 2 / 3 / MATCHES)


def play_match(pyspiel, bot_name, seed):
    """The predictor's wins less its losses, against a fresh bot."""
    ctypes.CDLL(None).srandom(seed)  # the bots draw from C's random(), which pyspiel never seeds
    game = f"repeated_game(stage_game=matrix_rps(),num_repetitions={THROWS_A_MATCH})"
    state = pyspiel.load_game(game).new_initial_state()
    bot, predictor = pyspiel.make_roshambo_bot(0, bot_name, THROWS_A_MATCH), Predictor(seed)
    while not state.is_terminal():
        mine, theirs = THROWS.index(predictor.throw()), bot.step(state)
        state.apply_actions([theirs, mine])
        predictor.observe(THROWS[theirs])
    return state.returns()[1]


def play_table(pyspiel, first_seed=1):
    return {
        name: [
            play_match(pyspiel, name, first_seed + place * MATCHES + match)
            for match in range(MATCHES)
        ]
        for place, name in enumerate(pyspiel.roshambo_bot_names())
    }


def milliseconds_a_throw(predictor, throws):
    rng, start = random.Random(0), time.process_time()
    for _ in range(throws):
        predictor.throw()
        predictor.observe(rng.choice(THROWS))
    return (time.process_time() - start) / throws * 1000


def report_short_games(games=300):
    """Thirty rounds against made-up players who keep to a habit half of the time, or have none."""
    for label, habit in (
        ("throws rock", players.looping("r")),
        ("stays after a win", players.staying_after_a_win),
        ("beats its last throw", players.beating_the_last),
        ("has no habit", players.at_random),
    ):
        player = players.sometimes(habit, 0.5)
        turns = [players.play(player, 30, seed, Predictor(seed)) for seed in range(games)]
        results = [played.result for turn in turns for played in turn]
        named = sum(strongest_habit(turn) is not None for turn in turns)
        lead = (results.count("loss") - results.count("win")) / games
        report(f"lead after 30 rounds over one who {label}", lead, "")
        report("  a habit is named in", 100 * named / games, "%")


def main():
    predictor = Predictor(0)
    early = milliseconds_a_throw(predictor, 5000)
    milliseconds_a_throw(predictor, 40_000)
    report("a throw and its observation", early, " ms", at_most=0.5)
    report("the same after 45,000 throws", milliseconds_a_throw(predictor, 5000) / early)
    report_short_games()
    try:
        import pyspiel
    except ImportError:
        print("The bots come from OpenSpiel. Install it with: python -m pip install open_spiel")
        misses.append("the RoShamBo bots")
        return
    scores = play_table(pyspiel)
    averages = {name: mean(matches) for name, matches in scores.items()}
    for name in sorted(averages, key=averages.get):
        report(f"  against {name}", averages[name], "")
    error = sqrt(sum(map(variance, scores.values())) / MATCHES) / len(scores)
    overall = mean(averages.values())
    report(f"wins less losses in 1,000 throws, over {len(scores)} bots", overall, "", at_least=305)
    report("  its standard error", error, "")
    report("against its hardest bot", min(averages.values()), "", at_least=-round(3 * NOISE))
