"""The public Python API. docs/python-api.md lists all that stays stable."""

from tuple_out_cli.api.calls import (
    advise,
    analyze,
    new_game,
    play,
    read_records,
    review,
    simulate,
    stats,
    sweep,
    tournament,
)
from tuple_out_cli.api.stepped_game import SteppedGame
from tuple_out_cli.core.errors import TupleOutError, UsageError

__all__ = [
    "SteppedGame",
    "TupleOutError",
    "UsageError",
    "advise",
    "analyze",
    "new_game",
    "play",
    "read_records",
    "review",
    "simulate",
    "stats",
    "sweep",
    "tournament",
]
