"""What is on record at all, whatever the filters."""

from collections import Counter
from collections.abc import Collection, Iterator

from tuple_out_cli.core.errors import UsageError
from tuple_out_cli.core.names import name_key
from tuple_out_cli.core.text import listed, nearest, quote
from tuple_out_cli.records.index.summary import Context
from tuple_out_cli.records.reader import LogReader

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
