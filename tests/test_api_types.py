import sys
from pathlib import Path
from subprocess import run

import msgspec
import pytest
from hypothesis import given

from tests.games.tuple_out.strategies import rule_sets
from tests.harness import run as run_command
from tuple_out_cli import api
from tuple_out_cli.games.tuple_out.own_bots import RuleKeys
from tuple_out_cli.games.tuple_out.preset import write_rules

ROOT = Path(__file__).parents[1]
BOTS = ["ana=bot:random", "bo=bot:greedy"]
HOUSE = {
    "turns": 1,
    "faces": 3,
    "max_rolls": 2,
    "opening": 4,
    "tie_break": True,
    "bonus": [{"when": "straight", "wins": True}],
}
SCRIPT = """from tuple_out_cli import api
def bot(view: api.View) -> list[int]:
    return [] if view["point"] else view["free"]
rate: float | None = api.simulate([bot, "bot:greedy"])["players"][0]["win_rate"]
name: int = next(api.play([bot]))["players"][0]["name"]
api.stats(player="ana", humans=True)["rivals"]
"""


def assert_fits(result, kind):
    """Conversion refuses a missing key or a wrong type, and drops a key that is not declared."""
    assert msgspec.convert(result, kind) == result


@pytest.mark.slow
@pytest.mark.parametrize("rules", [{"target": 12}, HOUSE, {"turns": 1, "lowest_wins": True}])
def test_the_types_describe_real_results(rules):
    def bot(view):
        assert_fits(view, api.View)
        return []

    def promiser(view):
        return []

    promiser.LOOKS_AT = []
    for record in api.play([bot, "bot:random"], games=20, seed=1, **rules):
        assert_fits(record, api.GameRecord)
        assert_fits(api.review(record), api.Review)
    assert_fits(api.simulate([promiser, "bot:greedy"], games=2001, **rules), api.Simulation)
    assert_fits(api.tournament([bot, "bot:greedy"], games=4, **rules), api.Tournament)
    assert_fits(api.advise([1, 1, 3], **rules), api.Advice)
    assert_fits(api.advise([1, 1, 3], scores=[0, 0], **rules), api.Advice)
    assert_fits(api.analyze(**rules), api.Analysis)


def test_they_describe_sweeps_and_statistics():
    assert_fits(api.sweep(target=5, faces=3, tuple_at=[3, 9]), list[api.SweepRow])
    run_command("play --target 12 --best-of 3 --head-start ana=2 --players", ",".join(BOTS))
    run_command("play --target 12 --seed 1 --players ana,bot:greedy", typed="s\n" * 9)
    assert api.stats(player="ana")["skill"]["games"] == 1
    assert_fits(list(api.read_records()), list[api.GameRecord])
    assert_fits(api.stats(), api.Leaderboard)
    assert_fits(api.stats(player="ana"), api.Profile)
    assert_fits(api.stats(last=2), list[api.GameListing])


@given(rule_sets(house=True))
def test_they_describe_every_key_of_the_rules(rules):
    assert_fits(write_rules(rules), RuleKeys)


@pytest.mark.slow
def test_mypy_finds_a_wrong_key_or_type():
    # In the checkout, mypy finds the package, and the cache left by checking that.
    script = Path("script.py").resolve()
    script.write_text(SCRIPT)
    done = run([sys.executable, "-m", "mypy", script], cwd=ROOT, capture_output=True, text=True)
    errors = [line for line in done.stdout.splitlines() if ": error: " in line]
    assert [error.split(":")[1] for error in errors] == ["3", "5", "6"], done.stdout
    assert '"View" has no key "point"' in errors[0]
