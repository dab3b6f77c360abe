"""Reading moves."""

import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.games.quaranta.tables import Table
from tuple_out_cli.core.errors import IllegalMoveError, MoveError, UnreadableMoveError
from tuple_out_cli.games.quaranta.notation import read_moves
from tuple_out_cli.games.quaranta.state import Phase

HAND = "4c 5c 6c 7d Th Jh Qh 9s 3s * *"
MELDS = "7c 7h 7s / 4c 5c *=6c / 8d 9d Td"


def table(phase=Phase.PLAY):
    return Table(HAND, melds=MELDS, is_open=True, phase=phase)


@pytest.mark.parametrize(
    ("typed", "written"),
    [
        ("  DISCARD  9S ", "discard 9s"),
        ("d 9♠", "discard 9s"),
        ("\uff44 \uff19\uff53", "discard 9s"),
        ("lay qh,10h,jh", "lay Th Jh Qh"),
        ("l Th Jh Qh/4c 5c * = 6c", "lay Th Jh Qh / 4c 5c *=6c"),
        ("lay 4c joker 6c", "lay 4c *=5c 6c"),
        ("lay 4c 5c *", "lay 4c 5c *=6c"),
        ("lay * 4c 5c", "lay *=3c 4c 5c"),
        ("lay 5c 4c *", "lay *=3c 4c 5c"),
        ("lay Th Jh Qh *", "lay Th Jh Qh *=Kh"),
        ("lay 4c 6c *", "lay 4c *=5c 6c"),  # its one meaning, wherever the joker stands
        ("add 7d to 3", "add 7d 3"),
        ("a 7d [1]", "add 7d 1"),
        ("add * 1", "add *=7d 1"),
        ("add *=Jd", "add *=Jd 3"),
        ("s 6c", "swap 6c 2"),
    ],
)
def test_short_cuts_read_as_the_full_notation(typed, written):
    assert str(table().read(typed)) == written
    assert table().read(written) == table().read(typed)


@pytest.mark.parametrize(
    ("phase", "typed", "written"),
    [
        (Phase.DRAW, "d", "draw"),
        (Phase.DRAW, "take 9h", "take"),
        (Phase.BUY, "Y", "buy"),
        (Phase.BUY, "no", "pass"),
    ],
)
def test_short_answers(phase, typed, written):
    assert table(phase).read(typed) == written


@pytest.mark.parametrize(
    ("typed", "advice"),
    [
        ("", "Nothing was typed"),
        ("y", "not a move"),
        ("9s", "type: d 9s"),
        ("discrad 9s", 'mean "discard"'),
        ("d", "Name one card"),
        ("d 9s 3s", "one card at a time"),
        ("d 1s", "not a card"),
        ("lay", "Name the cards"),
        ("lay Th Jh Qh /", "Name the cards"),
        ("lay 4c * 5c", r"\*=3c or \*=6c"),
        ("add 7d", "1 or 3"),
        ("add * 3", r"\*=7d or \*=Jd"),
    ],
)
def test_what_is_unclear_is_never_guessed(typed, advice):
    with pytest.raises(UnreadableMoveError, match=advice):
        table().read(typed)


@pytest.mark.parametrize(
    ("typed", "rule"),
    [
        ("add 9s", "No meld has room for 9s"),
        ("add 6c", "type: swap 6c 2"),
        ("add * 2", "at most one joker"),
        ("swap 9s", "No joker on the table"),
        ("lay 4c 9s *", "No joker makes"),
        ("lay 4c 5c 6c Th Jh Qh", "Put / between"),
    ],
)
def test_short_cuts_that_break_a_rule_name_it(typed, rule):
    with pytest.raises(IllegalMoveError, match=rule):
        table().read(typed)


def adding(typed, hand="3d 7d 8d 9d 2s 6c * *"):
    position = Table(hand, melds="4d 5d 6d / 4c 5c *=6c / 7c 7h 7s", is_open=True)
    moves = [str(move) for move in read_moves(typed, position.view)]
    position.play(*moves)
    return moves


