"""A short game for the conformance tests. The predictor is the harder opponent to resume."""

PLAYERS = "ana,bo"
FLAGS = "--rounds 6 --opponent predictor"


def answer(view, rules, rng):
    """What a person might type for this view: mostly rock, so that there is something to learn."""
    return rng.choice(["r", "rock", "R", "Rock", "p", "scissors"])
