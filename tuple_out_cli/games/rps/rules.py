"""The rules say which throw beats which, how many rounds are played, and against whom."""

import unicodedata
from typing import Annotated, Literal

import msgspec

from tuple_out_cli.core.errors import UnreadableMoveError
from tuple_out_cli.core.fields import Fields
from tuple_out_cli.core.presets import SHARED_KEYS
from tuple_out_cli.core.rule_keys import Key
from tuple_out_cli.core.text import counted, nearest, quote

Throw = Literal["rock", "paper", "scissors"]
RoundResult = Literal["draw", "win", "loss"]

THROWS: tuple[Throw, ...] = ("rock", "paper", "scissors")  # Each beats the one before it.
# A throw that is 0, 1 or 2 steps after the other side's has these results.
RESULTS: tuple[RoundResult, ...] = ("draw", "win", "loss")
RANDOM = "random"
PREDICTOR = "predictor"
MAX_ROUNDS = 5000  # A full table then stays within the limit on a game's moves.

_SYNONYMS = {"turns": "rounds", "computer": "opponent", "bot": "opponent", "name": "description"}
_SPELLINGS: dict[str, Throw] = {
    "r": "rock",
    "rock": "rock",
    "p": "paper",
    "paper": "paper",
    "s": "scissors",
    "scissor": "scissors",
    "scissors": "scissors",
}


class Rules(msgspec.Struct, frozen=True):
    """A preset chooses the length of each player's turn, and who throws for the computer."""

    rounds: Annotated[int, Key(since=1)] = 3
    opponent: Annotated[str, Key(since=1)] = RANDOM

    @property
    def majority(self) -> int:
        """Give the number of rounds that a lone player must win, which is more than half."""
        return self.rounds // 2 + 1


def read_rules(fields: Fields) -> Rules:
    fields.allow_only((*SHARED_KEYS, *Rules.__struct_fields__), _SYNONYMS)
    usual = Rules()
    return Rules(
        rounds=fields.integer("rounds", 1, MAX_ROUNDS, usual.rounds),
        opponent=fields.choice("opponent", (RANDOM, PREDICTOR), usual.opponent),
    )


def explain_rules(rules: Rules, seat_count: int | None = None) -> list[str]:
    """Give the rules in sentences, for a table of this size or, without a size, for any table."""
    rounds = counted(rules.rounds, "round")
    sentences = ["Rock blunts scissors, scissors cut paper, and paper covers rock."]
    if seat_count == 1:
        sentences.append(f"You play {rounds} against the computer.")
    else:
        sentences.append(f"Each player in turn plays {rounds} against the computer.")
    if rules.opponent == PREDICTOR:
        sentences.append("It learns your habits, but always chooses before it sees your throw.")
    else:
        sentences.append("It throws at random.")
    majority = f"more than half of the rounds: {rules.majority:,} of {rules.rounds:,}"
    if seat_count is None:
        return [
            *sentences,
            f"Alone, you need {majority}.",
            "With several, whoever wins the most rounds wins.",
        ]
    if seat_count == 1:
        return [*sentences, f"To win, take {majority}."]
    return [*sentences, "Whoever wins the most rounds wins."]


def shifted(throw: Throw, steps: int) -> Throw:
    """Step through the throws. One step gives what beats this throw, and two what it beats."""
    return THROWS[(THROWS.index(throw) + steps) % 3]


def judge_round(throw: Throw, against: Throw) -> RoundResult:
    """Give the result of a round for the side that made the first of these throws."""
    steps = (THROWS.index(throw) - THROWS.index(against)) % 3
    return RESULTS[steps]


def read_throw(text: str) -> Throw:
    """Give the throw that a letter or a word means. A near miss is refused, with a suggestion."""
    typed = unicodedata.normalize("NFKC", text).strip().lower()
    if typed in _SPELLINGS:
        return _SPELLINGS[typed]
    problem = f"{quote(text.strip())} is not a throw" if typed else "Nothing was typed"
    similar = nearest(typed, THROWS)
    if similar:
        meant = similar[0]
        raise UnreadableMoveError(f"{problem}. For {meant}, type {meant[0]}.")
    raise UnreadableMoveError(f"{problem}. Type r for rock, p for paper or s for scissors.")
