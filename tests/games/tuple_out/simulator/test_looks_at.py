import json
import random
from collections import Counter
from contextlib import suppress
from pathlib import Path

import pytest

from tests.harness import run
from tuple_out_cli import api
from tuple_out_cli.games.tuple_out.contests import simulation
from tuple_out_cli.games.tuple_out.simulator.vector_games import Simulator

TURN = ["dice", "free", "points", "penalty", "rolls_left", "wins", "rules"]
TWELVE = 'def choose(view):\n    return [] if view["points"] >= 12 else view["free"]\n'
RIVALS = ["bot:greedy", "bot:random"]  # Among three, no game is played on the engine to be judged.


def promising(keys, choose):
    def bot(view):
        return choose(view)

    bot.LOOKS_AT = keys
    return bot


def twelve(view):
    return [] if view["points"] >= 12 else view["free"]


def fussy(view):
    """Make a move that changes with every key of the turn."""
    mixture = sum(view.get(key, 0) for key in ("points", "penalty", "rolls_left", "wins"))
    mixture += view["dice"][0] + (view["rules"]["target"] or 1)
    return view["free"][: mixture % 3]


@pytest.fixture(autouse=True)
def simulated(monkeypatch):
    """Let the simulator play even a few games, and list those that it plays."""
    monkeypatch.setattr(simulation, "_FEW_GAMES", 0)
    numbers = []
    standings = Simulator.standings

    def noted(simulator, block):
        counted = standings(simulator, block)
        numbers.extend(block)
        return counted

    monkeypatch.setattr(Simulator, "standings", noted)
    return numbers


@pytest.mark.parametrize(
    "rules",
    [
        {"target": 20},
        {"target": 15, "exact_finish": True, "max_rolls": 3},
        {"turns": 1, "tie_break": True, "opening": 8},
        {"turns": 2, "tie_break": True, "bonus": [{"when": "pair", "penalty": 3}]},
        {"turns": 2, "lowest_wins": True, "tie_break": True},
        {"target": 15, "last_turn": True, "bonus": [{"when": "straight", "wins": True}]},
    ],
)
def test_the_simulator_plays_the_games_of_the_bot_without_its_promise(rules, simulated):
    def summary(keys):
        return api.simulate([promising(keys, fussy), *RIVALS], games=90, seed=1, faces=4, **rules)

    assert summary(TURN) == summary(None)
    assert len(simulated) == 90


def test_a_few_games_do_not_wait_for_a_table_of_every_roll(simulated, monkeypatch):
    monkeypatch.setattr(simulation, "_FEW_GAMES", 5)
    for games in (5, 6):
        api.simulate([promising(TURN, twelve), *RIVALS], games=games)
    assert simulated == [1, 2, 3, 4, 5, 6]


def test_it_is_shown_only_its_keys_and_seldom_asked_twice():
    asked = Counter()

    def choose(view):
        assert list(view) == ["free", "points", "round"]
        asked[str(view)] += 1
        return twelve(view)

    def turns(seat):
        return [game["turns"] for game in api.play([seat], games=40, seed=1)]

    assert turns(promising(["free", "points", "round"], choose)) == turns("bot:threshold:12")
    times = Counter(asked.values())
    assert set(times) == {1, 2}
    assert times[1] > 4 * times[2]


def test_it_leaves_the_lots_of_other_bots_alone():
    def coin(view):
        return random.choice([[], view["free"]])

    def turns(keys):
        return [game["turns"] for game in api.play([promising(keys, twelve), coin], seed=1)]

    assert turns(TURN) == turns(None)


def test_it_is_not_asked_about_a_roll_that_it_never_makes(simulated):
    bot = promising(TURN, lambda view: {2: []}[view["rolls_left"]])
    api.simulate([bot, *RIVALS], games=9, max_rolls=3)
    assert len(simulated) == 9


def test_a_crash_is_blamed_only_in_a_game_that_comes_to_it():
    def outcome(keys, games):
        bot = promising(keys, lambda view: 1 / 0 if view["dice"] == [1, 1, 2] else [])
        try:
            return api.simulate([bot, *RIVALS], games=games, seed=1, turns=1)
        except api.TupleOutError as error:
            return error.number, str(error)

    assert outcome(TURN, 2)["games"] == 2
    assert outcome(TURN, 500) == outcome(None, 500)
    assert "ZeroDivisionError" in outcome(TURN, 500)[1]


