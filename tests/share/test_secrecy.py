"""Change all that a viewer may not know, and every byte that they are sent stays the same."""

import json
import re
from unittest import mock

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from tests.harness import new_home, wait_until
from tests.share.tables import Phone, QuickTable, post, seated_phones
from tuple_out_cli.core.chance import Stream
from tuple_out_cli.games.quaranta import game
from tuple_out_cli.games.quaranta.bots.sharp import sharp_move
from tuple_out_cli.games.quaranta.cards import by_suit
from tuple_out_cli.games.quaranta.engine import Engine, seeded_shuffles
from tuple_out_cli.games.quaranta.rules import Rules
from tuple_out_cli.games.quaranta.state import BETWEEN_HANDS, Deal, Moved, Penalized, Phase, Word
from tuple_out_cli.share import server
from tuple_out_cli.table import resume

pytestmark = pytest.mark.slow

SEEDS = st.integers(0, 2**32)
FEWER_CASES = settings(max_examples=settings.default.max_examples // 20)
MOST_MOVES = 40
PROBES = ("hint", "discard Kd", "lay 7d 7h 7s", "add * 1", "swap 5c 1", "r 9")


def all_that_is_sent(command, players, moves, viewer):
    """Play with every seat on a phone, and give what one page and the terminal were told.

    Before each move the viewer asks for a hint, and makes taps that are refused. None is a watcher.
    """
    any_rate = mock.patch.object(server, "MOST_TAPS_A_SECOND", 10_000)
    same_id = mock.patch.object(resume, "new_id", return_value="a" * 16)
    with new_home(), any_rate, same_id, QuickTable(command) as table:
        table.wait_for("> ")
        phones = seated_phones(table, players)
        own = Phone(table.link, None if viewer is None else phones[viewer].key)
        for seat, line, probes in moves:
            for probe in probes:
                own.answer_to(probe)
            phones[seat].move(line)
            for phone in (own, *phones):
                phone.catch_up(phones[seat])
        own.answer_to("hint")
        screen = table.screen.replace(table.link, "")
    return own.heard, re.sub(r"Waiting for \w+> \n?", "", screen)


def played_out(deal):
    """Let a bot make the first moves of a hand, and give them with the stock's new owners."""
    engine = Engine(Rules(), len(deal.hands))
    state, _ = engine.resolve(engine.start(), deal)
    moves = []
    takers = []
    while len(moves) < MOST_MOVES:
        move = sharp_move(engine.view(state, state.actor))
        after, events = engine.apply(state, move)
        if after.phase in (*BETWEEN_HANDS, Phase.RESHUFFLE):
            break
        # A probe must not be a move, and only the phase of play has moves that name cards.
        probes = PROBES[:1] if state.phase is Phase.PLAY else PROBES
        moves.append((state.actor, str(move), (*probes, "discard Kd Kd", "lay Kd Kd Kd")))
        for event in events:
            if isinstance(event, Penalized):
                takers += [event.seat] * len(event.cards)
            elif isinstance(event, Moved) and event.move is Word.DRAW:
                takers.append(event.seat)
        state = after
    return moves, takers


def with_secrets_shuffled(deal, moves, takers, viewer, seed):
    """Shuffle the cards that neither came to the viewer nor were played by whoever had them."""
    piles = [list(hand) for hand in deal.hands] + [list(deal.stock)]
    owners = [[seat] * len(hand) for seat, hand in enumerate(deal.hands)]
    owners.append(takers + ["stock"] * (len(deal.stock) - len(takers)))
    secret_places = []
    for pile, pile_owners in zip(piles, owners, strict=True):
        for place, owner in enumerate(pile_owners):
            was_played = any(seat == owner and pile[place] in line for seat, line, _ in moves)
            if owner != viewer and not was_played:
                secret_places.append((pile, place))
    cards = Stream(seed).shuffled([pile[place] for pile, place in secret_places])
    for (pile, place), card in zip(secret_places, cards, strict=True):
        pile[place] = card
    *hands, stock = piles
    return Deal(tuple(map(by_suit, hands)), deal.upcard, tuple(stock))


@FEWER_CASES
@given(seed=SEEDS, other_seed=SEEDS, viewer=st.sampled_from([0, 1, 2, None]))
@example(seed=1, other_seed=2, viewer=None)
@example(seed=3, other_seed=4, viewer=1)
def test_quaranta_tells_nothing_of_other_hands_the_stock_or_the_seed(seed, other_seed, viewer):
    deal = seeded_shuffles(seed, 1)(Engine(Rules(), 3).start())
    moves, takers = played_out(deal)
    other_deal = with_secrets_shuffled(deal, moves, takers, viewer, other_seed)
    assert other_deal.stock != deal.stock
    assert other_deal.hands != deal.hands
    told = []
    for each_deal, each_seed in ((deal, seed), (other_deal, other_seed + 1)):
        command = f"arcade quaranta --players ana,bo,cy --seed {each_seed}"
        with mock.patch.object(game, "seeded_shuffles", return_value=lambda _, it=each_deal: it):
            told.append(all_that_is_sent(command, 3, moves, viewer))
    assert told[0] == told[1]


@FEWER_CASES
@given(
    futures=st.lists(st.lists(st.sampled_from("123456"), max_size=9), min_size=2, max_size=2),
    viewer=st.sampled_from([0, 1, None]),
)
def test_tuple_out_tells_nothing_of_dice_to_come(futures, viewer):
    moves = [(0, "r 1", PROBES), (0, "s", PROBES), (1, "r", PROBES)]
    told = []
    for future in futures:
        rolls = ",".join([*"14562234", *future])
        told.append(all_that_is_sent(f"play --players ana,bo --rolls {rolls}", 2, moves, viewer))
    assert told[0] == told[1]


@pytest.mark.parametrize("viewer", [0, None])
def test_tuple_out_tells_nothing_of_its_seed(viewer):
    """These seeds give the same first two rolls."""
    moves = [(0, "s", PROBES)]
    told = []
    for seed in (20, 63):
        told.append(all_that_is_sent(f"play --players ana,bo --seed {seed}", 2, moves, viewer))
    assert told[0] == told[1]


def test_a_page_from_an_earlier_game_sees_only_its_own_persons_hand():
    with QuickTable("play --players ana,bo,cy --seed 1") as table:
        keys = {name: phone.key for name, phone in zip("abc", seated_phones(table, 3), strict=True)}

    with QuickTable("arcade quaranta --players kit,ana,cy=bot:easy --seed 1") as table:
        table.wait_for("> ")
        watcher = Phone(table.link).page
        assert "data-word" not in watcher["html"]
        assert Phone(table.link, keys["b"]).page == watcher  # Ana has bo's old place.
        assert Phone(table.link, keys["c"]).page == watcher  # A bot has cy's name.
        own = Phone(table.link, keys["a"])
        assert "<bdi>ana</bdi>" in own.page["html"].partition("You are")[2][:40]
        assert "data-word" in own.page["html"]

        table.type("link new")
        table.wait_for("run out")
        table.wait_for("http://", times=2)
        wait_until(lambda: table.screen.endswith("> "))
        new_link = re.findall(r"http://\S+", table.screen)[-1]
        assert post(table.link, json.dumps({"type": "stand", "key": keys["a"]}))[0] == 404
        assert Phone(new_link, keys["a"]).page["scope"] == watcher["scope"]
