"""Each rule of a turn, of buying, of jokers, of discards and of endings."""

import pytest

from tests.games.quaranta.tables import Table, cards
from tuple_out_cli.core.errors import IllegalMoveError
from tuple_out_cli.core.match import CHANCE, NOBODY
from tuple_out_cli.games.quaranta.referee import discardable
from tuple_out_cli.games.quaranta.rules import Rules
from tuple_out_cli.games.quaranta.state import Discard, HandResult, Phase

FIVE = ("7c 7d", "2c", "3c", "4c", "5c")


def refused(table, text, rule):
    with pytest.raises(IllegalMoveError, match=rule):
        table.play(text)


def test_a_turn_is_one_card_then_plays_then_a_discard():
    table = Table("7c 7d 7h 2c", "2h", phase=Phase.DRAW)
    for text in ("discard 2c", "lay 7c 7d 7h", "undo"):
        refused(table, text, "starts with a card")
    refused(table, "buy", "Nothing is for sale")
    assert table.play("draw").hands[0] == cards("7c 7d 7h 2c 2d")
    refused(table, "take", "had this turn's card")
    refused(table, "discard Ks", "do not hold Ks")
    state = table.play("discard 2d")
    assert (state.actor, state.phase, state.discards[-1]) == (1, Phase.DRAW, "2d")


def test_the_engine_checks_a_move_that_was_never_typed():
    table = Table("7c 2c")
    with pytest.raises(IllegalMoveError, match="do not hold"):
        table.engine.apply(table.state, Discard("Ks"))


def asked_to_buy(table):
    table.play("draw")
    asked = []
    while table.state.phase is Phase.BUY:
        asked.append(table.state.actor)
        table.play("pass")
    assert table.state.actor == table.state.turn
    return asked


def test_offers_go_round_in_turn_order_and_skip_the_thrower():
    assert asked_to_buy(Table(*FIVE, phase=Phase.DRAW)) == [1, 2, 3]
    assert asked_to_buy(Table(*FIVE, phase=Phase.DRAW, actor=3, turn=3)) == [4, 0, 1]


def test_with_two_players_nobody_buys():
    assert asked_to_buy(Table(*FIVE[:2], phase=Phase.DRAW)) == []


def test_the_first_turned_up_card_and_jokers_are_not_sold():
    assert asked_to_buy(Table(*FIVE, phase=Phase.DRAW, turns=0)) == []
    assert asked_to_buy(Table(*FIVE, phase=Phase.DRAW, discards=("*",))) == []


def test_nobody_buys_with_twenty_cards():
    table = Table("7c", "2c " * 20, "3c " * 19, "4c", phase=Phase.DRAW)
    assert asked_to_buy(table) == [2]


def test_nothing_is_sold_after_a_take():
    state = Table(*FIVE, phase=Phase.DRAW).play("take")
    assert (state.actor, state.phase, state.discards) == (0, Phase.PLAY, ("8h",))


def test_one_card_is_sold_a_turn_and_it_is_free():
    table = Table(*FIVE, phase=Phase.DRAW)
    table.play("draw", "pass")
    refused(table, "draw", "9h is for sale")
    state = table.play("buy")
    assert (state.actor, state.phase) == (0, Phase.PLAY)
    assert (state.hands[2], state.discards, len(state.stock)) == (("3c", "9h"), ("8h",), 3)


def test_a_penalty_comes_from_the_stock_even_across_a_reshuffle():
    piles = {"stock": cards("2d 3d"), "discards": cards("5h 6h 7h 8h 9h")}
    table = Table(*FIVE, phase=Phase.DRAW, rules=Rules(buy_penalty=3), **piles)
    assert table.play("draw", "buy").actor == CHANCE
    state, _ = table.engine.resolve(table.state, cards("7h 5h 6h"))
    assert state.hands[1] == cards("2c 9h 3d 7h 5h")
    assert (state.actor, state.phase) == (0, Phase.PLAY)
    assert (state.stock, state.discards) == (("6h",), ("8h",))


def test_nothing_more_is_played_on_the_turn_of_opening():
    table = Table("7c 7d 7h 7s 2c 3c 4c 6d Kd", melds="4d 5d *=6d")
    refused(table, "add 7d 1", "must open first")
    refused(table, "swap 6d 1", "must open first")
    table.play("lay 7c 7d 7h")
    for text in ("add 7s 2", "lay 2c 3c 4c", "swap 6d 1"):
        refused(table, text, "turn of opening")


def test_an_open_player_lays_melds_and_grows_anyones():
    table = Table("2c 3c 4c Jd Jc Jc 8d 8h Ah", melds="Jh Js / Jh Qh Kh", is_open=True)
    refused(table, "lay 8d 8h", "pairs are for opening")
    refused(table, "add 8h 2", "takes only Th or Ah")
    refused(table, "add Jd 3", "no meld 3")
    state = table.play("lay 2c 3c 4c", "add Jd 1", "add Jc 1", "add Ah 2")
    assert list(map(str, state.table)) == ["Jc Jd Jh Js", "Jh Qh Kh Ah", "2c 3c 4c"]
    refused(table, "add Jc 1", "is complete")


def test_one_card_must_remain():
    refused(Table("2c 3c 4c", is_open=True), "lay 2c 3c 4c", "must remain")
    refused(Table("Jd", melds="Jh Js", is_open=True), "add Jd 1", "must remain")


def test_a_card_cannot_be_laid_twice():
    refused(Table("2c 3c 4c 4d 4h 9s", is_open=True), "lay 2c 3c 4c / 4c 4d 4h", "only one 4c")


