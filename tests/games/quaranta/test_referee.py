"""What each contract accepts as an opening."""

import pytest

from tests.games.quaranta.tables import Table
from tuple_out_cli.core.errors import IllegalMoveError


def opening(number, melds, spare="9d"):
    hand = [word.partition("=")[0] for word in f"{melds} {spare}".replace("/", "").split()]
    return Table(" ".join(hand), contract=number).play(f"lay {melds}")


@pytest.mark.parametrize(
    ("number", "melds"),
    [
        (1, "Jh Js"),
        (1, "Ac Ad"),
        (2, "2c 2d / Kh Ks"),
        (2, "Qc Qd / Ah As"),
        (3, "2c 2d 2s"),
        (4, "2h 2s / 7c 7d 7s"),
        (5, "Tc Jc Qc Kc"),
        (5, "Ac Ad Ah / 2s 3s 4s"),
        (5, "Ac 2c 3c 4c / Kd Kh Ks"),
        (6, "5c 5d 5h 5s"),
        (7, "Ac 2c 3c 4c 5c"),
        (7, "Th Jh Qh Kh Ah"),
        (8, "2c 3c 4c 5c / 7c 7d 7h / Jh Qh Kh / 5d 5h 5s"),
        (8, "2c 3c *=4c 5c / 7c 7d *=7h / 9h Th Jh Qh Kh Ah"),
    ],
)
def test_openings_that_pass(number, melds):
    state = opening(number, melds)
    assert state.opened[0]
    assert state.hands[0] == ("9d",)
    assert len(state.table) == melds.count("/") + 1


@pytest.mark.parametrize(
    ("number", "melds", "rule"),
    [
        (1, "Th Ts", "too low"),
        (1, "Jh Jh", "different suits"),
        (1, "Jh Js Jd", "exactly"),
        (1, "Jh *=Js", "no joker"),
        (1, "Jh Js / Qh Qs", "exactly"),
        (2, "2c 2d / Th Ts", "too low"),
        (2, "Kc Kd / Kh Ks", "different ranks"),
        (2, "Kc Kd", "exactly"),
        (2, "Kc Kd / 2c 2d 2h", "exactly"),
        (3, "2c 3c 4c", "exactly"),
        (3, "2c 2d 2h 2s", "exactly"),
        (3, "2c 2d *=2h", "no joker"),
        (4, "7c 7d 7s / 7h 7c", "different ranks"),
        (4, "7c 8c 9c / 2h 2s", "exactly"),
        (4, "7c 7d 7s / 2c 2h 2s", "exactly"),
        (5, "9c Tc Jc Qc", "only 39"),
        (5, "Ac 2c 3c / Ad Ah As", "only 39"),
        (5, "Kc Kd Kh / Qc Qd", "pair is too short"),
        (5, "Tc Jc Qc *=Kc", "no joker"),
        (6, "5c 5d 5h", "exactly"),
        (6, "5c 5d 5h 5h", "different suits"),
        (6, "5c 6c 7c 8c", "exactly"),
        (6, "5c 5d 5h *=5s", "no joker"),
        (7, "2c 3c 4c 5c", "exactly"),
        (7, "2c 3c 4c 5c 6c 7c", "exactly"),
        (7, "Qc Kc Ac 2c 3c", "does not wrap"),
        (7, "2c 3c 4c 5c *=6c", "no joker"),
        (8, "2c 3c 4c 5c / 7c 7d", "pair is too short"),
        (8, "2c *=3c *=4c 5c", "at most one joker"),
    ],
)
def test_near_misses_fail_with_their_rule(number, melds, rule):
    with pytest.raises(IllegalMoveError, match=rule):
        opening(number, melds)


@pytest.mark.parametrize(("spare", "rule"), [("9d 9h", "leaves 2 cards"), ("", "must remain")])
def test_all_down_leaves_exactly_one_card(spare, rule):
    with pytest.raises(IllegalMoveError, match=rule):
        opening(8, "2c 3c 4c / 7c 7d 7h", spare)
