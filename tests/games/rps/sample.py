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
    return msgspec.structs.replace(state, hidden=rng.choice(THROWS)) if state.hidden else state
