"""Choosing which recorded games a question is about."""

import re
from collections.abc import Callable, Collection
from datetime import date, datetime, time, timedelta
from functools import lru_cache, partial
from itertools import takewhile
from typing import NamedTuple, TypeVar

from tuple_out_cli.core.catalog import default_game, load_game
from tuple_out_cli.core.errors import UsageError
from tuple_out_cli.core.fields import plain_key
from tuple_out_cli.core.game import AnyGame
from tuple_out_cli.core.text import plain_typing, quote
from tuple_out_cli.records.block_summary import Context
from tuple_out_cli.records.parsing import Recorded, RuleSet
from tuple_out_cli.records.reader import LogReader, Part
from tuple_out_cli.records.record import CLOCK_SLACK_SECONDS, RecordHeader

Answer = TypeVar("Answer")
_variant_key = lru_cache(256)(plain_key)
_HOUR = 3600


class Timed(NamedTuple):
    time: float
    line: int  # within its block
    game: Recorded


class Selection:
    """The games that pass the filters."""

    def __init__(
        self,
        reader: LogReader,
        game: str | None,
        variant: str | None = None,
        since: datetime | None = None,
        humans: bool = False,
        uncounted_too: bool = False,
    ) -> None:
        self.reader, self.game, self.humans = reader, game, humans
        self._variant = None if variant is None else plain_key(variant)
        self._since, self._uncounted_too = since, uncounted_too
        self._soon = datetime.now().timestamp() + CLOCK_SLACK_SECONDS

    def but(self, humans: bool = False, uncounted_too: bool = False) -> "Selection":
        humans, uncounted_too = humans or self.humans, uncounted_too or self._uncounted_too
        return Selection(self.reader, self.game, self._variant, self._since, humans, uncounted_too)

    def chosen_game(self) -> AnyGame:
        return load_game(self.game or default_game())

    def rule_set(self, context: Context) -> RuleSet:
        return self.reader.parser.rule_set(context.game, context.rules)

    def contexts(self, part: Part) -> list[Context]:
        """A part's games that pass, summed up."""
        if self._is_too_old(part):
            return []
        found = [each for each in part.contexts if self._admits(each)]
        if found and self._is_cut(part):
            return self.answer(
                part,
                "summary",
                list[Context],
                lambda games: part.index.summarizer.of_games(each.game for each in games),
            )
        return found

    def parts(self, keys: Collection[str] = ()) -> list[Part]:
        """The parts that may have a game that passes, and that seats one of these players."""

        def has_game(part: Part) -> bool:
            players = (
                seat for each in part.contexts if self._admits(each) for seat in each.players
            )
            return any(
                not keys or (seat.key in keys and (seat.is_person or not self.humans))
                for seat in players
            )

        return [part for part in self.reader.parts if not self._is_too_old(part) and has_game(part)]

    def answer(
        self,
        part: Part,
        question: object,
        kind: type[Answer],
        work_out: Callable[[list[Timed]], Answer],
    ) -> Answer:
        """One part's answer, worked out only if it was not kept."""
        clock = (
            (self._soon // _HOUR, self._latest_before(part))
            if part.block.latest > self._soon
            else None
        )
        since = self._since.timestamp() if self._since and self._is_cut(part) else None
        filters = (self.game, self._variant, since, self.humans, self._uncounted_too, clock)
        return part.answer((question, filters), kind, lambda: work_out(self.games(part)))

    def games(self, part: Part) -> list[Timed]:
        """Those that pass, in the file's order, with when each was played.

        A time in the future comes from a wrong clock, so that game goes by its place in the file.
        """
        latest = self._latest_before(part) if part.block.latest > self._soon else 0
        found = []
        for line, game in part.numbered():
            header = game[0]
            if (moment := header.time.timestamp()) > self._soon:
                moment = latest
            latest = max(latest, moment)
            if self._passes(header, game[1]):
                found.append(Timed(moment, line, game))
        return found

    def seat_of(self, key: str, header: RecordHeader) -> int | None:
        """Where the player with this name key sat, if they played and their seat counts."""
        if key in (keys := header.seat_keys):
            seat = keys.index(key)
            if header.players[seat].is_person or not self.humans:
                return seat
        return None

    def latest_possible(self, part: Part) -> float:
        return min(part.block.latest, self._soon)

    def _latest_before(self, part: Part) -> float:
        def latest_in(earlier: Part) -> float:
            times = (header.time.timestamp() for header, _, _ in earlier.games())
            return max((moment for moment in times if moment <= self._soon), default=0.0)

        latest = 0.0
        for earlier in takewhile(lambda each: each is not part, self.reader.parts):
            moment = earlier.block.latest
            if moment > self._soon:
                moment = earlier.answer(
                    ("latest", self._soon // _HOUR), float, partial(latest_in, earlier)
                )
            latest = max(latest, moment)
        return latest

    def _is_too_old(self, part: Part) -> bool:
        return self._since is not None and part.block.latest < self._since.timestamp()

    def _is_cut(self, part: Part) -> bool:
        return self._since is not None and part.block.earliest < self._since.timestamp()

    def _admits(self, context: Context) -> bool:
        return (
            self.game in (None, context.game)
            and self._variant in (None, _variant_key(context.variant))
            and (context.has_person or not self.humans)
            and (self._uncounted_too or self.rule_set(context).counts)
        )

    def _passes(self, header: RecordHeader, rule_set: RuleSet) -> bool:
        return (
            self.game in (None, header.game)
            and (self._variant is None or _variant_key(header.variant) == self._variant)
            and (self._since is None or header.time >= self._since)
            and (not self.humans or any(entry.is_person for entry in header.players))
            and (self._uncounted_too or rule_set.counts)
        )


_MONTHS = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)
_DAYS_AGO = {"today": 0, "yesterday": 1}


def read_moment(text: str) -> datetime:
    """A day's start, or an ISO time, by this machine's clock unless a zone is given."""
    typed = plain_typing(text).strip()
    try:
        try:
            moment = datetime.fromisoformat(typed.upper())
        except ValueError:
            moment = datetime.combine(_read_day(typed.lower()), time())
        return _on_this_clock(moment)
    except (ValueError, OverflowError, OSError):
        raise UsageError(f"{quote(text)} is not a date. Write it like 2026-12-25.") from None


def _on_this_clock(moment: datetime) -> datetime:
    try:
        return moment.astimezone()
    except OSError:  # Windows knows no zone before 1970, so today's has to do
        return (
            moment if moment.tzinfo else moment.replace(tzinfo=datetime.now().astimezone().tzinfo)
        )


def _read_day(typed: str) -> date:
    if typed in _DAYS_AGO:
        return date.today() - timedelta(_DAYS_AGO[typed])
    parts = re.findall(r"[0-9]+|[^\W\d]+", re.sub(r"(?<=\d)(st|nd|rd|th)\b", "", typed))
    numbers = [part for part in parts if part.isdigit()]
    words = [part for part in parts if not part.isdigit()]
    years = [number for number in numbers if len(number) == 4]
    if len(years) != 1 or len(parts) != 3 or parts[1] == years[0]:
        raise ValueError(typed)
    year, rest = int(years[0]), [int(number) for number in numbers if number != years[0]]
    if words:
        (month,) = (n for n, name in enumerate(_MONTHS, 1) if name.startswith(words[0]))
        (day,) = rest
        return date(year, month, day)
    first, second = rest
    if parts[0] == years[0] or second > 12:
        return date(year, first, second)
    if first > 12 or first == second:
        return date(year, second, first)
    raise UsageError(
        f"Which do you mean by {quote(typed)}: {date(year, second, first)} or "
        f"{date(year, first, second)}? Write it that way."
    )
