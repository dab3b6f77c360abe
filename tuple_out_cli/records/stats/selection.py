"""Choosing which recorded games a question is about."""

import heapq
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import datetime
from functools import lru_cache

from tuple_out_cli.core.dates import CLOCK_SLACK_SECONDS
from tuple_out_cli.core.errors import UsageError
from tuple_out_cli.core.fields import plain_key
from tuple_out_cli.core.seats import HUMAN
from tuple_out_cli.core.text import listed, quote
from tuple_out_cli.records.reader import LogReader, Recorded
from tuple_out_cli.records.record import RecordHeader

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
        if key in (keys := header.seat_keys):
            seat = keys.index(key)
            if header.players[seat].is_person or not self.humans:
                return seat
        self.names_left_out.update([entry.name for entry in header.players])
        return None


class Clock:
    """When each game of a file was played. Merged logs are not in order of time.

    A time in the future comes from a wrong clock, so that game goes by its place in the file.
    """

    def __init__(self) -> None:
        self._soon = time.time() + CLOCK_SLACK_SECONDS
        self._latest = float("-inf")

    def place(self, header: RecordHeader) -> float:
        """To be asked of each game in the file's order. Of equal times, the later line is later."""
        if (moment := header.time.timestamp()) > self._soon:
            return self._latest
        self._latest = max(self._latest, moment)
        return moment


def latest(games: Iterable[Recorded], count: int) -> list[Recorded]:
    """The most recent games, newest first."""
    clock = Clock()
    placed = ((clock.place(game[0]), line, game) for line, game in enumerate(games))
    return [game for _, _, game in heapq.nlargest(count, placed)]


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


def people_on_record(reader: LogReader) -> list[str]:
    games = reader.games(containing=f'"{HUMAN}"'.encode())
    names = (entry.name for header, _, _ in games for entry in header.players if entry.is_person)
    return list(dict.fromkeys(names))
