"""A command names each flag that did nothing, and its output holds what would repeat it."""

import csv
import io
import shlex
from pathlib import Path

import pytest

from tests.harness import run

BOTS = "--players bot:easy,bot:cautious --target 9"
FORT = "arcade fort-boyard --players ana"


@pytest.mark.parametrize(
    ("command", "flag"),
    [
        (f"simulate {BOTS} --games 2", "--mistakes"),
        ("simulate --players py:bot.py --games 1 --turns 1", "--mistakes"),
        ("simulate --players py:bot.py,bot:easy --games 1 --faces 100", "--mistakes"),
        (f"simulate {BOTS} --games 1", "--bot-timeout 3"),
        ("tournament bot:easy bot:cautious --games 2 --target 9", "--bot-timeout 3"),
        (f"play {BOTS}", "--coach"),
        (f"play {BOTS} --games 2", "--pace 1"),
        (f"play {BOTS}", "--pace 1"),
        (f"play {BOTS} --no-record", "--records log"),
        ("play --players ana", "--jobs 2"),
        ("play --players ana --rolls 1,2,3", "--seed 0"),
        ("advise 1,2,3", "--seat 2"),
        ("stats --unfinished", "--since today"),
        ("stats --unfinished", "--skill"),
        ("stats --unfinished", "--humans"),
        ("arcade poker --advise Ah,Qs,Jd,7h,5c", "--seed 0"),
        (f"{FORT} --challenge nim", "--keys 2"),
    ],
)
def test_a_flag_that_can_do_nothing_is_named(command, flag):
    Path("bot.py").write_text("def choose(view):\n    return []")
    assert "no effect" not in run(command, typed="q\n").err
    assert f"{flag.split()[0]} has no effect: " in run(f"{command} {flag}", typed="q\n").err


def rows_of(*words):
    return list(csv.DictReader(io.StringIO(run(*words, "--format", "csv").out)))


def preset_of(row):
    keys = ("dice", "faces", "target")
    lines = [f"{key} = {row[f'rules.{key}']}" for key in keys]
    Path(f"{row['variant']}.toml").write_text("\n".join(lines))
    return f"{row['variant']}.toml"


@pytest.mark.parametrize(
    ("command", "again"),
    [
        (
            "simulate --players me=bot:easy,bot:random --games 9 --first-game 5",
            "simulate --players {players} --games {games} --first-game {first_game} --seed {seed}",
        ),
        (
            "tournament bot:easy bot:random --games 4",
            "tournament bot:easy bot:random --games {games_a_pair} --seed {seed}",
        ),
        ("advise 1,2,4 --scores 3,5 --seat 2", "advise 1,2,4 --scores 3,5 --seat {seat}"),
    ],
)
def test_a_csv_alone_repeats_its_result(command, again):
    rows = rows_of(f"{command} --faces 4 --target 12")
    words = shlex.split(again.format(**rows[0]))
    assert rows_of("", *words, "--variant", preset_of(rows[0])) == rows


def test_new_columns_follow_those_of_release_1_1():
    simulated = list(rows_of(f"simulate {BOTS} --games 2")[0])
    assert simulated[6:11] == ["interval", "average", "interval.1", "interval.2", "seed"]
