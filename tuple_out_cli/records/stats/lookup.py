"""This looks up which games and names are on record, the latest games, and a game by its id."""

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
from tuple_out_cli.records.replay import DamagedRecordError
from tuple_out_cli.records.stats.selection import Selection, Timed

_NAMES_OFFERED = 8
_LATEST_KEPT = 20  # So many of each part's games are kept, so that most counts share one answer.


def _contexts(reader: LogReader) -> Iterator[Context]:
    return (context for part in reader.each_part() for context in part.contexts)


def games_by_kind(reader: LogReader, names: Sequence[str] = ()) -> Counter[str]:
    """Count each game's records or, with names, the games that those players have had in it."""
    keys = set(map(name_key, names))
    games: Counter[str] = Counter()
    for context in _contexts(reader):
        if names:
            own = [player.tally.games for player in context.players if player.key in keys]
            games[context.game] += min(sum(own), context.games)
        else:
            games[context.game] += context.games
    return +games


def games_by_name(reader: LogReader) -> dict[str, tuple[str, int]]:
    """Give a spelling and a number of games for each name key."""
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
    """Give the id of a game in which two different names both sat."""
    keys = {name_key(name), name_key(other)}
    if len(keys) == 1:
        return None
    for part in reader.each_part():
        if any(keys <= {player.key for player in context.players} for context in part.contexts):
            for game in part.games():
                if keys <= set(game.header.seat_keys):
                    return game.header.id
    return None


def refuse_unknown(name: str, reader: LogReader) -> None:
    """Refuse a name that is nowhere on record, whatever the filters."""
    known = games_by_name(reader)
    if known and name_key(name) not in known:
        for rename in reader.corrections.renames:
            if name_key(rename.old) == name_key(name):
                raise UsageError(
                    f"{quote(name)} was renamed to {quote(rename.new)}. Ask for that name."
                )
        raise unknown_name(name, [spelling for spelling, _ in known.values()])


def unknown_name(name: str, known: Collection[str]) -> UsageError:
    names = sorted(known)
    close = nearest(name, names, most=3, cutoff=0.6)
    advice = ""
    if close:
        advice = f" Did you mean {listed(map(quote, close), 'or')}?"
    elif names:
        advice = f" Those who are include {listed(map(quote, names[:_NAMES_OFFERED]))}."
    return UsageError(f"Nobody called {quote(name)} is on record.{advice}")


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
    """Give the latest games, newest first. With names, give only games that seat one of them."""
    keys = sorted(map(name_key, names))
    kept = max(count, _LATEST_KEPT)

    def newest(games: list[Timed]) -> list[tuple[float, int, bytes]]:
        rows = []
        for row, timed in enumerate(games):
            header = timed.game.header
            if not keys or any(selection.seat_of(key, header) is not None for key in keys):
                rows.append((timed.time, row, timed.game.line))
        return heapq.nlargest(kept, rows)

    part_numbers = {part: part_number for part_number, part in enumerate(selection.reader.parts)}
    parts = sorted(selection.parts(keys), key=selection.latest_possible)
    parts.reverse()
    # A game is ranked by its time, and at equal times by its part's place and its row there.
    found: list[tuple[float, int, int, bytes]] = []
    for part in selection.reader.each_part(parts):
        part_number = part_numbers[part]
        if len(found) >= count:
            oldest_time, oldest_place, _, _ = found[-1]
            if (oldest_time, oldest_place) > (selection.latest_possible(part), part_number):
                break
        question = ("latest", keys, kept)
        rows = selection.answer(part, question, list[tuple[float, int, bytes]], newest)
        found += [(moment, part_number, row, line) for moment, row, line in rows]
        found = heapq.nlargest(count, found)
    return [selection.reader.parser.read_one(line) for _, _, _, line in found]


def recent_games(selection: Selection, count: int, names: Sequence[str]) -> list[GameListing]:
    found = latest(selection.but(uncounted_too=True), count, names)
    for name in names:
        refuse_unknown(name, selection.reader)
    return list(map(listing_of, found))


def listing_of(recorded: Recorded) -> GameListing:
    header = recorded.header
    return GameListing(
        header.id,
        header.timestamp,
        header.game,
        header.variant,
        header.seed,
        header.number,
        header.players,
        header.winners,
        recorded.rule_set.label(header.variant),
    )


def find_game(reader: LogReader, id_start: str | None) -> tuple[Recorded, bool]:
    """Find the game whose id starts so, or else the last one played, and say if it is void."""
    if id_start is None:
        found = latest(Selection(reader, None, uncounted_too=True), 1)
        if found:
            return found[0], False
        _refuse_unsound(reader, "")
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
        _refuse_unsound(reader, wanted)
        raise UsageError(
            f"No game's id starts with {quote(id_start)}. List ids with: tuple-out stats --last 10"
        )
    if len(matches) > 1:
        raise UsageError(
            f"Several ids start with {quote(id_start)}, such as {listed(map(quote, matches))}. "
            "Give more."
        )
    game_id, part = matches.popitem()
    return part.game(game_id), any(void.game == game_id for void in reader.corrections.voids)


def _refuse_unsound(reader: LogReader, id_start: str) -> None:
    """Say what is wrong with a game that was asked for, and is in the file but counts nowhere."""
    for part in reader.parts:
        for game in part.block.unsound:
            if game.id.lower().startswith(id_start):
                raise DamagedRecordError(game.id, game.cause)
