"""The latest games."""

import msgspec

from tuple_out_cli.core.seats import name_key
from tuple_out_cli.records.record import Entry
from tuple_out_cli.records.stats.profile import refuse_unknown
from tuple_out_cli.records.stats.selection import Selection, latest


class GameListing(msgspec.Struct):
    id: str
    time: str
    game: str
    variant: str
    seed: int | None
    number: int
    players: list[Entry]
    winners: list[str]


def recent_games(selection: Selection, count: int, name: str | None) -> list[GameListing]:
    """Newest first. With a name, only that player's."""
    games = selection.games(uncounted_too=True)
    if name is not None:
        key = name_key(name)
        games = (game for game in games if selection.seat_of(key, game[0]) is not None)
    headers = [header for header, _, _ in latest(games, count)]
    if name is not None and not headers:
        refuse_unknown(name, selection)
    return [
        GameListing(
            each.id,
            each.timestamp,
            each.game,
            each.variant,
            each.seed,
            each.number,
            each.players,
            each.winners,
        )
        for each in headers
    ]
