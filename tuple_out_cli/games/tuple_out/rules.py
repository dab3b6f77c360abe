"""The rules as data, and the one place that decides what is fixed, scores and is legal."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import combinations_with_replacement, product
from math import comb, prod
from typing import Annotated, Any, Literal

import msgspec

from tuple_out_cli.core.errors import IllegalMoveError
from tuple_out_cli.core.rule_keys import Key, version_needed
from tuple_out_cli.core.text import listed, spelled
from tuple_out_cli.games.tuple_out.bonuses import EVERYTHING, Bonus
from tuple_out_cli.games.tuple_out.bonuses import Dice as Dice

Move = Dice  # the dice to re-roll
STOP: Move = ()
Numbers = Any  # plain numbers, or NumPy arrays of them that broadcast
MAX_POINTS = 10**9  # stacked multipliers must not outgrow the numbers that JSON and NumPy hold


class Rules(msgspec.Struct, frozen=True, cache_hash=True):
    dice: Annotated[int, Key(since=1)] = 3
    faces: Annotated[Dice, Key(since=1)] = (1, 2, 3, 4, 5, 6)  # a repeated value weights the die
    tuple_at: Annotated[int, Key(since=1)] = 3
    fix_at: Annotated[int, Key(since=1)] = 2
    reroll: Annotated[Literal["any", "all"], Key(since=1)] = "any"
    target: Annotated[int | None, Key(since=1)] = 50
    turns: Annotated[int | None, Key(since=1)] = None
    finish_round: Annotated[bool, Key(since=1)] = False
    bonus: Annotated[tuple[Bonus, ...], Key(since=1)] = ()
    max_rolls: Annotated[int | None, Key(since=2, least=1, most=20)] = None
    opening: Annotated[int, Key(since=2, most=1_000_000)] = 0
    exact_finish: Annotated[bool, Key(since=2)] = False


class Hand(msgspec.Struct, frozen=True):
    """Dice on the table, with all that the rules say about them."""

    dice: Dice
    tupled_out: bool
    free: Dice  # none, once the turn must end
    points: int
    bonuses: tuple[Bonus, ...]
    penalty: int = 0
    roll: int = 1  # which of its turn's it is. Rolls are counted only where they are limited.


def judge(dice: Dice, rules: Rules, roll: int = 1) -> Hand:
    """What a full set of dice is worth, and which of them may be re-rolled."""
    out = tuple(face for face in dice if dice.count(face) >= rules.tuple_at)
    bonuses = tuple(bonus for bonus in rules.bonus if bonus.applies(dice, out))
    must_end = out or roll == rules.max_rolls or any(bonus.ends_turn for bonus in bonuses)
    return Hand(
        dice,
        bool(out),
        () if must_end else tuple(face for face in dice if not is_fixed(face, dice, rules)),
        score(0 if out else sum(dice), bonuses),
        bonuses,
        min(sum(bonus.penalty for bonus in bonuses), EVERYTHING),
        roll if rules.max_rolls else 1,
    )


def is_fixed(face: int, dice: Dice, rules: Rules) -> bool:
    return dice.count(face) >= rules.fix_at


def rolls_left(hand: Hand, rules: Rules) -> int | None:
    return None if rules.max_rolls is None else rules.max_rolls - hand.roll


def score(total: int, bonuses: Sequence[Bonus]) -> int:
    """The dice's total, times every multiplier, plus every bonus's points."""
    multiplied = total * prod(bonus.multiplier for bonus in bonuses)
    return min(max(0, multiplied + sum(bonus.points for bonus in bonuses)), MAX_POINTS)


@lru_cache(16)
def simply_adds(rules: Rules) -> bool:
    """Whether a turn does the same to every score: add its points."""
    return not (rules.opening or rules.exact_finish or any(bonus.penalty for bonus in rules.bonus))


def format_version(rules: Rules) -> int:
    """Give the oldest version of records and saves that can say these rules."""
    return max([version_needed(rules), *(bonus.format_version for bonus in rules.bonus)])


def turn_effect(
    before: Numbers, points: Numbers, penalty: Numbers, rules: Rules
) -> tuple[Numbers, Numbers]:
    """What a turn that began on `before` takes from its player's score, and what it then adds."""
    if simply_adds(rules):
        return 0, points
    taken = _where(penalty > before, before, penalty)
    counts = (before > 0) | (points >= rules.opening)
    if rules.exact_finish:
        counts = counts & can_finish_from(before - taken + points, rules)
    return taken, _where(counts, points, 0)


