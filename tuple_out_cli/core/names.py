"""People's names: which are allowed, and the one rule for when two spellings are one name."""

import unicodedata
from functools import lru_cache

from tuple_out_cli.core.errors import UsageError
from tuple_out_cli.core.text import UNSAFE, quote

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
