"""The rules of Tuple Out are data, and each question about them is decided in one function.

- What is legal: `legal_moves` lists the moves, and `kept_dice` refuses any other.
- Which score is the better, and who leads: `merit` and `winning_seats`.

What a roll is worth is decided in `scoring`, and what follows a turn in `flow`.
Those that take `Numbers` serve the engine with integers, and the solver and simulator with arrays.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import combinations_with_replacement, product
from math import comb
from typing import Annotated, Any, Literal

import msgspec

from tuple_out_cli.core.errors import IllegalMoveError
from tuple_out_cli.core.rule_keys import Key, version_needed
from tuple_out_cli.core.text import listed, spelled
from tuple_out_cli.games.tuple_out.bonuses import EFFECTS, Bonus, Ending, without_effects
from tuple_out_cli.games.tuple_out.bonuses import Dice as Dice

Move = Dice  # A move is the dice to re-roll.
STOP: Move = ()
Numbers = Any  # These are plain numbers, or NumPy arrays that broadcast.
MOST_PLAY_OFF_ROUNDS = 10
MAX_POINTS = 10**9  # Stacked multipliers must not outgrow the numbers that JSON and NumPy hold.


class Rules(msgspec.Struct, frozen=True, cache_hash=True, dict=True):
    """Each field is a preset key. Its `Key` says which version of the records first had it."""

    dice: Annotated[int, Key(since=1)] = 3
    faces: Annotated[Dice, Key(since=1)] = (1, 2, 3, 4, 5, 6)  # A repeated value weights the die.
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
    lowest_wins: Annotated[bool, Key(since=3)] = False
    last_turn: Annotated[bool, Key(since=3)] = False
    tie_break: Annotated[bool, Key(since=3)] = False

    @cached_property
    def effects(self) -> set[str]:
        return {key for bonus in self.bonus for key in bonus.effects}

    @cached_property
    def simply_adds(self) -> bool:
        """Say whether a turn's points are simply added, whatever its player's score."""
        return not (self.opening or self.exact_finish or "penalty" in self.effects)

    @cached_property
    def is_race(self) -> bool:
        """Say whether the game ends the moment that somebody reaches the target."""
        return self.target is not None and not (self.finish_round or self.last_turn)

    @cached_property
    def between_players(self) -> bool:
        """Say whether a turn can change a rival's score, or whose turn is next."""
        return any(EFFECTS[key].between_players for key in self.effects)


class PlayOffRules(Rules, frozen=True, cache_hash=True):
    """A round of a play-off is a game of its own among the leaders, of one turn each from 0.

    So whatever can play, solve or simulate a game can do so for a play-off. No preset has these.
    """

    play_off_round: Annotated[int, Key(since=3)] = 0


@lru_cache(64)
def play_off_rules(rules: Rules) -> PlayOffRules:
    """Give the rules of the game that settles a tie under these."""
    number = 1
    if isinstance(rules, PlayOffRules):
        number = rules.play_off_round + 1
    keys = msgspec.structs.asdict(turn_rules(calm_rules(rules)))
    keys["bonus"] = without_effects(keys["bonus"], ["penalty"])
    keys.update(turns=1, tie_break=number < MOST_PLAY_OFF_ROUNDS, play_off_round=number)
    return PlayOffRules(**keys)


def calm_rules(rules: Rules) -> Rules:
    """Take out the effects between players."""
    keys = [key for key, effect in EFFECTS.items() if effect.between_players]
    return msgspec.structs.replace(rules, bonus=without_effects(rules.bonus, keys))


def turn_rules(rules: Rules) -> Rules:
    """Take out the keys that matter only once a turn has ended."""
    if isinstance(rules, PlayOffRules):
        rules = msgspec.structs.replace(rules, play_off_round=0)
    return msgspec.structs.replace(
        rules,
        target=None,
        turns=None,
        finish_round=False,
        last_turn=False,
        tie_break=False,
        exact_finish=False,
        opening=0,
    )


def format_version(rules: Rules) -> int:
    """Give the oldest version of records and saves that can say these rules."""
    bonus_versions = [bonus.format_version for bonus in rules.bonus]
    return max([version_needed(rules), *bonus_versions])


# The dice on the table


