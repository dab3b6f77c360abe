"""A finished game as one line of JSON."""

import os
import time
from datetime import datetime
from functools import lru_cache
from typing import Annotated

import msgspec

from tuple_out_cli.core.match import Match, Outcome, Result
from tuple_out_cli.core.run import Run
from tuple_out_cli.core.seats import HUMAN, MAX_SEATS

VERSION = 1
_MAX_SCORE = 2**63 - 1


class Entry(msgspec.Struct, gc=False):
    """One player's part in a game."""

    name: Annotated[str, msgspec.Meta(min_length=1)]
    agent: str
    score: Annotated[int, msgspec.Meta(ge=-_MAX_SCORE, le=_MAX_SCORE)]
    result: Result

    @property
    def is_person(self) -> bool:
        return self.agent == HUMAN


class Head(msgspec.Struct, gc=False):
    """The keys that every game's record shares. Decoding skips the history after them."""

    v: Annotated[int, msgspec.Meta(ge=1, le=VERSION)]
    id: str
    time: Annotated[datetime, msgspec.Meta(tz=True)]
    game: str
    variant: str
    rules: msgspec.Raw
    players: Annotated[list[Entry], msgspec.Meta(min_length=1, max_length=MAX_SEATS)]
    seed: int | None = None
    number: int = 1

    @property
    def timestamp(self) -> str:
        return self.time.isoformat().replace("+00:00", "Z")

    @property
    def winners(self) -> list[str]:
        return winners_among(self.players)


read_head = msgspec.json.Decoder(Head).decode


def winners_among(entries: list[Entry]) -> list[str]:
    return [entry.name for entry in entries if entry.result in ("win", "tie")]


def new_id() -> str:
    return os.urandom(8).hex()


def now() -> str:
    return _timestamp(int(time.time()))


@lru_cache(1)
def _timestamp(seconds: int) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(seconds))


class RecordMaker:
    """Turns a run's finished games into lines, without their newlines."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self._encode = msgspec.json.Encoder().encode
        self._rules = msgspec.Raw(self._encode(run.game.write_rules(run.rules)))

    def line(self, game_id: str, number: int, match: Match, outcome: Outcome) -> bytes:
        run = self._run
        entries = [
            Entry(player.name, player.agent, outcome.scores[seat], outcome.results[seat])
            for seat, player in enumerate(run.in_order(run.players, number))
        ]
        return self._encode(
            {
                "v": VERSION,
                "id": game_id,
                "time": now(),
                "game": run.game.name,
                "variant": run.variant,
                "rules": self._rules,
                "seed": run.seed if run.script is None else None,
                "number": number,
                "players": entries,
                "winners": winners_among(entries),
                **run.game.history(match.events),
            }
        )
