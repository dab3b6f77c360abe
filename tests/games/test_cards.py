import pytest
from hypothesis import given
from hypothesis import strategies as st

from tuple_out_cli.core.cards import DECK, SUIT_SIGNS, rank_of, rank_text, read_card, suit_of
from tuple_out_cli.core.errors import UnreadableMoveError


def test_the_deck_is_thirteen_ranks_in_four_suits():
    assert len(DECK) == 52
    assert {(rank_of(card), suit_of(card)) for card in DECK} == {
        (rank, suit) for rank in range(2, 15) for suit in "cdhs"
    }
    assert [rank_of(card) for card in ("2c", "Td", "Jh", "Qs", "Kc", "Ad")] == [2, *range(10, 15)]


def test_every_card_reads_back_as_it_is_written_and_as_it_is_shown():
    for card in DECK:
        shown = rank_text(card) + SUIT_SIGNS[suit_of(card)]
        for spelling in (card, card.lower(), card.upper(), f" {card} ", shown):
            assert read_card(spelling) == card


@pytest.mark.parametrize(
    ("typed", "card"),
    [("10h", "Th"), ("10♡", "Th"), ("q♠\ufe0f", "Qs"), ("a♧", "Ac"), ("2♢", "2d")],
)
def test_other_spellings(typed, card):
    assert read_card(typed) == card


@pytest.mark.parametrize("typed", ["", "A", "h", "1h", "11h", "0h", "hA", "Ax", "Ahh", "A h", "*"])
def test_what_is_no_card_is_refused_with_an_example(typed):
    with pytest.raises(UnreadableMoveError, match=r"is not a card.*7d or Qs"):
        read_card(typed)


@given(st.text(max_size=4) | st.text("0123tTaAhHs♥ \x1b", max_size=4))
def test_any_text_gives_a_card_or_a_safe_message(typed):
    try:
        assert read_card(typed) in DECK
    except UnreadableMoveError as error:
        assert "\x1b" not in str(error)
