"""Playing on in the turn of opening, and opening with jokers."""

import pytest

from tests.games.quaranta.tables import Table
from tuple_out_cli.core.errors import IllegalMoveError
from tuple_out_cli.games.quaranta.bots.sharp import sharp_move
from tuple_out_cli.games.quaranta.rules import Rules
from tuple_out_cli.games.quaranta.search import simple_moves
from tuple_out_cli.games.quaranta.state import Lay

JOKERS = Rules(jokers_in_openings=True)


def test_a_player_may_go_out_in_the_turn_of_opening_only_under_the_house_rule():
    hand, turn = "7c 7d 7h 7s 2c 3c 4c Kd", ("lay 7c 7d 7h", "add 7s", "lay 2c 3c 4c", "d Kd")
    assert Table(hand, rules=Rules(play_on_opening=True)).play(*turn).sheet[0].out == 0
    with pytest.raises(IllegalMoveError, match="Nothing more is played"):
        Table(hand).play(*turn)


@pytest.mark.parametrize(
    ("contract", "hand"),
    [
        (1, "Jh * 2c 5d"),
        (2, "Jh * * 5d 9c"),
        (3, "7c 7d * Ks"),
        (4, "7c 7d * 2h 2s Ks"),
        (5, "Qc Kc * 3d 4d 5d 9s"),
        (6, "7c 7d 7h * Ks"),
        (7, "4c 5c 7c 8c * Ks"),
    ],
)
def test_a_joker_opens_only_under_the_house_rule(contract, hand):
    table = Table(hand, contract=contract, rules=JOKERS)
    opening = str(sharp_move(table.view))
    assert table.play(opening).opened[0]
    with pytest.raises(IllegalMoveError, match="no joker"):
        Table(hand, contract=contract).play(opening)


@pytest.mark.parametrize(("contract", "hand"), [(2, "Jh * 5d 9c 2s"), (7, "4c 5c 8c * * Ks")])
def test_a_joker_serves_once_and_a_meld_holds_one(contract, hand):
    moves = simple_moves(Table(hand, contract=contract, rules=JOKERS).view)
    assert not any(isinstance(move, Lay) for move in moves)


def test_a_joker_is_not_spent_where_the_cards_are_there():
    assert str(sharp_move(Table("7c 7d 7h 2c 2d * Ks", rules=JOKERS).view)) == "lay 7c 7d 7h"
