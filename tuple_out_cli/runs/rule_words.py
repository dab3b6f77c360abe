"""Rules as the flags that ask for them."""

from collections.abc import Mapping

from tuple_out_cli.core.errors import as_flag
from tuple_out_cli.core.fields import as_text

_FIRST_FLAGS = ("target", "turns", "finish_round")


def rule_words(variant: str | None, values: Mapping[str, object]) -> tuple[str, ...]:
    """The words of a command line that asks for these rules."""
    words = [] if variant is None else ["--variant", variant]
    for key in sorted(values, key=lambda key: (*_FIRST_FLAGS, key).index(key)):
        value = values[key]
        if isinstance(value, bool):
            words.append(as_flag(key if value else f"no_{key}"))
        elif key == "bonus" and isinstance(value, list):
            words += [word for bonus in value for word in ("--bonus", bonus.as_text())]
        elif value is not None:
            words += [as_flag(key), as_text(value)]
    return tuple(words)
