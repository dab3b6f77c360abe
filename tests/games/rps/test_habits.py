from fractions import Fraction
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.games.rps import players
from tests.games.rps.players import BEATEN_BY, WORDS, looping, play, sometimes
from tuple_out_cli.games.rps.habits import (
    FEWEST_ROUNDS,
    PATTERNS,
    measure_habit,
    strongest_habit,
    tail_chance,
)

NUMBERS = "no one two three four five six seven eight nine ten 11 12".split()  # noqa: SIM905


def did(deed, past, throw):
    """Whether a throw is the deed as a reader would take its words. None if it could not be."""
    deed, _, after = deed.partition(" after a ")
    words = deed.replace(",", "").split()
    if deed.startswith("threw") and len(words) == 2:
        return throw == words[1]
    if deed.startswith("repeated"):
        back = NUMBERS.index(words[4])
        return throw == past[-back].throw if len(past) >= back else None
    if not past or after not in ("", past[-1].result):
        return None
    own, computer = past[-1].throw, past[-1].computer
    if deed.startswith("followed"):
        return throw == words[3] if own == words[1] else None
    if deed.startswith("moved on"):
        order = words[-3:] * 2
        return throw == order[order.index(own) + 1]
    return {
        "made the same throw again": throw == own,
        "copied the computer's last throw": throw == computer,
        "threw what beats the computer's last throw": throw == BEATEN_BY[computer],
        "threw what loses to the computer's last throw": BEATEN_BY[throw] == computer,
    }[deed]


def check_against_its_words(habit, rounds):
    deeds = [did(habit.description, rounds[:at], each.throw) for at, each in enumerate(rounds)]
    assert (habit.times, habit.chances) == (deeds.count(True), len(deeds) - deeds.count(None))
    kept = [
        each.result
        for each, done in zip(rounds, deeds, strict=True)
        if done is (not habit.is_avoidance)
    ]
    assert (habit.lost, habit.won) == (kept.count("loss"), kept.count("win"))


@pytest.mark.parametrize("pattern", PATTERNS, ids=lambda pattern: pattern.description)
def test_every_habit_means_what_it_says(pattern):
    def player(past, rng):
        fitting = [word for word in WORDS if did(pattern.description, past, word)]
        return rng.choice(fitting if fitting and rng.random() < 0.7 else WORDS)

    rounds = play(player, 150)
    check_against_its_words(measure_habit(pattern, rounds), rounds)


@pytest.mark.slow
@given(st.text("rps", min_size=1, max_size=14), st.floats(0, 1), st.integers(0, 60))
def test_whatever_is_named_is_true_of_the_throws(loop, share, length):
    rounds = play(sometimes(looping(loop), share), length)
    if habit := strongest_habit(rounds):
        check_against_its_words(habit, rounds)
        assert habit.luck <= Fraction(1, 20) / len(PATTERNS)


@pytest.mark.parametrize(
    ("player", "deed", "is_avoidance"),
    [
        (looping("s"), "threw scissors", False),
        (lambda past, rng: rng.choice(WORDS[:2]), "threw scissors", True),
        (looping("rps"), "moved on in the order rock, paper, scissors", False),
        (looping("rrpps"), "repeated the throw of five rounds before", False),
        (players.never_repeating, "made the same throw again", True),
        (players.copying, "copied the computer's last throw", False),
        (players.beating_the_last, "threw what beats the computer's last throw", False),
    ],
)
def test_it_names_the_habit_that_a_player_has(player, deed, is_avoidance):
    habit = strongest_habit(play(player, 40))
    assert (habit.description, habit.is_avoidance) == (deed, is_avoidance)


def test_the_fewest_rounds_that_can_show_a_habit():
    assert FEWEST_ROUNDS == 7
    assert strongest_habit(play(looping("r"), 7)) is not None
    assert strongest_habit(play(looping("r"), 6)) is None
    assert strongest_habit(play(looping("r"), 3)) is None


@pytest.mark.parametrize("chances", range(8))
def test_tails_agree_with_listing_every_case(chances):
    counts = [throws.count(0) for throws in product(range(3), repeat=chances)]
    for times in range(chances + 1):
        seldom = times < chances / 3
        as_far = sum(count <= times if seldom else count >= times for count in counts)
        assert tail_chance(times, chances) == Fraction(as_far, len(counts))
