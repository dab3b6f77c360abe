"""Every CSV gives back the values of its JSON, in pandas and in DuckDB as they come."""

import json
from datetime import datetime
from pathlib import Path

import pytest

from tests.games.short_game import ShortGame
from tests.harness import run
from tuple_out_cli.core.listings import game_names
from tuple_out_cli.records import record

duckdb = pytest.importorskip("duckdb")
pandas = pytest.importorskip("pandas")
pytestmark = pytest.mark.slow

BOTS = "--players bot:greedy,bot:cautious --games 4 --seed 1"
SMALL = "--faces 4 --target 9"
# Each command has the key of its JSON that holds the rows, if that is not the whole of it.
COMMANDS = {
    "stats": "players",
    "stats --game all": "players",
    "stats --skill": "players",
    "stats --player ana": None,
    "stats --last 9 --game all": None,
    "stats --unfinished": None,
    "records": None,
    "records export": None,
    "records export --by turn": None,
    "records export --by move": None,
    "replay --review": "players",
    "variants": None,
    "variants show ship": None,
    "variants check classic golf": None,
    "variants analyze classic golf --faces 4 --turns 1": None,
    "variants sweep --faces 2-4 --dice 3 --dice 5 --target 9": None,
    "advise 5,5,2 --scores 37,44": "moves",
    "arcade": None,
    "arcade poker --advise Ah,Qs,Jd,7h,5c": "holds",
    "arcade poker --advise Ah,Kh,Qh,Jh,Th": "holds",
    f"simulate {BOTS}": "players",
    f"tournament bot:greedy bot:easy --games 4 --seed 1 {SMALL}": "players",
    **{f"stats --player ana --game {game}": None for game in game_names()},
    **{f"records export --game {game}": None for game in game_names()},
}


def read_by_pandas(path):
    table = pandas.read_csv(path)
    return table.astype(object).where(table.notna(), None).to_dict("records")


def read_by_duckdb(path):
    table = duckdb.connect().sql(f"SELECT * FROM '{path}'")
    return [dict(zip(table.columns, row, strict=True)) for row in table.fetchall()]


def value_at(row, column):
    """Give the JSON's value for a column such as interval.1, as a list of one or of none."""
    if column in row:
        return [row[column]]
    key, _, rest = column.partition(".")
    inner = row.get(key)
    if isinstance(inner, list):
        inner = {str(place): item for place, item in enumerate(inner, 1)}
    return value_at(inner, rest) if isinstance(inner, dict) else []


def is_same(cell, value):
    if isinstance(value, list | dict):
        return json.loads(cell) == value
    if isinstance(cell, datetime):
        return cell == datetime.fromisoformat(value)
    if isinstance(value, str):
        return cell in (value or None, f"'{value}")
    if isinstance(value, float):
        return cell == pytest.approx(value, rel=1e-12)
    return cell == value and isinstance(cell, bool) == isinstance(value, bool)


def compare(command, key):
    data = run(f"{command} --format json").json
    rows = data[key] if key else data
    if isinstance(rows, dict):
        rows = [rows]
    Path("table.csv").write_text(run(f"{command} --format csv").out, "utf-8")
    for read in (read_by_pandas, read_by_duckdb):
        for cells, row in zip(read("table.csv"), rows, strict=True):
            assert row.keys() <= cells.keys(), command
            for column, cell in cells.items():
                for value in value_at(row, column):
                    assert is_same(cell, value), (command, read.__name__, column, cell, value)


def test_every_commands_table():
    for game in game_names():
        ShortGame(game, 7).play()
    run(f"play --players ana,bo {SMALL} --seed 2 --bonus pair,points=2", typed="r\ns\n" * 20)
    run("play --players ana,bo", typed="q\n")
    for command, key in COMMANDS.items():
        compare(command, key)


@pytest.mark.parametrize(
    "name", ["NA", "Nan", "None", "007", "1e5", "1-2-3", "12:30", "T", "no", "=1+1", "#1", "O'N"]
)
def test_a_name_stays_text(name):
    run("play --auto --turns 1 --games 2 --players", name)
    compare("stats", "players")
    compare("records export --by turn", None)


def test_no_id_is_drawn_that_looks_like_a_number(monkeypatch):
    drawn = iter(map(bytes.fromhex, ["1234567890123456", "12e4567890123456", "12f4567890123456"]))
    monkeypatch.setattr(record.os, "urandom", lambda _: next(drawn))
    assert record.new_id() == "12f4567890123456"


@pytest.mark.parametrize(
    "command", [f"simulate {BOTS} --variant", "advise 1,2,4 --variant", "variants show"]
)
def test_the_columns_are_the_same_under_any_rules(command):
    tables = [run(command, name, "--format=csv") for name in ("classic", "golf", "three-rolls")]
    assert len({table.out.partition("\n")[0] for table in tables}) == 1
