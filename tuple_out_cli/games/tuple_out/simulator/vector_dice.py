"""This deals the dice of `dice.throw` for many games at once.

A game has a counter, which starts at the game's key and rises by `STEP` for each roll. Mixing the
counter gives a 64-bit word, and the word's lowest digits give the dice.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tuple_out_cli.core.chance import GAMMA, MIX_1, MIX_2, WORDS, Purpose, splitmix
from tuple_out_cli.games.tuple_out.dice import OUTCOMES_PER_WORD, dice_per_word, throw
from tuple_out_cli.games.tuple_out.solver.turn_graph import Ints, TurnGraph

Words = NDArray[np.uint64]
STEP = np.uint64(GAMMA)
# Any word that `throw` might pass over is at least this. Those rare ones are left to it.
_DOUBTFUL = np.uint64(WORDS - OUTCOMES_PER_WORD)
_TABLE_CELLS = 2_000_000


def mixed(counters: Words, out: Words | None = None, spare: Words | None = None) -> Words:
    """Give SplitMix64's word for each counter. Given `out` and `spare`, it makes no new array."""
    words: Words = np.right_shift(counters, np.uint64(30), out=out)
    words ^= counters
    words *= np.uint64(MIX_1)
    spare = np.right_shift(words, np.uint64(27), out=spare)
    words ^= spare
    words *= np.uint64(MIX_2)
    words ^= np.right_shift(words, 31, out=spare)
    return words


def game_keys(seed: int, numbers: range, purpose: Purpose) -> Words:
    """Give the `game_key` of each of these games."""
    games = np.arange(numbers.start, numbers.stop, numbers.step, dtype=np.uint64)
    return mixed(games * STEP + np.uint64(splitmix(seed, purpose)))


def remainders(words: Words, divisor: int, out: Words | None = None) -> Ints:
    """Give `words % divisor` by way of a division, which NumPy does several times faster."""
    multiples: Words = np.floor_divide(words, np.uint64(divisor), out=out)
    multiples *= np.uint64(divisor)
    np.subtract(words, multiples, out=multiples)
    return multiples.view(np.int64)


class Landing:
    """This finds which hand a word makes of a keep.

    Each face has a random tag, so a hand is known by the sum of its dice's tags, in any order.
    Where it is small enough, `table` holds the hand for each keep and outcome, a keep to a row.
    """

    def __init__(self, graph: TurnGraph) -> None:
        self._graph = graph
        rules = graph.rules
        # The shift leaves room to add up the tags of all the dice.
        tag = {face: splitmix(0, face + 1) >> 8 for face in rules.faces}
        self._face_tags = np.array([tag[face] for face in rules.faces])
        self._keep_tags = np.array([sum(tag[face] for face in keep) for keep in graph.keeps])
        self._dice_thrown = np.array([rules.dice - len(keep) for keep in graph.keeps])
        roll_tags = np.array([sum(tag[face] for face in dice) for dice in graph.roll_numbers])
        self._rolls_by_tag = roll_tags.argsort()
        self._sorted_tags = roll_tags[self._rolls_by_tag]
        assert np.diff(self._sorted_tags).all(), "two rolls have the same tag"

        # A roll of fewer dice takes the word's lowest digits, so one remainder serves every keep.
        self.outcomes: int = len(rules.faces) ** rules.dice
        self.table: Ints | None = None
        if graph.stop * self.outcomes <= _TABLE_CELLS:
            words = np.arange(self.outcomes, dtype=np.uint64)
            rows = [self.hands(np.full(self.outcomes, keep), words) for keep in range(graph.stop)]
            self.table = np.concatenate(rows)

    def hands(self, keeps: Ints | None, words: Words) -> Ints:
        """Give the hand that each word makes of its keep. The first roll of a turn has no keeps."""
        if self.table is None:
            hands, highest_words = self._digit_by_digit(keeps, words)
        else:
            cells = remainders(words, self.outcomes)
            if keeps is not None:
                cells += keeps * self.outcomes
            hands = self.table.take(cells)
            highest_words = words
        if highest_words.max() >= _DOUBTFUL:
            for index in np.flatnonzero(highest_words >= _DOUBTFUL):
                keep = 0 if keeps is None else int(keeps[index])
                hands[index] = self._one_hand(keep, int(words[index]))
        return hands

    def _one_hand(self, keep: int, word: int) -> int:
        graph = self._graph
        thrown = throw(word, int(self._dice_thrown[keep]), graph.rules.faces)
        dice = tuple(sorted(graph.keeps[keep] + thrown))
        return int(graph.first_hand[keep]) + graph.roll_numbers[dice]

    def _digit_by_digit(self, keeps: Ints | None, words: Words) -> tuple[Ints, Words]:
        """Give the hands, and for each the highest word that was used to deal it."""
        if keeps is None:
            keeps = np.zeros(len(words), np.intp)
        sides = len(self._face_tags)
        dice_thrown = self._dice_thrown[keeps]
        tags = self._keep_tags[keeps]
        digits = words
        highest_words = words
        for die in range(int(dice_thrown.max())):
            word_number, place_in_word = divmod(die, dice_per_word(sides))
            if word_number > 0 and place_in_word == 0:
                digits = mixed(words + np.uint64(word_number * GAMMA % WORDS))
                highest_words = np.maximum(highest_words, digits)
            face_tags = self._face_tags[remainders(digits, sides)]
            tags += np.where(die < dice_thrown, face_tags, 0)
            digits = digits // np.uint64(sides)
        rolls = self._rolls_by_tag[np.searchsorted(self._sorted_tags, tags)]
        return self._graph.first_hand[keeps] + rolls, highest_words


class Lanes(NamedTuple):
    """These arrays [game] hold what chance needs for some games."""

    rows: Ints  # These say which of the watch's games each is.
    counters: Words
    to_bot_stream: Words  # Adding this to a dice counter gives the counter of the bots' lots.

    def take(self, games: Ints) -> "Lanes":
        return Lanes(
            self.rows.take(games), self.counters.take(games), self.to_bot_stream.take(games)
        )
