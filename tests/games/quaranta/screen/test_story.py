"""What is told of a game as it goes, and what must not be."""

import re

import pytest

from tests.games.quaranta.screen.screens import ANA, screen_for, seats
from tests.games.quaranta.tables import play_game
from tests.harness import logged, run
from tuple_out_cli.core.match import BYSTANDER
from tuple_out_cli.games.quaranta.rules import Rules
from tuple_out_cli.games.quaranta.state import Phase

CARD = r"\b[2-9TJQKA][cdhs]\b"


@pytest.mark.parametrize("plain", [True, False])
@pytest.mark.slow
def test_a_live_story_names_only_cards_that_were_face_up(plain):
    rules = Rules(3, buy_penalty=1)
    screen, output = screen_for(seats(4), plain=plain, encoding="ascii", rules=rules)
    match, steps = play_game(["steady"] * 4, 3, rules)
    for step in steps:
        before, state = len(output()), step.after
        screen.show(match.engine.seen(step, BYSTANDER))
        screen.tell_all()
        public = {*state.discards, *step.before.discards}
        public |= {face for meld in state.table for face in meld.faces}
        named = set(re.findall(CARD, output()[before:].replace("10", "T")))
        assert named <= public or state.phase in (Phase.DEAL, Phase.OVER)


@pytest.mark.slow
def test_a_replay_prints_every_move_in_the_notation_and_shows_all():
    run("arcade quaranta --players a=bot:steady,b=bot:steady,c=bot:steady --seed 2 --hands 1")
    (hand,), out = logged()[0]["hands"], run("replay").out
    assert re.findall(r"^[abc]: ([^(\n]*[^ (\n])", out, re.M) == hand["moves"]
    assert f"b is dealt {' '.join(hand['deal']['hands'][1])}." in out
    assert f"draw ({hand['deal']['stock'][0]})" in out
    assert out.isascii()


def test_a_resumed_game_retells_what_the_others_did():
    first = run(ANA, typed="draw\nd 8c\n").out
    deeds = re.findall(r"^bot:steady.*: (?:draw|take|lay|discard).*", first, re.M)
    assert deeds
    assert set(deeds) <= set(run("arcade quaranta --resume").out.split("\n"))


def test_a_seats_own_screen_names_its_cards_and_nobody_elses():
    rules = Rules(1, buy_penalty=1)
    screen, output = screen_for(seats(4), viewer=0, plain=True, rules=rules)
    match, steps = play_game(["random"] * 4, 3, rules)
    for step in steps:
        screen.show(match.engine.seen(step, 0))
    for deed in (" is dealt ", r": draw \(", r": takes 1 stock card for it \("):
        assert set(re.findall(rf"^(\S+){deed}", output(), re.M)) == {"[b]ana"}
    assert "hal1: takes 1 stock card for it\n" in output()
