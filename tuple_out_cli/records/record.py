"""This is the format of a record: one finished game as one line of JSON."""

import os
import time
from collections.abc import Sequence
from datetime import date, datetime
from functools import lru_cache
from typing import Annotated

import msgspec
from msgspec import UNSET, UnsetType

from tuple_out_cli.core.catalog import load_game
from tuple_out_cli.core.fields import Json
from tuple_out_cli.core.game import Row
from tuple_out_cli.core.listings import game_names
from tuple_out_cli.core.match import Outcome, Result
from tuple_out_cli.core.players import HUMAN, MAX_SEATS, Player
from tuple_out_cli.core.rule_keys import SHARED_VERSION
from tuple_out_cli.core.variant import AnyVariant

_HEAD_START_VERSION = 2
ID_SHOWN = 8
CLOCK_SLACK_SECONDS = 300  # Two machines' clocks may differ by this much, and neither be wrong.
WHO_COLUMNS = ("id", "time", "game", "variant", "seed", "number", "seat", "name", "agent")
SEAT_COLUMNS = (*WHO_COLUMNS, "score", "result")
_MAX_SCORE = 2**63 - 1


class Entry(msgspec.Struct, gc=False):
    """This is one player's part in a game."""

    name: Annotated[str, msgspec.Meta(min_length=1)]
    agent: str
    score: Annotated[int, msgspec.Meta(ge=-_MAX_SCORE, le=_MAX_SCORE)]
    result: Result
    head_start: Annotated[int, msgspec.Meta(ge=0, le=_MAX_SCORE)] | UnsetType = UNSET

    @property
    def is_person(self) -> bool:
        return self.agent == HUMAN


Entries = Annotated[list[Entry], msgspec.Meta(min_length=1, max_length=MAX_SEATS)]


class SeriesMark(msgspec.Struct, frozen=True):
    """This says which series a game belongs to."""

    id: str
    best_of: Annotated[int, msgspec.Meta(ge=1)]

    @property
    def wins_needed(self) -> int:
        return (self.best_of + 1) // 2


class TurnTaker(msgspec.Struct, gc=False):
    player: int


class RecordHeader(msgspec.Struct, gc=False):
    """These are the keys that every game's record shares. Decoding skips the history after them."""

    v: Annotated[int, msgspec.Meta(ge=1)]
    id: str
    time: Annotated[datetime, msgspec.Meta(tz=True)]
    game: str
    variant: str
    rules: msgspec.Raw
    players: Entries
    seed: int | None = None
    number: int = 1
    undos: Annotated[int, msgspec.Meta(ge=0)] = 0
    match: SeriesMark | None = None
    daily: date | None = None  # This was the game of that day.
    practice: bool = False  # Its player had finished that day's game before.
    outright: bool = False  # Somebody won at once, so the scores did not decide.
    turns: tuple[TurnTaker, ...] = ()  # A race lists these, so that its quickest wins can be found.
    # This is no key of a record. The reader fills it in with the `name_key` of each seat.
    seat_keys: tuple[str, ...] = msgspec.field(default=(), name=" seat keys")

    @property
    def timestamp(self) -> str:
        return self.time.isoformat().replace("+00:00", "Z")

    @property
    def starts(self) -> list[int]:
        return [entry.head_start or 0 for entry in self.players]

    @property
    def has_person(self) -> bool:
        return any(entry.is_person for entry in self.players)

    @property
    def is_unaided(self) -> bool:
        """Say whether it may set a record: not with a head start, or with dice seen before."""
        return not (self.undos or self.practice or any(self.starts))

    @property
    def winners(self) -> list[str]:
        return winners_among(self.players)


read_header = msgspec.json.Decoder(RecordHeader).decode


def winners_among(entries: list[Entry]) -> list[str]:
    return [entry.name for entry in entries if entry.result in ("win", "tie")]


def who_row(header: RecordHeader, seat: int) -> Row:
    """Give a seat's values for `WHO_COLUMNS`."""
    game = (header.id, header.timestamp, header.game, header.variant)
    entry = header.players[seat]
    return (*game, header.seed, header.number, seat + 1, entry.name, entry.agent)


def seat_rows(header: RecordHeader) -> list[Row]:
    """Give each seat's values for `SEAT_COLUMNS`."""
    return [
        (*who_row(header, seat), each.score, each.result)
        for seat, each in enumerate(header.players)
    ]


def new_id() -> str:
    drawn = os.urandom(8).hex()
    if looks_like_a_number(drawn):
        return new_id()
    return drawn


def looks_like_a_number(game_id: str) -> bool:
    """Say whether a spreadsheet would misread an id, as it does 1234 and 12e4."""
    return game_id.replace("e", "", 1).isdigit()


def now() -> str:
    return _timestamp(int(time.time()))


@lru_cache(1)
def _timestamp(seconds: int) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(seconds))


def entries_of(players: Sequence[Player], outcome: Outcome) -> list[Entry]:
    """Give each player's part in a finished game, in its order of play."""
    return [
        Entry(player.name, player.agent, outcome.scores[seat], outcome.results[seat])
        for seat, player in enumerate(players)
    ]


def format_version(variant: AnyVariant, has_head_start: bool) -> int:
    """Give the oldest version of records and saves that can hold a game."""
    version = variant.game.format_version(variant.rules)
    if has_head_start:
        return max(version, _HEAD_START_VERSION)
    return version


def is_too_new(version: int, game: object) -> bool:
    """Say whether a record or a save of this version and game needs a later release."""
    if version <= SHARED_VERSION:
        return False
    if not isinstance(game, str) or game not in game_names():
        return True
    return version > load_game(game).newest_version


class RecordMaker:
    """This turns one variant's finished games into lines, without their newlines."""

    def __init__(self, variant: AnyVariant) -> None:
        self._game = variant.game
        self._variant = variant.name
        self._versions = {each: format_version(variant, each) for each in (False, True)}
        self._encode = msgspec.json.Encoder().encode
        self._rules = msgspec.Raw(self._encode(variant.game.write_rules(variant.rules)))

    def line(
        self,
        game_id: str,
        seed: int | None,
        number: int,
        entries: list[Entry],
        events: Sequence[object],
        more: Json,
    ) -> bytes:
        has_head_start = entries[0].head_start is not UNSET
        return self._encode(
            {
                "v": self._versions[has_head_start],
                "id": game_id,
                "time": now(),
                "game": self._game.name,
                "variant": self._variant,
                "rules": self._rules,
                "seed": seed,
                "number": number,
                "players": entries,
                "winners": winners_among(entries),
                **more,
                **self._game.history(events),
            }
        )
