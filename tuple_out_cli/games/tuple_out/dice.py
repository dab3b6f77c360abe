"""The dice come from a seed, from a list given beforehand, or from a real table."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import count

from tuple_out_cli.core.chance import Purpose, Script, fair_limit, game_key, splitmix
from tuple_out_cli.core.errors import TupleOutError
from tuple_out_cli.games.tuple_out.engine import State
from tuple_out_cli.games.tuple_out.rules import Dice, Rules

Roller = Callable[[State], Dice]

# A word is split into dice only this far, so that one which must be passed over is very rare.
OUTCOMES_PER_WORD = 2**40
_LARGEST_TABLE = 10_000


def seeded_dice(rules: Rules, seed: int, number: int) -> Roller:
    """Give the dice of game `number` of a seed. Each roll is dealt by a 64-bit word of its own."""
    key = game_key(seed, number, Purpose.DEAL)
    tables = _throw_tables(rules)

    def roll(state: State) -> Dice:
        word = splitmix(key, state.rolls + 1)
        limit, outcomes, throws = tables[len(state.kept)]
        if word < limit:
            return throws[word % outcomes]
        return throw(word, rules.dice - len(state.kept), rules.faces)

    return roll


def throw(word: int, dice: int, faces: Dice) -> Dice:
    """Give the dice that a word deals: its lowest digits, in the base of the number of faces."""
    words = _words_from(word)
    thrown: list[int] = []
    while len(thrown) < dice:
        share = min(dice - len(thrown), dice_per_word(len(faces)))
        limit = fair_limit(len(faces) ** share)
        digits = next(word for word in words if word < limit)
        for _ in range(share):
            digits, digit = divmod(digits, len(faces))
            thrown.append(faces[digit])
    return tuple(sorted(thrown))


def _words_from(first: int) -> Iterator[int]:
    yield first
    for index in count(1):
        yield splitmix(first, index)


@lru_cache
def dice_per_word(sides: int) -> int:
    dice = 1
    while sides ** (dice + 1) <= OUTCOMES_PER_WORD:
        dice += 1
    return dice


@lru_cache(4)
def _throw_tables(rules: Rules) -> list[tuple[int, int, list[Dice]]]:
    """Tabulate `throw` for each number of dice kept.

    An entry has the limit of fair words, the number of outcomes, and the dice of each outcome.
    Where there are too many outcomes to list, the limit is 0, so that no word is looked up.
    """
    tables: list[tuple[int, int, list[Dice]]] = []
    for kept in range(rules.dice):
        dice = rules.dice - kept
        outcomes = len(rules.faces) ** dice
        if outcomes > _LARGEST_TABLE:
            tables.append((0, outcomes, []))
        else:
            throws = [throw(word, dice, rules.faces) for word in range(outcomes)]
            tables.append((fair_limit(outcomes), outcomes, throws))
    return tables


def scripted_dice(rules: Rules, script: Script, ask: Roller | None) -> Roller:
    """Give dice that use up a script's values. `ask` finds out what fell on a real table."""
    script.used = 0

    def roll(state: State) -> Dice:
        needed = rules.dice - len(state.kept)
        if len(script.values) - script.used < needed and script.ask and ask is not None:
            script.values += ask(state)
        thrown = script.values[script.used : script.used + needed]
        if len(thrown) < needed:
            raise TupleOutError(
                f"The values of --rolls ran out: the next roll needs {needed} and has "
                f"{len(thrown)}. Give more values, or use --rolls ask."
            )
        script.used += needed
        return tuple(sorted(thrown))

    return roll
