"""The review of a recorded game."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from tuple_out_cli.core.errors import UsageError
from tuple_out_cli.core.match import AnyStep
from tuple_out_cli.core.presets import DEFAULT_GAME
from tuple_out_cli.records.parsing import Recorded

if TYPE_CHECKING:
    from tuple_out_cli.games.tuple_out.coaching.review import Review


def review_record(recorded: Recorded, steps: Sequence[AnyStep]) -> "Review":
    """`steps` are what replaying the record gave."""
    header, rule_set, _ = recorded
    if header.game != DEFAULT_GAME:
        raise UsageError(f"A review is for Tuple Out, and this is a game of {rule_set.game.title}.")
    from tuple_out_cli.games.tuple_out.coaching.advisor import advisor_for
    from tuple_out_cli.games.tuple_out.coaching.review import review_game
    from tuple_out_cli.games.tuple_out.engine import starting_on

    names = [entry.name for entry in header.players]
    return review_game(
        advisor_for(rule_set.rules, len(names), starting_on(header.starts)), steps, names
    )
