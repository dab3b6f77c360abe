"""The game as pure steps: a state and a roll or a move give the next state and its events."""

from collections.abc import Sequence
from functools import lru_cache, partial
from typing import NamedTuple

import msgspec

from tuple_out_cli.core.match import (
    CHANCE,
    NOBODY,
    GameEngine,
    GameStep,
    Outcome,
    outcome_of,
)
from tuple_out_cli.games.tuple_out.rules import (
    Dice,
    Hand,
    Move,
    Rules,
    format_version,
    is_over,
    judge,
    kept_dice,
    legal_moves,
    turn_effect,
    winning_seats,
)

_REMEMBERED = 4096  # every position of the usual dice, and a bound on memory for the largest
_EMPTY = Hand((), False, (), 0, (), roll=0)


class Position(NamedTuple):
    """Whose turn it is, and the scores as it began."""

    seat: int
    round: int
    scores: tuple[int, ...]


def starting_on(scores: Sequence[int]) -> Position:
    return Position(0, 1, tuple(scores))


class State(msgspec.Struct, frozen=True, gc=False):
    """Nothing in Tuple Out is hidden, so this is also each seat's view."""

    actor: int
    seat: int  # whose turn it is, even while the dice are in the air
    round: int
    scores: tuple[int, ...]
    rolls: int  # made so far in the whole game
    hand: Hand = _EMPTY
    kept: Dice = ()  # what stays on the table during a roll

    @property
    def position(self) -> Position:
        return Position(self.seat, self.round, self.scores)

    @property
    def own_score(self) -> int:
        return self.scores[self.seat]


class Rolled(msgspec.Struct, frozen=True, gc=False):
    seat: int
    hand: Hand
    thrown: Dice


class Rerolled(msgspec.Struct, frozen=True, gc=False):
    seat: int
    dice: Dice


class TurnEnded(msgspec.Struct, frozen=True, gc=False):
    seat: int
    hand: Hand
    added: int
    taken: int | None  # None without house rules, whose records do not speak of penalties


Event = Rolled | Rerolled | TurnEnded
Step = GameStep[State, Move, Event]
Stepped = tuple[State, tuple[Event, ...]]


class Engine(GameEngine[State, State, Move, Dice, Event]):
    def __init__(self, rules: Rules, starts: Sequence[int]) -> None:
        self.rules = rules
        self._start = State(CHANCE, 0, 1, tuple(starts), 0)

        @lru_cache(_REMEMBERED)
        def land(kept: Dice, thrown: Dice, earlier_rolls: int) -> Hand:
            return judge(tuple(sorted(kept + thrown)), rules, earlier_rolls + 1)

        @lru_cache(_REMEMBERED)
        def keep(dice: Dice, move: Move) -> Dice:
            return kept_dice(judge(dice, rules), move, rules)

        @lru_cache(_REMEMBERED)
        def effect(before: int, points: int, penalty: int) -> tuple[int, int, int | None]:
            taken, added = turn_effect(before, points, penalty, rules)
            return before - taken + added, added, taken if format_version(rules) > 1 else None

        self._is_over = lru_cache(_REMEMBERED)(partial(is_over, rules=rules))
        self._land, self._keep, self._effect = land, keep, effect

    def start(self) -> State:
        return self._start

    def resolve(self, state: State, thrown: Dice) -> Stepped:
        seat, rolls = state.seat, state.rolls + 1
        hand = self._land(state.kept, thrown, state.hand.roll)
        rolled = Rolled(seat, hand, thrown)
        if hand.free:
            return State(seat, seat, state.round, state.scores, rolls, hand), (rolled,)
        after, ended = self._end_turn(state, hand, rolls)
        return after, (rolled, ended)

    def view(self, state: State, seat: int) -> State:
        return state

    def legal_moves(self, state: State) -> list[Move]:
        return legal_moves(state.hand, self.rules)

    def apply(self, state: State, move: Move) -> Stepped:
        seat, hand = state.seat, state.hand
        if not move:
            after, ended = self._end_turn(state, hand, state.rolls)
            return after, (ended,)
        kept = self._keep(hand.dice, move)
        rolling = State(CHANCE, seat, state.round, state.scores, state.rolls, hand, kept)
        return rolling, (Rerolled(seat, move),)

    def outcome(self, state: State) -> Outcome:
        return outcome_of(state.scores, winning_seats(state.scores, self.rules))

    def _end_turn(self, state: State, hand: Hand, rolls: int) -> tuple[State, TurnEnded]:
        seat, changed = state.seat, list(state.scores)
        changed[seat], added, taken = self._effect(changed[seat], hand.points, hand.penalty)
        scores, ended = tuple(changed), TurnEnded(seat, hand, added, taken)
        round_is_complete = seat + 1 == len(scores)
        if self._is_over(max(scores), round_is_complete, state.round):
            return State(NOBODY, seat, state.round, scores, rolls), ended
        if not round_is_complete:
            return State(CHANCE, seat + 1, state.round, scores, rolls), ended
        return State(CHANCE, 0, state.round + 1, scores, rolls), ended
