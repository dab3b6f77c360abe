"""Who plays: their names, when two spellings are one name, and the text of `--players`."""

import os
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache

import msgspec

from tuple_out_cli.core.errors import UsageError
from tuple_out_cli.core.text import UNSAFE, WIDE_COMMAS, plain_typing, quote, visible

MAX_NAME_LENGTH = 40
_LOOK_ALIKES = str.maketrans(
    {
        **dict.fromkeys("\u0130\u0131", "i"),  # Turkish pairs I with dotless i, and i with dotted I
        **dict.fromkeys("\u2018\u2019\u02bc\u2032`\xb4", "'"),
        **dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2212", "-"),
        **dict.fromkeys("\xad\u200b\u200c\u200d\u200e\u200f\u2060\ufe0e\ufe0f\ufeff"),  # unseen
    }
)


@lru_cache(4096)
def name_key(name: str) -> str:
    """What is left of a name without its letter case, its spacing and the keyboard it came from."""
    folded = unicodedata.normalize("NFKD", name.translate(_LOOK_ALIKES)).casefold()
    plain = unicodedata.normalize("NFKD", folded).translate(_LOOK_ALIKES)
    return " ".join(plain.replace("i\u0307", "i").split())


def _first_key(name: str) -> str:
    """The narrower rule of release 1.0, by which its records and saves told players apart."""
    return unicodedata.normalize("NFD", unicodedata.normalize("NFD", name.strip()).casefold())


@lru_cache(4096)
def seat_keys(names: tuple[str, ...]) -> tuple[str, ...]:
    """A different key for each seat of a stored game. One name in two seats is a ValueError."""
    keys: list[str] = []
    for seat, name in enumerate(names):
        if _first_key(name) in map(_first_key, names[:seat]):
            raise ValueError(f"It seats {quote(name)} twice")
        keys.append(f"\0{_first_key(name)}" if name_key(name) in keys else name_key(name))
    return tuple(keys)


def read_name(text: str) -> str:
    """A player's name, trimmed and checked."""
    refuse_unsafe(text)
    name = text.strip()
    if all(unicodedata.category(letter) in ("Cf", "Mn", "Zs") for letter in name):
        raise UsageError("A player's name is empty. Give each a name, as in ana,bo.")
    if len(unicodedata.normalize("NFC", name)) > MAX_NAME_LENGTH:
        raise UsageError(
            f"The name {quote(name)} is too long: use at most {MAX_NAME_LENGTH} characters."
        )
    return name


def refuse_unsafe(text: str) -> None:
    if found := UNSAFE.search(text):
        if unicodedata.category(found[0]) == "Cs":
            cause = "bytes that are not valid text"
        elif found[0] in "\n\r\u2028\u2029":
            cause = "a line break"
        else:
            cause = "a control character" if found[0] < "\xa0" else "a direction override"
        raise UsageError(f"The name in {quote(text)} holds {cause}. Type it again without.")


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
