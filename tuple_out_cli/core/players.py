"""This reads `--players`, checks names, and says when two spellings are one name."""

import os
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache

import msgspec
from msgspec import UNSET, UnsetType

from tuple_out_cli.core.errors import UsageError
from tuple_out_cli.core.text import UNSAFE, WIDE_COMMAS, plain_typing, quote, visible

HUMAN = "human"
FUNCTION = "function"  # This is the kind of agent that a program hands to the API.
EVEN = "even"  # As a head start, this means whatever makes the seats equal.
MAX_SEATS = 32
MAX_NAME_LENGTH = 40

_WIDE_COMMA = re.compile(f"[{WIDE_COMMAS}]")
_PROGRAM = re.compile(r"(?:(?P<name>.*?)=\s*)??(?P<kind>bot|py|exec):(?P<rest>.*)", re.I | re.A)
_INVISIBLE = "\xad\u200b\u200c\u200d\u200e\u200f\u2060\ufe0e\ufe0f\ufeff"
_LOOK_ALIKES = str.maketrans(
    {
        **dict.fromkeys("\u0130\u0131", "i"),  # Turkish has a dotted I and a dotless i.
        **dict.fromkeys("\u2018\u2019\u02bc\u2032`\xb4", "'"),
        **dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2212", "-"),
        **dict.fromkeys(_INVISIBLE),
    }
)


@lru_cache(4096)
def name_key(name: str) -> str:
    """Reduce a name so that letter case, spacing and the keyboard make no difference."""
    folded = unicodedata.normalize("NFKD", name.translate(_LOOK_ALIKES)).casefold()
    plain = unicodedata.normalize("NFKD", folded).translate(_LOOK_ALIKES)
    return " ".join(plain.replace("i\u0307", "i").split())


def _key_of_release_1_0(name: str) -> str:
    """Reduce a name by the narrower rule with which release 1.0 told players apart."""
    folded = unicodedata.normalize("NFD", name.strip()).casefold()
    return unicodedata.normalize("NFD", folded)


@lru_cache(4096)
def seat_keys(names: tuple[str, ...]) -> tuple[str, ...]:
    """Give each seat of a stored game a different key. One name in two seats is a ValueError."""
    keys: list[str] = []
    old_keys: list[str] = []
    for name in names:
        old_key = _key_of_release_1_0(name)
        if old_key in old_keys:
            raise ValueError(f"It seats {quote(name)} twice")
        old_keys.append(old_key)
        if name_key(name) in keys:
            # Release 1.0 let these two sit together, so the second gets a key that no name has.
            keys.append(f"\0{old_key}")
        else:
            keys.append(name_key(name))
    return tuple(keys)


def read_name(text: str) -> str:
    """Trim and check a player's name."""
    refuse_unsafe(text)
    name = text.strip()
    if all(unicodedata.category(letter) in ("Cf", "Mn", "Zs") for letter in name):
        raise UsageError("A player's name is empty. Give each a name, as in ana,bo.")
    if len(unicodedata.normalize("NFC", name)) > MAX_NAME_LENGTH:
        raise UsageError(
            f"The name {quote(name)} is too long: use at most {MAX_NAME_LENGTH} characters."
        )
    return name


def read_person(text: str) -> str:
    """Read the name of one person. It can never stand for a bot, a file or a program."""
    name = read_name(text)
    if _PROGRAM.fullmatch(plain_typing(name)) or "," in plain_typing(name):
        raise UsageError(f"{quote(name)} is not one person's name. Only people can join.")
    return name


def refuse_unsafe(text: str) -> None:
    """Refuse a name that could steer a terminal or break a line."""
    found = UNSAFE.search(text)
    if found is None:
        return
    if unicodedata.category(found[0]) == "Cs":
        cause = "bytes that are not valid text"
    elif found[0] in "\n\r\u2028\u2029":
        cause = "a line break"
    elif found[0] < "\xa0":
        cause = "a control character"
    else:
        cause = "a direction override"
    raise UsageError(f"The name in {quote(text)} holds {cause}. Type it again without.")


