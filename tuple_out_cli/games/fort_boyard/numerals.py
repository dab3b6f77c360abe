"""Reading numbers as people write them. Everything is matched by pattern; nothing is evaluated."""

import re
import unicodedata
from fractions import Fraction

from tuple_out_cli.core.errors import IllegalMoveError, UnreadableMoveError
from tuple_out_cli.core.text import listed, quote
from tuple_out_cli.games.fort_boyard.words import tidy

_SIGNS = str.maketrans("\u2010\u2011\u2013\u2014\u2212\u2044\u2019", "-----/'")
_DIGITS = "[0-9]{1,20}"
_WHOLE = re.compile(
    rf"(?P<sign>[+-]?) ?(?:(?P<plain>{_DIGITS})(?:[.,]00?)?"
    r"|(?P<grouped>[1-9][0-9]{0,2}(?P<mark>[ ,.'])[0-9]{3}(?:(?P=mark)[0-9]{3}){0,5}))"
)
_FRACTION = re.compile(rf"([+-]?) ?({_DIGITS}) ?/ ?([+-]?) ?({_DIGITS})")
_DECIMAL = re.compile(rf"([+-]?) ?(?=[.,]?[0-9])({_DIGITS})?(?:[.,]({_DIGITS})(?:\.\.\.)?)?")
_FEWEST_PLACES = 2


def _plain(text: str) -> str:
    """The text in ASCII digits and signs. Raised digits stay, since 2² is not 22."""
    letters = (
        letter if unicodedata.category(letter) == "No" else unicodedata.normalize("NFKC", letter)
        for letter in text
    )
    return tidy("".join(letters).translate(_SIGNS)).lower()


def _unreadable(text: str, wanted: str) -> UnreadableMoveError:
    problem = f"{quote(text.strip())} cannot be read. " if text.strip() else ""
    return UnreadableMoveError(f"{problem}Type {wanted}.")


def read_whole(text: str) -> str:
    """A whole number in plain digits, from one that may have its thousands marked."""
    if (found := _WHOLE.fullmatch(_plain(text))) is None:
        raise _unreadable(text, "a whole number, such as 42 or -7")
    digits = found["plain"] or found["grouped"].replace(found["mark"], "")
    return str(int(found["sign"] + digits))


def read_number(text: str) -> str:
    """A fraction or a decimal as `Fraction` reads it. A decimal keeps the places that it had."""
    plain = re.sub(r"^x ?= ?", "", _plain(text))
    if found := _FRACTION.fullmatch(plain):
        if int(found[4]) == 0:
            raise UnreadableMoveError("A fraction cannot have 0 below the line.")
        sign = "-" if (found[1] == "-") != (found[3] == "-") else ""
        return f"{sign}{int(found[2])}/{int(found[4])}"
    if found := _DECIMAL.fullmatch(plain):
        places = f".{found[3]}" if found[3] else ""
        return f"{found[1].strip('+')}{int(found[2] or 0)}{places}"
    raise _unreadable(text, "a number, such as 2, -3/4 or -0.75")


def repeats(value: Fraction) -> bool:
    """Whether the value's decimals never end."""
    return pow(10, value.denominator, value.denominator) != 0


def stands_for(number: str, value: Fraction) -> bool:
    """Whether it is the value or, if that repeats, is it rounded or cut to two places or more."""
    given, places = Fraction(number), len(number.partition(".")[2])
    if places < _FEWEST_PLACES or not repeats(value):
        return given == value
    return given * 10**places in (round(value * 10**places), int(value * 10**places))


def read_choice(text: str, noun: str, last: int) -> int:
    """One of the numbers from 1 to `last`. Its noun may come before it, as in "shell 2"."""
    options = listed(range(1, last + 1), "or") if last <= 3 else f"a number from 1 to {last}"
    if (found := re.fullmatch(rf"(?:{noun} ?)?(-?{_DIGITS})", _plain(text))) is None:
        raise _unreadable(text, options)
    if not 1 <= int(found[1]) <= last:
        raise IllegalMoveError(f"{int(found[1])} is not on offer. Type {options}.")
    return int(found[1])
