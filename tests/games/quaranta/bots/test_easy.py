"""`bot:easy` plays a real game, which a beginner can win."""

import pytest

from tests.games.quaranta.bots.novice import count_wins
from tuple_out_cli.games.quaranta.rules import Rules


@pytest.mark.slow
def test_easy_loses_to_a_novice_but_beats_random_play():
    rules = Rules(hands=4)
    assert count_wins("novice", "easy", 10, rules) > 5
    assert count_wins("easy", "random", 4, rules) > 2
