"""What `bot:steady` can do."""

import pytest

from tests.games.quaranta.tables import Table, play_game
from tuple_out_cli.games.quaranta.bots.steady import steady_move
from tuple_out_cli.games.quaranta.rules import Rules
from tuple_out_cli.games.quaranta.state import Phase


@pytest.mark.slow
def test_steady_opens_every_contract_and_beats_random_bots():
    opened = set()
    for seed in range(3):
        match, _ = play_game(["random", "steady", "random"], seed)
        assert match.engine.outcome(match.state).results[1] == "win"
        opened |= {result.contracts[1] for result in match.state.sheet if result.opened[1]}
    assert opened == set(range(1, 9))


@pytest.mark.parametrize(
    ("hand", "fields", "move"),
    [
        ("9c 9d 2s 5h Kc", {"phase": Phase.DRAW}, "take"),
        ("4c 4d 2s 6c Kc", {"phase": Phase.DRAW}, "draw"),
        ("4c 4d 2s 6c Kc", {"phase": Phase.DRAW, "discards": ("*",)}, "take"),
        ("9c 9d 2s 5h Kc", {"phase": Phase.BUY}, "buy"),
        ("4c 4d 2s 6c Kc", {"phase": Phase.BUY}, "pass"),
        ("4c 4d 4s 6c Kc", {}, "lay 4c 4d 4s"),
        ("4c 4d 7s 8s Kc", {}, "discard Kc"),
        ("6d 2c Kc", {"melds": "4d 5d *=6d", "is_open": True}, "swap 6d 1"),
    ],
)
def test_steady_sees_the_plain_move(hand, fields, move):
    assert str(steady_move(Table(hand, **fields).view)) == move


def test_steady_does_not_buy_what_the_penalty_outweighs():
    for penalty, move in ((0, "buy"), (3, "pass")):
        rules = Rules(buy_penalty=penalty)
        table = Table("7h 8h 2s 5c Kc", phase=Phase.BUY, is_open=True, rules=rules)
        assert steady_move(table.view) == move


@pytest.mark.parametrize(
    ("hand", "melds"),
    [
        ("* 9c Tc Kd", "5c 6c 7c"),
        ("7h 8h 9h 9s Kd", "9c 9d 9h"),
        ("6d 2c 3c Kd", "4d 5d *=6d"),
        ("2c 3c 4c 4d 4h * Kd", ""),
    ],
)
def test_steady_finds_the_way_out(hand, melds):
    table = Table(hand, melds=melds, is_open=True)
    while table.state.actor == 0:
        table.play(str(steady_move(table.view)))
    assert table.state.sheet[0].out == 0
