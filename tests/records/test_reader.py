import codecs
import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.harness import ROOT, home, run, saves
from tuple_out_cli.core.listings import game_names
from tuple_out_cli.records import index as log_index

SAMPLES = ROOT / "tests" / "samples"
RECORDS = {
    name: (SAMPLES / "v1" / f"{name}-record.jsonl").read_bytes().splitlines()[0]
    for name in game_names()
}


@pytest.fixture
def lines():
    return (
        run("play --players José,bo --auto --games 3 --seed 1 --no-record --format jsonl")
        .out.encode()
        .splitlines()
    )


def stats_of(data, flags=""):
    home().mkdir(exist_ok=True)
    (home() / "records.jsonl").write_bytes(data)
    shown = run(f"stats --format json {flags}")
    assert (home() / "records.jsonl").read_bytes() == data
    return shown


def changed(line, **keys):
    return json.dumps(json.loads(line) | keys).encode()


def test_a_log_saved_by_an_editor_or_merged_reads_as_the_clean_one(lines):
    clean = b"\n".join(lines) + b"\n"
    untidy = [
        codecs.BOM_UTF8 + clean,
        clean.replace(b"\n", b"\r\n"),
        clean.replace(b"\n", b"\n\n \r\n"),
        clean.rstrip(),
        re.sub(rb"(?<=[:,[])(\d+)(?=[],}])", rb"\1.0", clean),
        clean + clean,
        clean.rstrip() + clean,
        b"".join(codecs.BOM_UTF8 + line + b"\n" for line in lines),
        b"\n".join(json.dumps(json.loads(line), sort_keys=True).encode() for line in lines),
        b"\n".join(
            changed(line, later={"a": "\u2028"}, rules=json.loads(line)["rules"] | {"x": 1})
            for line in lines
        ),
    ]
    for flags in ("", "--player josé"):
        expected = stats_of(clean, flags)
        assert expected.json["games"] == 3
        assert [stats_of(data, flags) for data in untidy] == [expected] * len(untidy)


def test_damaged_lines_are_counted_and_named_once(lines):
    damaged = [
        lines[1][:70],
        b"\0" * 9,
        b"[]",
        b"[" * 100_000,
        b'{"v":1,"x":' + b"[" * 100_000,
        b"\xff\xfe\xfd",
    ]
    damaged += [
        changed(lines[1], **keys)
        for keys in (
            *(
                {"v": "1"},
                {"v": 0},
                {"time": "noon"},
                {"game": 3},
                {"rules": {"dice": 0}},
                {"rules": []},
            ),
            *(
                {"players": []},
                {"players": [{"name": "a", "agent": "human", "score": True, "result": "win"}]},
            ),
        )
    ]
    shown = stats_of(b"\n".join([lines[0], *damaged, lines[2]]))
    assert (shown.json["games"], shown.json["skipped_lines"]) == (2, len(damaged))
    assert shown.err.count("\n") == 1
    assert "lines 2, 3, 4, 5, 6 and 9 more" in shown.err


def test_whole_games_that_share_a_line_with_damage_are_kept(lines):
    sorted_keys = [json.dumps(json.loads(line), sort_keys=True).encode() for line in lines]
    for data, counts in (
        (lines[0][:-40] + lines[1], (1, 1)),
        (b"\0" * 9 + lines[1], (1, 1)),
        (b"".join(sorted_keys), (3, 0)),
    ):
        shown = stats_of(data).json
        assert (shown["games"], shown["skipped_lines"]) == counts


def test_the_notice_names_the_first_fault(lines):
    assert "utf-8" in stats_of(lines[0].decode().encode("cp1252")).err.lower()
    assert "$.number" in stats_of(changed(lines[0], number="1")).err


def test_newer_formats_and_unknown_games_are_passed_over_with_a_notice(lines):
    shown = stats_of(b"\n".join([lines[0], b'{"v":3}', changed(lines[1], game="go")]))
    assert (shown.json["games"], shown.json["skipped_lines"]) == (1, 0)
    assert "lines 2 and 3" in shown.err


