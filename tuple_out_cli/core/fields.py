"""This reads typed values from a preset's keys. It forgives spelling, but never guesses."""

import re
from collections.abc import Collection, Mapping, Sequence
from numbers import Integral
from typing import Any, NoReturn

from tuple_out_cli.core.errors import Spelling, UsageError, as_flag
from tuple_out_cli.core.text import listed, nearest, plain_typing, quote, suggest, whole_number

Json = dict[str, Any]


_TRUTHS = {"true": True, "yes": True, "false": False, "no": False}


def plain_key(key: str) -> str:
    """Spell a key or a keyword as the code does: "Finish-Round" is "finish_round"."""
    straight = key.replace("\u2019", "'")  # Some keyboards curl the apostrophe in a name.
    return re.sub(r"[\s_-]+", "_", straight.strip().lower())


def plain_name(name: str) -> str:
    """Spell a name with hyphens: "Fort Boyard" is "fort-boyard"."""
    return plain_key(name).replace("_", "-")


class Fields:
    """This is one table of keys. Each complaint names the file or flag that the value came from."""

    def __init__(self, table: Mapping[str, object], source: str, lenient: bool = False) -> None:
        self.source = source
        self._written = table
        self._lenient = lenient  # A lenient table passes over unknown keys.
        self._flags: dict[str, str] = {}
        self._values: Json = {}
        for written_key, value in table.items():
            key = plain_key(str(written_key))
            if key in self._values:
                self.refuse(f"the key {quote(written_key)} is given twice. Remove one.")
            if value is not None:
                self._values[key] = without_arrays(value)

    def as_written(self) -> "Fields":
        """Give the keys as they were before any flag changed them."""
        return Fields(self._written, self.source, self._lenient)

    def but(self, changes: Json) -> "Fields":
        """Give a copy in which some keys have other values."""
        return Fields(self._values | changes, self.source, self._lenient)

    def __contains__(self, key: str) -> bool:
        return key in self._values

    def keys(self) -> list[str]:
        return list(self._values)

    def raw(self, key: str, default: object = None) -> Any:
        return self._values.get(key, default)

    def as_text(self) -> str:
        """Give the keys as one flag spells them: "exact,dice=1,2,4,points=5"."""
        parts = [f"{key}={as_text(value)}" for key, value in self._values.items()]
        return ",".join(parts).removeprefix("when=")

    def drop(self, *keys: str) -> None:
        for key in keys:
            self._values.pop(key, None)

    def override(self, key: str, value: object, spell: Spelling = as_flag) -> None:
        """Let the flag or argument of the same name replace a key's value, if it was given."""
        if value is not None:
            self._values[key] = without_arrays(value)
            self._flags[key] = spell(key)

    @property
    def origin(self) -> str:
        """Name the file, with any flags that changed it."""
        if self._flags:
            return f"{self.source} with {listed(self._flags.values())}"
        return self.source

    def refuse(self, problem: str) -> NoReturn:
        raise UsageError(f"{self.origin}: {problem}")

    def refuse_value(self, key: str, wanted: str) -> NoReturn:
        problem = f"must be {wanted}, not {_shown(self._values[key])}."
        if key in self._flags:
            raise UsageError(f"{self._flags[key]} {problem}")
        raise UsageError(f"{self.source}: {quote(key)} {problem}")

    def allow_only(
        self,
        keys: Collection[str],
        synonyms: Mapping[str, str] | None = None,
        outer_keys: Collection[str] = (),
    ) -> None:
        """Refuse unknown keys. `outer_keys` are those that TOML swallows below a table's header."""
        for key in self._values:
            if key in keys or self._lenient:
                continue
            if key in outer_keys:
                self.refuse(
                    f"{quote(key)} stands below a [table] line, so it is read as part of that "
                    "table. Move it to the top of the file."
                )
            meant = {known: known for known in keys}
            meant.update(synonyms or {})
            self.refuse(f"unknown key {quote(key)}. {_suggest_key(key, meant)}")

    def integer(self, key: str, low: int, high: int, default: int) -> int:
        number = self.optional_integer(key, low, high)
        if number is None:
            return default
        return number

    def optional_integer(self, key: str, low: int, high: int) -> int | None:
        if key not in self:
            return None
        number = as_integer(self._values[key])
        if number is None or not low <= number <= high:
            wanted = f"a whole number from {low:,} to {high:,}"
            if number is None and isinstance(self._values[key], str):
                wanted += ", in digits alone"
            self.refuse_value(key, wanted)
        return number

    def integers(self, key: str, low: int, high: int) -> list[int]:
        """Read whole numbers that are written as a list, or as text such as "1,1,2"."""
        wanted = f"a list of whole numbers from {low:,} to {high:,}"
        items = self._values[key]
        if isinstance(items, str):
            text = plain_typing(items).strip(" []").removesuffix(",")
            items = re.split(r"\s*,\s*|\s+", text)
        if not isinstance(items, list):
            self.refuse_value(key, wanted)
        numbers = []
        for item in items:
            number = as_integer(item)
            if number is None or not low <= number <= high:
                self.refuse_value(key, wanted)
            numbers.append(number)
        return numbers

    def boolean(self, key: str, default: bool) -> bool:
        value = self._values.get(key, default)
        if isinstance(value, str):
            value = _TRUTHS.get(value.strip().lower())
        if not isinstance(value, bool):
            self.refuse_value(key, "true or false")
        return value

    def choice(self, key: str, options: Sequence[str], default: str) -> str:
        value = self._values.get(key, default)
        by_key = {plain_key(option): option for option in options}
        if not isinstance(value, str) or plain_key(plain_typing(value)) not in by_key:
            self.refuse_value(key, listed(map(quote, options), "or"))
        return by_key[plain_key(plain_typing(value))]

    def text(self, key: str, default: str = "") -> str:
        value = self._values.get(key, default)
        if not isinstance(value, str):
            self.refuse_value(key, "text in quotes")
        return value

    def table(self, key: str) -> "Fields":
        value = self._values[key]
        if not isinstance(value, dict):
            self.refuse_value(key, f"a table headed [{key}]")
        return Fields(value, f"{self.source}, [{key}]", self._lenient)

    def tables(self, key: str) -> list["Fields"]:
        """Read a list of tables. Those that flags gave are `Fields` already."""
        items = self._values.get(key, [])
        if not isinstance(items, list):
            items = [items]
        if not all(isinstance(item, dict | Fields) for item in items):
            self.refuse_value(key, f"tables, each headed [[{key}]]")
        tables = []
        for number, item in enumerate(items, 1):
            if isinstance(item, dict):
                item = Fields(item, f"{self.source}, {key} {number}", self._lenient)
            tables.append(item)
        return tables


