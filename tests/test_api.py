import io
import random
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import date
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.harness import logged, run, timeless
from tuple_out_cli import api

BOTS = ["bot:random", "bot:greedy"]
RULE_FLAGS = "--variant d8 --turns 2 --bonus pair,points=3"
RULES = {"variant": "d8", "turns": 2, "bonus": [{"when": "pair", "points": 3}]}
FLAGS = f"--players bot:random,bot:greedy --games 5 --seed 2 {RULE_FLAGS}"
KEYS = {"games": 5, "seed": 2, **RULES}
COIN = "import random\ndef choose(view):\n    return random.choice([[], view['free']])\n"


def coin(view):
    return random.choice([[], view["free"]])


def test_play_and_read_records_agree_with_the_command():
    games = list(api.play(BOTS, **KEYS))
    assert logged() == []
    assert list(map(timeless, games)) == list(
        map(timeless, run(f"play {FLAGS} --format jsonl").lines)
    )
    assert list(api.read_records()) == logged()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("call", "command"),
    [
        (lambda: api.simulate(BOTS, **KEYS), f"simulate {FLAGS}"),
        (
            lambda: api.simulate(["py:coin.py", "bot:greedy"], games=30, seed=1),
            "simulate --players py:coin.py,bot:greedy --games 30 --seed 1",
        ),
        (
            lambda: api.advise((6, 1, 3), scores=(4, 9), seat=2),
            "advise 1,3,6 --scores 4,9 --seat 2",
        ),
        (lambda: api.advise([6, 1, 3], scores=[4]), "advise 1,3,6 --scores 4"),
        (lambda: [api.analyze(**RULES)], "variants analyze d8 --turns 2 --bonus pair,points=3"),
        (
            lambda: api.sweep(
                by="skill",
                target=9,
                faces=[4, [5, 5]],
                dice=range(2, 4),
                finish_round=[False, True],
            ),
            "variants sweep --by skill --dice 2-3 --faces 4 --faces 5,5 --target 9 --finish-round "
            "--no-finish-round",
        ),
        (lambda: api.sweep(**RULES), f"variants sweep {RULE_FLAGS}"),
        (api.stats, "stats"),
        (
            lambda: api.stats(player="bot:greedy", variant="d8"),
            "stats --player bot:greedy --variant d8",
        ),
        (lambda: api.stats(last=2, since=date(2020, 1, 2)), "stats --last 2 --since 2020-01-02"),
        (lambda: api.stats(game="rps"), "stats --game rps"),
        (lambda: api.stats(humans=True), "stats --humans"),
        (lambda: api.stats(variant="classic"), "stats --variant classic"),
        (lambda: api.stats(since=date(2999, 1, 2)), "stats --since 2999-01-02"),
        (lambda: api.review(logged()[-1]), "replay --review"),
    ],
    ids=lambda item: item[:40] if isinstance(item, str) else "",
)
def test_a_function_gives_exactly_its_commands_json(call, command):
    Path("coin.py").write_text(COIN)
    run(f"play {FLAGS}")
    assert call() == run(f"{command} --format json").json


@pytest.mark.slow
@given(seed=st.integers(0, 99), data=st.data())
def test_a_stepped_game_deals_what_play_deals_whatever_is_taken_back(seed, data):
    game, moves, views = api.new_game(["ana", "bot:random", "bo"], seed=seed, target=15), [], []
    while not game.is_over:
        views.append(game.view)
        moves.append(data.draw(st.sampled_from(game.legal_moves())))
        game.push(moves[-1])
        while moves and data.draw(st.integers(0, 5)) == 5:
            assert (game.pop(), game.view) == (moves.pop(), views.pop())
    typed = "".join(f"{' '.join(map(str, move)) or 's'}\n" for move in moves)
    command = f"play --players ana,bot:random,bo --seed {seed} --target 15 --format jsonl"
    assert timeless(game.record()) == timeless(run(command, typed=typed).lines[0])
    assert game.view["scores"] == [player["score"] for player in game.record()["players"]]
    assert game.legal_moves() == []


def test_a_stepped_game_shows_an_own_bots_view_and_refuses_what_cannot_be_done():
    views = []
    next(api.play([lambda view: views.append(view) or []], seed=3))
    game = api.new_game(["ana"], seed=3)
    for mistake in (game.pop, game.record, lambda: game.push([7]), lambda: game.push("s")):
        with pytest.raises(api.TupleOutError):
            mistake()
    assert game.view == views[0]


@pytest.mark.slow
def test_a_function_plays_as_its_file_would_and_the_callers_random_is_left_alone():
    Path("coin.py").write_text(COIN)
    random.seed(5)
    expected = [random.random() for _ in range(9)]
    random.seed(5)
    drawn, turns = [], []
    for seat in (coin, "py:coin.py"):
        for record in api.play([seat, seat], games=3, seed=1):
            drawn.append(random.random())
            turns.append(record["turns"])
        api.simulate([seat, "bot:greedy"], games=3)
        drawn.append(random.random())
    api.new_game([coin, "ana"]).push([])
    assert [*drawn, random.random()] == expected
    assert turns[:3] == turns[3:]
    names = [player["name"] for player in api.simulate([coin, coin], games=1)["players"]]
    assert names == ["coin", "coin#2"]


