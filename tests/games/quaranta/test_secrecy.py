"""No viewer is given another's hand or the stock, in a view or in an event."""

import random

import pytest
from hypothesis import example, given, settings
from msgspec.structs import replace

from tests.games.quaranta.sample import with_other_secrets
from tests.games.quaranta.tables import AGENTS, RULES, SEEDS, Table, cards, play_game
from tuple_out_cli.core.match import BYSTANDER, CHANCE, HINDSIGHT, GameStep
from tuple_out_cli.games.quaranta.cards import without
from tuple_out_cli.games.quaranta.rules import Rules
from tuple_out_cli.games.quaranta.state import BETWEEN_HANDS, Deal, Phase, Word

# The twin of a step is the same step in a game that differs only in what one viewer cannot know.


def other_deal(step, viewer, rng):
    """Deal again, keeping the upcard and the viewer's own hand."""
    state = with_other_secrets(step.after, viewer, rng)
    return Deal(state.hands, state.discards[-1], state.stock)


def drawn_by(viewer, step):
    """Give the stock cards that the viewer gained in a step."""
    if viewer == BYSTANDER:
        return ()
    gained = step.after.hands[viewer][len(step.before.hands[viewer]) :]
    if step.actor == viewer and step.move in (Word.TAKE, Word.BUY):
        return gained[1:]
    if step.actor == CHANCE or step.move is Word.DRAW:
        return gained
    return ()


def twin_of_a_shuffle(engine, step, viewer, rng):
    before = with_other_secrets(step.before, viewer, rng)
    if before.phase is Phase.DEAL:
        fallen = other_deal(step, viewer, rng)
    else:
        drawn = drawn_by(viewer, step)
        unseen = without(before.discards[:-1], drawn)
        fallen = (*drawn, *rng.sample(unseen, len(unseen)))
    after, events = engine.resolve(before, fallen)
    return GameStep(CHANCE, before, None, events, after)


def twin_of_a_draw_or_an_offer(engine, step, viewer, rng):
    drawn = drawn_by(viewer, step)
    unseen = replace(step.before, stock=step.before.stock[len(drawn) :])
    before = with_other_secrets(unseen, viewer, rng)
    before = replace(before, stock=drawn + before.stock)
    after, events = engine.apply(before, step.move)
    return GameStep(step.actor, before, step.move, events, after)


def twin_of_a_play(engine, step, viewer, rng):
    """Deal again, but leave the mover's hand, on which it depends whether the play is legal."""
    before = with_other_secrets(step.before, viewer, rng)
    if step.actor != viewer:
        hands = list(before.hands)
        hands[step.actor] = step.before.hands[step.actor]
        before = replace(before, hands=tuple(hands))
    after, events = engine.apply(before, step.move)
    return GameStep(step.actor, before, step.move, events, after)


def twin_of(engine, step, viewer, rng):
    if step.actor == CHANCE:
        return twin_of_a_shuffle(engine, step, viewer, rng)
    if step.before.phase is Phase.PLAY:
        return twin_of_a_play(engine, step, viewer, rng)
    return twin_of_a_draw_or_an_offer(engine, step, viewer, rng)


@settings(max_examples=12)
@given(AGENTS, RULES, SEEDS)
@example(["random"] * 3, Rules(1, 2, first_hand=7), 6)  # A penalty here outlasts the stock.
@example(["steady"] * 3, Rules(2), 1)
@pytest.mark.slow
def test_other_hands_and_another_stock_change_nothing_that_is_seen(agents, rules, seed):
    match, steps = play_game(agents, seed, rules)
    engine = match.engine
    rng = random.Random(seed)
    changed = 0
    for step in steps:
        viewer = rng.choice([BYSTANDER, *range(len(agents))])
        redealt = with_other_secrets(step.after, viewer, rng)
        assert engine.view(redealt, viewer) == engine.view(step.after, viewer)
        ends_hand = step.after.phase in BETWEEN_HANDS
        if not ends_hand:  # The end of a hand turns every player's cards face up.
            twin = twin_of(engine, step, viewer, rng)
            assert engine.seen(twin, viewer) == engine.seen(step, viewer)
            changed += twin.after != step.after
    assert changed > len(steps) / 2


@pytest.mark.parametrize("viewer", [0, 2, BYSTANDER])
def test_plays_and_their_undoing_give_no_other_card_away(viewer):
    def seen(kept):
        table = Table("2c", f"7c 7d 7h {kept}", "3s", actor=1, turn=1)
        steps = []
        for text in ("lay 7c 7d 7h", "undo", "discard 7c"):
            before = table.state
            move = table.read(text)
            table.state, events = table.engine.apply(before, move)
            steps.append(table.engine.seen(GameStep(1, before, move, events, table.state), viewer))
        return steps

    assert seen("Kd 4s") == seen("7s *")


def test_the_end_of_a_hand_shows_the_hands_and_never_the_stock():
    table = Table("9s", "Ac 5d", "Kh", stock=cards("Qs Js"))
    view = table.engine.view(table.play("discard 9s"), BYSTANDER)
    assert view.face_up_hands == ((), cards("Ac 5d"), cards("Kh"))
    assert "Qs" not in repr(view)


def test_a_seat_sees_what_it_gains_and_hindsight_sees_everything():
    match, steps = play_game(["steady"] * 3, 1, Rules(1))
    deal = steps[0].events[0].deal
    assert match.engine.seen(steps[0], 1).events[0].deal.hands[1] == deal.hands[1]
    draw = next(step for step in steps if step.move is Word.DRAW)
    assert match.engine.seen(draw, draw.actor).events[0].gained == deal.stock[0]
    for step in steps:
        seen = match.engine.seen(step, HINDSIGHT)
        assert tuple(seen.events) == step.events
        assert seen.after.face_up_hands == step.after.hands
