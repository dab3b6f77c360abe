"""Homes that exchange their files come to agree, and nothing is left out without a word."""

import csv
import errno
import fcntl
import json
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from unittest import mock

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from tests.harness import home, logged, new_home, run, saves
from tuple_out_cli import api

NAMES = ["anna", "ana", "Ana", "Anastasia", "bo"]
CORRECTIONS = "records.jsonl.corrections"


def at(folder):
    return mock.patch.dict(os.environ, TUPLE_OUT_HOME=str(folder))


def play(players, flags=""):
    assert run(f"play --players {players} --turns 1 {flags}", typed="s\ns\n").code == 0


def games_of():
    return {each["name"]: each["games"] for each in run("stats --format json").json["players"]}


def play_at_minute(players, minute):
    record = run(
        f"play --players {players} --turns 1 --seed {minute % 3} --no-record --format jsonl",
        typed="s\ns\n",
    )
    if record.code == 0:
        home().mkdir(exist_ok=True)
        with (home() / "records.jsonl").open("a") as log:
            log.write(json.dumps(record.json | {"time": f"2026-01-01T00:{minute:02}:00Z"}) + "\n")


def pull(folder, other):
    """Import another home's log, and say whether anything was new."""
    with at(folder):
        (result,) = run("records import --format json", other / "records.jsonl").json
    return bool(result["games"] or result["corrections"])


def every_figure():
    board = api.stats()
    names = [player["name"] for player in board["players"]]
    return board, [api.stats(player=name) for name in names]


HOME, NAME = st.integers(0, 2), st.sampled_from(NAMES)
ACTS = st.tuples(st.sampled_from(["play", "rename", "void", "restore", "pull"]), HOME, NAME, NAME)


