"""What the records file survives, tried with real processes and real failing writes."""

import json
import os
import random
import subprocess
import sys
import time

import pytest
from filelock import FileLock

from tests.harness import home, logged, run, saves, start_process
from tuple_out_cli.records import log

BATCH = "play --players ana,bo --auto --format jsonl --jobs 1"
PERSON = "play --players ana --turns 1 --rolls 1,2,3"


def counted():
    stats = run("stats --format json").json
    return stats["games"], stats["skipped_lines"]


@pytest.mark.slow
def test_several_programs_at_once_lose_nothing():
    programs = [
        start_process(f"{BATCH} --games 2500 --seed {seed}", stdout=subprocess.DEVNULL)
        for seed in range(4)
    ]
    assert [program.wait() for program in programs] == [0] * 4
    assert sorted((game["seed"], game["number"]) for game in logged()) == [
        (seed, number) for seed in range(4) for number in range(1, 2501)
    ]


@pytest.mark.slow
def test_every_game_reported_before_kill_9_is_on_disk():
    reported, rng = set(), random.Random(1)
    for _ in range(3):
        with start_process(f"{BATCH} --games 100000000") as program:
            lines = [program.stdout.readline() for _ in range(rng.randrange(1, 3000))]
            time.sleep(rng.random() / 20)
            program.kill()
            lines += program.stdout.read().split(b"\n")[:-1]
        reported |= {json.loads(line)["id"] for line in lines}
    assert reported <= {game["id"] for game in run("stats --last 999999 --format json").json}


FAIL_AT_EACH_BYTE = """
import resource, sys
from pathlib import Path
from tuple_out_cli.core.errors import TupleOutError
from tuple_out_cli.records.log import Log
from tuple_out_cli.records.reader import LogReader

before, torn, after = Path(sys.argv[1]).read_bytes().splitlines()
ids = [line[13:29].decode() for line in (before, torn, after)]
unlimited = resource.getrlimit(resource.RLIMIT_FSIZE)
for fitting in range(len(torn) + 1):
    log = Log(Path("full.jsonl"))
    log.path.write_bytes(before + b"\\n")
    resource.setrlimit(resource.RLIMIT_FSIZE, (len(before) + 1 + fitting, unlimited[1]))
    try:
        log.append_once(ids[1], torn)
        sys.exit("the failure went unnoticed")
    except TupleOutError as error:
        assert "file too large" in str(error)
    resource.setrlimit(resource.RLIMIT_FSIZE, unlimited)
    log.append([after])
    log.append_once(ids[1], torn)
    assert sorted(game.header.id for game in LogReader(log.path).games()) == sorted(ids)
    assert log.path.read_bytes().splitlines().count(torn) == 1
print(fitting)
"""


@pytest.mark.slow
def test_a_write_that_fails_at_each_byte_costs_no_game():
    run("play --players a --auto --turns 1 --games 3")
    done = subprocess.run(
        [sys.executable, "-c", FAIL_AT_EACH_BYTE, home() / "records.jsonl"], capture_output=True
    )
    assert done.stderr == b""
    assert int(done.stdout) > 300


@pytest.mark.parametrize("command", [PERSON, "play --players bot:greedy", f"{BATCH} --games 3"])
def test_a_result_is_printed_only_after_fsync(command, monkeypatch):
    def fsync(descriptor):
        if os.path.samestat(os.fstat(descriptor), (home() / "records.jsonl").stat()):
            raise OSError(5, "Input/output error")

    monkeypatch.setattr(os, "fsync", fsync)
    failed = run(command, typed="s\n")
    assert failed.code == 1
    assert "input/output error" in failed.err
    assert "finishes" not in failed.out
    assert '"id"' not in failed.out


def full_disk(*_):
    raise OSError(28, "No space left on device")


def test_a_persons_game_outlasts_a_full_disk(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(log, "_write", full_disk)
        assert "--resume-id" in run(PERSON, typed="s\n").err
    assert "ana finishes" in run("play --resume").out
    assert (counted(), saves()) == ((1, 0), [])


def test_with_no_room_for_a_save_either_the_record_is_printed(monkeypatch):
    writes = iter([os.replace])
    monkeypatch.setattr(log, "_write", full_disk)
    monkeypatch.setattr("pathlib.Path.replace", lambda *paths: next(writes, full_disk)(*paths))
    failed = run(PERSON, typed="s\n")
    assert failed.code == 1
    assert json.loads(failed.err.splitlines()[-1])["players"][0]["score"] == 6
    assert [path.suffix for path in (home() / "saves").iterdir()] == [".json"]


@pytest.mark.parametrize(
    ("path", "cause"), [(".", "is a folder"), ("file/log", "Cannot write"), ("/dev/full", "device")]
)
def test_a_log_that_cannot_be_written_is_found_before_the_game(path, cause, tmp_path):
    (tmp_path / "file").touch()
    failed = run(f"{PERSON} --records {path}", typed="s\n")
    assert (failed.code, failed.out, saves()) == (1, "", [])
    assert cause in failed.err


def test_a_held_lock_times_out_and_the_lock_file_stays(monkeypatch):
    run(BATCH)
    lock = home() / "records.jsonl.lock"
    assert lock.exists()
    monkeypatch.setattr("tuple_out_cli.core.files.LOCK_SECONDS", 0.05)
    with FileLock(lock):
        assert "locked" in run(BATCH).err
    assert counted() == (1, 0)


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-16-be"])
def test_a_utf_16_log_is_read_but_never_appended_to(encoding):
    run(BATCH)
    path = home() / "records.jsonl"
    path.write_bytes(data := path.read_text().encode(encoding))
    failed = run(BATCH)
    assert failed.code == 1
    assert "UTF-16" in failed.err
    assert counted() == (1, 0)
    assert path.read_bytes() == data
