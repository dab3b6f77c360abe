"""Making untrusted text safe to show, and small helpers for wording."""

import re
from collections.abc import Iterable

# Controls, line separators, direction overrides, and the surrogates that stand for invalid bytes.
UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
WIDE_COMMAS = "\uff0c\u3001\uff64\ufe50\ufe51\ufe10\ufe11\u060c"
_PLAIN_FORMS = {
    **{code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)},
    **dict.fromkeys(map(ord, WIDE_COMMAS), ord(",")),
    0x3000: ord(" "),
}
_LONGEST_QUOTE = 60
_NUMBER_WORDS = (
    "no",
    "one",
    "two",
    "three",
    "four",
    "five",
    "six",
    "seven",
    "eight",
    "nine",
    "ten",
)


def plain_typing(text: str) -> str:
    """Text from an East Asian keyboard, with its full-width forms and commas as the plain ones."""
    return text if text.isascii() else text.translate(_PLAIN_FORMS)


def visible(text: object) -> str:
    """The text with anything that could steer a terminal spelled out as an escape."""
    return UNSAFE.sub(lambda found: ascii(found[0])[1:-1], str(text))


def quote(text: object) -> str:
    """A user's text as a message cites it: safe, short and in quotes."""
    whole = str(text)
    cut = whole if len(whole) <= _LONGEST_QUOTE else whole[:_LONGEST_QUOTE] + "..."
    return f'"{visible(cut)}"'


def listed(items: Iterable[object], last: str = "and") -> str:
    """Items as a sentence lists them: "1, 3 and 6"."""
    words = [str(item) for item in items]
    return f"{', '.join(words[:-1])} {last} {words[-1]}" if len(words) > 1 else "".join(words)


def counted(count: int, noun: str, plural: str | None = None) -> str:
    """A number with its noun: "1 point", "1,200 points"."""
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def spelled(count: int) -> str:
    """A small number as a word."""
    return _NUMBER_WORDS[count] if 0 <= count < len(_NUMBER_WORDS) else f"{count:,}"


def nearest(word: str, choices: Iterable[str], most: int = 1, cutoff: float = 0.7) -> list[str]:
    """The choices that the word most resembles, whatever their letter case."""
    from difflib import get_close_matches

    folded = {choice.casefold(): choice for choice in choices}
    return [folded[hit] for hit in get_close_matches(word.casefold()[:100], folded, most, cutoff)]


def suggest(word: str, choices: Iterable[str]) -> str:
    """A sentence offering the nearest choice or, when none is near, all of them."""
    options = list(choices)
    if close := options if len(options) == 1 else nearest(word, options):
        return f"Did you mean {quote(close[0])}?"
    return f"Choose from {listed(map(visible, options), 'or')}."


def whole_number(text: str) -> int | None:
    """The number that plain digits spell, or None. `int` alone takes too much, such as "1_0"."""
    digits = plain_typing(text).strip()
    return int(digits) if re.fullmatch(r"[+-]?[0-9]{1,18}", digits) else None