@pytest.mark.slow
@settings(max_examples=settings().max_examples // 3)
@given(st.lists(ACTS, max_size=12), st.permutations(range(6)))
@example(
    [("pull", 1, "ana", "bo"), ("rename", 0, "anna", "ana"), ("rename", 1, "ana", "Anastasia")],
    range(6),
)
def test_homes_that_import_each_other_until_nothing_is_new_give_the_same_stats(acts, order):
    with new_home() as root:
        homes = [root / name for name in "abc"]
        for minute, players in enumerate(["anna,bo", "ana,bo", "bo,Ana"]):
            with at(homes[minute]):
                play_at_minute(players, minute)
        for minute, (act, place, one, other) in enumerate(acts, 3):
            with at(homes[place]):
                if act == "play":
                    play_at_minute(f"{one},{other}", minute)
                elif act == "rename":
                    assert run(f"records rename {one} {other}").code in (0, 2)
                elif act == "pull":
                    pull(homes[place], homes[NAMES.index(one) % 3])
                else:
                    game = logged()[NAMES.index(one) % len(logged())]
                    assert run(f"records {act} {game['id']}").code == 0
        pairs = [(one, other) for one in homes for other in homes if one != other]
        while sum(pull(*pairs[place]) for place in order):
            pass
        figures = []
        for folder in homes:
            with at(folder):
                figures.append(every_figure())
        assert figures[0] == figures[1] == figures[2]


def released_rename(old, new, second):
    keys = {"do": "rename", "old": old, "new": new, "v": 1, "id": old}
    return json.dumps(keys | {"time": f"2026-01-01T00:00:0{second}Z"}, separators=(",", ":")) + "\n"


def test_released_corrections_keep_their_order_and_agree_once_they_are_exchanged(tmp_path):
    lines = [released_rename("anna", "ana", 1), released_rename("ana", "Anastasia", 2)]
    first, second = tmp_path / "first", tmp_path / "second"
    with at(first):
        play("anna")
        play("ana")
        (first / CORRECTIONS).write_text("".join(lines))
        assert games_of() == {"Anastasia": 2}
    shutil.copytree(first, second)
    with at(second):
        (second / CORRECTIONS).write_text("".join(reversed(lines)))
        assert games_of() == {"Anastasia": 1, "ana": 1}
        assert [pull(second, first), pull(first, second), pull(second, first)] == [
            True,
            False,
            False,
        ]
        assert games_of() == {"Anastasia": 2}


def test_a_game_that_two_homes_finished_differently_is_named(tmp_path):
    run("play --players ana --turns 1 --seed 3", typed="q\n")
    copy = shutil.copytree(home(), tmp_path / "copy")
    run("play --resume", typed="s\n")
    with at(copy):
        run("play --resume", typed="r\ns\n")
    assert "was finished twice" in run("records import", copy / "records.jsonl").err


@pytest.mark.parametrize(
    "name",
    [
        "records (ana's conflicted copy).jsonl",
        "records.sync-conflict-20260101-120000-ABCDEFG.jsonl",
        "records 2.jsonl",
        "records-LAPTOP-7Q.jsonl",
    ],
)
def test_a_synced_folders_copy_is_named_until_it_is_imported(name):
    play("ana")
    play("bo", "--records other")
    Path("other").rename(home() / name)
    shutil.copy(home() / name, home() / "records-old.jsonl")
    assert name in run("records").err
    told = run("stats").err
    assert (name in told, "1 game" in told, "records-old" in told) == (True, True, False)
    _, *words = shlex.split(told.splitlines()[-1])
    assert run("", *words).code == 0
    assert (games_of(), run("stats").err) == ({"ana": 1, "bo": 1}, "")


def test_a_synced_folders_copy_of_the_corrections_is_named():
    play("anna")
    run("records rename anna ana")
    (home() / CORRECTIONS).rename(home() / "records.jsonl (conflicted copy).corrections")
    assert "1 correction" in run("stats").err


def test_corrections_in_utf_16_are_read_and_are_not_added_to():
    play("anna,bob")
    run("records rename anna ana")
    path = home() / CORRECTIONS
    data = path.read_text().encode("utf-16")
    path.write_bytes(data)
    refused = run("records rename bob bo")
    assert (refused.code, "UTF-8" in refused.err, path.read_bytes()) == (1, True, data)
    assert games_of() == {"ana": 1, "bob": 1}


def test_a_torn_byte_damages_only_its_own_line():
    play("zoe,bob")
    run("records rename zoe Zoë")
    with (home() / CORRECTIONS).open("ab") as file:
        file.write(b'{"do":"rename","old":"\xc3')
    assert "line 2" in run("records rename bob bo").err
    assert games_of() == {"Zoë": 1, "bo": 1}


def test_a_correction_with_a_pointed_version_is_read_and_a_bad_one_is_named():
    play("anna")
    line = released_rename("anna", "ana", 1).replace('"v":1', '"v":1.0')
    Path("other.corrections").write_text(line + "{oops}\n")
    imported = run("records import other.corrections")
    assert ("line 2" in imported.err, "1 line was left out" in imported.out) == (True, True)
    assert games_of() == {"ana": 1}


@pytest.mark.parametrize(
    "rewrite",
    [
        lambda text: text.encode(),
        lambda text: text.encode("utf-16"),
        lambda text: json.dumps(json.loads(text)).encode(),
        lambda text: json.dumps(json.loads(text), indent=2).encode(),
        lambda text: text.removesuffix("]\n").encode(),
    ],
)
def test_what_format_json_printed_is_imported_whole(rewrite):
    printed = run("play --players a,b --auto --games 3 --no-record --format json")
    Path("games.json").write_bytes(rewrite(printed.out))
    assert (run("records import games.json").err, logged()) == ("", printed.json)


def test_a_rename_reaches_saves_and_personal_bests():
    run("play --players cy,anna --turns 1 --rolls 6,6,5,1,2,3", typed="s\ns\n")
    run("play --players anna --turns 1 --rolls 1,2,4", typed="q\n")
    run("records rename anna ana")
    assert run("stats --unfinished --player ana --format json").json[0]["players"] == ["ana"]
    resumed = run("play --resume --players ana", typed="s\n")
    assert ("Personal best for ana: 7 (it was 6)" in resumed.out, saves()) == (True, [])
    assert "(it was 7)" in run("play --players anna --turns 1 --rolls 1,2,5", typed="s\n").out


def test_a_rename_that_would_mix_two_players_up_is_refused():
    play("anna,bo")
    assert "seats a bot" in run("records rename bo bot:greedy").err
    run("records rename anna ana")
    play("ana,anna")
    refused = run("records rename ana anna")
    assert (refused.code, "two players" in refused.err) == (2, True)
    assert games_of() == {"ana": 2, "anna": 1, "bo": 1}


@pytest.mark.parametrize("command", ["records export", "records export --by turn", "replay"])
def test_flat_rows_have_the_rules(command):
    play("ana", "--faces 8")
    (row,) = csv.DictReader(run(f"{command} --format csv").out.splitlines())
    assert (row["rules"], json.loads(row["rules.faces"])) == ("3d8, 1 turn", list(range(1, 9)))
    assert list(row).index("rules") > list(row).index("agent")


def test_a_drawn_seed_fits_a_spreadsheet_and_any_can_be_typed(monkeypatch):
    monkeypatch.setattr(os, "urandom", lambda count: b"\xff" * count)
    command = "play --players bot:cautious --no-record --format jsonl"
    assert run(command).json["seed"] < 10**15
    assert run(f"{command} --seed {2**53 - 1}").json["seed"] == 2**53 - 1


def test_equal_high_scores_share_a_place():
    run("play --players a,b,c --turns 1 --rolls 1,2,6,2,3,4,1,2,3", typed="s\n" * 3)
    rows = run("stats --all").out.splitlines()[-3:]
    assert [row.split()[0] for row in rows] == ["1.", "1.", "3."]


@pytest.mark.parametrize("text", ["ana,50\nbo,32\n", '{"ana": 50}\n', '[{"name": "ana"}]'])
def test_another_games_score_file_is_not_called_damaged(text):
    Path("scores").write_text(text)
    told = run("stats --records scores").err
    assert ("is not a records file" in told, "damaged" in told) == (True, False)


def test_a_disk_without_locks_is_named_and_still_keeps_a_save(monkeypatch):
    def refuse(*_):
        raise OSError(errno.ENOLCK, "No locks available")

    monkeypatch.setattr(fcntl, "flock", refuse)
    refused = run("play --players ana")
    assert (refused.code, "cannot lock files" in refused.err) == (1, True)
    assert (run("play --players ana --no-record", typed="q\n").code, len(saves())) == (0, 1)


AS_ANOTHER_USER = """
import os, pathlib, sys
import filelock
from tuple_out_cli.records.log import Log
log = Log(pathlib.Path(sys.argv[1]))
log.check()
os.seteuid(int(sys.argv[2]))
log.append([log.path.read_bytes().splitlines()[0]])
"""


@pytest.mark.slow
@pytest.mark.skipif(os.geteuid() != 0, reason="only root can act as other users")
def test_a_second_user_can_add_to_a_log_in_a_shared_sticky_folder():
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o1777)
        log = Path(folder, "club.jsonl")
        play("ana", f"--records {log}")
        for path in Path(folder).iterdir():
            os.chown(path, 1001, 1001)
            path.chmod(0o666)
        subprocess.run([sys.executable, "-c", AS_ANOTHER_USER, log, "1002"], check=True)
        assert len(log.read_bytes().splitlines()) == 2
