"""What holds all through every game, and what the bots can do."""

import json
import random
from collections import Counter

import msgspec
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from tests.games.quaranta import oracle
from tests.games.quaranta.tables import Table, cards, play_game
from tuple_out_cli.core.chance import Purpose, Stream, game_key, splitmix
from tuple_out_cli.core.game import WrittenMoves
from tuple_out_cli.core.match import NOBODY, Match
from tuple_out_cli.games.quaranta.bots.steady import steady_move
from tuple_out_cli.games.quaranta.deals import seeded_cards
from tuple_out_cli.games.quaranta.engine import Engine
from tuple_out_cli.games.quaranta.game import GAME
from tuple_out_cli.games.quaranta.legal_moves import simple_moves
from tuple_out_cli.games.quaranta.melds import cards_in
from tuple_out_cli.games.quaranta.referee import check
from tuple_out_cli.games.quaranta.rules import Rules
from tuple_out_cli.games.quaranta.state import Phase, view_of

AGENTS = st.lists(st.sampled_from(["steady", "random", "sharp"]), min_size=2, max_size=5)
USUAL_RULES = st.builds(Rules, st.integers(1, 8), st.sampled_from([0, 0, 1, 5]), st.booleans())
RULES = USUAL_RULES | st.builds(
    Rules, st.just(1), st.just(0), st.booleans(), st.integers(1, 8), st.booleans(), st.booleans()
)


def with_hidden_cards_shuffled(state, seat, rng):
    others = [other for other in range(len(state.hands)) if other != seat]
    hidden = [*state.stock, *(card for other in others for card in state.hands[other])]
    rng.shuffle(hidden)
    hands, fresh = list(state.hands), list(state.fresh)
    for other in others:
        hands[other] = tuple(hidden.pop() for _ in hands[other])
        fresh[other] = hands[other][: len(fresh[other])]
    return replace(state, hands=tuple(hands), fresh=tuple(fresh), stock=tuple(hidden))


def check_position(state, rules, rng):
    held = [card for hand in state.hands for card in hand]
    everything = [*held, *state.stock, *state.discards, *cards_in(state.table)]
    assert Counter(everything) == oracle.ALL_CARDS
    for meld in state.table:
        assert oracle.is_set(meld.faces) or oracle.is_run(meld.faces)
        assert meld.wild is None or meld.faces.count(meld.wild) == 1
    for holder, hand in enumerate(state.hands):
        assert Counter(card for seat, card in state.known if seat == holder) <= Counter(hand)
    assert tuple(each.card for each in state.thrown if each.taker is None) == state.discards
    seat = rng.randrange(len(state.hands))
    assert view_of(with_hidden_cards_shuffled(state, seat, rng), seat, rules) == view_of(
        state, seat, rules
    )
    if state.actor >= 0:
        view = view_of(state, state.actor, rules)
        check(rng.choice(simple_moves(view)), view)


def check_history(history, rules, players):
    """The independent umpire follows the record, and must reach the same scores."""
    contracts, totals = [rules.first_hand] * players, [0] * players
    for number, hand in enumerate(history["hands"]):
        assert (hand["contracts"], hand["dealer"]) == (contracts, (number - 1) % players)
        umpire = oracle.Umpire(
            hand, rules.buy_penalty, rules.play_on_opening, rules.jokers_in_openings
        )
        assert umpire.follow(number % players) == hand["out"]
        assert (umpire.moves, umpire.reshuffles, umpire.opened) == ([], [], hand["opened"])
        assert hand["points"] == list(map(oracle.points, umpire.hands))
        for seat in range(players):
            contracts[seat] += umpire.opened[seat] if rules.race else 1
            totals[seat] += hand["points"][seat]
    assert len(history["hands"]) == rules.hands or max(contracts) == 9
    return tuple(totals)


@settings(max_examples=16)
@given(AGENTS, RULES, st.integers(0, 2**53 - 1))
@example(["steady"] * 4, Rules(), 1)
@example(["steady"] * 3, Rules(30, 1, True), 2)
@example(["random"] * 5, Rules(3, 5), 3)
@example(["random"] * 3, Rules(7), 4)
@example(["sharp", "steady", "sharp"], Rules(5, 1, False, 4, True, True), 5)
def test_every_game_keeps_the_rules_ends_and_replays(agents, rules, seed):
    match, steps = play_game(agents, seed, rules)
    rng = random.Random(seed)
    for step in steps:
        check_position(step.after, rules, rng)
    assert match.state.actor == NOBODY
    line = msgspec.json.encode(GAME.history(match.events))
    scores = check_history(json.loads(line), rules, len(agents))
    assert scores == match.engine.outcome(match.state).scores

    fallen, moves = GAME.retrace(line, rules)
    again = Match(Engine(rules, len(agents)), lambda: lambda _: fallen.pop(0))
    again.play([WrittenMoves(moves, GAME, rules)] * len(agents))
    assert again.state == match.state


def test_what_a_seed_deals_never_changes():
    state = Engine(Rules(), 3).start()
    deal = seeded_cards(7, 1)(state)
    assert deal.hands[0] == cards("Kc 6d 5h 7h Th Th Kh 3s 5s 7s 7s Ts *")
    assert deal.hands[2] == cards("6c 7c 3d 5d Jd Qd Kd 2h 2s 3s 4s Ks As")
    assert (deal.upcard, *deal.stock[:4]) == cards("9c 4d 8c Ks 9h")
    pile = replace(state, phase=Phase.RESHUFFLE, discards=cards("2c 3c 4c 5c 6c 7c 8c"))
    assert seeded_cards(7, 1)(pile) == cards("4c 3c 7c 6c 2c 5c")


def test_the_deal_follows_the_documented_recipe():
    pack = [rank + suit for suit in "cdhs" for rank in "23456789TJQKA"] * 2 + ["*"] * 4
    order = Stream(splitmix(splitmix(game_key(9, 4, Purpose.DEAL), 1), 1)).shuffled(pack)
    deal = seeded_cards(9, 4)(Engine(Rules(), 2).start())
    assert sorted(deal.hands[1]) == sorted(order[13:26])
    assert [deal.upcard, *deal.stock] == order[26:]


def test_later_deals_do_not_depend_on_the_play():
    histories = [
        GAME.history(play_game([agent] * 2, 5, Rules(3))[0].events)["hands"]
        for agent in ("steady", "random")
    ]
    deals = [[hand["deal"] for hand in hands] for hands in histories]
    assert deals[0] == deals[1]
    assert len(set(deals[0])) == 3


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
    assert str(steady_move(Table(hand, **fields).view, Rules())) == move


def test_steady_does_not_buy_what_the_penalty_outweighs():
    view = Table("7h 8h 2s 5c Kc", phase=Phase.BUY, is_open=True).view
    assert [steady_move(view, Rules(buy_penalty=cost)) for cost in (0, 3)] == ["buy", "pass"]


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
        table.play(str(steady_move(table.view, Rules())))
    assert table.state.sheet[0].out == 0
