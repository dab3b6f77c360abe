"""Copies of a record or a save with one thing wrong in each, and what becomes of them."""

import json
import random
from pathlib import Path

from tests.harness import ROOT, home, run

REMOVED = "(removed)"
JUNK = [None, True, -1, 0, 1, 2**70, 1.5, "", "\x1b[2J", [], [""] * 5, [[]], {}, {"a": 1}, REMOVED]


def sample_file(name):
    """Give a record or a save of the first format version."""
    return json.loads((ROOT / "tests" / "samples" / "v1" / name).read_text())


def spoiled_copies(whole, key, count, more_junk=()):
    """Give so many copies, each with junk in place of one value at or under the key.

    Each comes after the path to that value, and the junk. None of them equals the original.
    """
    copies = []
    for path in _paths(whole[key], (key,)):
        for junk in [*JUNK, *more_junk]:
            copy = _replaced(whole, path, junk)
            if copy != whole:
                copies.append((path, junk, copy))
    return random.Random(0).sample(copies, min(count, len(copies)))


def _paths(value, path):
    yield path
    if isinstance(value, list):
        value = dict(enumerate(value))
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from _paths(inner, (*path, key))


def _replaced(value, path, junk):
    key, *rest = path
    copy = value.copy()
    if rest:
        copy[key] = _replaced(value[key], rest, junk)
    elif junk is REMOVED:
        del copy[key]
    else:
        copy[key] = junk
    return copy


def on_record(command, record):
    """Run a command on a log that holds only this record."""
    Path("spoiled.jsonl").write_text(json.dumps(record))
    ran = run(f"{command} --records spoiled.jsonl")
    assert "\x1b" not in ran.out + ran.err
    return ran


def fate_in_replay(record):
    """Say whether the record is "replayed", "refused" as damaged, or "skipped" as unreadable."""
    ran = on_record("replay", record)
    if ran.code == 0:
        assert f"Id {record['id']}" in ran.out
        return "replayed"
    assert ran.out == ""
    if ran.code == 1:
        assert f'The record of game "{record["id"]}" is damaged.' in ran.err
        return "refused"
    assert ran.code == 2
    assert "Skipped 1 damaged line" in ran.err
    return "skipped"


def is_counted(record):
    """Say whether ana's statistics count the record. If they do not, they must say so."""
    ran = on_record(f"stats --game {record['game']} --player ana --format json", record)
    is_skipped = "Skipped 1 damaged line" in ran.err
    assert ran.json["games"] == (0 if is_skipped else 1)
    return not is_skipped


def resumes(save):
    """Say whether the save resumes. If it does not, it must be named and left as it is."""
    path = home() / "saves" / f"{save['id']}.json"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(save))
    ran = run(f"arcade {save['game']} --resume", typed="q\n")
    assert "\x1b" not in ran.out + ran.err
    if ran.code == 0:
        return True
    assert ran.code == 1
    assert f"Error: The save {path}" in ran.err
    assert json.loads(path.read_text()) == save
    return False
