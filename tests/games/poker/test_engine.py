"""The deal, the engine, and moves as they are typed."""

import json
import random
import re
from itertools import islice

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tuple_out_cli.core.cards import DECK
from tuple_out_cli.core.errors import IllegalMoveError, MoveError, UnreadableMoveError
from tuple_out_cli.core.match import NOBODY, Match, Seat
from tuple_out_cli.games.poker.engine import (
    Again,
    Bet,
    Dealer,
    Engine,
    Keep,
    Leave,
    Phase,
    State,
    read_hand,
    read_move,
    shuffled_decks,
    write_move,
)
from tuple_out_cli.games.poker.game import GAME
from tuple_out_cli.games.poker.odds import HOLDS
from tuple_out_cli.games.poker.rules import BANK, MAX_HANDS, MAX_PAY, Rules

CARDS = ("2c", "3c", "Ad", "Th", "Jc")
FIRST = State(Phase.BET, 2000)
HOLDING = State(Phase.HOLD, 90, 0, 10, CARDS)
PAID = State(Phase.PAID, 90, 1, 10, CARDS, (2, 4))


def tops(seed, number, hands, cards=10):
    decks = islice(shuffled_decks(seed, number), hands)
    return [" ".join(deck[::-1][:cards]) for deck in decks]


def test_the_classroom_seed_deals_what_classes_expect():
    assert tops(581321, 1, 2) == ["2c 3c Ad 9s Jc Ks 9h Td 4d 5c", "Ts 7h 3d Ad 9c 2c 2h 5s Jc 4d"]


def test_later_games_of_a_seed_have_their_own_pinned_deals():
    assert tops(581321, 2, 2, 5) == ["Js 9d 2c Qs 4c", "Qc 7s 8s Ah 4d"]
    assert tops(581321, 3, 1, 5) == ["Qh 6h 8h 7c 5c"]


class Gambler(Seat):
    def __init__(self, rng, hands):
        self.rng, self.hands = rng, hands

    def choose(self, view):
        if view.phase is Phase.HOLD:
            return Keep(self.rng.choice(HOLDS))
        if view.played == self.hands:
            return Leave()
        if view.phase is Phase.PAID and self.rng.random() < 0.5:
            return Again()
        return Bet(self.rng.randint(1, view.funds))


@pytest.mark.slow
@given(
    st.integers(0, 2**53 - 1),
    st.integers(1, 3),
    st.integers(1, 500),
    st.tuples(*[st.sampled_from((0, 1, 2, 9, MAX_PAY))] * 11),
)
def test_money_and_cards_add_up_in_any_game_and_its_record_retraces(seed, number, funds, pays):
    rules = Rules(funds, pays)
    match = Match(Engine(rules), lambda: Dealer(seed, number))
    match.play([Gambler(random.Random(seed), hands=8)])
    line = msgspec.json.encode(GAME.history(match.events))
    for hand, deck in zip(json.loads(line)["hands"], shuffled_decks(seed, number), strict=False):
        assert sorted(deck) == sorted(DECK)
        assert hand["dealt"] == [deck.pop() for _ in range(5)]
        assert hand["final"] == [
            card if card in hand["held"] else deck.pop() for card in hand["dealt"]
        ]
        assert 1 <= hand["bet"] <= funds
        assert hand["paid"] == hand["bet"] * rules.pay(hand["hand"])
        funds += hand["paid"] - hand["bet"]
    outcome = match.engine.outcome(match.state)
    assert (outcome.scores, outcome.results) == ((funds,), ("solo",))
    assert 0 <= funds < 2**63
    _, moves = GAME.retrace(line, rules)
    assert moves == [write_move(move) for move in match.moves if move != Again()]


@pytest.mark.parametrize(
    ("funds", "played", "pay", "over"),
    [
        (0, 0, 0, True),
        (0, 0, 1, False),
        (BANK - 11, 0, 1, False),
        (BANK - 10, 0, 1, True),
        (5, MAX_HANDS - 2, 0, False),
        (5, MAX_HANDS - 1, 0, True),
    ],
)
def test_the_game_ends_by_itself_at_no_money_and_at_its_limits(funds, played, pay, over):
    drawing = State(Phase.DRAW, funds, played, 10, CARDS, (0, 1, 2, 3, 4))
    after, _ = Engine(Rules(pays=(pay,) * 11)).resolve(drawing, ())
    assert (after.actor == NOBODY) == over


