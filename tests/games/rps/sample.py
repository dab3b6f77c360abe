"""A short game for the conformance tests. The predictor is the harder opponent to resume."""

import msgspec

from tuple_out_cli.games.rps.rules import THROWS

PLAYERS = "ana,bo"
FLAGS = "--rounds 6 --opponent predictor"


def answer(view, rules, rng):
    """What a person might type for this view: mostly rock, so that there is something to learn."""
    return rng.choice(["r", "rock", "R", "Rock", "p", "scissors"])


HAS_SECRETS = True


def with_other_secrets(state, seat, rng):
    if state.secret_throw is None:
        return state
    return msgspec.structs.replace(state, secret_throw=rng.choice(THROWS))
