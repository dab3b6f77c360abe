"""The dice of dice.py, dealt for many games at once."""

import numpy as np
from numpy.typing import NDArray

from tuple_out_cli.core.chance import GAMMA, MIX_1, MIX_2, WORDS, Purpose, splitmix
from tuple_out_cli.games.tuple_out.dice import OUTCOMES_PER_WORD, dice_per_word, throw
from tuple_out_cli.games.tuple_out.solver.turn_graph import Ints, TurnGraph

Words = NDArray[np.uint64]
STEP = np.uint64(GAMMA)
# Any word that `throw` might pass over is at least this. Those rare ones are left to it.
DOUBTFUL = np.uint64(WORDS - OUTCOMES_PER_WORD)
_TABLE_CELLS = 2_000_000


def mixed(counters: Words, out: Words | None = None, spare: Words | None = None) -> Words:
    """SplitMix64's outputs, for counters of key + count x GAMMA. Given arrays, it makes none."""
    words: Words = np.right_shift(counters, np.uint64(30), out=out)
    words ^= counters
    words *= np.uint64(MIX_1)
    spare = np.right_shift(words, np.uint64(27), out=spare)
    words ^= spare
    words *= np.uint64(MIX_2)
    words ^= np.right_shift(words, 31, out=spare)
    return words


def game_keys(seed: int, numbers: range, purpose: Purpose) -> Words:
    games = np.arange(numbers.start, numbers.stop, numbers.step, dtype=np.uint64)
    return mixed(games * STEP + np.uint64(splitmix(seed, purpose)))


def remainders(words: Words, divisor: int, out: Words | None = None) -> Ints:
    """As `%`, which NumPy does several times slower than a division by one number."""
    multiples: Words = np.floor_divide(words, np.uint64(divisor), out=out)
    multiples *= np.uint64(divisor)
    np.subtract(words, multiples, out=multiples)
    return multiples.view(np.int64)


class Landing:
    """Which hand a word of the stream makes of a keep.

    Each face has a random tag. A hand is known by the sum of its dice's tags, whatever their order.
    """

    def __init__(self, graph: TurnGraph) -> None:
        self._graph, rules = graph, graph.rules
        tag = {face: splitmix(0, face + 1) >> 8 for face in rules.faces}
        self._face_tags = np.array([tag[face] for face in rules.faces])
        self._keep_tags = np.array([sum(tag[face] for face in keep) for keep in graph.keeps])
        self._thrown = np.array([rules.dice - len(keep) for keep in graph.keeps])
        hand_tags = np.array(
            [sum(tag[face] for face in hand.dice) for hand in graph.hands[: len(graph.index)]]
        )
        self._order = hand_tags.argsort()
        self._hand_tags = hand_tags[self._order]
        assert np.diff(self._hand_tags).all()
        self.outcomes: int = len(rules.faces) ** rules.dice
        # A roll of fewer dice takes the word's lowest digits, so one remainder serves every keep.
        self.table: Ints | None = None
        if graph.stop * self.outcomes <= _TABLE_CELLS:
            words = np.arange(self.outcomes, dtype=np.uint64)
            rows = [self.hands(np.full(self.outcomes, keep), words) for keep in range(graph.stop)]
            self.table = np.concatenate(rows)

    def hands(self, kept: Ints | None, words: Words) -> Ints:
        """`kept` is None for the first roll of a turn."""
        keeps = np.broadcast_to(0, len(words)) if kept is None else kept
        doubtful = words
        if self.table is not None:
            cells = remainders(words, self.outcomes)
            if kept is not None:
                cells += kept * self.outcomes
            hands = self.table.take(cells)
        else:
            hands, doubtful = self._digit_by_digit(keeps, words)
        if doubtful.max() >= DOUBTFUL:
            for place in np.flatnonzero(doubtful >= DOUBTFUL):
                hands[place] = self.one_hand(int(keeps[place]), int(words[place]))
        return hands

    def one_hand(self, keep: int, word: int) -> int:
        graph = self._graph
        thrown = throw(word, int(self._thrown[keep]), graph.rules.faces)
        return int(graph.first_hand[keep]) + graph.index[tuple(sorted(graph.keeps[keep] + thrown))]

    def _digit_by_digit(self, keeps: Ints, words: Words) -> tuple[Ints, Words]:
        """The hands, and the highest word that each one used."""
        sides, thrown, tags = len(self._face_tags), self._thrown[keeps], self._keep_tags[keeps]
        digits = highest = words
        for die in range(int(thrown.max())):
            word_number, place = divmod(die, dice_per_word(sides))
            if word_number and not place:
                digits = mixed(words + np.uint64(word_number * GAMMA % WORDS))
                highest = np.maximum(highest, digits)
            tags += np.where(die < thrown, self._face_tags[remainders(digits, sides)], 0)
            digits = digits // np.uint64(sides)
        rolls = self._order[np.searchsorted(self._hand_tags, tags)]
        return self._graph.first_hand[keeps] + rolls, highest
