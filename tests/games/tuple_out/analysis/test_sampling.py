"""Games that are too large to solve are played by bot:optimal, and nothing rests on the noise."""

import pytest

from tests.harness import run
from tuple_out_cli import api
from tuple_out_cli.games.tuple_out.solver import limits

pytestmark = pytest.mark.slow

ONE_TURN = "--turns 1 --reroll all --seats 4"
EXACT = [0.214472343, 0.232809546, 0.257946342, 0.294771770]


@pytest.fixture
def too_large(monkeypatch):
    monkeypatch.setattr(limits, "MAX_LISTED_POSITIONS", 10)


def test_four_seats_that_are_solved_are_not_called_fair():
    shown = run(f"variants analyze {ONE_TURN}").out
    assert "Four perfect players" in shown
    assert "is a little unfair" in shown


def test_sampled_seats_lie_within_a_point_of_the_exact_ones(too_large):
    (figures,) = run(f"variants analyze {ONE_TURN} --format json").json
    assert (figures["exact"], figures["games_played"]) == (False, 10_000)
    for (low, high), chance in zip(figures["seat_intervals"], EXACT, strict=True):
        assert low <= chance <= high
        assert high - low <= 0.02
    shown = " ".join(run(f"variants analyze {ONE_TURN}").out.split())
    assert "bot:optimal played 10,000 games" in shown
    assert "perfect player" not in shown


def test_variants_that_differ_only_by_noise_share_their_rank(too_large):
    # With one roll each and no choice, every seat has exactly the same chance.
    rows = api.sweep(turns=1, seats=4, max_rolls=1, faces=[6, [2, 3, 4, 5, 6, 7], 8])
    assert len({tuple(row["seat_chances"]) for row in rows}) > 1
    assert [row["rank"] for row in rows] == [1, 1, 1]


def test_a_table_of_four_gets_no_card_for_two():
    (figures,) = run(f"variants analyze {ONE_TURN} --strategy --format json").json
    assert "card" not in figures
    assert "only for two players" in run(f"variants analyze {ONE_TURN} --strategy").out
