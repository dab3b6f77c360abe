"""The referee of a word to guess, who forgives near spellings and gives hints.

The engine judges to the letter, so that a record means the same in every release. The referee
turns a typed line into the guess that a person meant, or sends it back at no cost.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import IntEnum

from tuple_out_cli.core.errors import UnreadableMoveError
from tuple_out_cli.core.text import counted, listed, quote, spelled
from tuple_out_cli.games.fort_boyard.answers import (
    bare_words,
    is_among,
    read_words,
    spellings,
    unaccented,
)
from tuple_out_cli.games.fort_boyard.challenges.base import Board
from tuple_out_cli.games.fort_boyard.challenges.words import Guess

_COMMANDS_WITHOUT_SLASH = ("h", "hint", "help", "q", "quit", "rules", "score", "scores")


@dataclass(frozen=True)
class Referee:
    """Two things that can be asked about a typed line, without being told the answer."""

    # This puts a slash before a line such as "help", unless that line is the answer.
    mark_command: Callable[[str], str] = field(compare=False)
    # This gives the guess to play. A `MoveError` says why there is none, and costs no try.
    read: Callable[[str], str] = field(compare=False)


def referee_of(deal: Guess[Board], board: Board) -> Referee:
    answers = deal.right_answers()

    def mark_command(typed: str) -> str:
        word = typed.lower().strip(" .!?")
        if word not in _COMMANDS_WITHOUT_SLASH:
            return typed
        is_right = any(likeness(word, answer) is Likeness.SAME for answer in answers)
        return typed if is_right else f"/{word}"

    def read(typed: str) -> str:
        guess = read_words(typed)
        if is_among(guess, answers):
            return guess
        closest = max(answers, key=lambda answer: likeness(guess, answer))
        how_like = likeness(guess, closest)
        if how_like is Likeness.SAME:
            return closest
        gist = _gist(guess)
        if re.fullmatch(_GIVING_UP, gist):
            raise UnreadableMoveError(
                f"Stuck? That cost no try. {hint_for(deal, board)} "
                "Guess anything: after your last try you are told it."
            )
        if re.search(_LIST, gist):
            raise UnreadableMoveError("One guess at a time, please. That cost no try.")
        if how_like is Likeness.NEAR:
            raise UnreadableMoveError(
                f"{quote(gist)} is nearly it! Check the spelling. That cost no try."
            )
        return deal.read(guess, board)

    return Referee(mark_command, read)


def hint_for(deal: Guess[Board], board: Board) -> str:
    """Tell the answer's length and, for each miss that brought no clue, one of its ends."""
    words = bare_words(deal.right_answers()[0])
    letters = "".join(words)
    capitals = letters.upper()
    length = counted(len(letters), "letter" if capitals.isalpha() else "character")
    if len(words) > 1:
        length += f" in {spelled(len(words))} words"
    facts = [f"has {length}"]
    if deal.hints_after_a_miss:
        ends = [f"starts with {capitals[:1]}", f"ends with {capitals[-1:]}"]
        ends_told = min(len(board.answers), len(capitals) - 1)  # One letter is always kept back.
        facts += ends[:ends_told]
    return f"Hint: the answer {listed(facts)}."


# How like an answer a guess is


class Likeness(IntEnum):
    OTHER = 0
    NEAR = 1  # This may be a slip or another word: "handle" is as near to "candle" as "cadle" is.
    SAME = 2


# These patterns are compiled at their first use, because most commands never judge a guess.
_SENTENCE_START = (
    r"^(?:(?:u+m+|e+r+m*|h+m+|[aou]+h+|euh|well|ok|okay|so|yes|easy|maybe|perhaps|probably|surely"
    r"|i(?: would|'d| will|'ll)? (?:think|guess|believe|bet|reckon|say|know)(?: that)?"
    r"|(?:the|my) (?:answer|guess|word|code ?word)(?: is|:)|(?:how|what) about"
    r"|(?:it|that|this|you|he|she)(?: is| ?'?s| are| ?'?re)|they(?: are| ?'?re)"
    r"|(?:it|that|you|they) (?:must|might|could|may|has to) be|(?:could|would|might) it be"
    r"|is (?:it|that|the answer)|are (?:you|they)"
    r"|je (?:pense|crois|dirais)(?: que| a)?|c'? ?est|ce sont|est-ce(?: que)?|peut[- ]etre"
    r"|la reponse est)[ ,.!:]+)+"
)
_SENTENCE_END = (
    r"(?:[ ,]+(?:i think|i guess|maybe|perhaps|right|please|of course|je pense|je crois))?[ ,.!?]*$"
)
_LIST = r"\S (?:or|ou) \S|[^\W\d] ?[,;/] ?\w"
_GIVING_UP = (
    r"(?:i |we )?(?:skip(?: it| this(?: one)?)?|give (?:up|in)|pass|next|idk|dunno"
    r"|(?:do not|don'?t) know|(?:have )?no (?:idea|clue))|je (?:passe|(?:ne )?sais pas)"
)
_VOWEL = "[aeiouE]"
_PLURAL_OF_ENDING = {
    r"(?<!s)$": "s",
    r"(s|x|z|ch|sh|o)$": r"\1es",
    r"(?<![aeiou])y$": "ies",
    r"fe?$": "ves",
    r"(?<=..)us$": "i",
    r"man$": "men",
    r"child$": "children",
    r"^(f|t|g)oo(t|th|se)$": r"\1ee\2",
    r"^(m|l)ouse$": r"\1ice",
    r"([aeo]u)$": r"\1x",
    r"ai?l$": "aux",
}
_SOUND_OF_LETTERS = {  # These are applied in order.
    r"ph": "f",
    r"^kn": "n",
    r"^wr": "r",
    r"ght": "t",
    r"s?c(?=[eiy])|z": "s",
    r"ch(?=[or])|c(?!h)|q": "k",
    r"(?<=[^aeiou])le$": "el",
    r"e[eay]": "E",
    r"a[iy]": "a",
    r"ow$": "o",
    r"y": "i",
    r"(?<=..[^aeiou])e$": "",
    r"([^o])\1+": r"\1",
}
_SHORTEST_SINGULAR = 3
# Short words have too many neighbours for a slip to be told from another word.
_LETTERS_FOR_ONE_SLIP = 4
_LETTERS_FOR_SOUND = 6
_LETTERS_FOR_TWO_SLIPS = 8