def score_after(before: Numbers, points: Numbers, penalty: Numbers, rules: Rules) -> Numbers:
    taken, added = turn_effect(before, points, penalty, rules)
    return before + (added - taken)


def can_finish_from(score: Numbers, rules: Rules) -> Numbers:
    """Whether some sum of turn scores leads from this score to the very target."""
    landings = _landings(rules)
    place = _where(score < len(landings), score, len(landings) - 1)
    if isinstance(place, int):
        return bool(landings[place])
    import numpy as np

    return np.frombuffer(landings, bool)[place]


@lru_cache(4)
def _landings(rules: Rules) -> bytes:
    """A 1 for each such score, with one more place for all that are past the target."""
    target = rules.target or 0
    gaps = 1  # bit n is on where a gap of n can be filled
    for points in sorted({points for points, _ in turn_endings(rules) if 0 < points <= target}):
        while points <= target:
            gaps = (gaps | gaps << points) % (2 << target)
            points *= 2
    return bytes(gaps >> gap & 1 for gap in range(target, -1, -1)) + b"\0"


@lru_cache(4)
def turn_endings(rules: Rules) -> list[tuple[int, int]]:
    """The different points and penalties that a turn can end with, lowest first."""
    hands = (judge(dice, rules) for dice in every_roll(rules))
    return sorted({(hand.points, hand.penalty) for hand in hands})


def _where(condition: Numbers, chosen: Numbers, otherwise: Numbers) -> Numbers:
    """NumPy's `where`, without the wait for NumPy when the numbers are plain."""
    if isinstance(condition, bool):
        return chosen if condition else otherwise
    import numpy as np

    return np.where(condition, chosen, otherwise)


def scores_after(scores: Sequence[int], seat: int, hand: Hand, rules: Rules) -> tuple[int, ...]:
    """Everybody's scores, once this seat's turn has ended with this hand."""
    after = list(scores)
    after[seat] = score_after(after[seat], hand.points, hand.penalty, rules)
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
    if move and not hand.free:
        raise IllegalMoveError("This roll ends the turn, so nothing can be re-rolled.")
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


def merit(score: Numbers, rules: Rules) -> Numbers:
    """Say how good a score is. Of two scores, the one with more merit is the better."""
    return score


def winning_seats(scores: Sequence[Numbers], rules: Rules) -> list[Numbers]:
    """Say of each seat whether it wins a game that ends on these scores. Several that do, tie."""
    merits = [merit(score, rules) for score in scores]
    most = merits[0]
    for each in merits[1:]:
        most = _where(each > most, each, most)
    return [each == most for each in merits]


def stopping_wins(
    scores: Sequence[int], seat: int, round_number: int, hand: Hand, rules: Rules
) -> bool:
    """Say whether stopping with this hand ends the game with this seat as its only winner."""
    after = scores_after(scores, seat, hand, rules)
    winners = winning_seats(after, rules)
    return winners[seat] and sum(winners) == 1 and ends_with_turn(after, seat, round_number, rules)


def different_rolls(rules: Rules) -> int:
    """How many ways the dice can lie, their order aside."""
    return comb(len(set(rules.faces)) + rules.dice - 1, rules.dice)


def every_roll(rules: Rules) -> Iterator[Dice]:
    return combinations_with_replacement(sorted(set(rules.faces)), rules.dice)


def name_dice(dice: Dice, last: str = "and") -> str:
    """Dice as a sentence names them: "the 1 and 3"."""
    return f"the {listed(dice, last)}"