@pytest.mark.slow
@pytest.mark.parametrize("seat", [coin, "py:coin.py"])
def test_taking_a_move_back_takes_back_the_lots_that_a_bot_drew(seat):
    Path("coin.py").write_text(COIN)
    straight, dithering = (api.new_game(["ana", seat], seed=1, target=99) for _ in range(2))
    while not straight.is_over:
        straight.push([])
        dithering.push([])
        dithering.push(dithering.pop())
        assert dithering.view == straight.view


def test_a_move_that_a_bot_fails_to_answer_is_taken_back():
    game = api.new_game(["ana", lambda view: 1 / 0], seed=3)
    before = game.view
    with pytest.raises(api.TupleOutError, match="crashed"):
        game.push([])
    assert game.view == before


def test_no_game_is_played_before_it_is_asked_for():
    asked = []
    games = api.play([lambda view: asked.append(view) or []], games=100, turns=1, seed=1)
    assert asked == []
    next(games)
    assert len(asked) == 1


def test_a_function_that_crashes_is_named_and_keeps_its_traceback():
    with pytest.raises(api.TupleOutError, match=r"<lambda>.*ZeroDivisionError") as failure:
        api.simulate([lambda view: 1 / 0], games=1, seed=1)
    cause = failure.value
    while cause.__cause__:
        cause = cause.__cause__
    assert isinstance(cause, ZeroDivisionError)


@pytest.mark.parametrize(
    ("call", "named"),
    [
        (lambda: api.play(["ana"]), "is a person"),
        (lambda: api.play(BOTS, sides=8), '"sides"'),
        (lambda: api.play(BOTS, games=0), "games must"),
        (lambda: api.play(BOTS, games="5"), "games must"),
        (lambda: api.play(BOTS, first_game=2**53), "first_game"),
        (lambda: api.play(BOTS, seed=1.5), "seed must"),
        (lambda: api.play(BOTS, seed=-1), "seed must"),
        (lambda: api.play(BOTS, variant="poker"), "a variant of Video Poker"),
        (lambda: api.play(BOTS, variant=3), "variant must"),
        (lambda: api.play(None), "players must"),
        (lambda: api.play([3]), "players must"),
        (lambda: api.play([]), "1 to 32 players"),
        (lambda: api.new_game(["ana"], tuple_at=99), "tuple_at must"),
        (lambda: api.simulate(BOTS, fix_at=4), "with fix_at"),
        (lambda: api.simulate(BOTS, bonus="pair"), "bonus must"),
        (lambda: api.simulate(BOTS, target=object()), "target must"),
        (lambda: api.advise(136), "roll must"),
        (lambda: api.advise([12, 3]), "roll must"),
        (lambda: api.advise([1, 3, 6], scores={0: 9}), "scores must"),
        (lambda: api.play(BOTS, bonus=[{1: 2}]), '"1"'),
        (lambda: api.play(BOTS, seed=10**5000), "seed is"),
        (lambda: api.sweep(target=range(1, 10**30)), "limit of 2,000"),
        (lambda: api.advise([1, 3, 6], scores="12"), "scores must"),
        (lambda: api.advise([1, 3, 6], seat=None), "seat must"),
        (lambda: api.sweep(by="fun"), "by must"),
        (lambda: api.sweep(dice=[3, 99]), "dice must"),
        (lambda: api.review({"v": 1}), "no record"),
        (lambda: api.review(object()), "record must"),
        (lambda: api.stats(last=0), "last must"),
        (lambda: api.stats(player=3), "player must"),
        (lambda: api.read_records(3), "path must"),
    ],
)
def test_a_bad_argument_is_named_as_an_argument(call, named):
    with pytest.raises(api.UsageError, match=named) as refusal:
        call()
    assert "--" not in str(refusal.value)


@pytest.mark.slow
def test_a_notebook_may_call_from_a_thread_with_streams_that_are_no_files(monkeypatch):
    for name in ("stdin", "stdout", "stderr"):
        monkeypatch.setattr(sys, name, io.StringIO())
    Path("talker.py").write_text("def choose(view):\n    print('hmm')\n    return []\n")
    entrants = ["py:talker.py", "bot:optimal", coin]
    keys = {"games": 4, "seed": 1, "target": 10}
    with ThreadPoolExecutor() as pool:
        in_thread = pool.submit(api.simulate, entrants, **keys).result()
    assert in_thread["players"] == api.simulate(entrants, **keys)["players"]
    assert sys.stdout.getvalue() == ""
    assert "hmm" in sys.stderr.getvalue()
    with pytest.raises(api.UsageError, match="nothing is piped in"):
        list(api.read_records("-"))


def test_a_finished_games_view_is_the_callers():
    for number in range(1, 9):
        game = api.new_game(["ana", "bot:greedy"], seed=1, first_game=number, target=20)
        while not game.is_over:
            game.push([])
        assert game.record()["players"][game.view["seat"]]["name"] == "ana"


def test_numpys_arrays_serve_as_lists():
    game = api.new_game(["ana"], seed=1, faces=np.array([1, 2, 3, 4]))
    free = game.view["free"]
    game.push(np.array(free))
    assert game.pop() == free
    assert len(api.sweep(target=np.arange(5, 7), faces=4)) == 2
    assert api.simulate([lambda view: np.array([], int), "bot:cautious"], games=2)["games"] == 2