def test_an_overlong_line_costs_only_itself(lines, monkeypatch):
    monkeypatch.setattr(log_index, "MAX_LINE_BYTES", 5000)
    monkeypatch.setattr(log_index, "BLOCK_BYTES", 100)
    shown = stats_of(b"\n".join([lines[0], b"x" * 20_000, *lines[1:]]))
    assert (shown.json["games"], shown.json["skipped_lines"]) == (3, 1)
    assert "line 2" in shown.err


def test_an_endless_device_is_refused():
    assert "device" in run("stats --records /dev/zero").err


def paths_in(value, path=()):
    yield path
    items = (
        value.items()
        if isinstance(value, dict)
        else enumerate(value[:3])
        if isinstance(value, list)
        else ()
    )
    for key, item in items:
        yield from paths_in(item, (*path, key))


def mangled(document, data):
    """The document with one value, at any depth, replaced."""
    *parents, last = data.draw(st.sampled_from(list(paths_in(document))[1:]))
    inner = document
    for key in parents:
        inner = inner[key]
    inner[last] = data.draw(
        st.sampled_from([None, True, -1, 0, 7, 10**30, 1.5, "", "\x1b[2J", "s", [], [[]], [0], {}])
    )
    return json.dumps(document).encode()


def assert_result_or_clear_error(command, *more, typed=""):
    shown = run(command, *more, typed=typed)
    assert shown.code == 0 or shown.err.count("Error: ") == 1
    assert "\x1b" not in shown.out + shown.err


@pytest.mark.slow
@given(st.sampled_from(game_names()), st.data())
def test_any_change_to_a_record_gives_a_result_or_a_clear_error(name, data):
    record = json.loads(RECORDS[name])
    player = record["players"][0]["name"]
    stats_of(mangled(record, data))
    assert_result_or_clear_error(f"stats --game {name}")
    assert_result_or_clear_error(f"stats --game {name} --last 1")
    assert_result_or_clear_error(f"stats --game {name} --player", player)
    assert_result_or_clear_error("replay --review" if name == "tuple-out" else "replay")


def install_save(data, game_id):
    for path in saves():
        path.unlink()
    (home() / "saves").mkdir(parents=True, exist_ok=True)
    (home() / "saves" / f"{game_id}.json").write_bytes(data)


def resume_command(name):
    return "play --resume" if name == "tuple-out" else f"arcade {name} --resume"


@pytest.mark.slow
@given(st.sampled_from(game_names()), st.data())
def test_any_change_to_a_save_gives_a_game_or_a_clear_error(name, data):
    save = json.loads((SAMPLES / "v1" / f"{name}-save.json").read_bytes())
    game_id = save["id"]
    install_save(mangled(save, data), game_id)
    assert_result_or_clear_error("stats --unfinished")
    assert_result_or_clear_error(resume_command(name), typed="/quit\n")


@pytest.mark.parametrize(
    "sample", sorted(SAMPLES.glob("*/*")), ids=lambda path: f"{path.parent.name}/{path.name}"
)
def test_files_of_every_released_format_open_whole(sample):
    data = sample.read_bytes()
    if sample.suffix == ".toml":
        assert run("variants check", sample).err == ""
    elif sample.suffix == ".corrections":
        board = run("stats --format json --records", sample.with_suffix(""))
        assert (board.err, board.json["games"]) == ("", 2)
        assert {player["name"] for player in board.json["players"]} == {"ana", "Kitty"}
    elif sample.suffix == ".jsonl":
        records = [json.loads(line) for line in data.splitlines()]
        assert stats_of(data, f"--game {records[0]['game']}").err == ""
        for record in records:
            assert run("replay --format json", record["id"]).json == record
    else:
        save = json.loads(data)
        install_save(data, save["id"])
        assert "The input ended" in run(resume_command(save["game"])).err
        assert json.loads(saves()[0].read_bytes())["moves"][: len(save["moves"])] == save["moves"]
