import random
from fractions import Fraction
from hashlib import sha256

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.games.rps import players
from tests.games.rps.players import BEATEN_BY, WORDS, looping, play, result_of, sometimes
from tuple_out_cli.games.rps import Predictor
from tuple_out_cli.games.rps.bots.predictor import (
    CERTAIN,
    POINT,
    Ballot,
    BayesianMixture,
    Feature,
    Guessers,
    LeastSquares,
    Repeats,
    VoterScores,
    features_of,
    tally_kinds,
)

PAIRS = st.lists(st.tuples(st.integers(0, 2), st.integers(0, 2)), min_size=4, max_size=40)


def lead(rounds):
    """The predictor's wins less its losses, for each round."""
    results = [played.result for played in rounds]
    return (results.count("loss") - results.count("win")) / len(results)


def payoff(mine, theirs):
    return {"win": 1, "draw": 0, "loss": -1}[result_of(WORDS[mine], WORDS[theirs])]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("player", "least"),
    [
        (looping("r"), 0.95),
        (looping("rps"), 0.9),
        (looping("rrpspssrprs"), 0.8),
        (players.copying, 0.9),
        (players.beating_the_last, 0.9),
        (players.staying_after_a_win, 0.85),
        (players.beating_the_commonest, 0.6),
        (players.never_repeating, 0.2),  # the most that can be won is a third
    ],
)
def test_it_beats_simple_players(player, least):
    assert lead(play(player, 250, predictor=Predictor(1))) >= least


@pytest.mark.slow
def test_it_finds_a_loose_habit_within_thirty_rounds():
    player = sometimes(players.beating_the_last, 0.6)  # knowing the habit would win 0.6 a round
    games = [play(player, 30, seed, Predictor(seed)) for seed in range(20)]
    assert sum(map(lead, games)) / len(games) > 0.3


@pytest.mark.slow
def test_it_follows_a_player_who_changes_habit():
    def player(past, rng):
        return (looping("r") if len(past) < 200 else players.beating_the_last)(past, rng)

    assert lead(play(player, 300, predictor=Predictor(2))[220:]) > 0.9


@pytest.mark.slow
def test_it_loses_little_to_a_player_who_reads_its_reasoning():
    predictor = Predictor(3)

    def reader(past, rng):
        return BEATEN_BY[predictor.throw()] if predictor._choice.is_reasoned else rng.choice(WORDS)

    # At most 13, and 2.6% of the rounds, by reasoning; the rest is luck, with a deviation of 2.6%.
    assert lead(play(reader, 1000, predictor=predictor)) > -0.1


