"""The review of a recorded game."""

from collections.abc import Sequence

import msgspec

from tuple_out_cli.core.match import AnyStep
from tuple_out_cli.records.parsing import Recorded


def review_record(recorded: Recorded, steps: Sequence[AnyStep]) -> msgspec.Struct:
    """`steps` are what replaying the record gave."""
    header, rule_set, _ = recorded
    names = [entry.name for entry in header.players]
    return rule_set.game.review(rule_set.rules, steps, names, header.starts)
