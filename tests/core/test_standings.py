import pytest

from tests.benchmarks.bench_coverage import win_rate_misses
from tuple_out_cli.core.standings import wilson_interval


@pytest.mark.parametrize(
    ("wins", "games", "published"),
    [
        (81, 263, (0.2535, 0.3682)),
        (15, 148, (0.0598, 0.1644)),
        (0, 20, (0, 0.2005)),
        (1, 29, (0.0018, 0.1963)),
    ],
)
def test_wilsons_interval_matches_newcombes_examples(wins, games, published):
    assert wilson_interval(wins, games) == pytest.approx(published, abs=5e-5)


@pytest.mark.parametrize("games", [1, 2, 5, 20, 60])
def test_it_holds_whatever_the_true_rate(games):
    assert win_rate_misses(games) < 0.06
