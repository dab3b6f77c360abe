"""The throws, which beats which, and the two things that a preset may change."""

import unicodedata
from typing import Annotated, Literal

import msgspec

from tuple_out_cli.core.errors import UnreadableMoveError
from tuple_out_cli.core.fields import Fields
from tuple_out_cli.core.presets import SHARED_KEYS
from tuple_out_cli.core.rule_keys import Key
from tuple_out_cli.core.text import nearest, quote

Throw = Literal["rock", "paper", "scissors"]
Verdict = Literal["draw", "win", "loss"]

THROWS: tuple[Throw, ...] = ("rock", "paper", "scissors")  # each beats the one before it
VERDICTS: tuple[Verdict, ...] = ("draw", "win", "loss")  # by how far a throw is after the other
RANDOM, PREDICTOR = OPPONENTS = ("random", "predictor")
MAX_ROUNDS = 5000  # a full table then stays within the limit on a game's moves

_SYNONYMS = {"turns": "rounds", "computer": "opponent", "bot": "opponent", "name": "description"}
_SPELLINGS: dict[str, Throw] = {
    **{spelling: throw for throw in THROWS for spelling in (throw, throw[0])},
    "scissor": "scissors",
}


class Rules(msgspec.Struct, frozen=True):
    rounds: Annotated[int, Key(since=1)] = 3
    opponent: Annotated[str, Key(since=1)] = RANDOM

    @property
    def majority(self) -> int:
        """The rounds that a lone player must win: more than half."""
        return self.rounds // 2 + 1


def read_rules(fields: Fields) -> Rules:
    fields.allow_only((*SHARED_KEYS, *Rules.__struct_fields__), _SYNONYMS)
    usual = Rules()
    return Rules(
        fields.integer("rounds", 1, MAX_ROUNDS, usual.rounds),
        fields.choice("opponent", OPPONENTS, usual.opponent),
    )


def shifted(throw: Throw, steps: int) -> Throw:
    """One step on is the throw that beats this one, and two steps on the throw that it beats."""
    return THROWS[(THROWS.index(throw) + steps) % 3]


def judge(throw: Throw, against: Throw) -> Verdict:
    return VERDICTS[(THROWS.index(throw) - THROWS.index(against)) % 3]


def read_throw(text: str) -> Throw:
    """The throw that a letter or a word means."""
    typed = unicodedata.normalize("NFKC", text).strip().lower()
    if typed in _SPELLINGS:
        return _SPELLINGS[typed]
    problem = f"{quote(text.strip())} is not a throw" if typed else "Nothing was typed"
    if close := nearest(typed, THROWS, cutoff=0.7):
        raise UnreadableMoveError(f"{problem}. For {close[0]}, type {close[0][0]}.")
    raise UnreadableMoveError(f"{problem}. Type r for rock, p for paper or s for scissors.")
