"""The rules as data, and the one place that decides what is fixed, scores and is legal."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations_with_replacement, product
from math import comb, prod
from typing import Any, Literal

import msgspec

from tuple_out_cli.core.errors import IllegalMoveError
from tuple_out_cli.core.text import listed, spelled
from tuple_out_cli.games.tuple_out.conditions import Bonus
from tuple_out_cli.games.tuple_out.conditions import Dice as Dice

Move = Dice  # the dice to re-roll
STOP: Move = ()
Numbers = Any  # plain numbers, or NumPy arrays of them that broadcast
MAX_POINTS = 10**9  # stacked multipliers must not outgrow the numbers that JSON and NumPy hold


class Rules(msgspec.Struct, frozen=True, cache_hash=True):
    dice: int = 3
    faces: Dice = (1, 2, 3, 4, 5, 6)  # a repeated value weights the die
    tuple_at: int = 3
    fix_at: int = 2
    reroll: Literal["any", "all"] = "any"
    target: int | None = 50
    turns: int | None = None
    finish_round: bool = False
    bonus: tuple[Bonus, ...] = ()


class Hand(msgspec.Struct, frozen=True):
    """Dice on the table, with all that the rules say about them."""

    dice: Dice
    tupled_out: bool
    free: Dice
    points: int
    bonuses: tuple[Bonus, ...]


def judge(dice: Dice, rules: Rules) -> Hand:
    """What a full set of dice is worth, and which of them may be re-rolled."""
    if any(dice.count(face) >= rules.tuple_at for face in dice):
        return Hand(dice, True, (), 0, ())
    free = tuple(face for face in dice if dice.count(face) < rules.fix_at)
    bonuses = tuple(bonus for bonus in rules.bonus if bonus.holds(dice))
    return Hand(dice, False, free, score(sum(dice), bonuses), bonuses)


def score(total: int, bonuses: Sequence[Bonus]) -> int:
    """The dice's total, times every multiplier, plus every bonus's points."""
    multiplied = total * prod(bonus.multiplier for bonus in bonuses)
    return min(max(0, multiplied + sum(bonus.points for bonus in bonuses)), MAX_POINTS)


def score_after(before: Numbers, points: Numbers, rules: Rules) -> Numbers:
    """A player's score, once a turn that began on `before` has ended with these points."""
    return before + points


def scores_after(scores: Sequence[int], seat: int, hand: Hand, rules: Rules) -> tuple[int, ...]:
    """Everybody's scores, once this seat's turn has ended with this hand."""
    after = list(scores)
    after[seat] = score_after(after[seat], hand.points, rules)
    return tuple(after)


def legal_moves(hand: Hand, rules: Rules) -> list[Move]:
    """Every different move: stopping first, then by fewest dice, then by lowest values."""
    if rules.reroll == "all":
        return [STOP, hand.free] if hand.free else [STOP]
    choices = [
        [(face,) * taken for taken in range(held + 1)] for face, held in Counter(hand.free).items()
    ]
    moves = (sum(parts, STOP) for parts in product(*choices))
    return sorted(moves, key=lambda move: (len(move), move))


def kept_dice(hand: Hand, move: Move, rules: Rules) -> Dice:
    """The dice that a move leaves on the table, or the reason why it is not allowed."""
    kept = list(hand.dice)
    for face in move:
        if face not in hand.dice:
            raise IllegalMoveError(
                f"No die shows {face}. You can re-roll {name_dice(hand.free, 'or')}."
            )
        if face not in hand.free:
            raise IllegalMoveError(
                f"The {face}s are fixed. You can re-roll {name_dice(hand.free, 'or')}."
            )
        if face not in kept:
            held = hand.dice.count(face)
            showing = "one die shows" if held == 1 else f"{spelled(held)} dice show"
            raise IllegalMoveError(f"Only {showing} {face}.")
        kept.remove(face)
    if move and rules.reroll == "all" and len(move) != len(hand.free):
        raise IllegalMoveError(
            f"In this game a re-roll takes every free die: {name_dice(hand.free)}."
        )
    return tuple(kept)


def is_over(
    top_score: Numbers, round_is_complete: Numbers, round_number: Numbers, rules: Rules
) -> Numbers:
    """Whether the turn just finished ends the game. `&` and `|` let it serve arrays as well."""
    reached = rules.target is not None and top_score >= rules.target
    by_target = reached & (round_is_complete | (not rules.finish_round))
    return by_target | (round_is_complete & (round_number == rules.turns))


def ends_with_turn(scores: Sequence[int], seat: int, round_number: int, rules: Rules) -> bool:
    """Whether the game is over once this seat's turn has brought these scores."""
    return bool(is_over(max(scores), seat == len(scores) - 1, round_number, rules))


def different_rolls(rules: Rules) -> int:
    """How many ways the dice can lie, their order aside."""
    return comb(len(set(rules.faces)) + rules.dice - 1, rules.dice)


def every_roll(rules: Rules) -> Iterator[Dice]:
    return combinations_with_replacement(sorted(set(rules.faces)), rules.dice)


def name_dice(dice: Dice, last: str = "and") -> str:
    """Dice as a sentence names them: "the 1 and 3"."""
    return f"the {listed(dice, last)}"
