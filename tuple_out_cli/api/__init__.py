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
from tuple_out_cli.api.results import (
    Advice,
    Analysis,
    GameListing,
    GameRecord,
    Leaderboard,
    Profile,
    Review,
    Simulation,
    SweepRow,
    Tournament,
)
from tuple_out_cli.api.stepped_game import SteppedGame
from tuple_out_cli.core.errors import TupleOutError, UsageError
from tuple_out_cli.games.tuple_out.own_bots import View

__all__ = [
    "Advice",
    "Analysis",
    "GameListing",
    "GameRecord",
    "Leaderboard",
    "Profile",
    "Review",
    "Simulation",
    "SteppedGame",
    "SweepRow",
    "Tournament",
    "TupleOutError",
    "UsageError",
    "View",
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
