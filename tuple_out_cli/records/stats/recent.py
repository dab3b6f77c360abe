"""The latest games."""

from tuple_out_cli.core.names import name_key
from tuple_out_cli.core.results import Published
from tuple_out_cli.records.record import Entry
from tuple_out_cli.records.stats.profile import refuse_unknown
from tuple_out_cli.records.stats.selection import Selection, latest


class GameListing(Published):
    unpublished = ("label",)

    id: str
    time: str
    game: str
    variant: str
    seed: int | None
    number: int
    players: list[Entry]
    winners: list[str]
    label: str


def recent_games(selection: Selection, count: int, name: str | None) -> list[GameListing]:
    """Newest first. With a name, only that player's."""
    games = selection.games(uncounted_too=True)
    if name is not None:
        key = name_key(name)
        games = (game for game in games if selection.seat_of(key, game[0]) is not None)
    found = latest(games, count)
    if name is not None and not found:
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
            rule_set.label(each.variant),
        )
        for each, rule_set, _ in found
    ]
