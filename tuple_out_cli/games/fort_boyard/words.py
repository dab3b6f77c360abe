"""Text that people write: tidying it, and telling whether two answers are the same."""

import re
import unicodedata
from collections.abc import Iterable

from tuple_out_cli.core.errors import UnreadableMoveError
from tuple_out_cli.core.text import UNSAFE, quote

MAX_ANSWER_LENGTH = 60
_PLAIN_TWINS = str.maketrans(
    {"œ": "oe", "æ": "ae", "ø": "o", "ł": "l", "đ": "d"}
    | dict.fromkeys("\u2018\u2019", "'")
    | dict.fromkeys("\u2010\u2011\u2013\u2014\u2212", "-")
)
_ACCENTS = re.compile("[\u0300-\u036f\u200b\ufeff]")
_QUOTES = re.compile('["\u201c\u201d\xab\xbb]')
_LEAD_IN = re.compile(
    r"^'?((it ?'?s|it is|is it|i ?'?m|i am|you ?'?re|you are|are you) )?"
    r"((an?|the|my|your|some|les?|la|une?|des|du) |l')?"
)
# A minus or a point before a digit stays: -5 is not 5, and 3.5 is not 35.
_PUNCTUATION = re.compile(r"[\s'!?;]|[.,](?!\d)|(?<=\w)-|-(?!\d)")


def tidy(text: str) -> str:
    """The text on one line, with single spaces."""
    return " ".join(text.split())


def unaccented(text: str) -> str:
    """The text in small letters without accents."""
    folded = unicodedata.normalize("NFKD", text).casefold()
    return tidy(_ACCENTS.sub("", folded).translate(_PLAIN_TWINS))


def spellings(answer: str) -> set[str]:
    """An answer's bare letters, with and without a leading article: "an chor" may be "anchor"."""
    whole = tidy(_QUOTES.sub("", unaccented(answer)))
    forms = (_PUNCTUATION.sub("", form) for form in (whole, _LEAD_IN.sub("", whole)))
    return {form for form in forms if any(letter.isalnum() for letter in form)}


def bare_words(answer: str) -> list[str]:
    """An answer's words, without punctuation or a leading article."""
    whole = tidy(_QUOTES.sub("", unaccented(answer)))
    for form in (_LEAD_IN.sub("", whole), whole):
        if words := [bare for word in form.split() if (bare := _PUNCTUATION.sub("", word))]:
            return words
    return []


def is_among(guess: str, answers: Iterable[str]) -> bool:
    forms = spellings(guess)
    return any(forms & spellings(answer) for answer in answers)


def read_words(text: str) -> str:
    """A guess that is worth a try."""
    guess = tidy(text)
    if guess.startswith("/"):
        raise UnreadableMoveError(f"{quote(guess)} is no command. There are /help and /quit.")
    if UNSAFE.search(guess) or "\ufffd" in guess:
        raise UnreadableMoveError("That holds a character that is not text. Type it again.")
    if len(guess) > MAX_ANSWER_LENGTH:
        raise UnreadableMoveError(f"No answer is longer than {MAX_ANSWER_LENGTH} characters.")
    if not spellings(guess):
        raise UnreadableMoveError("Type your answer in letters or digits.")
    return guess
