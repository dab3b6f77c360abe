"""What the cards left in a hand score, and which totals can be records."""

import pytest

from tests.games.quaranta.tables import cards
from tuple_out_cli.games.quaranta.game import GAME
from tuple_out_cli.games.quaranta.rules import Rules, points_left_in


@pytest.mark.parametrize(
    ("hand", "points"),
    [
        ("", 0),
        ("2c 9d Th", 21),
        ("Jc Qd Kh", 30),
        ("Ac 5d", 6),
        ("Ac Ac", 22),
        ("Ac Ad Ah 2c", 35),
        ("* Ac", 26),
        ("* * * Kc Kd 4c", 99),
        ("* * * Kc Kd 6c", 100),
    ],
)
def test_scoring(hand, points):
    assert points_left_in(cards(hand)) == points


def test_a_races_points_are_no_record():
    assert GAME.has_high_scores(Rules(), 2)
    assert not GAME.has_high_scores(Rules(hands=30, race=True), 2)
