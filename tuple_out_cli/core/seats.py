"""Who plays: names, the text of `--players`, and the interface that people and bots share."""

import os
import re
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import Any, Generic, TypeVar

import msgspec

from tuple_out_cli.core.errors import UsageError
from tuple_out_cli.core.names import name_key, read_name, refuse_unsafe
from tuple_out_cli.core.text import WIDE_COMMAS, plain_typing, quote, visible

View = TypeVar("View")
Move = TypeVar("Move")

HUMAN = "human"
FUNCTION = "function"  # the kind of agent that a program hands to the API
MAX_SEATS = 32
EVEN = "even"  # as a head start: whatever makes the seats equal
_WIDE_COMMA = re.compile(f"[{WIDE_COMMAS}]")
_PROGRAM = re.compile(r"(?:(?P<name>.*?)=\s*)??(?P<kind>bot|py|exec):(?P<rest>.*)", re.I | re.A)


class Player(msgspec.Struct, frozen=True):
    name: str
    agent: str = HUMAN

    @property
    def is_person(self) -> bool:
        return self.agent == HUMAN

    @property
    def runs_code(self) -> bool:
        """Whether this is a user's own bot, which no file of ours may start."""
        return self.agent.startswith(("py:", "exec:", f"{FUNCTION}:"))

    @property
    def seat_text(self) -> str:
        """What to type in `--players` to seat this player."""
        if self.is_person:
            return self.name
        unnamed = re.fullmatch(re.escape(self.agent) + r"(#\d+)?", self.name)
        return self.agent if unnamed else f"{self.name}={self.agent}"


class HeadStarts(msgspec.Struct, frozen=True):
    """Points to begin with. Either list may be empty."""

    by_player: tuple[int, ...] = ()  # as the players are listed: these move round with them
    by_seat: tuple[int, ...] = ()  # in order of play: these stay


class Seat(ABC, Generic[View, Move]):
    """Whoever makes one player's moves, for a whole run of games."""

    largest_head_start = 0  # of anybody's in the run; it is set before `prepare`

    @property
    def caveat(self) -> str | None:
        """What a user should know of how this seat plays."""
        return None

    def prepare(self) -> None:
        """Do any slow work before the run."""

    def sit(self, seed: int, number: int) -> None:
        """Game `number` of the seed is about to start."""

    @abstractmethod
    def choose(self, view: View) -> Move:
        """The move to make, given all that this seat may see."""

    def hear(self, record: bytes) -> None:
        """The game is over, and this is its record."""

    def leave(self) -> None:
        """The run is over: let go of anything held."""


AnySeat = Seat[Any, Any]


def read_players(named: Iterable[str | Callable[..., object]]) -> tuple[Player, ...]:
    """The players of comma-separated lists, and of functions, in order of play."""
    seats = [seat for item in named for seat in (_split(item) if isinstance(item, str) else [item])]
    if len(seats) > MAX_SEATS:
        raise UsageError(f"{len(seats)} players are too many: a table seats at most {MAX_SEATS}.")
    unnamed: Counter[str] = Counter()
    players = tuple(
        _read_seat(seat, unnamed) if isinstance(seat, str) else _function_seat(seat, unnamed)
        for seat in seats
    )
    _refuse_twins(players)
    return players


def _split(text: str) -> list[str]:
    refuse_unsafe(text)
    plain = ",".join(map(_with_plain_commas, text.split(",")))
    parts = [part.strip() for part in plain.strip().removesuffix(",").split(",")]
    if "" in parts:
        raise UsageError(f"The list {quote(text)} has an empty name. Write it like ana,bo.")
    return parts


def _with_plain_commas(part: str) -> str:
    """Any keyboard's comma parts two seats, unless it is in the name of a bot's file."""
    if found := _PROGRAM.fullmatch(part.strip()):
        paths = [found["rest"], *found["rest"].split()]
        if any(os.path.isfile(path) and _WIDE_COMMA.search(path) for path in paths):  # noqa: PTH113
            return part
    return _WIDE_COMMA.sub(",", part)


def seat_for_file(name: str) -> str | None:
    """The seat that was probably meant by a name that looks like a program's file."""
    if name.lower().endswith(".py"):
        return f"py:{name.removeprefix('python:')}"
    if re.search(r"^(\.{1,2}|~)[/\\]|.\.(sh|js|pl|rb|exe|cmd|bat)$", name, re.I):
        return f"exec:{name}" if re.search(r"[/\\]", name) else f"exec:./{name}"
    return None


def _function_seat(function: Callable[..., object], unnamed: Counter[str]) -> Player:
    name = visible(getattr(function, "__name__", type(function).__name__))
    return Player(_numbered(name, unnamed), f"{FUNCTION}:{name}")


def _numbered(name: str, unnamed: Counter[str]) -> str:
    unnamed[name] += 1
    return name if unnamed[name] == 1 else f"{name}#{unnamed[name]}"


def _read_seat(text: str, unnamed: Counter[str]) -> Player:
    found = _PROGRAM.fullmatch(text) or _PROGRAM.fullmatch(plain_typing(text))
    if found is None:
        return Player(read_name(text))
    kind, rest = found["kind"].lower(), found["rest"].strip()
    agent = f"{kind}:{rest.lower() if kind == 'bot' else rest}"
    if found["name"] is not None:
        return Player(read_name(found["name"]), agent)
    return Player(_numbered(agent, unnamed), agent)


def _refuse_twins(players: Sequence[Player]) -> None:
    seen: dict[str, str] = {}
    for player in players:
        key = name_key(player.name)
        if key in seen:
            raise UsageError(
                f"{quote(seen[key])} and {quote(player.name)} are the same player, who cannot sit "
                "twice. Give one of them another name."
            )
        seen[key] = player.name
