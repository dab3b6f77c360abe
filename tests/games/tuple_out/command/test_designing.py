"""What a designer tries out: head starts, a rule that is varied, and the examples in a preset."""

import re
import shlex

import pytest

from tests.harness import home, run
from tuple_out_cli import api
from tuple_out_cli.games.tuple_out import examples
from tuple_out_cli.games.tuple_out.bonuses import EFFECTS
from tuple_out_cli.games.tuple_out.rules import Rules

pytestmark = pytest.mark.slow

BOTS = ["bot:greedy", "kit=bot:optimal", "bot:cautious"]


@pytest.mark.parametrize(("start", "chance"), [(5, 0.542458591), (15, 0.188980821)])
def test_analyze_starts_a_seat_on_its_head_start(start, chance):
    figures = api.analyze(head_start={2: start})
    assert (figures["exact"], figures["head_starts"]) == (True, [0, start])
    assert figures["first_player_win_chance"] == pytest.approx(chance, abs=1e-8)


@pytest.mark.parametrize(
    "keys",
    [
        {"target": 20},
        {"target": 20, "last_turn": True},
        {"target": 20, "bonus": [{"when": "pair", "steal": 3}]},
    ],
)
def test_exact_figures_from_a_head_start_are_those_of_many_games(keys):
    exact = api.analyze(head_start="2=7", **keys)
    games = {"games": 100_000, "seed": 1, "rotate": False, "head_start": "2=7"}
    first, _ = api.simulate(["bot:optimal"] * 2, **games, **keys)["players"]
    share = (first["wins"] + first["ties"] / 2) / 100_000
    assert share == pytest.approx(exact["first_player_win_chance"], abs=0.006)
    assert exact["expected_turns"] < api.analyze(**keys)["expected_turns"]


def test_even_evens_a_table_of_four():
    (figures,) = run("variants analyze --seats 4 --head-start even --format json").json
    assert figures["seat_chances"] == pytest.approx([0.25] * 4, abs=0.04)
    assert "seat 4 starts on" in " ".join(
        run("variants analyze --seats 4 --head-start even").out.split()
    )


@pytest.mark.parametrize("head_start", ["kit=9", "3=9", "even", "kit=4,1=2,even"])
def test_simulate_counts_the_games_that_play_gives(head_start):
    keys = {"games": 300, "seed": 2, "target": 30, "head_start": head_start}
    records = list(api.play(BOTS, **keys))
    assert any(each["head_start"] for each in records[0]["players"])
    for player in api.simulate(BOTS, **keys)["players"]:
        assert player["wins"] == sum(record["winners"] == [player["name"]] for record in records)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("3=5", "The seats are 1 to 2"),
        ("kit=5", "not playing"),
        ("5", "2=5"),
        ("2=50", "would win"),
    ],
)
def test_a_head_start_that_no_seat_can_have_is_refused(words, cause):
    refused = run(f"variants analyze --head-start {words}")
    assert (refused.code, cause in refused.err) == (2, True)


def test_a_swept_bonus_varies_the_presets_own_rule_and_its_flags_say_so():
    rows = run("variants sweep --variant bonus --bonus straight,points=1-2 --format json").json
    own_rules = api.analyze("bonus")["rules"]["bonus"]
    for row in rows:
        assert len(row["rules"]["bonus"]) == len(own_rules)
        (again,) = run("variants analyze --format json", *shlex.split(row["flags"])).json
        assert again["rules"] == row["rules"]
    assert sorted(row["rules"]["bonus"][0]["points"] for row in rows) == [1, 2]
    (added,) = api.sweep("bonus", bonus=[{"when": "pair", "face": 2, "points": 1}])
    assert len(added["rules"]["bonus"]) == len(own_rules) + 1


def uncommented(monkeypatch, *starts):
    """Edit jackpot with an editor that takes the # off the lines which start so."""
    pattern = "|".join(map(re.escape, starts))
    monkeypatch.setenv("VISUAL", shlex.join(["sed", "-i", "-E", f"s/^#( ({pattern}))/\\1/"]))
    assert run("variants edit jackpot").code == 0
    (path,) = home().glob("*/*jackpot.toml")
    return path


def test_a_rule_can_be_added_from_the_examples_alone(monkeypatch):
    path = uncommented(monkeypatch, "max_rolls", "[[bonus]]", 'when = "pair"', "steal")
    rules = api.analyze(path)["rules"]
    assert (rules["max_rolls"], rules["target"]) == (3, 60)
    assert rules["bonus"][-1] == {"when": "pair", "points": 0, "multiplier": 1, "steal": 5}
    offered_once = path.read_text().count("# opening")
    monkeypatch.setenv("VISUAL", "sed -i s/60/61/")
    run("variants edit", path.stem)
    assert (offered_once, path.read_text().count("# opening"), "61" in path.read_text()) == (
        1,
        1,
        True,
    )


def test_every_key_has_an_example_that_works():
    assert set(examples.KEYS) == set(Rules.__struct_fields__) - {"bonus"}
    assert all(any(line.startswith(key) for line in examples.bonus_lines()) for key in EFFECTS)
    path = home().parent / "one.toml"
    for line in examples.KEYS.values():
        path.write_text(line)
        assert run("variants check", path).code == 0
