"""A short adventure for the conformance tests."""

from tests.games.fort_boyard.players import right_answer
from tuple_out_cli.games.fort_boyard.engine import Phase

PLAYERS = "ana,bo"
FLAGS = "--keys 2 --professions pilot,cook --leader bo"


def answer(view, rules, rng):
    """What a person might type for this view."""
    if view.phase is Phase.KIND:
        return rng.choice(view.doors).value
    if view.phase is Phase.WHO:
        return str(rng.randint(1, len(view.keys)))
    if rng.random() < 0.9:
        return right_answer(view)
    return rng.choice(view.board.choices or [str(900 + len(view.board.answers))])
