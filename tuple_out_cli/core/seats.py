"""Who plays: names, the text of `--players`, and the interface that people and bots share."""

import re
import unicodedata
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import msgspec

from tuple_out_cli.core.errors import UsageError
from tuple_out_cli.core.text import UNSAFE, quote

HUMAN = "human"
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
        """Whether this is a user's own bot, which only a command line may start."""
        return self.agent.startswith(("py:", "exec:"))

    @property
    def seat_text(self) -> str:
        """What to type in `--players` to seat this player."""
        if self.is_person:
            return self.name
        unnamed = re.fullmatch(re.escape(self.agent) + r"(#\d+)?", self.name)
        return self.agent if unnamed else f"{self.name}={self.agent}"


class Seat(ABC):
    """Whoever makes one player's moves, for a whole run of games."""

    caveat: str | None = None  # what a user should know of how this seat plays

    def prepare(self, report: Callable[[float], None], patience: float) -> None:  # noqa: B027
        """Do any slow work before the run. A program gets `patience` seconds for each answer."""

    def sit(self, seed: int, number: int) -> None:  # noqa: B027 - most seats need no notice
        """Game `number` of the seed is about to start."""

    @abstractmethod
    def choose(self, view: Any) -> Any:
        """The move to make, given all that this seat may see."""

    def leave(self) -> None:  # noqa: B027 - most seats hold nothing
        """The run is over: let go of anything held."""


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


def read_players(texts: Iterable[str]) -> tuple[Player, ...]:
    """The players that one or more comma-separated lists name, in order of play."""
    seats: list[str] = []
    for text in texts:
        _refuse_unsafe(text)
        parts = [part.strip() for part in text.strip().removesuffix(",").split(",")]
        if "" in parts:
            raise UsageError(f"The list {quote(text)} has an empty name. Write it like ana,bo.")
        seats += parts
    if len(seats) > MAX_SEATS:
        raise UsageError(f"{len(seats)} players are too many: a table seats at most {MAX_SEATS}.")
    unnamed: Counter[str] = Counter()
    players = tuple(_read_seat(seat, unnamed) for seat in seats)
    _refuse_twins(players)
    return players


def _read_seat(text: str, unnamed: Counter[str]) -> Player:
    found = _PROGRAM.fullmatch(text)
    if found is None:
        return Player(read_name(text))
    kind, rest = found["kind"].lower(), found["rest"].strip()
    agent = f"{kind}:{rest.lower() if kind == 'bot' else rest}"
    if found["name"] is not None:
        return Player(read_name(found["name"]), agent)
    unnamed[agent] += 1
    return Player(agent if unnamed[agent] == 1 else f"{agent}#{unnamed[agent]}", agent)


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
