"""Reading the words and numbers that people type as answers, and comparing words to the letter.

Numbers are matched by pattern, and nothing is ever evaluated.
"""

import re
import unicodedata
from collections.abc import Iterable

from tuple_out_cli.core.errors import IllegalMoveError, UnreadableMoveError
from tuple_out_cli.core.text import UNSAFE, listed, quote

MAX_ANSWER_LENGTH = 60

# Words

_PLAIN_LETTERS = str.maketrans(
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
# A minus or a point before a digit stays, because -5 is not 5, and 3.5 is not 35.
_PUNCTUATION = re.compile(r"[\s'!?;]|[.,](?!\d)|(?<=\w)-|-(?!\d)")


def tidy(text: str) -> str:
    """Put the text on one line, with single spaces."""
    return " ".join(text.split())


def unaccented(text: str) -> str:
    """Put the text in small letters without accents."""
    folded = unicodedata.normalize("NFKD", text).casefold()
    return tidy(_ACCENTS.sub("", folded).translate(_PLAIN_LETTERS))


def is_garbled(text: str) -> bool:
    """Say whether the text holds a control character, or the mark of a byte that was misread."""
    return UNSAFE.search(text) is not None or "\ufffd" in text


def _without_and_with_article(answer: str) -> tuple[str, str]:
    whole = tidy(_QUOTES.sub("", unaccented(answer)))
    return _LEAD_IN.sub("", whole), whole


def spellings(answer: str) -> set[str]:
    """Give an answer's bare letters with and without its article: "an chor" may be "anchor"."""
    found = set()
    for form in _without_and_with_article(answer):
        letters = _PUNCTUATION.sub("", form)
        if any(letter.isalnum() for letter in letters):
            found.add(letters)
    return found


def bare_words(answer: str) -> list[str]:
    """Give an answer's words without punctuation, and without an article unless that is all."""
    for form in _without_and_with_article(answer):
        words = [_PUNCTUATION.sub("", word) for word in form.split()]
        if any(words):
            return [word for word in words if word]
    return []


def is_among(guess: str, answers: Iterable[str]) -> bool:
    """Say whether a guess is one of the answers, apart from case, accents and articles."""
    forms = spellings(guess)
    return any(forms & spellings(answer) for answer in answers)


def read_words(text: str) -> str:
    """Give the guess in a typed line, or refuse a line that is not worth a try."""
    guess = tidy(text)
    if guess.startswith("/"):
        raise UnreadableMoveError(f"{quote(guess)} is no command. There are /help and /quit.")
    if is_garbled(guess):
        raise UnreadableMoveError("That holds a character that is not text. Type it again.")
    if len(guess) > MAX_ANSWER_LENGTH:
        raise UnreadableMoveError(f"No answer is longer than {MAX_ANSWER_LENGTH} characters.")
    if not spellings(guess):
        raise UnreadableMoveError("Type your answer in letters or digits.")
    return guess


# Numbers

_PLAIN_SIGNS = str.maketrans("\u2010\u2011\u2013\u2014\u2212\u2044\u2019", "-----/'")
_DIGITS = "[0-9]{1,20}"
_WHOLE = re.compile(
    rf"(?P<sign>[+-]?) ?(?:(?P<plain>{_DIGITS})(?:[.,]00?)?"
    r"|(?P<grouped>[1-9][0-9]{0,2}(?P<mark>[ ,.'])[0-9]{3}(?:(?P=mark)[0-9]{3}){0,5}))"
)
_FRACTION = re.compile(rf"([+-]?) ?({_DIGITS}) ?/ ?([+-]?) ?({_DIGITS})")
_DECIMAL = re.compile(rf"([+-]?) ?(?=[.,]?[0-9])({_DIGITS})?(?:[.,]({_DIGITS})(?:\.\.\.)?)?")
_MOST_CHOICES_LISTED = 3


def _in_plain_digits(text: str) -> str:
    """Put the text in ASCII digits and signs. Raised digits stay, since 2² is not 22."""
    plain = ""
    for letter in text:
        if unicodedata.category(letter) == "No":
            plain += letter
        else:
            plain += unicodedata.normalize("NFKC", letter)
    return tidy(plain.translate(_PLAIN_SIGNS)).lower()


def _unreadable(text: str, wanted: str) -> UnreadableMoveError:
    if not text.strip():
        return UnreadableMoveError(f"Type {wanted}.")
    return UnreadableMoveError(f"{quote(text.strip())} cannot be read. Type {wanted}.")


def read_whole(text: str) -> str:
    """Give a whole number in plain digits, from one that may have its thousands marked."""
    found = _WHOLE.fullmatch(_in_plain_digits(text))
    if found is None:
        raise _unreadable(text, "a whole number, such as 42 or -7")
    digits = found["plain"] or found["grouped"].replace(found["mark"], "")
    return str(int(found["sign"] + digits))


def read_number(text: str) -> str:
    """Give a fraction or a decimal as `Fraction` reads it. A decimal keeps its places."""
    plain = re.sub(r"^x ?= ?", "", _in_plain_digits(text))
    if found := _FRACTION.fullmatch(plain):
        upper_sign, numerator, lower_sign, denominator = found.groups()
        if int(denominator) == 0:
            raise UnreadableMoveError("A fraction cannot have 0 below the line.")
        fraction = f"{int(numerator)}/{int(denominator)}"
        is_negative = (upper_sign + lower_sign).count("-") == 1
        return f"-{fraction}" if is_negative else fraction
    if found := _DECIMAL.fullmatch(plain):
        sign, units, places = found.groups()
        whole = f"{sign.strip('+')}{int(units or 0)}"
        return f"{whole}.{places}" if places else whole
    raise _unreadable(text, "a number, such as 2, -3/4 or -0.75")


def read_choice(text: str, noun: str, last: int) -> int:
    """Give one of the numbers from 1 to `last`. Its noun may come first, as in "shell 2"."""
    options = f"a number from 1 to {last}"
    if last <= _MOST_CHOICES_LISTED:
        options = listed(range(1, last + 1), "or")
    found = re.fullmatch(rf"(?:{noun} ?)?(-?{_DIGITS})", _in_plain_digits(text))
    if found is None:
        raise _unreadable(text, options)
    number = int(found[1])
    if not 1 <= number <= last:
        raise IllegalMoveError(f"{number} is not on offer. Type {options}.")
    return number