@pytest.mark.slow
def test_what_a_seed_throws_is_frozen_beyond_the_search_window():
    def drifting(past, rng):
        habits = [players.copying, looping("rrps"), players.staying_after_a_win]
        if rng.random() < 0.5:  # random() alone is the same in every Python
            return WORDS[int(rng.random() * 3)]
        return habits[len(past) // 150 % 3](past, rng)

    letters = "".join(each.computer[0] for each in play(drifting, 1200, 7, Predictor(7)))
    assert letters[:30] == "spsrpsrppsppsssrpsrpsrpsrpsrps"
    assert sha256(letters.encode()).hexdigest()[:16] == "b0208c0d1a97acdd"


def test_a_throw_stands_until_it_is_answered():
    asked, unasked = Predictor(5), Predictor(5)
    for their_throw in random.Random(0).choices(WORDS, k=30):
        assert len({asked.throw() for _ in range(3)}) == 1
        asked.observe(their_throw)
        unasked.observe(their_throw[0].upper())
    assert play(looping("rs"), 20, predictor=asked) == play(looping("rs"), 20, predictor=unasked)


@pytest.mark.parametrize("wrong", ["lizard", "", None, 0])
def test_a_bad_observation_changes_nothing(wrong):
    predictor = Predictor(5)
    with pytest.raises(ValueError, match='not "rock", "paper" or "scissors"'):
        predictor.observe(wrong)
    assert play(looping("p"), 9, predictor=predictor) == play(looping("p"), 9, 0, Predictor(5))


def test_seeds_of_any_whole_kind_are_taken_and_open_differently():
    assert {Predictor(seed).throw() for seed in range(-6, 6)} == set(WORDS)
    assert Predictor(np.int64(4)).throw() == Predictor(4).throw()
    assert Predictor().throw() in WORDS
    with pytest.raises(TypeError):
        Predictor(1.5)


def held_arrays(thing):
    if isinstance(thing, np.ndarray):
        return [thing]
    parts = thing if isinstance(thing, tuple) else getattr(thing, "__dict__", {}).values()
    return [array for part in parts for array in held_arrays(part)]


def test_it_holds_only_whole_numbers_and_no_more_as_time_passes():
    predictor, sizes = Predictor(0), set()
    for _ in range(3):
        play(players.at_random, 20, predictor=predictor)
        predictor.throw()
        assert {array.dtype.kind for array in held_arrays(predictor)} == {"i"}
        sizes.add(sum(array.nbytes for array in held_arrays(predictor)))
    assert len(sizes) == 1


def features_by_round(pairs):
    rows = [np.zeros(len(Feature), np.int64)]
    for theirs, mine in pairs:
        rows.append(features_of(theirs, mine, rows[-1]))
    return rows[1:]


@given(PAIRS)
def test_repeats_agree_with_a_plain_search(pairs):
    repeats = Repeats()
    for features in features_by_round(pairs):
        repeats.learn(features)

    def sequel(past, longest):
        for length in range(longest, 0, -1):
            for end in range(len(past) - 1, length - 1, -1):
                if past[end - length : end] == past[-length:]:
                    return end
        return len(past) - 1

    theirs, mine = zip(*pairs, strict=True)
    expected = [
        side[sequel(past, longest)]
        for side in (theirs, mine)
        for longest in (1, 2, 3, 4, 6, 20)
        for past in (theirs, mine, pairs)
    ]
    assert repeats.guesses()[: len(expected)].tolist() == expected


@pytest.mark.slow
@given(PAIRS)
def test_tallies_agree_with_a_plain_count(pairs):
    all_guessers = Guessers()
    for pair in pairs:
        all_guessers.learn(*pair)
    past = [[0] * len(Feature)] * 4 + [features.tolist() for features in features_by_round(pairs)]
    kinds = [kind for kind in tally_kinds() if kind.side == Feature.THEIRS]
    for kind, counts in zip(kinds, all_guessers.tallies.their_counts(), strict=True):
        column, expected = [features[kind.context] for features in past], [0.0] * 3
        for at in range(4, len(past)):
            if column[at - kind.depth : at] == column[len(past) - kind.depth :]:
                expected = [count * kind.memory / 1000 for count in expected]
                step = past[at][Feature.THEIRS] - past[at - 1][kind.origin]
                expected[(past[-1][kind.origin] + step) % 3] += 1
        assert np.abs(counts / POINT - expected).max() < 0.01


@given(PAIRS)
def test_voter_scores_back_the_shift_of_a_guess_that_would_have_won_most(rounds):
    scores = VoterScores(1, [1000])
    for guess, theirs in rounds:
        scores.learn(Ballot(np.array([guess])), theirs)
    won = [sum(payoff((guess + shift) % 3, t) for guess, t in rounds) for shift in range(3)]
    best = scores.votes(Ballot(np.array([1])))[-1, 0]
    assert [best[(1 + shift) % 3] for shift in range(3)] == [max(n, 0) * POINT for n in won]


def test_least_squares_learns_the_payoffs_of_the_one_guess_that_matters():
    fit, rng = LeastSquares(4, [10]), random.Random(0)
    for _ in range(300):
        guesses = np.array(rng.choices(range(3), k=4))
        fit.learn(Ballot(guesses), guesses[2])
    payoffs = fit.payoffs(Ballot(np.array([0, 0, 1, 2])))[0] / 2**24
    assert payoffs.tolist() == pytest.approx([-1, 0, 1], abs=0.01)


def test_the_mixture_agrees_with_bayes_in_exact_fractions():
    rng, mixture = random.Random(0), BayesianMixture(np.array([1, 3, 9]))
    trust = [Fraction(9, 13), Fraction(3, 13), Fraction(1, 13)]
    for _ in range(8):
        counts = [rng.choices(range(5), k=3) for _ in trust]
        chances = [[Fraction(count + 1, sum(row) + 3) for count in row] for row in counts]
        mixed = [sum(w * row[t] for w, row in zip(trust, chances, strict=True)) for t in range(3)]
        exact = [float(sum(payoff(mine, t) * mixed[t] for t in range(3))) for mine in range(3)]
        payoffs = mixture.payoffs(np.array(counts) * POINT) / CERTAIN
        assert payoffs.tolist() == pytest.approx(exact, abs=0.01)  # it also keeps a little doubt
        theirs = rng.randrange(3)
        mixture.learn(np.array(counts) * POINT, theirs)
        trust = [w * row[theirs] / mixed[theirs] for w, row in zip(trust, chances, strict=True)]
