"""The log is the truth, whatever the index holds."""

import json
import os
import random
import re
import shutil
import time
from contextlib import suppress
from itertools import count, product
from unittest import mock

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.harness import home, new_home, run
from tuple_out_cli import api
from tuple_out_cli.records import index as log_index
from tuple_out_cli.records.parsing import Parser

NAMES = ["ana", "Anna", "bo", "cy"]
STEPS = [
    "play",
    "batch",
    "append",
    "edit",
    "delete",
    "cut",
    "replace",
    "void",
    "restore",
    "rename",
    "import",
    "spoil",
]


def sound_lines(path):
    for line in path.read_bytes().split(b"\n") if path.exists() else ():
        with suppress(ValueError):
            yield json.loads(line)


def plain_count():
    """The games that count, from the two files alone."""
    corrections = list(sound_lines(home() / "records.jsonl.corrections"))
    undone = {of for each in corrections for of in each.get("of", ())}
    corrections = [each for each in corrections if each["id"] not in undone]
    void, games = {each.get("game") for each in corrections}, {}
    for game in sound_lines(home() / "records.jsonl"):
        games.setdefault(game["id"], game)
    games = [game for game in games.values() if game["id"] not in void]
    for game, rename in product(games, [each for each in corrections if each["do"] == "rename"]):
        seats = {seat["name"].lower(): seat for seat in game["players"]}
        if rename["old"].lower() in seats and rename["new"].lower() not in seats:
            seats[rename["old"].lower()]["name"] = rename["new"]
    return games


def assert_true_to_the_files(since):
    games = [game for game in plain_count() if game["time"] >= since]
    by_time = sorted(games, key=lambda game: game["time"])
    seats = [(game, seat) for game in games for seat in game["players"]]
    board = api.stats(since=since)
    assert board["games"] == len(games)
    assert {player["name"] for player in board["players"]} == {seat["name"] for _, seat in seats}
    best = sorted(seats, key=lambda pair: (-pair[1]["score"], pair[0]["time"]))[:5]
    assert [(high["id"], high["score"]) for high in board["high_scores"]] == [
        (game["id"], seat["score"]) for game, seat in best
    ]
    for kind in (True, False):
        wins = [
            (len(game["turns"]) + 1) // 2
            for game, seat in seats
            if seat["result"] == "win" and (seat["agent"] == "human") == kind
        ]
        assert [win["turns"] for win in board["quickest_wins"] if win["person"] == kind] == sorted(
            wins
        )[:5]
    assert [game["id"] for game in api.stats(last=3, since=since)] == [
        game["id"] for game in by_time[::-1][:3]
    ]
    for player in board["players"]:
        own = [
            (game, place, seat)
            for game in by_time
            for place, seat in enumerate(game["players"])
            if seat["name"] == player["name"]
        ]
        results = "".join(seat["result"][0] for *_, seat in own)
        profile = api.stats(player=player["name"], since=since)
        for figures in (player, profile):
            assert (figures["games"], figures["wins"]) == (len(own), results.count("w"))
            assert figures["average"] == sum(seat["score"] for *_, seat in own) / len(own)
            assert figures["as_person"]["games"] == sum(
                seat["agent"] == "human" for *_, seat in own
            )
        assert profile["longest_win_streak"] == max(map(len, results.split("l")))
        assert [game["score"] for game in profile["recent"]] == [seat["score"] for *_, seat in own][
            -20:
        ]
        assert profile["starting"]["games"] == sum(place == 0 for _, place, _ in own)
        assert profile["turns"] == sum(
            turn["player"] == place for game, place, _ in own for turn in game["turns"]
        )
        assert (profile["skill"] or {"games": 0})["games"] == profile["as_person"]["games"]


