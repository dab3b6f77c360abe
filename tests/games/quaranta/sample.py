"""A short game for the conformance tests."""

from tuple_out_cli.games.quaranta.steady import steady_move

PLAYERS = "ana,bot:steady,bot:steady"
FLAGS = "--hands 1"


def answer(view, rules, rng):
    """What a person might type for this view. Random moves would make a hand ten times as long."""
    return str(steady_move(view, rules))