def test_a_joker_is_swapped_only_for_its_declared_card():
    table = Table("7s 7h * 2c", melds="7c 7d *=7h / 3c 4c 5c", is_open=True)
    refused(table, "swap 7s 1", "only for 7h")
    refused(table, "swap 2c 2", "holds no joker")
    refused(table, "add 7h 1", "type: swap 7h 1")
    refused(table, "add *=7s 1", "at most one joker")
    state = table.play("swap 7h 1", "add *=6c 2")
    assert list(map(str, state.table)) == ["7c 7d 7h", "3c 4c 5c *=6c"]
    assert state.hands[0] == cards("7s 2c *")


@pytest.mark.parametrize("is_open", [False, True])
@pytest.mark.parametrize(
    ("card", "rule"),
    [("7s", "added to meld 1"), ("6c", "joker in meld 2"), ("7c", "meld 2"), ("*", "meld 1")],
)
def test_what_fits_the_table_cannot_be_discarded(card, rule, is_open):
    table = Table(f"{card} Kd", melds="7c 7d 7h / 4c 5c *=6c", is_open=is_open)
    refused(table, f"discard {card}", rule)
    assert discardable(table.view) == ("Kd",)


def test_a_joker_may_go_when_no_meld_has_room_for_one():
    table = Table("* Kd", melds="7c 7d 7h 7s / 4c 5c *=6c")
    assert table.play("discard *").discards[-1] == "*"


@pytest.mark.parametrize("number", range(1, 9))
def test_high_cards_are_barred_under_the_first_two_contracts(number):
    allowed = discardable(Table("Tc Jc Qc Kc Ac", contracts=(number, 1, 8)).view)
    assert allowed == cards("Tc" if number <= 2 else "Tc Jc Qc Kc Ac")


def test_the_card_taken_and_its_twin_are_barred_for_that_turn_only():
    table = Table("9h 2c", "2h 3h", phase=Phase.DRAW)
    table.play("take")
    refused(table, "discard 9h", "took it")
    assert table.play("discard 2c", "draw", "d 2h", "draw", "d 9h").discards[-1] == "9h"


def test_when_every_card_is_barred_any_may_go():
    table = Table("Kc 7s 9h", contract=1, melds="7c 7d 7h", taken="9h")
    assert discardable(table.view) == cards("Kc 7s 9h")


def test_undo_takes_plays_back_one_by_one_until_the_discard():
    table = Table("2c 3c 4c 6d 9s Ks", "2h 3h", melds="4d 5d *=6d", is_open=True)
    start = table.state
    refused(table, "undo", "nothing to undo")
    swapped = table.play("swap 6d 1")
    assert table.play("lay 2c 3c 4c *=5c", "undo") == swapped
    assert table.play("undo") == start
    table.play("lay 2c 3c 4c", "discard 9s", "draw")
    refused(table, "undo", "nothing to undo")


def test_an_undone_opening_leaves_the_player_closed():
    table = Table("7c 7d 7h 2c")
    assert not table.play("lay 7c 7d 7h", "undo").opened[0]


def test_going_out_scores_the_others():
    state = Table("9s", "Ac 5d", "* Ac Ad").play("discard 9s")
    assert state.sheet == (HandResult((3, 3, 3), (0, 6, 47), (False,) * 3, 0),)
    assert (state.actor, state.contracts) == (CHANCE, (4, 4, 4))


def test_an_empty_stock_is_refilled_from_all_discards_but_the_top():
    table = Table("9s 2c", stock=())
    assert table.play("discard 9s").phase is Phase.RESHUFFLE
    state, _ = table.engine.resolve(table.state, cards("9h 8h"))
    assert (state.actor, state.stock, state.discards) == (1, ("9h", "8h"), ("9s",))


@pytest.mark.parametrize(
    ("fields", "ending"), [({"stock": (), "discards": ()}, "stock"), ({"turns": 179}, "turns")]
)
def test_a_hand_that_cannot_go_on_scores_everyone(fields, ending):
    table = Table("9s 2c", **fields)
    (result,) = table.play("discard 9s").sheet
    assert (result.points, result.out, table.events[-1].ending) == ((2, 5, 5), None, ending)


def test_the_turn_before_the_limit_ends_nothing():
    assert Table("9s 2c", turns=178).play("discard 9s").sheet == ()


def test_the_lowest_total_wins_and_equal_totals_tie():
    earlier = (HandResult((1, 1, 1), (5, 0, 1), (True,) * 3, 1),)
    table = Table("9s", sheet=earlier, rules=Rules(hands=2))
    assert table.play("discard 9s").actor == NOBODY
    outcome = table.engine.outcome(table.state)
    assert (outcome.scores, outcome.results) == ((5, 5, 6), ("tie", "tie", "loss"))


def test_in_a_race_only_those_who_opened_move_on():
    fields = {"contracts": (3, 5, 2), "opened": (True, False, True)}
    assert Table("9s", rules=Rules(30, race=True), **fields).play("d 9s").contracts == (4, 5, 3)


def test_the_first_all_down_wins_a_race_whatever_the_points():
    earlier = (HandResult((7, 8, 8), (100, 0, 0), (True, False, False), None),)
    table = Table("2c 3c 4c 9s", contract=8, sheet=earlier, rules=Rules(30, race=True))
    assert table.play("lay 2c 3c 4c", "discard 9s").actor == NOBODY
    assert table.engine.outcome(table.state).results == ("win", "loss", "loss")


def test_a_race_that_runs_out_goes_to_the_furthest_then_the_fewest_points():
    table = Table("9s", "Kc", "9c", contracts=(2, 6, 6), rules=Rules(1, race=True))
    outcome = table.engine.outcome(table.play("discard 9s"))
    assert (outcome.scores, outcome.results) == ((0, 10, 9), ("loss", "loss", "win"))