@pytest.mark.parametrize(
    ("typed", "moves"),
    [
        ("add 7d 8d 1", ["add 7d 1", "add 8d 1"]),
        ("a 8d,3d,7d", ["add 3d 1", "add 7d 1", "add 8d 1"]),
        ("add 8d * to 1", ["add *=7d 1", "add 8d 1"]),
        ("add 7d * 1", ["add 7d 1", "add *=8d 1"]),
        ("add * 3d", ["add 3d 1", "add *=2d 1"]),
        ("add 7d 3", ["add 7d 3"]),
    ],
)
def test_several_cards_are_added_in_an_order_that_works(typed, moves):
    assert adding(typed) == moves


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("add 7d 9d 1", "7d and 9d do not all fit meld 1"),
        ("add 7d 2s", "No one meld has room for 7d and 2s"),
        ("add 7d 7d 1", "only one 7d"),
        ("add * * 1", "at most one joker"),
        ("add 7d * 2", "meld 2 has one"),
        ("add 6c 7d 2", "swap 6c 2"),
        ("add 3d 7d * 1", r"\*=2d or \*=8d"),
        ("add 7d 8d 9", "no meld 9"),
    ],
)
def test_several_cards_are_refused_together(typed, cause):
    with pytest.raises(MoveError, match=cause):
        adding(typed)


def test_several_cards_leave_one_to_discard():
    with pytest.raises(IllegalMoveError, match="One card must remain"):
        read_moves("add 7d 8d", Table("7d 8d", melds="4d 5d 6d", is_open=True).view)


def test_only_the_top_discard_can_be_taken():
    with pytest.raises(IllegalMoveError, match="only the top discard, 9h"):
        table(Phase.DRAW).read("take 8h")


VERBS = st.sampled_from(["lay", "add", "swap", "discard", "d", "take", "buy", "undo", ""])
ODD = "/ = *= *=6c *=* 0 1 2 3 99 to , \x1b ²"
PIECES = st.sampled_from(f"{HAND} {ODD}".split())


@settings(max_examples=300)
@given(VERBS, st.lists(PIECES | st.text(max_size=3), max_size=5), st.sampled_from(list(Phase)[2:5]))
@pytest.mark.slow
def test_any_text_gives_a_legal_move_or_a_move_error(verb, words, phase):
    position = table(phase)
    with contextlib.suppress(MoveError):
        move = position.read(" ".join([verb, *words]))
        try:
            position.play(str(move))
        except MoveError as error:
            raise AssertionError(move) from error
        assert position.events[0].move == move


RANKS_HAND = "4c 5c 6c 6d 7d 9s 9s Qh Qs Qs Kc Kd Kh Th *"


@pytest.mark.parametrize(
    ("contract", "typed", "written"),
    [
        (1, "lay q q", "lay Qh Qs"),
        (1, "l Q qh", "lay Qh Qs"),
        (4, "lay k k k / q q", "lay Kc Kd Kh / Qh Qs"),
        (3, "d 9", "discard 9s"),
        (3, "d 10", "discard Th"),
        (None, "lay 4 5 6", "lay 4c 5c 6c"),
        (None, "lay 6 7 *", "lay 6d 7d *=8d"),
        (None, "add 7 to 1", "add 7d 1"),
        (None, "add 6", "add 6d 2"),
        (None, "swap 10", "swap Th 3"),
        (None, "d 6", "discard 6c"),  # The other six fits the table.
    ],
)
def test_a_bare_rank_is_the_one_card_that_fits(contract, typed, written):
    position = Table(RANKS_HAND, contract=contract)
    if contract is None:
        position = Table(RANKS_HAND, melds="7c 7h 7s / 3d 4d 5d / 8h 9h *=Th", is_open=True)
    assert str(position.read(typed)) == written


@pytest.mark.parametrize(
    ("typed", "refusal"),
    [
        ("lay k k", r"suits: lay Kc Kd, lay Kc Kh or lay Kd Kh\.$"),
        ("d 6", r"suits: d 6c or d 6d\.$"),
        ("lay j j", "hold no J"),
        ("lay 7 7", "hold only one 7"),
        ("lay 9 9", "no set or run"),
        ("lay 6 6", "too low"),
        ("lay q x", "not a card"),
        ("d q", "no J, Q, K or A may go"),
    ],
)
def test_bare_ranks_with_several_readings_or_none_are_refused(typed, refusal):
    with pytest.raises(MoveError, match=refusal):
        Table(RANKS_HAND, contract=1).read(typed)


def test_a_reading_that_lacks_only_its_meld_is_not_passed_over():
    position = Table("7d 7c 2s", melds="4d 5d 6d / 8d 9d Td / 4c 5c 6c", is_open=True)
    with pytest.raises(UnreadableMoveError, match="add 7c or add 7d"):
        position.read("add 7")


def test_a_line_with_thousands_of_readings_asks_for_suits():
    hand = " ".join(rank + suit for rank in "556677" for suit in "cdhs")
    with pytest.raises(UnreadableMoveError, match="too many ways"):
        Table(hand).read("lay 5 5 / 6 6 / 7 7 / 5 5 / 6 6 / 7 7")
