"""This chooses which recorded games a question is about."""

import re
from collections.abc import Callable, Collection
from copy import copy
from datetime import date, datetime, time, timedelta
from functools import lru_cache, partial
from typing import TypeVar

import msgspec

from tuple_out_cli.core.catalog import load_game
from tuple_out_cli.core.errors import UsageError
from tuple_out_cli.core.fields import plain_key
from tuple_out_cli.core.game import AnyGame
from tuple_out_cli.core.text import plain_typing, quote
from tuple_out_cli.records.block_summary import Context, summarize
from tuple_out_cli.records.parsing import Recorded, RuleSet
from tuple_out_cli.records.reader import LogReader, Part
from tuple_out_cli.records.record import CLOCK_SLACK_SECONDS, RecordHeader

Answer = TypeVar("Answer")
_variant_key = lru_cache(256)(plain_key)
_HOUR = 3600


class Timed(msgspec.Struct, gc=False):
    """This is a game, with when it was played and the number of its line within its block."""

    time: float
    line: int
    game: Recorded


class Selection:
    """These are the games that pass the filters. A game of None stands for every game."""

    def __init__(
        self,
        reader: LogReader,
        game: str | None,
        variant: str | None = None,
        since: datetime | None = None,
        humans: bool = False,
        uncounted_too: bool = False,
    ) -> None:
        self.reader = reader
        self.game = game
        self.humans = humans
        self._variant = None if variant is None else plain_key(variant)
        self._since = since
        self._uncounted_too = uncounted_too
        # A game with a later time than this comes from a wrong clock.
        self._soon = datetime.now().timestamp() + CLOCK_SLACK_SECONDS

    def but(self, humans: bool = False, uncounted_too: bool = False) -> "Selection":
        """Give this selection with only people's games, or with uncounted games too."""
        humans = humans or self.humans
        uncounted_too = uncounted_too or self._uncounted_too
        return Selection(self.reader, self.game, self._variant, self._since, humans, uncounted_too)

    def only(self, game: str) -> "Selection":
        """Narrow this selection to one game."""
        narrowed = copy(self)
        narrowed.game = game
        return narrowed

    def chosen_game(self) -> AnyGame:
        """Give the game, for a question that has no answer over several."""
        if self.game is None:
            raise UsageError("That is asked of one game at a time. Name one with --game.")
        return load_game(self.game)

    def rule_set(self, context: Context) -> RuleSet:
        return self.reader.parser.rule_set(context.game, context.rules)

    def contexts(self, part: Part) -> list[Context]:
        """Sum up the games of a part that pass."""
        if self._is_too_old(part):
            return []
        found = [each for each in part.contexts if self._admits(each)]
        if found and self._is_cut(part):
            return self.answer(
                part,
                "summary",
                list[Context],
                lambda games: summarize(each.game for each in games),
            )
        return found

    def parts(self, keys: Collection[str] = ()) -> list[Part]:
        """Give the parts that may have a game that passes and seats one of these players."""
        return [part for part in self.reader.parts if self._may_have_game(part, keys)]

    def _may_have_game(self, part: Part, keys: Collection[str]) -> bool:
        if self._is_too_old(part):
            return False
        for context in part.contexts:
            if not self._admits(context):
                continue
            for player in context.players:
                if not keys or (player.key in keys and (player.is_person or not self.humans)):
                    return True
        return False

    def answer(
        self,
        part: Part,
        question: object,
        kind: type[Answer],
        work_out: Callable[[list[Timed]], Answer],
    ) -> Answer:
        """Give one part's answer, and work it out only if it was not kept."""
        clock = None
        if part.block.latest > self._soon:
            clock = (self._soon // _HOUR, self._latest_before(part))
        since = None
        if self._since and self._is_cut(part):
            since = self._since.timestamp()
        filters = (self.game, self._variant, since, self.humans, self._uncounted_too, clock)
        return part.answer((question, filters), kind, lambda: work_out(self.games(part)))

    def games(self, part: Part) -> list[Timed]:
        """Give the games of a part that pass, in the file's order.

        A time in the future comes from a wrong clock, so that game goes by its place in the file.
        """
        latest = 0.0
        if part.block.latest > self._soon:
            latest = self._latest_before(part)
        found = []
        for line, game in part.numbered():
            moment = game.header.time.timestamp()
            if moment > self._soon:
                moment = latest
            elif moment > latest:
                latest = moment
            if self._passes(game.header, game.rule_set):
                found.append(Timed(moment, line, game))
        return found

    def seat_of(self, key: str, header: RecordHeader) -> int | None:
        """Give the seat of the player with this name key, if they played and it counts."""
        if key in header.seat_keys:
            seat = header.seat_keys.index(key)
            if header.players[seat].is_person or not self.humans:
                return seat
        return None

    def latest_possible(self, part: Part) -> float:
        return min(part.block.latest, self._soon)

    def _latest_before(self, part: Part) -> float:
        """Give the latest time that can be believed in the parts before this one."""

        def latest_in(earlier: Part) -> float:
            times = (game.header.time.timestamp() for game in earlier.games())
            return max((moment for moment in times if moment <= self._soon), default=0.0)

        latest = 0.0
        for earlier in self.reader.parts:
            if earlier is part:
                break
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
        """Say whether some of a part's games are too old."""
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
            and (not self.humans or header.has_person)
            and (self._uncounted_too or rule_set.counts)
        )


_MONTHS = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)
_DAYS_AGO = {"today": 0, "yesterday": 1}


def read_moment(text: str) -> datetime:
    """Read a day or an ISO time, by this machine's clock unless a zone is given."""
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
    except OSError:  # Windows knows no zone before 1970, so today's has to do.
        return moment.replace(tzinfo=moment.tzinfo or datetime.now().astimezone().tzinfo)


def _read_day(typed: str) -> date:
    """Read a day as people write it. What is no day raises ValueError."""
    if typed in _DAYS_AGO:
        return date.today() - timedelta(_DAYS_AGO[typed])
    without_ordinals = re.sub(r"(?<=\d)(st|nd|rd|th)\b", "", typed)
    parts = re.findall(r"[0-9]+|[^\W\d]+", without_ordinals)
    numbers = [part for part in parts if part.isdigit()]
    words = [part for part in parts if not part.isdigit()]
    years = [number for number in numbers if len(number) == 4]
    if len(years) != 1 or len(parts) != 3 or parts[1] == years[0]:
        raise ValueError(typed)
    year = int(years[0])
    rest = [int(number) for number in numbers if number != years[0]]
    if words:
        months = [name for name in _MONTHS if name.startswith(words[0])]
        if len(months) != 1 or len(rest) != 1:
            raise ValueError(typed)
        return date(year, _MONTHS.index(months[0]) + 1, rest[0])
    first, second = rest
    if parts[0] == years[0] or second > 12:
        return date(year, first, second)
    if first > 12 or first == second:
        return date(year, second, first)
    raise UsageError(
        f"Which do you mean by {quote(typed)}: {date(year, second, first)} or "
        f"{date(year, first, second)}? Write it that way."
    )