def take(step, lots, seed):
    log, pair = home() / "records.jsonl", ",".join(lots.sample(NAMES, 2))
    play = f"play --players {pair} --target 15 --seed {seed}"
    data = log.read_bytes() if log.exists() else b""
    lines, ids = data.splitlines(keepends=True), [game["id"] for game in sound_lines(log)]

    def elsewhere():
        games = run(f"{play} --auto --games 4 --no-record --format jsonl").lines
        for game in games:
            game["time"] = f"2026-0{lots.randint(1, 3)}-01T00:00:00Z"
        return "".join(json.dumps(game) + "\n" for game in games).encode() + b"".join(
            lines[:1] if ids[1:] else ()
        )

    time.sleep(0.012)  # past the tick of the file system's clock, as any other program would be
    if step == "play":
        run(play, typed="s\n" * 20)
    elif step == "batch":
        run(f"{play} --auto --games 5")
    elif step == "append":
        with log.open("ab") as file:
            file.write(b"\n" + elsewhere())
    elif step == "import":
        (home() / "other").write_bytes(elsewhere())
        other = home() / "other"
        is_torn = len(list(sound_lines(other))) < sum(map(bool, other.read_bytes().splitlines()))
        assert run("records import", other).code == is_torn
    elif step == "rename":
        run("records rename", *lots.sample(NAMES, 2))
    elif step == "spoil":
        for path in (home() / "cache").glob("index-*"):
            spoiled = bytearray(path.read_bytes())
            for _ in range(30):
                spoiled[lots.randrange(len(spoiled))] ^= 1
            path.write_bytes(spoiled)
    elif not ids:
        return
    elif step in ("void", "restore"):
        assert run(f"records {step} {lots.choice(ids[:3])}").code == 0
    elif step == "edit":  # of the same length, and with the same time of change
        before, place = log.stat(), lots.randrange(len(lines))
        name = re.search(rb'"(bo|cy)"', lines[place])
        if name and b'"di"' not in lines[place]:  # among the winners too, or it would be damage
            lines[place] = lines[place].replace(name[0], b'"di"')
        with log.open("r+b") as file:
            file.write(b"".join(lines))
        os.utime(log, ns=(before.st_atime_ns, before.st_mtime_ns))
    elif step == "delete":
        del lines[lots.randrange(len(lines))]
        log.write_bytes(b"".join(lines))
    elif step == "cut":  # as a kill in the middle of a write does
        log.write_bytes(data[: lots.randrange(len(data) // 2, len(data))])
    else:
        (home() / "draft").write_bytes(b"".join(line.rstrip() + b"\n" for line in reversed(lines)))
        (home() / "draft").replace(log)


@pytest.mark.slow
@pytest.mark.parametrize("always_checked", [0, 2**20], ids=["by stamp", "by checksum"])
@settings(max_examples=settings().max_examples // 4)
@given(st.integers(0, 2**32))
def test_every_figure_equals_a_plain_count_from_the_files(always_checked, seed):
    lots, seeds = random.Random(seed), count()
    small = {"BLOCK_BYTES": 2500, "_MOST_SMALL_BLOCKS": 2, "ALWAYS_CHECKED_BYTES": always_checked}
    with new_home(), mock.patch.multiple(log_index, **small):
        for step in ["batch", *lots.choices(STEPS, k=12)]:
            take(step, lots, next(seeds))
            if lots.random() < 0.6:
                assert_true_to_the_files(lots.choice(["2000-01-01", "2000-01-01", "2026-01-15"]))
        assert_true_to_the_files("2000-01-01")


def test_a_warm_index_reads_only_what_was_appended(monkeypatch):
    monkeypatch.setattr(log_index, "ALWAYS_CHECKED_BYTES", 0)
    monkeypatch.setattr(log_index.LogIndex, "_keep_unchanged", checks := mock.Mock())
    run("play --players ana,bo --auto --games 300")
    for question in ("stats", "stats --player ana", "stats --last 3"):
        run(question)
    parsed, usual = [], Parser.parse
    monkeypatch.setattr(
        Parser, "parse", lambda self, data: parsed.append(data) or usual(self, data)
    )
    run("play --players ana,bo --auto")
    assert run("stats --player ana --format json").json["games"] == 301
    assert {data.count(b"\n") for data in parsed} == {1}
    assert checks.call_count == 1


def test_a_cache_that_cannot_be_used_changes_no_answer():
    run("play --players ana,bo --auto --games 30")
    expected = run("stats --player ana --format json").json
    for path in (home() / "cache").glob("index-*"):
        path.unlink()
        path.mkdir()
    assert run("stats --player ana --format json").json == expected
    shutil.rmtree(home() / "cache")
    (home() / "cache").write_text("in the way")
    assert run("stats --player ana --format json").json == expected
