"""Which files are logs: readers take all that they can, and writers touch nothing else."""

import gzip
import json
from pathlib import Path

import pytest

from tests.harness import home, logged, run, run_process, saves

PLAY = "play --players ana,bo --auto --turns 1"


@pytest.fixture
def log():
    run(f"{PLAY} --games 3")
    return (home() / "records.jsonl").read_bytes()


def games(*flags, typed=""):
    return run("stats --format json", *flags, typed=typed).json["games"]


def test_readers_take_several_files_packed_wide_or_piped(log):
    first, second, third = log.splitlines(keepends=True)
    Path("a").write_bytes(first)
    Path("b.gz").write_bytes(gzip.compress(first) + gzip.compress(second))
    Path("c").write_bytes(gzip.compress(third.decode().encode("utf-16")))
    assert games("--records", "a", "--records", "b.gz", "--records", "c") == 3
    for piped in (log, gzip.compress(log), log.decode().encode("utf-16")):
        assert games("--records", "-", typed=piped) == 3
    assert run("replay --records a --records c --format json").json == json.loads(third)


def test_games_that_release_1_0_appended_to_a_gzip_file_are_found(log):
    first, *rest = log.splitlines(keepends=True)
    Path("log.gz").write_bytes(b"\n".join([gzip.compress(first), *rest]))
    assert games("--records", "log.gz") == 3


def test_a_large_gzip_file_is_read_whole_and_a_cut_one_says_so():
    run(f"{PLAY} --games 3000")
    packed = gzip.compress((home() / "records.jsonl").read_bytes(), 1)
    assert games("--records", "-", typed=packed) == 3000
    cut = run("stats --format json --records -", typed=packed[: len(packed) // 2])
    assert 1000 < cut.json["games"] < 2000
    assert "cut short" in cut.err


def test_what_is_missing_or_unreadable_is_named(log):
    missing = run("stats --records nosuch.jsonl")
    assert (missing.code, "nosuch.jsonl is not there" in missing.err) == (0, True)
    assert "nosuch.jsonl is not there" in run("replay --records nosuch.jsonl").err
    (home() / "saves").write_text("in the way")
    for command, code in (
        ("stats --unfinished", 0),
        ("play --resume", 2),
        ("play --resume-id 1", 2),
    ):
        shown = run(command)
        assert (shown.code, shown.out) == (code, "")
        assert f"Cannot read {home() / 'saves'}" in shown.err


@pytest.mark.parametrize(
    ("name", "make", "kind"),
    [
        ("log.jsonl.gz", gzip.compress, "gzip"),
        ("mine.toml", lambda _: b"dice = 4\n", "a preset"),
        ("empty.toml", lambda _: b"", "a preset"),
        ("all.json", lambda log: b"[\n" + b",\n".join(log.splitlines()) + b"\n]\n", "JSON array"),
        ("games.csv", lambda _: b"id,time\n1,2\n", "other kind"),
        ("other.jsonl", lambda _: b'{"a": 1}\n', "other kind"),
        ("save.json", lambda _: b'{"v":1,"id":"0123456789abcdef","saved_at":1.0}', "other kind"),
    ],
)
def test_a_file_that_is_no_log_is_refused_before_play_and_untouched(log, name, make, kind):
    Path(name).write_bytes(data := make(log))
    refused = run(f"play --players ana --records {name}", typed="s\n" * 20)
    assert (refused.code, refused.out, saves()) == (1, "", [])
    assert kind in refused.err
    assert Path(name).read_bytes() == data
    assert not Path(f"{name}.lock").exists()


def test_a_log_torn_anywhere_or_damaged_at_its_start_is_still_a_log(log):
    starts = [log[:cut] for cut in (0, 1, 3, 5, 12, 40, 90)] + [b"\0" * 50, b"my games\n" + log]
    for start in starts:
        Path("torn").write_bytes(start)
        assert run(f"{PLAY} --records torn").code == 0
        assert games("--records", "torn") == start.count(b'"turns":[') + 1


@pytest.mark.slow
@pytest.mark.parametrize(
    ("path", "cause"),
    [("/dev/stdout", "--format jsonl"), ("-", "standard"), ("new.gz", "compressed")],
)
def test_other_places_that_cannot_hold_a_log(path, cause):
    refused = run_process(f"{PLAY} --records {path}")
    assert (refused.code, refused.out, list(Path().iterdir())) == (1, "", [])
    assert cause in refused.err


def test_a_shared_logs_lock_is_shared_too_and_one_that_is_not_is_named(log, monkeypatch):
    lock = home() / "records.jsonl.lock"
    (home() / "records.jsonl").chmod(0o666)
    run(PLAY)
    assert lock.stat().st_mode & 0o777 == 0o666

    def refuse(*_):
        raise PermissionError(13, "Permission denied", str(lock))

    monkeypatch.setattr("tuple_out_cli.core.files.open_shared", refuse)  # the tests may run as root
    assert f"Cannot use the lock file {lock}" in run(PLAY).err
    assert len(logged()) == 4


def rewrite(record):
    (home() / "records.jsonl").write_text(json.dumps(record) + "\n")


def test_a_game_from_the_future_does_not_stay_the_latest(log):
    rewrite(logged()[0] | {"time": "2062-01-01T00:00:00Z"})
    run(PLAY)
    assert run("replay --format json").json == logged()[1]
    assert logged()[1]["id"][:8] in run("stats --last 2").out.splitlines()[-1]


def test_one_name_in_two_seats_is_damage_unless_release_1_0_told_them_apart(log):
    record = logged()[0]
    for names, counts in ((("ana", "ANA"), (0, 1)), (("\u0130pek", "ipek"), (1, 0))):
        for player, name in zip(record["players"], names, strict=True):
            player["name"] = name
        rewrite(
            record | {"winners": [p["name"] for p in record["players"] if p["result"] != "loss"]}
        )
        board = run("stats --format json").json
        assert (board["games"], board["skipped_lines"]) == counts
    assert [player["games"] for player in board["players"]] == [1, 1]
    assert run("replay").code == 0


def test_a_save_with_names_that_are_now_one_or_would_now_be_split_still_resumes():
    run("play --players a,b,c --turns 1")
    save = json.loads(saves()[0].read_text())
    names = ["O'Neil", "O\u2019Neil", "ana\uff0cbo"]
    saves()[0].write_text(json.dumps(save | {"players": [{"name": name} for name in names]}))
    assert run("play --resume", typed="s\n" * 3).code == 0
    assert [player["name"] for player in logged()[0]["players"]] == names


@pytest.mark.parametrize(
    "change",
    [
        {"rolls": [[]]},
        {"points": 7},
        {"rolls": [[1, 2, 9]]},
        {"rolls": [[1, 2, 3], [4, 5, 6]], "rerolled": [[1]]},
    ],
)
def test_turns_that_disagree_with_their_dice_are_damage(change):
    run("play --players ana --turns 1 --rolls 1,2,3", typed="s\n")
    (record,) = logged()
    rewrite(record | {"turns": [record["turns"][0] | change]})
    assert "is damaged" in run("replay").err
    assert "1 damaged line" in run("stats --player ana").err


@pytest.mark.parametrize("change", [{"winners": ["cy"]}, "player"])
def test_a_replay_checks_every_key_that_it_can_work_out(log, change):
    record = logged()[0]
    if change == "player":
        change = {"turns": [turn | {"player": 0} for turn in record["turns"]]}
    rewrite(record | change)
    assert "is damaged" in run("replay").err
