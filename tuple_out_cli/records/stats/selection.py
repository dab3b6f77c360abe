"""Choosing which recorded games a question is about."""

import heapq
from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import datetime
from functools import lru_cache

from tuple_out_cli.core.errors import UsageError
from tuple_out_cli.core.fields import plain_key
from tuple_out_cli.core.seats import name_key
from tuple_out_cli.core.text import listed, quote
from tuple_out_cli.records.reader import LogReader, Recorded
from tuple_out_cli.records.record import RecordHeader

player_key = lru_cache(4096)(name_key)
_variant_key = lru_cache(256)(plain_key)


class Selection:
    """The games of one kind that pass the filters. It notes what it left out on the way."""

    def __init__(
        self,
        reader: LogReader,
        game: str,
        variant: str | None = None,
        since: datetime | None = None,
        humans: bool = False,
    ) -> None:
        self.reader = reader
        self.game = game
        self.humans = humans
        self._variant = None if variant is None else plain_key(variant)
        self._since = since
        self.other_games: Counter[str] = Counter()
        self.left_out = self.practice = 0
        self.names_left_out: set[str] = set()

    def games(self, uncounted_too: bool = False) -> Iterator[Recorded]:
        game, variant, since, humans = self.game, self._variant, self._since, self.humans
        for recorded in self.reader.games():
            header = recorded[0]
            if header.game != game:
                self.other_games[header.game] += 1
            elif not (recorded[1].counts or uncounted_too):
                self.practice += 1
            elif (
                (variant is not None and _variant_key(header.variant) != variant)
                or (since is not None and header.time < since)
                or (humans and not any(entry.is_person for entry in header.players))
            ):
                self.left_out += 1
            else:
                yield recorded
                continue
            self.names_left_out.update([entry.name for entry in header.players])

    def seat_of(self, key: str, header: RecordHeader) -> int | None:
        """Where the player with this name key sat, if they played and their seat counts."""
        for seat, entry in enumerate(header.players):
            if player_key(entry.name) == key and (entry.is_person or not self.humans):
                return seat
        self.names_left_out.update([entry.name for entry in header.players])
        return None


def latest(games: Iterable[Recorded], count: int) -> list[Recorded]:
    """The most recent games, newest first. Merged logs are not in order of time."""
    placed = heapq.nlargest(count, enumerate(games), key=lambda item: (item[1][0].time, item[0]))
    return [recorded for _, recorded in placed]


def find_game(reader: LogReader, id_start: str | None) -> Recorded:
    """The game whose id starts so or, without an id, the last one played."""
    if id_start is None:
        if found := latest(reader.games(), 1):
            return found[0]
        raise UsageError("No games are on record yet. Play one with: tuple-out play")
    wanted = id_start.strip().lower()
    matches: list[Recorded] = []
    for recorded in reader.games():
        if recorded[0].id.lower() == wanted:
            return recorded
        if len(matches) < 3 and recorded[0].id.lower().startswith(wanted):
            matches.append(recorded)
    if not matches:
        raise UsageError(
            f"No game's id starts with {quote(id_start)}. List ids with: tuple-out stats --last 10"
        )
    if len(matches) > 1:
        examples = listed(quote(header.id) for header, _, _ in matches)
        raise UsageError(
            f"Several ids start with {quote(id_start)}, such as {examples}. Give more."
        )
    return matches[0]
