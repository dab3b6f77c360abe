"""What holds all through every game, and what a seed deals."""

import json
import random
from collections import Counter

import msgspec
import pytest
from hypothesis import example, given, settings
from msgspec.structs import replace

from tests.games.quaranta import oracle
from tests.games.quaranta.tables import AGENTS, RULES, SEEDS, cards, play_game
from tuple_out_cli.core.chance import Purpose, Stream, game_key, splitmix
from tuple_out_cli.core.game import WrittenMoves
from tuple_out_cli.core.match import NOBODY, Match
from tuple_out_cli.games.quaranta.cards import cards_in
from tuple_out_cli.games.quaranta.engine import Engine, seeded_shuffles
from tuple_out_cli.games.quaranta.game import GAME
from tuple_out_cli.games.quaranta.referee import check_move
from tuple_out_cli.games.quaranta.rules import Rules
from tuple_out_cli.games.quaranta.search import simple_moves
from tuple_out_cli.games.quaranta.state import Phase


def check_position(state, engine, rng):
    held = [card for hand in state.hands for card in hand]
    everything = [*held, *state.stock, *state.discards, *cards_in(state.table)]
    assert Counter(everything) == oracle.ALL_CARDS
    for meld in state.table:
        assert oracle.is_set(meld.faces) or oracle.is_run(meld.faces)
        assert meld.wild is None or meld.faces.count(meld.wild) == 1
    for holder, hand in enumerate(state.hands):
        assert Counter(card for seat, card in state.known_cards if seat == holder) <= Counter(hand)
    assert tuple(each.card for each in state.past_discards if each.taker is None) == state.discards
    if state.actor >= 0:
        view = engine.view(state, state.actor)
        check_move(rng.choice(simple_moves(view)), view)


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
@given(AGENTS, RULES, SEEDS)
@example(["steady"] * 4, Rules(), 1)
@example(["steady"] * 3, Rules(30, 1, True), 2)
@example(["random"] * 5, Rules(3, 5), 3)
@example(["random"] * 3, Rules(7), 4)
@example(["sharp", "steady", "sharp"], Rules(5, 1, False, 4, True, True), 5)
@pytest.mark.slow
def test_every_game_keeps_the_rules_ends_and_replays(agents, rules, seed):
    match, steps = play_game(agents, seed, rules)
    rng = random.Random(seed)
    for step in steps:
        check_position(step.after, match.engine, rng)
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
    deal = seeded_shuffles(7, 1)(state)
    assert deal.hands[0] == cards("Kc 6d 5h 7h Th Th Kh 3s 5s 7s 7s Ts *")
    assert deal.hands[2] == cards("6c 7c 3d 5d Jd Qd Kd 2h 2s 3s 4s Ks As")
    assert (deal.upcard, *deal.stock[:4]) == cards("9c 4d 8c Ks 9h")
    pile = replace(state, phase=Phase.RESHUFFLE, discards=cards("2c 3c 4c 5c 6c 7c 8c"))
    assert seeded_shuffles(7, 1)(pile) == cards("4c 3c 7c 6c 2c 5c")


def test_the_deal_follows_the_documented_recipe():
    pack = [rank + suit for suit in "cdhs" for rank in "23456789TJQKA"] * 2 + ["*"] * 4
    order = Stream(splitmix(splitmix(game_key(9, 4, Purpose.DEAL), 1), 1)).shuffled(pack)
    deal = seeded_shuffles(9, 4)(Engine(Rules(), 2).start())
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
