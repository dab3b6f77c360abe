"""Looking things up on record: which games and names there are, the latest games, and one by id."""

import heapq
from collections import Counter
from collections.abc import Collection, Iterator, Sequence

from tuple_out_cli.core.errors import UsageError
from tuple_out_cli.core.players import name_key
from tuple_out_cli.core.results import Published
from tuple_out_cli.core.text import listed, nearest, quote
from tuple_out_cli.records.block_summary import Context
from tuple_out_cli.records.parsing import Recorded
from tuple_out_cli.records.reader import LogReader, Part
from tuple_out_cli.records.record import Entry
from tuple_out_cli.records.stats.selection import Selection, Timed

_NAMES_OFFERED = 8


def _contexts(reader: LogReader) -> Iterator[Context]:
    return (context for part in reader.each_part() for context in part.contexts)


def games_by_kind(reader: LogReader) -> Counter[str]:
    games: Counter[str] = Counter()
    for context in _contexts(reader):
        games[context.game] += context.games
    return games


def games_by_name(reader: LogReader) -> dict[str, tuple[str, int]]:
    """By name key: a spelling, and the number of games."""
    found: dict[str, tuple[str, int]] = {}
    for context in _contexts(reader):
        for player in context.players:
            name, games = found.get(player.key, (player.name, 0))
            found[player.key] = name, games + player.tally.games
    return found


def people_on_record(reader: LogReader) -> list[str]:
    players = (player for context in _contexts(reader) for player in context.players)
    return list(dict.fromkeys(player.name for player in players if player.is_person))


def first_meeting(reader: LogReader, name: str, other: str) -> str | None:
    """The id of a game in which two different names both sat."""
    keys = {name_key(name), name_key(other)}
    for part in reader.each_part() if len(keys) == 2 else ():
        if any(keys <= {player.key for player in context.players} for context in part.contexts):
            for header, _, _ in part.games():
                if keys <= set(header.seat_keys):
                    return header.id
    return None


def refuse_unknown(name: str, reader: LogReader) -> None:
    """Having found no game of a player's, refuse the name unless it is elsewhere on record."""
    known = games_by_name(reader)
    if known and name_key(name) not in known:
        for rename in reader.corrections.renames:
            if name_key(rename.old) == name_key(name):
                raise UsageError(
                    f"{quote(name)} was renamed to {quote(rename.new)}. Ask for that name."
                )
        raise unknown_name(name, [spelling for spelling, _ in known.values()])


def unknown_name(name: str, known: Collection[str]) -> UsageError:
    advice = (
        f" Those who are include {listed(map(quote, sorted(known)[:_NAMES_OFFERED]))}."
        if known
        else ""
    )
    if close := nearest(name, sorted(known), most=3, cutoff=0.6):
        advice = f" Did you mean {listed(map(quote, close), 'or')}?"
    return UsageError(f"Nobody called {quote(name)} is on record.{advice}")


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
