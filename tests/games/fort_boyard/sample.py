"""A short adventure for the conformance tests."""

import msgspec

from tests.games.fort_boyard.players import right_answer
from tuple_out_cli.core.chance import Stream
from tuple_out_cli.games.fort_boyard.challenges.base import Dealer
from tuple_out_cli.games.fort_boyard.engine import Phase
from tuple_out_cli.games.fort_boyard.riddle_files import built_in_codes, built_in_riddles

PLAYERS = "ana,bo"
FLAGS = "--keys 2 --professions pilot,cook --leader bo"


def answer(view, rules, rng):
    """Give what a person might type for this view."""
    if view.phase is Phase.DOOR:
        return rng.choice(view.doors).value
    if view.phase is Phase.WHO:
        return str(rng.randint(1, len(view.keys)))
    if rng.random() < 0.9:
        return right_answer(view)
    return rng.choice(view.board.choices or [str(900 + len(view.board.answers))])


HAS_SECRETS = True


def with_other_secrets(state, seat, rng):
    """Deal the same challenge afresh. What each board shows is tested with its challenge."""
    if state.deal is None:
        return state
    dealer = Dealer(Stream(rng.getrandbits(60)), built_in_riddles(), built_in_codes())
    return msgspec.structs.replace(state, deal=state.deal.deal(dealer))
