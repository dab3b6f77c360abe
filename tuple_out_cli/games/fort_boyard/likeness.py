"""How like an answer a guess is, once its sentence, its plural and its slips are allowed for."""

import re
from collections.abc import Iterable
from enum import IntEnum

from tuple_out_cli.games.fort_boyard.words import bare_words, spellings, unaccented


class Likeness(IntEnum):
    OTHER = 0
    NEAR = 1  # a slip of the pen, or else another word: "handle" is as near "candle" as "cadle"
    SAME = 2


_OPENERS = re.compile(
    r"^(?:(?:u+m+|e+r+m*|h+m+|[aou]+h+|euh|well|ok|okay|so|yes|easy|maybe|perhaps|probably|surely"
    r"|i(?: would|'d| will|'ll)? (?:think|guess|believe|bet|reckon|say|know)(?: that)?"
    r"|(?:the|my) (?:answer|guess|word|code ?word)(?: is|:)|(?:how|what) about"
    r"|(?:it|that|this|you|he|she)(?: is| ?'?s| are| ?'?re)|they(?: are| ?'?re)"
    r"|(?:it|that|you|they) (?:must|might|could|may|has to) be|(?:could|would|might) it be"
    r"|is (?:it|that|the answer)|are (?:you|they)"
    r"|je (?:pense|crois|dirais)(?: que| a)?|c'? ?est|ce sont|est-ce(?: que)?|peut[- ]etre"
    r"|la reponse est)[ ,.!:]+)+"
)
_CLOSERS = re.compile(
    r"(?:[ ,]+(?:i think|i guess|maybe|perhaps|right|please|of course|je pense|je crois))?[ ,.!?]*$"
)
_LIST = re.compile(r"\S (?:or|ou) \S|[^\W\d] ?[,;/] ?\w")
_PLURALS = (
    (r"(?<!s)$", "s"),
    (r"(s|x|z|ch|sh|o)$", r"\1es"),
    (r"(?<![aeiou])y$", "ies"),
    (r"fe?$", "ves"),
    (r"(?<=..)us$", "i"),
    (r"man$", "men"),
    (r"child$", "children"),
    (r"^(f|t|g)oo(t|th|se)$", r"\1ee\2"),
    (r"^(m|l)ouse$", r"\1ice"),
    (r"([aeo]u)$", r"\1x"),
    (r"ai?l$", "aux"),
)
_SOUNDS = (
    (r"ph", "f"),
    (r"^kn", "n"),
    (r"^wr", "r"),
    (r"ght", "t"),
    (r"s?c(?=[eiy])|z", "s"),
    (r"ch(?=[or])|c(?!h)|q", "k"),
    (r"(?<=[^aeiou])le$", "el"),
    (r"e[eay]", "E"),
    (r"a[iy]", "a"),
    (r"ow$", "o"),
    (r"y", "i"),
    (r"(?<=..[^aeiou])e$", ""),
    (r"([^o])\1+", r"\1"),
)
_VOWELS = re.compile("[aeiouE]+")
_SHORTEST_SINGULAR = 3
# Short words have too many neighbours for a slip to be told from another word.
_ONE_SLIP_FROM, _SOUND_FROM, _TWO_SLIPS_FROM = 4, 6, 8


def gist(sentence: str) -> str:
    """The guess in a sentence: "a candle", of "I think it is a candle!"."""
    whole = unaccented(sentence)
    return _CLOSERS.sub("", _OPENERS.sub("", whole), count=1) or whole


def is_list(sentence: str) -> bool:
    return _LIST.search(gist(sentence)) is not None


def likeness(guess: str, answer: str) -> Likeness:
    said = gist(guess)
    if spellings(said) & spellings(answer):
        return Likeness.SAME
    typed, wanted = bare_words(said), bare_words(answer)
    if len(typed) == len(wanted) > 0 and all(map(_differ_in_number_at_most, typed, wanted)):
        return Likeness.SAME
    # An article would make a short word look long, and a wrong one would count as a slip.
    return _letter_likeness("".join(typed), "".join(wanted))


def _plurals(word: str) -> set[str]:
    if len(word) < _SHORTEST_SINGULAR or not word.isalpha():
        return set()
    return {re.sub(ending, plural, word) for ending, plural in _PLURALS} - {word}


def _differ_in_number_at_most(one: str, other: str) -> bool:
    return one == other or one in _plurals(other) or other in _plurals(one)


def _letter_likeness(typed: str, wanted: str) -> Likeness:
    if not (typed and wanted.isalpha()):
        return Likeness.OTHER
    if _differ_in_number_at_most(typed, wanted):
        return Likeness.SAME
    sound, wanted_sound = _sound(typed), _sound(wanted)
    if len(wanted) >= _SOUND_FROM and _mumbled(sound) == _mumbled(wanted_sound):
        return Likeness.SAME
    allowed = (len(wanted) >= _ONE_SLIP_FROM) + (len(wanted) >= _TWO_SLIPS_FROM)
    if len(wanted) < _SOUND_FROM and sound[:1] != wanted_sound[:1]:
        allowed = 0
    is_near = (
        sound == wanted_sound
        or _fewest_slips(typed, [wanted, *_plurals(wanted)]) <= allowed
        or (len(wanted) >= _SOUND_FROM and _slips(sound, wanted_sound) <= 1)
    )
    return Likeness.NEAR if is_near else Likeness.OTHER


def _sound(word: str) -> str:
    """The word with each of some English sounds spelled one way."""
    for letters, sound in _SOUNDS:
        word = re.sub(letters, sound, word)
    return word


def _mumbled(sound: str) -> str:
    """The vowels after the first are seldom stressed, so the ear cannot tell how to spell them."""
    first = _VOWELS.search(sound)
    end = first.end() if first else 0
    return sound[:end] + _VOWELS.sub("a", sound[end:])


def _fewest_slips(typed: str, words: Iterable[str]) -> int:
    return min(_slips(typed, word) for word in words)


def _slips(one: str, other: str) -> int:
    """The fewest letters to add, drop, change or swap with a neighbour."""
    rows = [list(range(len(other) + 1))]
    for down, letter in enumerate(one, 1):
        above, row = rows[-1], [down]
        for across, facing in enumerate(other, 1):
            cost = min(above[across] + 1, row[-1] + 1, above[across - 1] + (letter != facing))
            if down > 1 and across > 1 and (one[down - 2], letter) == (facing, other[across - 2]):
                cost = min(cost, rows[-2][across - 2] + 1)
            row.append(cost)
        rows.append(row)
    return rows[-1][-1]
