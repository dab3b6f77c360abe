"""A short game for the conformance tests."""

from msgspec.structs import replace

from tuple_out_cli.games.quaranta.bots.steady import steady_move
from tuple_out_cli.games.quaranta.cards import without
from tuple_out_cli.games.quaranta.state import BETWEEN_HANDS

PLAYERS = "ana,bot:steady,bot:steady"
FLAGS = "--hands 1"


def answer(view, rules, rng):
    """What a person might type for this view. Random moves would make a hand ten times as long."""
    return str(steady_move(view))


HAS_SECRETS = True


def with_other_secrets(state, seat, rng):
    """Deal the stock and the other players' cards again, keeping all that the table has seen.

    The seat may be a bystander. When a hand is over its cards are face up, so only the stock moves.
    """
    others = [place for place in range(len(state.hands)) if place != seat]
    if state.phase in BETWEEN_HANDS:
        others = []
    hands = list(state.hands)
    new_cards = list(state.new_cards)
    unseen = list(state.stock)
    known = {}
    for place in others:
        known[place] = tuple(card for holder, card in state.known_cards if holder == place)
        unseen += without(hands[place], known[place])
    rng.shuffle(unseen)
    for place in others:
        unknown = len(hands[place]) - len(known[place])
        hands[place] = known[place] + tuple(unseen.pop() for _ in range(unknown))
        new_cards[place] = tuple(rng.sample(hands[place], len(new_cards[place])))
    before_play = state.before_play
    if before_play is not None:
        before_play = with_other_secrets(before_play, seat, rng)
    return replace(
        state,
        hands=tuple(hands),
        new_cards=tuple(new_cards),
        stock=tuple(unseen),
        before_play=before_play,
    )
