"""What every game must do. Each folder's sample.py gives its PLAYERS, FLAGS and `answer`."""

import json
import random
from importlib import import_module

import pytest

from tests.harness import home, logged, run, saves, timeless
from tuple_out_cli.core.match import Match
from tuple_out_cli.core.seats import Seat
from tuple_out_cli.games import GAMES, load_game, package_name
from tuple_out_cli.records.saves import read_save

SHARED_KEYS = [
    "v",
    "id",
    "time",
    "game",
    "variant",
    "rules",
    "seed",
    "number",
    "players",
    "winners",
]


class Typist(Seat):
    def __init__(self, sample, game, rules, seed):
        self.sample, self.game, self.rules = sample, game, rules
        self.rng, self.typed = random.Random(seed), []

    def choose(self, view):
        self.typed.append(self.sample.answer(view, self.rules, self.rng))
        return self.game.read_move(self.typed[-1], view, self.rules)


class Sitting:
    """A game's command line, and answers that play it to the end."""

    def __init__(self, name, seed):
        sample = import_module(f"tests.games.{package_name(name)}.sample")
        self.game = load_game(name)
        self.command = (
            f"{self.game.command} --players {sample.PLAYERS} {sample.FLAGS} --seed {seed}"
        )
        assert run(self.command).code == 1
        (path,) = saves()
        table = read_save(path).run()
        path.unlink()
        typist = Typist(sample, self.game, table.rules, seed)
        with table.bots() as bots:
            for bot in bots.values():
                bot.sit(seed, 1)
            match = Match(self.game.engine(table.rules, len(table.players)), table.chance(1))
            match.play([bots.get(player, typist) for player in table.players])
        self.answers = [f"{line}\n" for line in typist.typed]

    def play(self, flags=""):
        return run(f"{self.command} {flags}", typed="".join(self.answers))


@pytest.fixture(params=GAMES)
def name(request):
    return request.param


@pytest.mark.parametrize("seed", [0, 1, 2])
def test_a_game_ends_repeats_and_replays_to_its_result(name, seed):
    sitting = Sitting(name, seed)
    shown = sitting.play()
    assert (shown.code, shown.err) == (0, "")
    (streamed,) = sitting.play("--format jsonl").lines
    first, second = logged()
    assert second == streamed
    assert timeless(first) == timeless(second)
    assert first["id"] != second["id"]
    assert list(first)[: len(SHARED_KEYS)] == SHARED_KEYS
    assert (first["game"], first["seed"]) == (name, seed)
    assert saves() == []

    (home() / "records.jsonl").write_text(json.dumps(first | {"seed": None}))
    replayed = run("replay")
    assert (replayed.code, replayed.err) == (0, "")
    assert first["players"][0]["name"] in replayed.out
    assert run("replay --format json").json["players"] == first["players"]


def test_a_save_resumes_to_the_same_game_at_every_move(name):
    sitting = Sitting(name, 3)
    sitting.play()
    stopped = run(sitting.command)
    for line in sitting.answers:
        assert stopped.code == 1
        assert f"tuple-out {sitting.game.command} --resume-id {saves()[0].stem}" in stopped.err
        stopped = run(f"{sitting.game.command} --resume", typed=line)
    assert stopped.code == 0, stopped.err
    whole, pieced = logged()
    assert timeless(pieced) == timeless(whole)
    assert saves() == []


def test_help_and_unreadable_answers_cost_nothing(name):
    sitting = Sitting(name, 4)
    sitting.play()
    muddled = "".join(f"/help\n\n{line}" for line in sitting.answers)
    assert run(sitting.command, typed=muddled).code == 0
    clean, patient = logged()
    assert timeless(patient) == timeless(clean)


def test_a_record_that_claims_another_score_does_not_replay(name):
    Sitting(name, 5).play()
    (record,) = logged()
    record["players"][0]["score"] += 1
    (home() / "records.jsonl").write_text(json.dumps(record))
    refused = run("replay")
    assert refused.code == 1
    assert "damaged" in refused.err


def test_statistics_know_the_game(name):
    Sitting(name, 6).play()
    (record,) = logged()
    first = record["players"][0]
    board = run(f"stats --game {name} --format json").json
    assert (board["games"], board["skipped_lines"]) == (1, 0)
    assert board["high_scores"][0]["rules"] == record["rules"]
    player = f"stats --game {name} --player {first['name']}"
    assert run(f"{player} --format json").json["best"] == first["score"]
    assert first["name"] in run(player).out


def test_no_record_leaves_the_log_alone(name):
    assert Sitting(name, 7).play("--no-record").code == 0
    assert logged() == []


def test_every_preset_can_be_shown_and_copied(name):
    presets = [item["name"] for item in run("variants --format json").json if item["game"] == name]
    assert load_game(name).default_variant in presets
    for preset in presets:
        assert run("variants check", preset).err == ""
        assert preset in run("variants show", preset).out
        assert run("variants new copy --force --from", preset).code == 0
        original, copy = (
            run("variants show --format json", each).json for each in (preset, "copy")
        )
        assert copy | {"description": ""} == original | {"description": ""}
