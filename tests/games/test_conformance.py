"""What every game must do."""

import json
import random

import pytest

from tests.games.short_game import ShortGame
from tests.harness import home, logged, run, run_process, saves, timeless
from tuple_out_cli.core.catalog import load_game
from tuple_out_cli.core.errors import MoveError
from tuple_out_cli.core.listings import game_names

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


@pytest.fixture(params=game_names())
def name(request):
    return request.param


@pytest.mark.slow
@pytest.mark.parametrize("seed", [0, 1, 2])
def test_a_game_ends_repeats_and_replays_to_its_result(name, seed):
    short = ShortGame(name, seed)
    shown = short.play()
    assert (shown.code, shown.err) == (0, "")
    (streamed,) = short.play("--format jsonl").lines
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


@pytest.mark.slow
def test_a_save_resumes_to_the_same_game_at_every_move(name):
    short = ShortGame(name, 3)
    short.play()
    stopped = run(short.command)
    for line in short.answers:
        assert stopped.code == 1
        assert f"tuple-out {short.game.command} --resume-id {saves()[0].stem}" in stopped.err
        stopped = run(f"{short.game.command} --resume", typed=line)
    assert stopped.code == 0, stopped.err
    whole, pieced = logged()
    assert timeless(pieced) == timeless(whole)
    assert saves() == []


@pytest.mark.slow
def test_help_and_unreadable_answers_cost_nothing(name):
    short = ShortGame(name, 4)
    short.play()
    muddled = "".join(f"/help\n\n{line}" for line in short.answers)
    assert run(short.command, typed=muddled).code == 0
    clean, patient = logged()
    assert timeless(patient) == timeless(clean)


@pytest.mark.slow
def test_a_record_that_claims_another_score_does_not_replay(name):
    ShortGame(name, 5).play()
    (record,) = logged()
    record["players"][0]["score"] += 1
    (home() / "records.jsonl").write_text(json.dumps(record))
    refused = run("replay")
    assert refused.code == 1
    assert "damaged" in refused.err


@pytest.mark.slow
def test_statistics_know_the_game(name):
    ShortGame(name, 6).play()
    (record,) = logged()
    first = record["players"][0]
    board = run(f"stats --game {name} --format json").json
    assert (board["games"], board["skipped_lines"]) == (1, 0)
    assert board["high_scores"][0]["rules"] == record["rules"]
    player = f"stats --game {name} --player {first['name']}"
    assert run(f"{player} --format json").json["best"] == first["score"]
    assert first["name"] in run(player).out


def test_any_game_of_a_seed_can_be_dealt_again(name):
    run(f"{ShortGame(name, 7).command} --first-game 2")
    assert json.loads(saves()[0].read_bytes())["number"] == 2


@pytest.mark.slow
def test_no_record_leaves_the_log_alone(name):
    assert ShortGame(name, 7).play("--no-record").code == 0
    assert logged() == []


@pytest.mark.slow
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


@pytest.mark.slow
def test_awkward_names_and_a_narrow_encoding(name):
    short = ShortGame(name, 8)
    usual = short.command.split("--players ")[1].split()[0]
    awkward = usual.replace("ana", "[/]太郎:pig:\\")
    command = short.command.replace(usual, awkward)
    assert "[/]太郎:pig:\\" in run(command, typed="".join(short.answers)).out
    narrow = run_process("replay", env={"PYTHONIOENCODING": "ascii", "FORCE_COLOR": "1"})
    assert (narrow.code, narrow.err) == (0, "")
    assert "[/]??:pig:\\" in narrow.out


def test_a_view_holds_nothing_that_its_seat_should_not_know(name):
    short, rng = ShortGame(name, 1), random.Random(1)
    engine, secrets = short.match.engine, 0
    for step in short.steps:
        for seat in range(len(short.run.players)):
            other = short.sample.with_other_secrets(step.before, seat, rng)
            secrets += other != step.before
            assert engine.view(other, seat) == engine.view(step.before, seat)
    assert bool(secrets) == short.sample.HAS_SECRETS


def test_every_listed_move_is_accepted_and_any_move_can_be_taken_back(name):
    short = ShortGame(name, 2)
    match, moves, events = short.match, list(short.match.moves), list(short.match.events)
    assert (match.is_over, list(match.legal_moves())) == (True, [])
    offered = 0
    for step in reversed([step for step in short.steps if step.move is not None]):
        assert (match.pop(), match.state) == (step.move, step.before)
        for move in match.legal_moves():
            offered += 1
            assert match.engine.apply(match.state, move)[0] != match.state
    assert offered > 0
    with pytest.raises(MoveError, match="no move to take back"):
        match.pop()
    for move in moves:
        match.push(move)
        match.settle()
    assert (match.state, match.events) == (short.steps[-1].after, events)
    with pytest.raises(MoveError, match="is over"):
        match.push(moves[-1])
