"""This stands between bash and Typer, which completes only whole words that need no quotes.

Bash cuts "bot:gr" into three pieces, and puts an offer, just as it is, in place of the last.
"""

import io
import os
import re
import shlex
from collections.abc import Callable, Sequence
from contextlib import redirect_stdout, suppress
from itertools import pairwise

_BREAK = re.compile("[:=@]+")
_ESCAPED_OR_QUOTED = re.compile(r"""\\.|"(?:\\.|[^"\\])*"|'[^']*'|(?P<open>["'])""")
_ACTS_UNQUOTED = re.compile(r"""[ !"#$&'()*;<>?[\\\]^`{|}~]""")
# Inside quotes these cannot be escaped. Typer's script also expands patterns of file names.
_ACTS_IN_QUOTES = {'"': re.compile(r'["$`!\\*?[(]'), "'": re.compile(r"['\\*?[(]")}


def answer_bash(ask_typer: Callable[[], object]) -> None:
    """Print the offers for the word under the cursor, each as bash should insert it."""
    line = os.environ.get("COMP_WORDS", "")
    cursor = int(os.environ.get("COMP_CWORD", "0"))
    pieces = line.split("\n" if "\n" in line else " ")[: cursor + 1]
    words = _joined(pieces)
    typed = words[-1]

    kept, quote = _split_at_open_quote(typed)
    if not quote:
        if not _BREAK.fullmatch(pieces[-1]):
            kept = typed.removesuffix(pieces[-1])
        kept = kept.removesuffix("@")  # Bash replaces this break too, as the start of a host.

    for offer in _whole_offers([_unquoted(word) for word in words], ask_typer):
        inserted = offer.removeprefix(_unquoted(kept))
        if not quote:
            print(_ACTS_UNQUOTED.sub(r"\\\g<0>", inserted))
        elif not _ACTS_IN_QUOTES[quote].search(inserted):
            print(inserted)


def _whole_offers(words: Sequence[str], ask_typer: Callable[[], object]) -> list[str]:
    """List what the last word could become."""
    os.environ["COMP_WORDS"] = shlex.join(words)
    os.environ["COMP_CWORD"] = str(len(words) - 1)
    with redirect_stdout(io.StringIO()) as printed, suppress(SystemExit):
        ask_typer()
    offers = [offer for offer in printed.getvalue().splitlines() if offer]
    if flag := re.match("-[^=]*=", words[-1]):  # Typer leaves this off its offers.
        return [flag[0] + offer for offer in offers]
    return offers


def _joined(pieces: Sequence[str]) -> list[str]:
    """Put together again the words that bash cut."""
    words = [pieces[0]]
    for earlier, piece in pairwise(pieces):
        if piece and (_BREAK.fullmatch(earlier) or _BREAK.fullmatch(piece)):
            words[-1] += piece
        else:
            words.append(piece)
    return words


def _split_at_open_quote(word: str) -> tuple[str, str]:
    """Give what stands before a quote that is not closed yet, and that quote, if there is one."""
    for found in _ESCAPED_OR_QUOTED.finditer(word):
        if found["open"]:
            return word[: found.start()], found["open"]
    return word, ""


def _unquoted(word: str) -> str:
    _, quote = _split_at_open_quote(word)
    try:
        return "".join(shlex.split(word + quote))
    except ValueError:  # It ends in a backslash, with nothing yet to escape.
        return _unquoted(word[:-1])
