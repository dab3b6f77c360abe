"""`tuple-out records`."""

import csv
import io
import json
from pathlib import Path

import pytest

from tests.harness import home, logged, run, saves, start_process
from tuple_out_cli import api
from tuple_out_cli.records import log as logs
from tuple_out_cli.records.editing import set_void
from tuple_out_cli.table.last_table import last_table

CORRECTIONS = "records.jsonl.corrections"


def play(players, games=2, flags=""):
    assert run(f"play --players {players} --auto --games {games} --target 20 {flags}").code == 0


def games_of():
    return {each["name"]: each["games"] for each in run("stats --format json").json["players"]}


def test_a_rename_reaches_every_reader_and_renaming_back_parts_the_two_again():
    play("ana,bo", 3)
    play("anna,bo")
    before = (home() / "records.jsonl").read_bytes()
    told = run("records rename ANNA ana").out
    assert "anna is now ana, in 2 games" in told
    assert games_of() == {"ana": 5, "bo": 5}
    for command in ("replay", "replay --format json", "stats --last 9", "records export --by turn"):
        assert ("ana" in run(command).out, "anna" in run(command).out) == (True, False)
    assert "anna" not in str(list(api.read_records()))
    assert 'renamed to "ana"' in run("stats --player anna").err
    assert run(told.rpartition("tuple-out ")[2]).code == 0
    assert games_of() == {"ana": 3, "anna": 2, "bo": 5}
    assert (home() / "records.jsonl").read_bytes() == before


def test_names_that_met_are_not_merged_even_later():
    play("ana,bo")
    play("anna,bo")
    refused = run("records rename ana bo")
    assert (refused.code, "two players" in refused.err) == (2, True)
    run("records rename anna ana")
    play("ana,anna", 1)
    assert games_of() == {"ana": 5, "bo": 4, "anna": 1}


@pytest.mark.slow
@pytest.mark.parametrize(
    "words",
    [
        ("rename", "zed", "x"),
        ("rename", "ana", "a,b"),
        ("rename", "ana", " "),
        ("void", "zz"),
        ("void", ""),
        ("discard", "zz"),
        ("import", "nowhere"),
    ],
)
def test_a_correction_that_makes_no_sense_changes_nothing(words):
    play("ana,bo", 1)
    assert (run("records", *words).code, (home() / CORRECTIONS).exists()) == (2, False)


def test_a_void_game_counts_nowhere_until_it_is_restored():
    play("ana,bo")
    first, last = (game["id"] for game in logged())
    assert "is void" in run(f"records void {last[:8]}").out
    assert run(f"records void {last} --format json").json["changed"] is False
    assert (games_of()["ana"], run("replay --format json").json["id"]) == (1, first)
    assert "void" in run(f"replay {last}").err
    assert run("records --format json").json["void"] == [last]
    assert "counts again" in run(f"records restore {last}").out
    assert games_of()["ana"] == 2


def test_an_import_brings_games_and_corrections_once():
    play("anna,bo", 3, "--records other.jsonl")
    run("records --records other.jsonl rename anna ana")
    run(
        "records void --records other.jsonl",
        json.loads(Path("other.jsonl").read_text().split("\n")[0])["id"],
    )
    play("ana,bo")
    files = sorted(Path().glob("other*"))
    first, second = (run("records import --format json", *files).json[0] for _ in range(2))
    assert [(each["games"], each["corrections"]) for each in (first, second)] == [(3, 2), (0, 0)]
    assert (len(logged()), games_of()) == (5, {"ana": 4, "bo": 4})
    run("records rename ana anna")
    run("records import other.jsonl")
    assert games_of() == {"ana": 2, "anna": 2, "bo": 4}


def test_discard_removes_one_save():
    for _ in range(2):
        run("play --players ana,bo", typed="q\n")
    gone, kept = saves()
    assert "ana and bo is discarded" in run(f"records discard {gone.stem[:10]}").out
    assert saves() == [kept]
    assert "--records is not used" in run(f"records --records other discard {kept.stem}").err


@pytest.mark.slow
def test_concurrent_writers_lose_and_double_nothing():
    play("ana,bo", 6)
    play("cy,di", 20, "--records other.jsonl")
    ids = [game["id"] for game in logged()]
    commands = [f"records void {each}" for each in [*ids[:3], ids[0]]] + [
        "records import other.jsonl"
    ] * 2
    programs = list(map(start_process, [*commands, "play --players ana,bo --auto --games 50"]))
    assert [(program.communicate()[1], program.returncode) for program in programs] == [
        (b"", 0)
    ] * 7
    assert len((home() / CORRECTIONS).read_bytes().splitlines()) == 3
    assert (len(logged()), games_of()) == (76, {"ana": 53, "bo": 53, "cy": 20, "di": 20})


@pytest.mark.slow
def test_a_write_that_fails_at_any_byte_corrects_wholly_or_not_at_all(monkeypatch):
    play("ana,bo", 3)
    ids = [game["id"] for game in logged()]
    run(f"records void {ids[0]}")
    start = (home() / CORRECTIONS).read_bytes()

    class FullDisk(io.FileIO):
        def write(self, data):
            super().write(data[:room])
            raise OSError(28, "No space left on device")

    for room in range(len(start)):
        (home() / CORRECTIONS).write_bytes(start)
        with monkeypatch.context() as patch:
            patch.setattr(logs, "FileIO", FullDisk)
            with pytest.raises(api.TupleOutError, match="no space"):
                set_void(logs.Log(home() / "records.jsonl"), ids[1], True)
        is_whole = room == len(start) - 1
        assert api.stats()["games"] == 2 - is_whole
        set_void(logs.Log(home() / "records.jsonl"), ids[2], True)
        assert api.stats()["games"] == 1 - is_whole


@pytest.mark.slow
def test_exported_rows_add_up_to_the_games():
    run("play --players =ana,bo --variant jackpot --head-start bo=5 --seed 3", typed="r\ns\n" * 30)
    (game,) = logged()
    turns = run("records export --by turn --format json").json
    for place, seat in enumerate(game["players"]):
        own = turns[place::2]
        assert [row["score_before"] for row in own] == [
            seat["head_start"],
            *(row["score_after"] for row in own[:-1]),
        ]
        assert (own[-1]["score_after"], own[-1]["name"]) == (seat["score"], seat["name"])
    assert [row["tupled_out"] for row in turns] == [
        len(set(turn["rolls"][-1])) == 1 for turn in game["turns"]
    ]
    moves = run("records export --by move --player bo --format jsonl").lines
    assert sum(row["cost"] for row in moves) == pytest.approx(
        api.review(game)["players"][1]["errors"]
    )
    assert all(row["move"] != row["best_move"] for row in moves if row["cost"])
    assert [row["name"] for row in csv.DictReader(run("records export").out.splitlines())] == [
        "'=ana",
        "bo",
    ]
    assert run("records export --since 2099-01-01 --format json").json == []
    assert run("records export --by turn --game poker").code == 2


def test_a_name_that_was_put_right_is_not_offered_again():
    run("play --players anna,bo --turns 1 --head-start anna=3", typed="s\ns\n")
    run("records rename anna ana")
    table = last_table()
    assert 'counts for "ana"' in run("play --players anna,cy", typed="q\n").err
    assert (table.players, table.head_starts, table.known) == (
        ["bo", "ana"],
        ["ana=3"],
        ["ana", "bo"],
    )