def as_text(value: object) -> str:
    """Write a value as it is typed after a flag."""
    if isinstance(value, list | tuple | range):
        return ",".join(map(str, value))
    if isinstance(value, bool):
        return str(value).lower()
    return str(value)


def without_arrays(value: Any) -> Any:
    """Turn one of NumPy's arrays or numbers into a plain list or number, without importing it."""
    if hasattr(value, "tolist"):
        return value.tolist()
    return value


def as_integer(value: object) -> int | None:
    """Give the whole number in 50, 50.0 or "50". True is none, though Python counts it as 1."""
    if isinstance(value, str):
        # Three zeros are not taken off, because "1.000" may be a thousand.
        return whole_number(re.sub(r"\.0{1,2}$", "", value.strip()))
    if isinstance(value, float) and value.is_integer():
        return int(value)
    if isinstance(value, Integral) and not isinstance(value, bool):
        return int(value)
    return None


def _suggest_key(key: str, meant: Mapping[str, str]) -> str:
    """Offer the key that was probably meant. `meant` leads from each spelling to a real key."""
    close = nearest(key, meant)
    if close:
        key = meant[close[0]]
    return suggest(key, dict.fromkeys(meant.values()))


def _shown(value: object) -> str:
    """Describe a bad value for a message."""
    if isinstance(value, str):
        return quote(value)
    if isinstance(value, bool):
        return as_text(value)
    if isinstance(value, dict):
        return "a table"
    if isinstance(value, list) and any(isinstance(item, list | dict) for item in value):
        return "a nested list"
    try:
        return quote(value)[1:-1]
    except ValueError:  # Python declines to spell out thousands of digits.
        return "a number that large"
