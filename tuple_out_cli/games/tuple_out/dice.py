"""Where the dice come from: a seed, a list given beforehand, or a real table."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import count

from tuple_out_cli.core.chance import Purpose, Script, fair_limit, game_key, splitmix
from tuple_out_cli.core.errors import TupleOutError, UnreadableMoveError
from tuple_out_cli.core.text import counted, plain_typing
from tuple_out_cli.games.tuple_out.engine import State
from tuple_out_cli.games.tuple_out.rules import Dice, Rules
from tuple_out_cli.games.tuple_out.wording import name_faces

Roller = Callable[[State], Dice]

# A word is split into dice only this far, so that passing one over stays very rare.
OUTCOMES_PER_WORD = 2**40
_TABULATED = 10_000


def throw(word: int, dice: int, faces: Dice) -> Dice:
    """The dice that one hash deals: its lowest digits, in the base of the number of faces."""
    words = _words(word)
    thrown: list[int] = []
    while len(thrown) < dice:
        share = min(dice - len(thrown), dice_per_word(len(faces)))
        limit = fair_limit(len(faces) ** share)
        digits = next(word for word in words if word < limit)
        for _ in range(share):
            digits, digit = divmod(digits, len(faces))
            thrown.append(faces[digit])
    return tuple(sorted(thrown))


def _words(first: int) -> Iterator[int]:
    yield first
    yield from (splitmix(first, place) for place in count(1))


@lru_cache
def dice_per_word(sides: int) -> int:
    return next(dice for dice in count(1) if sides ** (dice + 1) > OUTCOMES_PER_WORD)


@lru_cache(4)
def _throw_tables(rules: Rules) -> list[tuple[int, int, list[Dice]]]:
    """By the number of dice kept: the fair limit, and what each remainder of a word deals."""
    tables: list[tuple[int, int, list[Dice]]] = []
    for dice in range(rules.dice, 0, -1):
        outcomes = len(rules.faces) ** dice
        if outcomes > _TABULATED:
            tables.append((0, 1, []))
        else:
            throws = [throw(word, dice, rules.faces) for word in range(outcomes)]
            tables.append((fair_limit(outcomes), outcomes, throws))
    return tables


def seeded_dice(rules: Rules, seed: int, number: int) -> Roller:
    key, tables = game_key(seed, number, Purpose.DEAL), _throw_tables(rules)

    def roll(state: State) -> Dice:
        word = splitmix(key, state.rolls + 1)
        limit, outcomes, throws = tables[len(state.kept)]
        if word < limit:
            return throws[word % outcomes]
        return throw(word, rules.dice - len(state.kept), rules.faces)

    return roll


def scripted_dice(rules: Rules, script: Script, ask: Roller | None) -> Roller:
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


def check_faces(values: Sequence[int], rules: Rules) -> None:
    for value in values:
        if value not in rules.faces:
            raise UnreadableMoveError(f"No die has a {value}: the faces are {name_faces(rules)}.")


def read_dice(text: str, dice: int, rules: Rules) -> Dice:
    """So many dice, as a person types them."""
    values = read_numbers(text, rules.faces)
    if values is None or len(values) != dice:
        example = " ".join(str(rules.faces[place % len(rules.faces)]) for place in range(dice))
        raise UnreadableMoveError(
            f"Give {counted(dice, 'value')}, one for each die, as in {example}."
        )
    check_faces(values, rules)
    return tuple(sorted(values))


def read_numbers(text: str, faces: Dice) -> list[int] | None:
    """The face values in "1 3" or "1,3", or in "13" where no face has two digits."""
    words = plain_typing(text).replace(",", " ").split()
    if not words or not all(re.fullmatch(r"[0-9]{1,10}", word) for word in words):
        return None
    if faces[-1] < 10:
        return [int(digit) for digit in "".join(words)]
    return [int(word) for word in words]