def test_a_bot_that_wavers_is_refused_by_the_simulator_too():
    bot = promising(TURN, lambda view: random.choice([[], view["free"]]))
    with pytest.raises(api.TupleOutError, match=r"refused: it answered .* to the same view"):
        api.simulate([bot, *RIVALS], games=1)
    last = api.tournament([bot, *RIVALS], games=20, seed=1, target=9)["players"][-1]
    assert last["withdrawn"] == "it breaks the promise of LOOKS_AT"


def hides_its_faults(view):
    with suppress(Exception):
        view["round"]
    return []


@pytest.mark.parametrize(
    "choose", [lambda view: view.get("round", []), lambda view: "round" in view, hides_its_faults]
)
def test_no_way_of_asking_for_an_unnamed_key_passes_in_silence(choose):
    with pytest.raises(api.TupleOutError, match='Add "round" to LOOKS_AT'):
        next(api.play([promising(TURN, choose)], seed=1))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("lines", "words"),
    [
        ('LOOKS_AT = "free"', "not a list"),
        ('LOOKS_AT = ["point"]', 'Did you mean "points"?'),
        ('LOOKS_AT = {"free"}', 'Add "points" to LOOKS_AT'),
        ("LOOKS_AT = []\ndef end_game(record): pass", "has end_game, but LOOKS_AT"),
    ],
)
def test_a_bad_promise_is_explained(lines, words):
    Path("bot.py").write_text(f"{lines}\n{TWELVE}")
    ran = run("play --seed 1 --players py:bot.py")
    assert ran.code == 1
    assert words in ran.err


@pytest.mark.slow
def test_mistakes_come_from_a_stated_sample_and_many_wins_outweigh_it(monkeypatch):
    monkeypatch.setattr(simulation, "_JUDGED_GAMES", 50)
    Path("bot.py").write_text(f'LOOKS_AT = ["free", "points"]\n{TWELVE}')
    command = "simulate --target 20 --seed 1 --first-game 7 --games 9000 --players"
    own = json.loads(run(command, "me=py:bot.py,bot:greedy", "--format", "json").out)
    built_in = json.loads(run(command, "me=bot:threshold:12,bot:greedy", "--format", "json").out)
    sample = api.simulate([twelve, "bot:greedy"], games=50, first_game=7, seed=1, target=20)
    assert own["verdict"] == built_in["verdict"]
    assert own["players"][0]["judged_games"] == 50
    assert own["players"][0]["mistakes"] == sample["players"][0]["mistakes"]
    assert "in the first 50 games" in run(command, "py:bot.py,bot:greedy").out


COPIES = ["{**view}", "dict(view)", "view.copy()", "view | {}", "dict(view.items())"]


def bot_that(line):
    source = f"LOOKS_AT = ['points', 'free']\ndef choose(view):\n    {line}\n    return []\n"
    keys = {}
    exec(source, keys)
    keys["choose"].LOOKS_AT = keys["LOOKS_AT"]
    Path("copier.py").write_text(source)
    return keys["choose"]


@pytest.mark.parametrize(
    "line",
    [
        *(f"({copy}).get('scores', [0, 0])" for copy in COPIES),
        "(lambda points, free, scores=None, **rest: 0)(**view)",
        "view.pop('scores', None)",
    ],
)
def test_a_copy_of_the_view_hides_no_other_key(line):
    with pytest.raises(api.TupleOutError, match=r'Add "scores" to LOOKS_AT'):
        api.simulate([bot_that(line), "bot:cautious"], games=1)


@pytest.mark.slow
def test_a_file_is_held_to_its_keys_in_a_copy_too():
    bot_that("{**view}.get('scores')")
    assert 'Add "scores" to LOOKS_AT' in run("simulate --players py:copier.py --games 1").err


@pytest.mark.parametrize(
    "line", [*(f"({copy})['points']" for copy in COPIES), "(lambda points, free: 0)(**view)"]
)
def test_a_copy_that_keeps_the_promise_plays(line):
    assert api.simulate([bot_that(line), "bot:cautious"], games=1)["games"] == 1
