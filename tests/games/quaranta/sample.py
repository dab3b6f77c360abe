"""A short game for the conformance tests."""

import msgspec

from tuple_out_cli.games.quaranta.bots.steady import steady_move

PLAYERS = "ana,bot:steady,bot:steady"
FLAGS = "--hands 1"


def answer(view, rules, rng):
    """What a person might type for this view. Random moves would make a hand ten times as long."""
    return str(steady_move(view, rules))


HAS_SECRETS = True


def with_other_secrets(state, seat, rng):
    """The stock and the other players' cards, dealt again."""
    others = [place for place in range(len(state.hands)) if place != seat]
    unseen = [*state.stock, *(card for place in others for card in state.hands[place])]
    rng.shuffle(unseen)
    hands, fresh = list(state.hands), list(state.fresh)
    for place in others:
        hands[place] = tuple(unseen.pop() for _ in hands[place])
        fresh[place] = hands[place][: len(fresh[place])]
    earlier = state.earlier and with_other_secrets(state.earlier, seat, rng)
    return msgspec.structs.replace(
        state, hands=tuple(hands), fresh=tuple(fresh), stock=tuple(unseen), earlier=earlier
    )