class Player(msgspec.Struct, frozen=True):
    name: str
    agent: str = HUMAN

    @property
    def is_person(self) -> bool:
        return self.agent == HUMAN

    @property
    def runs_code(self) -> bool:
        """Say whether this is a user's own bot, which no file of ours may start."""
        return self.agent.startswith(("py:", "exec:", f"{FUNCTION}:"))

    @property
    def seat_text(self) -> str:
        """Give what to type in `--players` to seat this player."""
        if self.is_person:
            return self.name
        is_named_after_agent = re.fullmatch(re.escape(self.agent) + r"(#\d+)?", self.name)
        if is_named_after_agent:
            return self.agent
        return f"{self.name}={self.agent}"


def shown_name(name: str, is_person: bool) -> str:
    """Mark a bot that plays under a name of its own, so that its games pass for nobody else's."""
    if is_person or _PROGRAM.fullmatch(name):
        return name
    return f"{name} (bot)"


class HeadStarts(msgspec.Struct, frozen=True):
    """These are points to begin with. Either list may be empty."""

    by_player: tuple[int, ...] = ()  # These are as the players are listed, and move with them.
    by_seat: tuple[int, ...] = ()  # These are in order of play, and stay with the seat.
    by_number: bool | UnsetType = UNSET  # Those were asked for seat by seat, and not as `even`.


def read_players(named: Iterable[str | Callable[..., object]]) -> tuple[Player, ...]:
    """Give the players of comma-separated lists, and of functions, in order of play."""
    seats: list[str | Callable[..., object]] = []
    for item in named:
        if isinstance(item, str):
            seats += _split(item)
        else:
            seats.append(item)
    if len(seats) > MAX_SEATS:
        raise UsageError(f"{len(seats)} players are too many: a table seats at most {MAX_SEATS}.")
    unnamed: Counter[str] = Counter()
    players = tuple(_read_seat(seat, unnamed) for seat in seats)
    _refuse_twins(players)
    return players


def _split(text: str) -> list[str]:
    refuse_unsafe(text)
    if _is_one_file(text):
        return [text.strip()]
    plain = ",".join(_with_plain_commas(part) for part in text.split(","))
    plain = plain.strip().removesuffix(",")
    parts = [part.strip() for part in plain.split(",")]
    if "" in parts:
        raise UsageError(f"The list {quote(text)} has an empty name. Write it like ana,bo.")
    return parts


def _is_one_file(text: str) -> bool:
    """Say whether the text is a single seat, whose only commas are in the path of a bot's file."""
    program = _PROGRAM.fullmatch(text.strip())
    if program is None or "," not in program["rest"] or "," in (program["name"] or ""):
        return False
    return os.path.isfile(program["rest"].strip("'\""))  # noqa: PTH113 - never raises


def _with_plain_commas(part: str) -> str:
    """Let any keyboard's comma part two seats, unless it is in the name of a bot's file."""
    program = _PROGRAM.fullmatch(part.strip())
    if program:
        for path in [program["rest"], *program["rest"].split()]:
            if _WIDE_COMMA.search(path) and os.path.isfile(path):  # noqa: PTH113 - never raises
                return part
    return _WIDE_COMMA.sub(",", part)


def seat_for_file(name: str) -> str | None:
    """Give the seat that was probably meant by a name that looks like a program's file."""
    if name.lower().endswith(".py"):
        return f"py:{name.removeprefix('python:')}"
    if not re.search(r"^(\.{1,2}|~)[/\\]|.\.(sh|js|pl|rb|exe|cmd|bat)$", name, re.I):
        return None
    if re.search(r"[/\\]", name):
        return f"exec:{name}"
    return f"exec:./{name}"


def _read_seat(seat: str | Callable[..., object], unnamed: Counter[str]) -> Player:
    """Read one seat. `unnamed` counts the bots so far that are named after what they are."""
    if not isinstance(seat, str):
        name = visible(getattr(seat, "__name__", type(seat).__name__))
        return Player(_numbered(name, unnamed), f"{FUNCTION}:{name}")
    program = _PROGRAM.fullmatch(seat) or _PROGRAM.fullmatch(plain_typing(seat))
    if program is None:
        return Player(read_name(seat))
    agent = f"{program['kind'].lower()}:{program['rest'].strip()}"
    if agent.startswith("bot:"):
        agent = agent.lower()
    if program["name"] is not None:
        return Player(read_name(program["name"]), agent)
    return Player(_numbered(agent, unnamed), agent)


def _numbered(name: str, unnamed: Counter[str]) -> str:
    unnamed[name] += 1
    if unnamed[name] == 1:
        return name
    return f"{name}#{unnamed[name]}"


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
