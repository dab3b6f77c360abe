"""The latest games, and one game by its id."""

import heapq
from collections.abc import Sequence

from tuple_out_cli.core.errors import UsageError
from tuple_out_cli.core.names import name_key
from tuple_out_cli.core.results import Published
from tuple_out_cli.core.text import listed, quote
from tuple_out_cli.records.parsing import Recorded
from tuple_out_cli.records.reader import LogReader, Part
from tuple_out_cli.records.record import Entry
from tuple_out_cli.records.stats.census import refuse_unknown
from tuple_out_cli.records.stats.selection import Selection, Timed

_ALWAYS_KEPT = 20  # of each part, so that most counts share one answer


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


def latest(selection: Selection, count: int, names: Sequence[str] = ()) -> list[Recorded]:
    """Newest first; of equal times, the later line. With names, only games of any of those."""
    keys, kept = sorted(map(name_key, names)), max(count, _ALWAYS_KEPT)

    def newest(games: list[Timed]) -> list[tuple[float, int, bytes]]:
        rows = [
            (moment, row, game[2])
            for row, (moment, _, game) in enumerate(games)
            if not keys or any(selection.seat_of(key, game[0]) is not None for key in keys)
        ]
        return heapq.nlargest(kept, rows)

    places = {id(part): place for place, part in enumerate(selection.reader.parts)}
    parts = sorted(selection.parts(keys), key=selection.latest_possible)[::-1]
    found: list[tuple[float, int, int, bytes]] = []
    for part in selection.reader.each_part(parts):
        place = places[id(part)]
        if len(found) >= count and found[-1][:2] > (selection.latest_possible(part), place):
            break
        rows = selection.answer(
            part, ("latest", keys, kept), list[tuple[float, int, bytes]], newest
        )
        found = sorted(
            [*found, *((moment, place, row, line) for moment, row, line in rows)], reverse=True
        )[:count]
    return [selection.reader.parser.read_one(line) for *_, line in found]


def recent_games(selection: Selection, count: int, names: Sequence[str]) -> list[GameListing]:
    found = latest(selection.but(uncounted_too=True), count, names)
    for name in names:
        refuse_unknown(name, selection.reader)
    return list(map(listing_of, found))


def listing_of(recorded: Recorded) -> GameListing:
    each, rule_set, _ = recorded
    label = rule_set.label(each.variant)
    return GameListing(
        each.id,
        each.timestamp,
        each.game,
        each.variant,
        each.seed,
        each.number,
        each.players,
        each.winners,
        label,
    )


def find_game(reader: LogReader, id_start: str | None) -> tuple[Recorded, bool]:
    """The game whose id starts so or else the last one played, and whether it is void."""
    if id_start is None:
        if found := latest(Selection(reader, None, uncounted_too=True), 1):
            return found[0], False
        raise UsageError("No games are on record yet. Play one with: tuple-out play")
    wanted = id_start.strip().lower()
    matches: dict[str, Part] = {}
    for game_id, part in reader.starting_with(wanted):
        if game_id.lower() == wanted:
            matches = {game_id: part}
            break
        if len(matches) < 3:
            matches.setdefault(game_id, part)
    if not matches:
        raise UsageError(
            f"No game's id starts with {quote(id_start)}. List ids with: tuple-out stats --last 10"
        )
    if len(matches) > 1:
        raise UsageError(
            f"Several ids start with {quote(id_start)}, such as {listed(map(quote, matches))}. "
            "Give more."
        )
    ((game_id, part),) = matches.items()
    return part.game(game_id), any(void.game == game_id for void in reader.corrections.voids)
