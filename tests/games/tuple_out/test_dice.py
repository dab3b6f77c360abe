"""What a seed deals may never change, so these figures are pinned."""

from collections import Counter

import numpy as np
import pytest

from tests.games.tuple_out.strategies import rules_of
from tests.harness import run
from tuple_out_cli.core.chance import MAX_SEED, Stream, splitmix
from tuple_out_cli.games.tuple_out.dice import seeded_dice, throw
from tuple_out_cli.games.tuple_out.engine import State
from tuple_out_cli.games.tuple_out.flow import starting_on
from tuple_out_cli.games.tuple_out.simulator.vector_dice import Landing
from tuple_out_cli.games.tuple_out.solver.turn_graph import turn_graph

TOP_WORD = 2**64 - 1


def test_splitmix_gives_the_published_outputs():
    assert [splitmix(1234567, count) for count in (1, 2, 3)] == [
        6457827717110365317,
        3203168211198807973,
        9817491932198370423,
    ]


@pytest.mark.parametrize(
    ("seed", "number", "roll"), [(0, 1, 1), (7, 3, 12), (MAX_SEED, MAX_SEED, 99)]
)
def test_dice_follow_the_documented_recipe(seed, number, roll):
    word = splitmix(splitmix(splitmix(seed, 1), number), roll)
    state = State(-1, starting_on([0]), roll - 1)
    assert seeded_dice(rules_of(), seed, number)(state) == tuple(
        sorted(word // 6**k % 6 + 1 for k in range(3))
    )
    digits = [word // 100**k % 100 for k in range(6)] + [
        splitmix(word, 1) // 100**k % 100 for k in range(4)
    ]
    assert seeded_dice(rules_of(dice=10, faces=100), seed, number)(state) == tuple(
        sorted(d + 1 for d in digits)
    )


@pytest.mark.slow
def test_seed_1_deals_the_released_games():
    first, second = run(
        "play --players bot:random,bot:greedy --seed 1 --games 2 --format jsonl"
    ).lines
    assert first["turns"][0] == {
        "player": 0,
        "rolls": [[1, 4, 5], [3, 4, 5], [2, 3, 5], [3, 5, 6], [3, 4, 4]],
        "rerolled": [[1, 5], [4], [2], [3, 5, 6]],
        "points": 11,
    }
    assert [[player["score"] for player in game["players"]] for game in (first, second)] == [
        [27, 54],
        [56, 31],
    ]


def test_a_word_that_would_bias_the_dice_is_passed_over():
    faces = (1, 2, 3, 4, 5, 6)
    assert throw(TOP_WORD, 3, faces) == throw(splitmix(TOP_WORD, 1), 3, faces)
    assert throw(TOP_WORD, 3, (1, 2, 3, 4)) == (4, 4, 4)  # 64 divides 2**64, so no word is unfair


@pytest.mark.parametrize(
    "keys",
    [
        {},
        {"dice": 10, "faces": 4, "tuple_at": 5},
        {"dice": 9, "faces": [1, 2, 3] * 11, "tuple_at": 9},
    ],
)
def test_numpy_deals_what_python_deals(keys):
    graph = turn_graph(rules_of(**keys))
    words = [splitmix(5, count) for count in range(300)] + [TOP_WORD - gap for gap in range(300)]
    keeps = [place % graph.stop for place in range(len(words))]
    hands = Landing(graph).hands(np.array(keeps), np.array(words, np.uint64))
    for keep, word, hand in zip(keeps, words, hands, strict=True):
        kept = graph.keeps[keep]
        thrown = throw(word, graph.rules.dice - len(kept), graph.rules.faces)
        assert graph.hands[hand].dice == tuple(sorted(kept + thrown))


def test_weighted_faces_come_in_proportion():
    rules, state = rules_of(dice=2, faces=[1, 1, 1, 2, 5, 5]), State(-1, starting_on([0]), 0)
    counts = Counter(
        face for number in range(1, 6001) for face in seeded_dice(rules, 0, number)(state)
    )
    chi_square = sum(
        (counts[face] - due) ** 2 / due for face, due in {1: 6000, 2: 2000, 5: 4000}.items()
    )
    assert chi_square < 13.8  # the 0.1% point, for two degrees of freedom


def test_a_stream_shuffles_evenly():
    orders = Counter(tuple(Stream(splitmix(0, key)).shuffled("abc")) for key in range(6000))
    assert len(orders) == 6
    assert sum((count - 1000) ** 2 / 1000 for count in orders.values()) < 20.5  # 0.1%, five degrees
