from collections import Counter
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.games.rps.players import WORDS, result_of
from tuple_out_cli.core.errors import IllegalMoveError, UnreadableMoveError, UsageError
from tuple_out_cli.core.fields import Fields
from tuple_out_cli.core.match import MAX_MOVES, Match, Seat
from tuple_out_cli.core.players import MAX_SEATS
from tuple_out_cli.games.rps.engine import Engine
from tuple_out_cli.games.rps.game import GAME
from tuple_out_cli.games.rps.rules import MAX_ROUNDS, Rules, judge_round, read_throw


class Listed(Seat):
    def __init__(self, throws):
        self.throws = iter(throws)

    def choose(self, view):
        return next(self.throws)


def played(rules, players, throws, computer=None, seed=0, number=1):
    script = iter(computer or ())
    seeded = GAME.seeded_chance(rules, seed, number, {})
    match = Match(Engine(rules, players), lambda: (lambda _: next(script)) if computer else seeded)
    match.play([Listed(throws)] * players)
    return match


def computers_letters(match):
    return "".join(event.computer[0] for event in match.events)


def test_all_nine_pairs_of_throws():
    for throw, against in product(WORDS, repeat=2):
        assert judge_round(throw, against) == result_of(throw, against)


@pytest.mark.parametrize(("rounds", "wins"), [(1, 1), (2, 1), (3, 7), (4, 9), (5, 51)])
def test_a_lone_player_needs_more_than_half(rounds, wins):
    """Of the 3^n ways for the computer to throw, the binomial law says how many lose."""
    results = Counter()
    for computer in product(WORDS, repeat=rounds):
        match = played(Rules(rounds), 1, ["rock"] * rounds, computer)
        results.update(match.engine.outcome(match.state).results)
    assert results == {"win": wins, "loss": 3**rounds - wins}


@given(st.integers(2, 5), st.integers(1, 6), st.randoms(use_true_random=False))
def test_several_players_take_whole_turns_and_the_top_score_wins(players, rounds, rng):
    throws, computer = (rng.choices(WORDS, k=players * rounds) for _ in range(2))
    match = played(Rules(rounds), players, throws, computer)
    results = list(map(result_of, throws, computer))
    scores = [results[at : at + rounds].count("win") for at in range(0, len(results), rounds)]
    first = "tie" if scores.count(max(scores)) > 1 else "win"
    outcome = match.engine.outcome(match.state)
    assert list(outcome.scores) == scores
    assert list(outcome.results) == [first if each == max(scores) else "loss" for each in scores]
    assert [event.player for event in match.events] == sorted([*range(players)] * rounds)


def test_a_view_is_the_same_whatever_the_computer_has_chosen():
    engine = Engine(Rules(), 1)
    steps = [engine.resolve(engine.start(), throw) for throw in WORDS]
    assert len({(engine.view(state, 0), events) for state, events in steps}) == 1


def test_the_engine_refuses_what_is_no_throw_or_comes_too_soon():
    engine = Engine(Rules(), 1)
    with pytest.raises(IllegalMoveError, match="not chosen"):
        engine.apply(engine.start(), "rock")
    with pytest.raises(IllegalMoveError, match="lizard"):
        engine.apply(engine.resolve(engine.start(), "rock")[0], "lizard")


@pytest.mark.parametrize("opponent", ["random", "predictor"])
def test_the_computer_cannot_see_the_throw_that_it_answers(opponent):
    for known in range(8):
        seen = {
            computers_letters(played(Rules(known + 1, opponent), 1, ["rock"] * known + [last]))
            for last in WORDS
        }
        assert len(seen) == 1


def test_the_predictor_meets_each_player_afresh():
    rules, second = Rules(10, "predictor"), ["rock", "paper"] * 5
    turns = {computers_letters(played(rules, 2, [first] * 10 + second))[10:] for first in WORDS}
    assert len(turns) == 1


def test_what_a_seed_throws_is_frozen():
    rocks = ["rock"] * 24
    assert computers_letters(played(Rules(12), 2, rocks, seed=7)) == "srsrprprsrrpppsprprsrrss"
    assert computers_letters(played(Rules(12), 1, rocks, seed=7, number=2)) == "pprrrsrrppss"


def test_random_throws_are_even_and_do_not_follow_one_another():
    letters = computers_letters(played(Rules(4500), 1, ["rock"] * 4500))
    pairs = Counter(zip(letters[::2], letters[1::2], strict=True))
    assert len(pairs) == 9
    assert sum((count - 250) ** 2 / 250 for count in pairs.values()) < 26.1  # chi-squared, p 0.001


def test_the_largest_game_is_within_the_limit_on_moves():
    assert MAX_ROUNDS * MAX_SEATS <= MAX_MOVES


@pytest.mark.parametrize(
    ("typed", "throw"),
    [("r", "rock"), (" ROCK\t", "rock"), ("Paper", "paper"), ("\uff30", "paper")]
    + [(typed, "scissors") for typed in ("S", "scissors", "scissor")],
)
def test_throws_are_read_in_any_case(typed, throw):
    assert read_throw(typed) == throw


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("", "Nothing was typed"),
        ("sissors", "For scissors, type s"),
        ("stop", '"stop" is not a throw'),
        ("rp", "Type r for rock"),
        ("1", "Type r for rock"),
    ],
)
def test_a_near_miss_is_never_guessed_at(typed, message):
    with pytest.raises(UnreadableMoveError, match=message):
        read_throw(typed)


@pytest.mark.slow
@given(st.text() | st.text("rpsockaeiRPS \x1b", max_size=8))
def test_any_text_is_a_throw_or_a_safe_message(typed):
    try:
        throw = read_throw(typed)
    except UnreadableMoveError as error:
        assert "\x1b" not in str(error)
    else:
        assert read_throw(GAME.write_move(throw)) == throw


_VALUES = st.recursive(
    st.integers(-2, MAX_ROUNDS + 2)
    | st.sampled_from(["Predictor", "random", "7", True, 2**70])
    | st.floats()
    | st.text(),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(), inner, max_size=2),
    max_leaves=3,
)


@given(st.dictionaries(st.sampled_from(["rounds", "Rounds", "opponent", "turns"]), _VALUES))
def test_any_keys_give_rules_that_read_back_or_a_clear_error(keys):
    try:
        rules = GAME.read_rules(Fields(keys, "fuzz"))
    except UsageError as error:
        assert str(error).startswith("fuzz")
        assert any(key.lower() in str(error).lower() for key in keys)
    else:
        assert 1 <= rules.rounds <= MAX_ROUNDS
        assert GAME.recorded_rules(GAME.write_rules(rules)) == rules
