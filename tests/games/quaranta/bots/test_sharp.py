"""What `bot:sharp` does with what it has seen. Its strength is a benchmark's to measure."""

import random

import pytest

from tests.games.quaranta.sample import with_other_secrets
from tests.games.quaranta.tables import Table, cards, play_game
from tuple_out_cli.games.quaranta.bots.sharp import sharp_move
from tuple_out_cli.games.quaranta.rules import Rules

MANY = "2h 3h 4s 6h 8d Th Js Qs Ah As"


def move(hand, *others, **fields):
    return str(sharp_move(Table(hand, *(others or (MANY, MANY)), **fields).view))


def test_it_gives_up_the_pair_whose_cards_are_gone():
    for dead, gone in (("4", "4h 4h 4s 4s"), ("9", "9h 9h 9s 9s")):
        assert move("4c 4d 9c 9d", discards=cards(gone)).startswith(f"discard {dead}")


def test_it_keeps_back_what_another_player_collects():
    for wanted, other in ("KQ", "QK"):
        known = ((1, f"{wanted}h"), (1, f"{wanted}s"))
        assert move("4c 4d Kc Qd", known_cards=known).startswith(f"discard {other}")


def test_it_holds_a_jokers_meld_until_someone_is_nearly_out():
    hand, opened = "4c * 6c 9d Kh 2s", (True, True, False)
    assert move(hand, opened=opened).startswith("discard")
    assert move(hand, "2h", MANY, opened=opened) == "lay 4c *=5c 6c"
    assert move("4c * 6c 9d", opened=opened) == "lay 4c *=5c 6c"
    assert move("4c 5c 6c 9d Kh 2s", opened=opened) == "lay 4c 5c 6c"


def test_it_holds_any_meld_while_nobody_else_can_play():
    assert move("4c 5c 6c 9d Kh 2s", is_open=True).startswith("discard")
    assert move("4c 5c 6c 9d Kh 2s", is_open=True, rules=Rules(play_on_opening=True))[:3] == "lay"


def test_it_declares_a_joker_as_a_card_that_is_gone():
    for dead in ("3c", "6c"):
        assert f"*={dead}" in move("4c 5c * Kd", is_open=True, discards=(dead, dead))


@pytest.mark.slow
def test_its_moves_need_no_memory_of_its_own_and_no_hidden_card():
    rng = random.Random(1)
    match, steps = play_game(["sharp"] * 3, 1, Rules(2))
    for step in reversed(steps):
        if (seat := step.before.actor) >= 0:
            dealt_again = with_other_secrets(step.before, seat, rng)
            assert sharp_move(match.engine.view(dealt_again, seat)) == step.move
