"""Seeded chance comes from SplitMix64, which plain Python and NumPy compute alike.

What a seed deals is a promise to users: no number here may change. docs/records.md has the recipe.
"""

import os
from collections.abc import Sequence
from enum import IntEnum
from typing import TypeVar

import msgspec

from tuple_out_cli.core.errors import Spelling, UsageError, as_flag

Item = TypeVar("Item")

MAX_SEED = 2**53 - 1  # Every JSON reader keeps whole numbers exact up to this one.
_DRAWN_SEEDS = 10**15  # A spreadsheet keeps only 15 digits of a number.
WORDS = 2**64
GAMMA = 0x9E3779B97F4A7C15
MIX_1 = 0xBF58476D1CE4E5B9
MIX_2 = 0x94D049BB133111EB
_MASK = WORDS - 1


class Purpose(IntEnum):
    """Each use of a seed has its own stream, so a bot's choices never disturb the dice."""

    DEAL = 1
    BOTS = 2
    SEATS = 3


def splitmix(key: int, count: int) -> int:
    """Give output number `count`, from 1, of SplitMix64 seeded with `key`."""
    word = (key + count * GAMMA) & _MASK
    word = (word ^ word >> 30) * MIX_1 & _MASK
    word = (word ^ word >> 27) * MIX_2 & _MASK
    return word ^ word >> 31


def game_key(seed: int, number: int, purpose: Purpose) -> int:
    """Give the key to one stream of one game of a run."""
    return splitmix(splitmix(seed, purpose), number)


def fair_limit(outcomes: int) -> int:
    """Give the first word that is passed over, because it would favour the low outcomes."""
    return WORDS - WORDS % outcomes


def choose_seed(seed: int | None, spell: Spelling = as_flag) -> int:
    """Check the seed that was asked for, or draw a fresh one."""
    if seed is None:
        return int.from_bytes(os.urandom(16)) % _DRAWN_SEEDS
    if not 0 <= seed <= MAX_SEED:
        raise UsageError(
            f"{spell('seed')} must be a whole number from 0 to {MAX_SEED}, not {seed}."
        )
    return seed


class Stream:
    """This makes fair choices, one after another, from a key."""

    def __init__(self, key: int) -> None:
        self._key = key
        self._drawn = 0

    def below(self, outcomes: int) -> int:
        """Draw a whole number from 0 to `outcomes` - 1."""
        while True:
            self._drawn += 1
            word = splitmix(self._key, self._drawn)
            if word < fair_limit(outcomes):
                return word % outcomes

    def choice(self, items: Sequence[Item]) -> Item:
        return items[self.below(len(items))]

    def shuffled(self, items: Sequence[Item]) -> list[Item]:
        order = list(items)
        for last in range(len(order) - 1, 0, -1):
            other = self.below(last + 1)
            order[last], order[other] = order[other], order[last]
        return order


class Script(msgspec.Struct):
    """These values stand in for a seed's. With `ask`, more are typed as they fall."""

    values: list[int]
    ask: bool = False
    used: int = 0

    def start_game(self) -> None:
        """Forget what earlier games used, so that a save holds only its own game's values."""
        del self.values[: self.used]
        self.used = 0
