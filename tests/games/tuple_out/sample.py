"""A short game for the conformance tests."""

from tuple_out_cli.games.tuple_out.notation import write_move
from tuple_out_cli.games.tuple_out.rules import legal_moves

PLAYERS = "ana,bot:random,bo"
FLAGS = "--target 25"


def answer(view, rules, rng):
    """What a person might type for this view."""
    return write_move(rng.choice(legal_moves(view.hand, rules)))


HAS_SECRETS = False  # what is still to fall belongs to chance, and is in no state


def with_other_secrets(state, seat, rng):
    return state
