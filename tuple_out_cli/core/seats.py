"""Who plays: names, the text of `--players`, and the interface that people and bots share."""

import re
import unicodedata
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import Any, Generic, TypeVar

import msgspec

from tuple_out_cli.core.errors import UsageError
from tuple_out_cli.core.text import UNSAFE, quote, visible

View = TypeVar("View")
Move = TypeVar("Move")

HUMAN = "human"
FUNCTION = "function"  # the kind of agent that a program hands to the API
MAX_SEATS = 32
MAX_NAME_LENGTH = 40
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


class Seat(ABC, Generic[View, Move]):
    """Whoever makes one player's moves, for a whole run of games."""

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

    def leave(self) -> None:
        """The run is over: let go of anything held."""


AnySeat = Seat[Any, Any]


def name_key(name: str) -> str:
    """What names have in common when they differ only in letter case or Unicode composition."""
    return unicodedata.normalize("NFD", unicodedata.normalize("NFD", name.strip()).casefold())


def read_name(text: str) -> str:
    """A player's name, trimmed and checked."""
    _refuse_unsafe(text)
    name = text.strip()
    if all(unicodedata.category(letter) in ("Cf", "Mn", "Zs") for letter in name):
        raise UsageError("A player's name is empty. Give each a name, as in ana,bo.")
    if len(unicodedata.normalize("NFC", name)) > MAX_NAME_LENGTH:
        raise UsageError(
            f"The name {quote(name)} is too long: use at most {MAX_NAME_LENGTH} characters."
        )
    return name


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
    _refuse_unsafe(text)
    parts = [part.strip() for part in text.strip().removesuffix(",").split(",")]
    if "" in parts:
        raise UsageError(f"The list {quote(text)} has an empty name. Write it like ana,bo.")
    return parts


def _function_seat(function: Callable[..., object], unnamed: Counter[str]) -> Player:
    name = visible(getattr(function, "__name__", type(function).__name__))
    return Player(_numbered(name, unnamed), f"{FUNCTION}:{name}")


def _numbered(name: str, unnamed: Counter[str]) -> str:
    unnamed[name] += 1
    return name if unnamed[name] == 1 else f"{name}#{unnamed[name]}"


def _read_seat(text: str, unnamed: Counter[str]) -> Player:
    found = _PROGRAM.fullmatch(text)
    if found is None:
        return Player(read_name(text))
    kind, rest = found["kind"].lower(), found["rest"].strip()
    agent = f"{kind}:{rest.lower() if kind == 'bot' else rest}"
    if found["name"] is not None:
        return Player(read_name(found["name"]), agent)
    return Player(_numbered(agent, unnamed), agent)


def _refuse_unsafe(text: str) -> None:
    if found := UNSAFE.search(text):
        if unicodedata.category(found[0]) == "Cs":
            cause = "bytes that are not valid text"
        elif found[0] in "\n\r\u2028\u2029":
            cause = "a line break"
        else:
            cause = "a control character" if found[0] < "\xa0" else "a direction override"
        raise UsageError(f"The name in {quote(text)} holds {cause}. Type it again without.")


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