def likeness(guess: str, answer: str) -> Likeness:
    """Compare a guess with an answer, allowing for its sentence, its plural and its slips."""
    gist = _gist(guess)
    if spellings(gist) & spellings(answer):
        return Likeness.SAME
    # Articles are dropped: one would make a short word look long, or count as a slip.
    typed = bare_words(gist)
    wanted = bare_words(answer)
    if typed and len(typed) == len(wanted) and all(map(_is_same_but_for_plural, typed, wanted)):
        return Likeness.SAME
    return _likeness_of_letters("".join(typed), "".join(wanted))


def _gist(sentence: str) -> str:
    """Give the guess in a sentence, such as "a candle" in "I think it is a candle!"."""
    whole = unaccented(sentence)
    rest = re.sub(_SENTENCE_START, "", whole)
    return re.sub(_SENTENCE_END, "", rest, count=1) or whole


def _likeness_of_letters(typed: str, wanted: str) -> Likeness:
    if not (typed and wanted.isalpha()):
        return Likeness.OTHER
    if _is_same_but_for_plural(typed, wanted):
        return Likeness.SAME
    typed_sound = _sound(typed)
    wanted_sound = _sound(wanted)
    if len(wanted) >= _LETTERS_FOR_SOUND:
        if _blur_later_vowels(typed_sound) == _blur_later_vowels(wanted_sound):
            return Likeness.SAME
        if _count_slips(typed_sound, wanted_sound) <= 1:
            return Likeness.NEAR
    elif typed_sound == wanted_sound:
        return Likeness.NEAR
    allowed = _slips_allowed(len(wanted), starts_alike=typed_sound[:1] == wanted_sound[:1])
    for form in (wanted, *_plurals(wanted)):
        if _count_slips(typed, form) <= allowed:
            return Likeness.NEAR
    return Likeness.OTHER


def _slips_allowed(letters: int, starts_alike: bool) -> int:
    if letters >= _LETTERS_FOR_TWO_SLIPS:
        return 2
    if letters >= _LETTERS_FOR_SOUND:
        return 1
    if letters >= _LETTERS_FOR_ONE_SLIP and starts_alike:
        return 1
    return 0


def _plurals(word: str) -> set[str]:
    if len(word) < _SHORTEST_SINGULAR or not word.isalpha():
        return set()
    return {re.sub(ending, plural, word) for ending, plural in _PLURAL_OF_ENDING.items()} - {word}


def _is_same_but_for_plural(one: str, other: str) -> bool:
    return one == other or one in _plurals(other) or other in _plurals(one)


def _sound(word: str) -> str:
    """Respell a word so that each of some English sounds is written in only one way."""
    for letters, sound in _SOUND_OF_LETTERS.items():
        word = re.sub(letters, sound, word)
    return word


def _blur_later_vowels(sound: str) -> str:
    """Make all vowels after the first alike, since the ear cannot tell how to spell them.

    The ear can count them, though, so "canyon" stays apart from "cannon".
    """
    first = re.search(f"{_VOWEL}+", sound)
    if first is None:
        return sound
    return sound[: first.end()] + re.sub(_VOWEL, "a", sound[first.end() :])


def _count_slips(one: str, other: str) -> int:
    """Count the fewest letters to add, drop, change or swap with a neighbour."""
    # The cell `slips[i][j]` compares the first i letters of one word with the other's first j.
    slips = [list(range(len(other) + 1))]
    for i in range(1, len(one) + 1):
        slips.append([i])
        for j in range(1, len(other) + 1):
            dropped = slips[i - 1][j] + 1
            added = slips[i][j - 1] + 1
            changed = slips[i - 1][j - 1]
            if one[i - 1] != other[j - 1]:
                changed += 1
            fewest = min(dropped, added, changed)
            has_two_letters = i > 1 and j > 1
            if has_two_letters and one[i - 2 : i] == other[j - 1] + other[j - 2]:
                swapped = slips[i - 2][j - 2] + 1
                fewest = min(fewest, swapped)
            slips[i].append(fewest)
    return slips[-1][-1]
