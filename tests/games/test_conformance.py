"""What every game must do."""

import json

import pytest

from tests.games.sitting import Sitting
from tests.harness import home, logged, run, run_process, saves, timeless
from tuple_out_cli.games import GAMES, load_game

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


def test_any_game_of_a_seed_can_be_dealt_again(name):
    run(f"{Sitting(name, 7).command} --first-game 2")
    assert json.loads(saves()[0].read_bytes())["number"] == 2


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


def test_awkward_names_and_a_narrow_encoding(name):
    sitting = Sitting(name, 8)
    usual = sitting.command.split("--players ")[1].split()[0]
    awkward = usual.replace("ana", "[/]太郎:pig:\\")
    command = sitting.command.replace(usual, awkward)
    assert "[/]太郎:pig:\\" in run(command, typed="".join(sitting.answers)).out
    narrow = run_process("replay", env={"PYTHONIOENCODING": "ascii", "FORCE_COLOR": "1"})
    assert (narrow.code, narrow.err) == (0, "")
    assert "[/]??:pig:\\" in narrow.out
