"""Reading typed values from a preset's keys, forgiving of spelling but never guessing."""

import re
from collections.abc import Collection, Mapping, Sequence
from numbers import Integral
from typing import Any, NoReturn

from tuple_out_cli.core.errors import Spelling, UsageError, as_flag
from tuple_out_cli.core.text import listed, nearest, plain_typing, quote, suggest, whole_number

Json = dict[str, Any]


_TRUTHS = {"true": True, "yes": True, "false": False, "no": False}


def plain_key(key: str) -> str:
    """A key or keyword as the code spells it: "Finish-Round" is "finish_round"."""
    return re.sub(r"[\s_-]+", "_", key.strip().lower())


def plain_name(name: str) -> str:
    """A name that is spelled with hyphens: "Fort Boyard" is "fort-boyard"."""
    return plain_key(name).replace("_", "-")


class Fields:
    """One table of keys. Each complaint names the file or flag that the value came from."""

    def __init__(self, table: Mapping[str, object], source: str, lenient: bool = False) -> None:
        self.source = source
        self._written, self._lenient = table, lenient
        self._flags: dict[str, str] = {}
        self._values: Json = {}
        for key, value in ((str(key), value) for key, value in table.items()):
            if plain_key(key) in self._values:
                self.refuse(f"the key {quote(key)} is given twice. Remove one.")
            if value is not None:
                self._values[plain_key(key)] = value

    def as_written(self) -> "Fields":
        """The keys as they were before any flag changed them."""
        return Fields(self._written, self.source, self._lenient)

    def __contains__(self, key: str) -> bool:
        return key in self._values

    def keys(self) -> list[str]:
        return list(self._values)

    def raw(self, key: str, default: object = None) -> Any:
        return self._values.get(key, default)

    def as_text(self) -> str:
        """The keys as one flag spells them: "exact,dice=1,2,4,points=5"."""
        parts = [f"{key}={as_text(value)}" for key, value in self._values.items()]
        return ",".join(parts).removeprefix("when=")

    def drop(self, *keys: str) -> None:
        for key in keys:
            self._values.pop(key, None)

    def override(self, key: str, value: object, spell: Spelling = as_flag) -> None:
        """Let the flag or argument of the same name replace a key's value, if it was given."""
        if value is not None:
            self._values[key] = value
            self._flags[key] = spell(key)

    @property
    def origin(self) -> str:
        """The file, with any flags that changed it."""
        return f"{self.source} with {listed(self._flags.values())}" if self._flags else self.source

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
            meant = {**{known: known for known in keys}, **(synonyms or {})}
            self.refuse(f"unknown key {quote(key)}. {_suggest_key(key, meant)}")

    def integer(self, key: str, low: int, high: int, default: int) -> int:
        number = self.optional_integer(key, low, high)
        return default if number is None else number

    def optional_integer(self, key: str, low: int, high: int) -> int | None:
        if key not in self:
            return None
        number = as_integer(self._values[key])
        if number is None or not low <= number <= high:
            is_words = number is None and isinstance(self._values[key], str)
            digits = ", in digits alone" if is_words else ""
            self.refuse_value(key, f"a whole number from {low:,} to {high:,}{digits}")
        return number

    def integers(self, key: str, low: int, high: int) -> list[int]:
        """A list of whole numbers, written as a list or as text such as "1,1,2"."""
        value = self._values[key]
        if isinstance(value, str):
            value = re.split(r"\s*,\s*|\s+", plain_typing(value).strip(" []").removesuffix(","))
        numbers = [as_integer(item) for item in value] if isinstance(value, list) else [None]
        fitting = [number for number in numbers if number is not None and low <= number <= high]
        if len(fitting) != len(numbers):
            self.refuse_value(key, f"a list of whole numbers from {low:,} to {high:,}")
        return fitting

    def boolean(self, key: str, default: bool) -> bool:
        value = self._values.get(key, default)
        truth = _TRUTHS.get(value.strip().lower()) if isinstance(value, str) else value
        if not isinstance(truth, bool):
            self.refuse_value(key, "true or false")
        return truth

    def choice(self, key: str, options: Sequence[str], default: str) -> str:
        value = self._values.get(key, default)
        value = plain_typing(value) if isinstance(value, str) else value
        spellings = {plain_key(option): option for option in options}
        if not isinstance(value, str) or plain_key(value) not in spellings:
            self.refuse_value(key, listed(map(quote, options), "or"))
        return spellings[plain_key(value)]

    def text(self, key: str, default: str = "") -> str:
        value = self._values.get(key, default)
        if not isinstance(value, str):
            self.refuse_value(key, "text in quotes")
        return value

    def table(self, key: str) -> "Fields":
        if not isinstance(value := self._values[key], dict):
            self.refuse_value(key, f"a table headed [{key}]")
        return Fields(value, f"{self.source}, [{key}]", self._lenient)

    def tables(self, key: str) -> list["Fields"]:
        value = self._values.get(key, [])
        items = value if isinstance(value, list) else [value]
        if not all(isinstance(item, dict | Fields) for item in items):
            self.refuse_value(key, f"tables, each headed [[{key}]]")
        return [
            Fields(item, f"{self.source}, {key} {place}", self._lenient)
            if isinstance(item, dict)
            else item
            for place, item in enumerate(items, 1)
        ]


def as_text(value: object) -> str:
    """A value as it is typed after a flag."""
    if isinstance(value, list | tuple | range):
        return ",".join(map(str, value))
    return str(value).lower() if isinstance(value, bool) else str(value)


def as_integer(value: object) -> int | None:
    """The whole number in 50, 50.0 or "50". True is none, though Python counts it as 1."""
    if isinstance(value, str):
        return whole_number(re.sub(r"\.0{1,2}$", "", value.strip()))  # "1.000" may be a thousand
    if isinstance(value, float):
        return int(value) if value.is_integer() else None
    return int(value) if isinstance(value, Integral) and not isinstance(value, bool) else None


def _suggest_key(key: str, meant: Mapping[str, str]) -> str:
    close = nearest(key, meant)
    return suggest(meant[close[0]] if close else key, dict.fromkeys(meant.values()))


def _shown(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, dict):
        return "a table"
    if isinstance(value, list) and any(isinstance(item, list | dict) for item in value):
        return "a nested list"
    try:
        return quote(value) if isinstance(value, str) else quote(value)[1:-1]
    except ValueError:  # Python declines to spell out thousands of digits
        return "a number that large"
