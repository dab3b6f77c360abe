import pytest

from tests.harness import logged, run, timeless
from tuple_out_cli import api

BOTS = ["bot:random", "bot:greedy"]
FLAGS = "--players bot:random,bot:greedy --games 5 --seed 2 "
FLAGS += "--variant d8 --turns 2 --bonus pair,points=3"
KEYS = {
    "games": 5,
    "seed": 2,
    "variant": "d8",
    "turns": 2,
    "bonus": [{"when": "pair", "points": 3}],
}


def test_the_api_gives_what_the_commands_give():
    games = list(api.play(BOTS, **KEYS))
    assert logged() == []
    assert list(map(timeless, games)) == list(
        map(timeless, run(f"play {FLAGS} --format jsonl").lines)
    )
    assert list(api.read_records()) == logged()
    assert api.simulate(BOTS, **KEYS).items() <= run(f"simulate {FLAGS} --format json").json.items()
    assert (
        api.advise((6, 1, 3), scores=(4, 9), seat=2)
        == run("advise 1,3,6 --scores 4,9 --seat 2 --format json").json
    )


@pytest.mark.parametrize(
    "keys", [{"players": ["ana"]}, {"sides": 8}, {"games": 0}, {"variant": "poker"}]
)
def test_bad_arguments_raise_at_the_call(keys):
    with pytest.raises(api.UsageError):
        api.play(**{"players": BOTS} | keys)
