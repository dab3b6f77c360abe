"""A short game for the conformance tests."""

from tuple_out_cli.games.poker.engine import Phase, write_hold
from tuple_out_cli.games.poker.odds import HOLDS

PLAYERS = "ana"
FLAGS = "--funds 40"


def answer(view, rules, rng):
    """What a person might type for this view."""
    if view.phase is Phase.HOLD:
        return write_hold(rng.choice(HOLDS))
    if view.played == 3:
        return "n"
    if view.phase is Phase.PAID and rng.random() < 0.5:
        return "y"
    return str(rng.randint(1, view.funds))


HAS_SECRETS = False  # what is still to fall belongs to chance, and is in no state


def with_other_secrets(state, seat, rng):
    return state