@pytest.mark.parametrize(
    ("state", "move"),
    [(HOLDING, Bet(1)), (HOLDING, Leave()), (PAID, Keep(())), (FIRST, Again()), (FIRST, Leave())],
)
def test_a_move_out_of_its_time_is_illegal(state, move):
    with pytest.raises(IllegalMoveError):
        Engine(Rules()).apply(state, move)


@pytest.mark.parametrize(
    ("state", "spellings", "move"),
    [
        (
            FIRST,
            ["10", "$10", " bet 10", "BET $ 10", "10.00", "10$", "010", "\uff11\uff10"],
            Bet(10),
        ),
        (FIRST, ["2000", "$2,000"], Bet(2000)),
        (HOLDING, ["124", "1 2 4", "4,2,1", "hold 12 4", "1, 2, 4,", "jc AD 3♣"], Keep((1, 2, 4))),
        (HOLDING, ["0", "2c"], Keep((0,))),
        (HOLDING, ["10h", "th", "3"], Keep((3,))),
        (HOLDING, ["all", "Hold ALL", "01234"], Keep((0, 1, 2, 3, 4))),
        (HOLDING, ["none", "NONE"], Keep(())),
        (PAID, ["y", "Yes"], Again()),
        (PAID, ["n", "NO", "cash  out"], Leave()),
        (PAID, ["90"], Bet(90)),
    ],
)
def test_moves_in_their_spellings(state, spellings, move):
    assert {read_move(text, state) for text in [*spellings, write_move(move)]} == {move}


@pytest.mark.parametrize(
    ("state", "typed", "cause"),
    [
        (FIRST, "", "Nothing was typed"),
        (FIRST, "0", "smallest bet"),
        (FIRST, "-5", "smallest bet"),
        (FIRST, "2001", r"only \$2,000"),
        (FIRST, "n", "No hand has been played"),
        *(
            (FIRST, typed, "whole number of dollars from 1 to 2,000")
            for typed in ("2.5", "1,5", "1.000", "1 0", "1e2", "1_0", "all", "y", "9" * 5000)
        ),
        (HOLDING, "", "Nothing was typed"),
        (HOLDING, "15", "no card 5: they are numbered 0 to 4"),
        (HOLDING, "121", "Card 1 is named twice"),
        (HOLDING, "Kd", "You have no Kd"),
        *((HOLDING, typed, "not a hold") for typed in ("n", "hold", ",", "1-3", "-1", "1 Jc")),
        (PAID, "maybe", "Type y for another hand"),
        (PAID, "91", r"only \$90"),
    ],
    ids=lambda value: value[:12] if isinstance(value, str) else "",
)
def test_a_bad_answer_names_its_cause(state, typed, cause):
    with pytest.raises(MoveError, match=cause):
        read_move(typed, state)


PIECES = ["bet", "hold", "all", "none", "y", "n", "2c", "Jc", *"0145$,.- \x1b²٣"]
typing = st.text(max_size=8) | st.lists(st.sampled_from(PIECES), max_size=5).map("".join)


@pytest.mark.slow
@given(st.lists(typing, min_size=10, max_size=10))
def test_any_text_gives_a_legal_move_or_a_safe_message(texts):
    for typed in texts:
        for state in (FIRST, HOLDING, PAID):
            try:
                move = read_move(typed, state)
            except MoveError as error:
                assert "\x1b" not in str(error)
            else:
                assert Engine(Rules()).apply(state, move)[0].funds >= 0
                assert read_move(write_move(move), state) == move


@given(st.lists(st.sampled_from([*DECK[:8], "x", "", "10h"]) | st.text(max_size=2), max_size=6))
def test_any_text_gives_five_different_cards_or_a_message(words):
    try:
        cards = read_hand(",".join(words))
    except UnreadableMoveError as error:
        assert re.search("is not a card|A hand is five cards|is there twice", str(error))
    else:
        assert len(set(cards) & set(DECK)) == len(cards) == 5


@given(st.lists(st.sampled_from(DECK), min_size=5, max_size=5, unique=True))
def test_any_five_different_cards_are_read_in_their_order(cards):
    assert read_hand(", ".join(cards).lower()) == tuple(cards)
