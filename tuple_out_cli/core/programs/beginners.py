"""These are a beginner's usual faults, each with what to write in its place."""

import re
import textwrap
from collections.abc import Sequence

from tuple_out_cli.core.text import suggest

_WIDTH = 72
_ADVICE = {
    "EOFError": "Nobody types while a bot plays, so take out input(). All it needs is in view.",
    "SystemExit": "Take out exit(). To stop rolling, write: return []",
    r"TypeError: choose\(\) (?!.*'view')": "It is given one thing, so write: def choose(view):",
    r"TypeError: choose\(\) missing .*'view'": "The game calls choose, so take your own call out.",
    "(IndentationError|TabError)": "Indent the lines of a block alike, by four spaces and no tab.",
    r"\w+Error: .*(null bytes|utf-8)": "Save the file as plain text, in UTF-8.",
    "ModuleNotFoundError": "Hand that file in too, or use only the modules that come with Python.",
    "It was still at work": (
        "Look for a loop there that never ends. The game rolls the dice and asks again, so choose "
        "only has to return one move."
    ),
}


def advice_on(details: str, keys: Sequence[str]) -> str:
    """Give lines to follow the details of a fault, or none. A view has these keys."""
    advice = [words for cause, words in _ADVICE.items() if re.search(f"^{cause}", details, re.M)]
    wrong_key = re.search(r"^KeyError: '(.*)'$", details, re.M)
    if wrong_key and wrong_key[1] not in keys:
        advice.append(f"No view has that key. {suggest(wrong_key[1], keys)}")
    attribute = re.search(r"'(dict|NarrowView)' object has no attribute '(\w+)'", details)
    if attribute and attribute[2] in keys:
        advice.append(f'The view is a dict, so write: view["{attribute[2]}"]')
    return "".join(textwrap.fill(words, _WIDTH) + "\n" for words in advice)