class Hand(msgspec.Struct, frozen=True):
    """A hand is the dice on the table, with all that the rules say about them."""

    dice: Dice
    tupled_out: bool
    free: Dice  # These may be re-rolled. There are none once the turn must end.
    ending: Ending
    bonuses: tuple[Bonus, ...]
    roll: int = 1  # This counts the turn's rolls, but only where the rules limit them.

    @property
    def points(self) -> int:
        return self.ending.points

    @property
    def wins(self) -> bool:
        return self.ending.wins


def is_fixed(face: int, dice: Dice, rules: Rules) -> bool:
    return dice.count(face) >= rules.fix_at


def rolls_left(hand: Hand, rules: Rules) -> int | None:
    if rules.max_rolls is None:
        return None
    return rules.max_rolls - hand.roll


def different_rolls(rules: Rules) -> int:
    """Count the ways that the dice can lie, their order aside."""
    return comb(len(set(rules.faces)) + rules.dice - 1, rules.dice)


def every_roll(rules: Rules) -> Iterator[Dice]:
    return combinations_with_replacement(sorted(set(rules.faces)), rules.dice)


# What is legal


def legal_moves(hand: Hand, rules: Rules) -> list[Move]:
    """List every different move: stopping first, then by fewest dice, then by lowest values."""
    if not hand.free:
        return [STOP]
    if rules.reroll == "all":
        return [STOP, hand.free]
    choices_by_face = []
    for face, held in Counter(hand.free).items():
        choices_by_face.append([(face,) * taken for taken in range(held + 1)])
    moves = (sum(parts, STOP) for parts in product(*choices_by_face))
    return sorted(moves, key=lambda move: (len(move), move))


def kept_dice(hand: Hand, move: Move, rules: Rules) -> Dice:
    """Give the dice that a move leaves on the table, or raise the reason why it is illegal."""
    if move and not hand.free:
        raise IllegalMoveError("This roll ends the turn, so nothing can be re-rolled.")
    kept = list(hand.dice)
    for face in move:
        if face not in hand.free or face not in kept:
            raise IllegalMoveError(_why_not_free(face, hand))
        kept.remove(face)
    if move and rules.reroll == "all" and len(move) != len(hand.free):
        raise IllegalMoveError(
            f"In this game a re-roll takes every free die: {name_dice(hand.free)}."
        )
    return tuple(kept)


def _why_not_free(face: int, hand: Hand) -> str:
    held = hand.dice.count(face)
    if held == 0:
        return f"No die shows {face}. You can re-roll {name_dice(hand.free, 'or')}."
    if face not in hand.free:
        return f"The {face}s are fixed. You can re-roll {name_dice(hand.free, 'or')}."
    if held == 1:
        return f"Only one die shows {face}."
    return f"Only {spelled(held)} dice show {face}."


def name_dice(dice: Dice, last: str = "and") -> str:
    """Name dice as a sentence would: "the 1 and 3"."""
    return f"the {listed(dice, last)}"


def spaced(dice: Iterable[int]) -> str:
    """Write dice as a person types them: "1 3 6"."""
    return " ".join(map(str, dice))


# Who leads


def may_be_past_target(seat: int, mover: int, rules: Rules) -> bool:
    """Say whether a seat can have reached the target in a game where `mover` is still to play."""
    return (rules.finish_round and seat < mover) or (rules.last_turn and seat != mover)


def can_tie(rules: Rules) -> bool:
    """Say whether a game can end with several leaders, which a plain race cannot."""
    return bool(rules.turns or rules.finish_round or rules.last_turn or rules.lowest_wins)


def merit(score: Numbers, rules: Rules) -> Numbers:
    """Say how good a score is: the score itself or, where the lowest wins, its negative."""
    if rules.lowest_wins:
        return -score
    return score


def winning_seats(scores: Sequence[Numbers], rules: Rules) -> list[Numbers]:
    """Say of each seat whether it wins a game that ends on these scores. Several winners tie."""
    merits = [merit(score, rules) for score in scores]
    most = merits[0]
    for each in merits[1:]:
        most = where(each > most, each, most)
    return [each == most for each in merits]


def where(condition: Numbers, chosen: Numbers, otherwise: Numbers) -> Numbers:
    """Do what NumPy's `where` does, without importing NumPy when the numbers are plain."""
    if isinstance(condition, bool):
        return chosen if condition else otherwise
    import numpy as np

    return np.where(condition, chosen, otherwise)


def anywhere(condition: Numbers) -> bool:
    """Say whether a condition holds, or holds in any of the games that it stands for."""
    return condition if isinstance(condition, bool) else bool(condition.any())
