"""This makes untrusted text safe to show, and helps with the wording of messages."""

import re
from collections.abc import Iterable
from functools import lru_cache

# This finds controls, line separators, direction overrides, and stand-ins for invalid bytes.
UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
WIDE_COMMAS = "\uff0c\u3001\uff64\ufe50\ufe51\ufe10\ufe11\u060c"
_PLAIN_FORMS = {
    **{code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)},
    **dict.fromkeys(map(ord, WIDE_COMMAS), ord(",")),
    0x3000: ord(" "),
}
_FORMULA_STARTS = ("=", "+", "-", "@")
# Spreadsheets, pandas and DuckDB take such text for something else, whatever quotes it is in.
_NOT_READ_AS_TEXT = r"""(?xia)
    (?![0-9a-f]{16}$)  # A game's id is not a user's text, and scripts pass it on.
    ( (\d+\.?\d*|\.\d+)(e[+-]?\d+)? | 0x[0-9a-f]+ | 0b[01]+ | inf | infinity  # A number.
    | \d+[-/.\ ]\d+[-/.\ ]\d+ | \d+(:\d+)+ | epoch  # A date or a time.
    | t | f | true | false | yes | no  # A truth.
    | na | nan | none | null | \#?n/a | \#na | <na>  # A gap.
    )"""
_LONGEST_QUOTE = 60
_MOST_DECIMALS = 8  # Beyond these, figures differ only by how they were worked out.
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
    """Turn an East Asian keyboard's full-width letters and commas into the plain ones."""
    if text.isascii():
        return text
    return text.translate(_PLAIN_FORMS)


def visible(text: object) -> str:
    """Spell out, as an escape, anything in the text that could steer a terminal."""
    return UNSAFE.sub(lambda found: ascii(found[0])[1:-1], str(text))


def spreadsheet_cell(value: object) -> object:
    """Give a value as a CSV holds it. An apostrophe keeps text from being run, or misread."""
    if isinstance(value, str):
        return _spreadsheet_text(value)
    if isinstance(value, bool):
        return "true" if value else "false"
    return value


@lru_cache(1024)  # Most cells repeat from row to row.
def _spreadsheet_text(text: str) -> str:
    bare = text.strip()
    if bare.startswith(_FORMULA_STARTS) or re.fullmatch(_NOT_READ_AS_TEXT, bare):
        return "'" + visible(text)
    return visible(text)


def quote(text: object) -> str:
    """Cite a user's text in a message: safe, short and in quotes."""
    cited = str(text)
    if len(cited) > _LONGEST_QUOTE:
        cited = cited[:_LONGEST_QUOTE] + "..."
    return f'"{visible(cited)}"'


def listed(items: Iterable[object], last: str = "and") -> str:
    """List items as a sentence does: "1, 3 and 6"."""
    words = [str(item) for item in items]
    if len(words) < 2:
        return "".join(words)
    return f"{', '.join(words[:-1])} {last} {words[-1]}"


def counted(count: int, noun: str, plural: str | None = None) -> str:
    """Write a number with its noun: "1 point", "1,200 points"."""
    if count != 1:
        noun = plural or f"{noun}s"
    return f"{count:,} {noun}"


def places_apart(first: float, second: float, usual: int) -> int:
    """Give the decimal places that show two figures to differ, or the usual ones if none do."""
    for decimals in range(usual, _MOST_DECIMALS + 1):
        if round(first, decimals) != round(second, decimals):
            return decimals
    return usual


def spelled(count: int) -> str:
    """Write a small number as a word."""
    if 0 <= count < len(_NUMBER_WORDS):
        return _NUMBER_WORDS[count]
    return f"{count:,}"


def nearest(word: str, choices: Iterable[str], most: int = 1, cutoff: float = 0.7) -> list[str]:
    """List the choices that the word most resembles, whatever their letter case."""
    from difflib import get_close_matches

    folded = {choice.casefold(): choice for choice in choices}
    hits = get_close_matches(word.casefold()[:100], folded, most, cutoff)
    return [folded[hit] for hit in hits]


def suggest(word: str, choices: Iterable[str]) -> str:
    """Write a sentence that offers the nearest choice or, when none is near, all of them."""
    options = list(choices)
    close = nearest(word, options)
    if len(options) == 1:
        close = options
    if close:
        return f"Did you mean {quote(close[0])}?"
    return f"Choose from {listed(map(visible, options), 'or')}."


def whole_number(text: str) -> int | None:
    """Give the number that plain digits spell, if any. `int` alone would also take "1_0"."""
    digits = plain_typing(text).strip()
    if re.fullmatch(r"[+-]?[0-9]{1,18}", digits):
        return int(digits)
    return None
