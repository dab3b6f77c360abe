"""The engine plays Tuple Out in pure steps: a state and a roll or a move give the next state.

It decides nothing itself, but asks `rules`, `scoring` and `flow`, and remembers the answers.
"""

from collections.abc import Sequence
from functools import lru_cache

import msgspec

from tuple_out_cli.core.match import CHANCE, NOBODY, GameEngine, GameStep, Outcome, outcome_of
from tuple_out_cli.games.tuple_out.flow import (
    NOTHING,
    After,
    PlayOff,
    Position,
    starting_on,
    with_play_offs,
)
from tuple_out_cli.games.tuple_out.rules import (
    Dice,
    Hand,
    Move,
    Rules,
    format_version,
    kept_dice,
    legal_moves,
)
from tuple_out_cli.games.tuple_out.scoring import judge_roll

_REMEMBERED = 4096  # This covers every case of the usual dice, and bounds memory for the largest.
_NO_HAND = Hand(dice=(), tupled_out=False, free=(), ending=NOTHING, bonuses=(), roll=0)


class State(msgspec.Struct, frozen=True, gc=False):
    """Nothing in Tuple Out is hidden, so the state is also each seat's view."""

    actor: int
    position: Position  # The turn began here. Once the game is over, this has the final scores.
    rolls: int  # This counts the rolls of the whole game.
    hand: Hand = _NO_HAND
    kept: Dice = ()  # These dice stay on the table during a roll.
    winners: Sequence[int] = ()  # These seats have won, once the game is over.

    @property
    def seat(self) -> int:
        """Say whose turn it is, even while chance is the actor."""
        return self.position.seat

    @property
    def scores(self) -> tuple[int, ...]:
        return self.position.scores

    @property
    def play_off(self) -> PlayOff | None:
        return self.position.play_off

    @property
    def own_score(self) -> int:
        return self.position.own_score

    def in_play(self, rules: Rules) -> tuple[Position, Rules]:
        """Give the game that is being played: this one, or else the round of its play-off."""
        play_off = self.position.play_off
        if play_off is None:
            return self.position, rules
        return play_off.position, play_off.rules


class Rolled(msgspec.Struct, frozen=True, gc=False):
    position: Position
    hand: Hand
    thrown: Dice


class Rerolled(msgspec.Struct, frozen=True, gc=False):
    seat: int
    dice: Dice


class TurnEnded(msgspec.Struct, frozen=True, gc=False):
    position: Position
    hand: Hand
    after: After
    tells_penalty: bool  # A record has none in a play-off, or under rules of version 1.


Event = Rolled | Rerolled | TurnEnded
Step = GameStep[State, Move, Event]
Stepped = tuple[State, tuple[Event, ...]]


class Engine(GameEngine[State, State, Move, Dice, Event]):
    """This plays games under one set of rules, from one set of starting scores."""

    def __init__(self, rules: Rules, starts: Sequence[int]) -> None:
        self.rules = rules
        self._start = State(CHANCE, starting_on(starts), rolls=0)
        self._tells_penalties = format_version(rules) > 1

        @lru_cache(_REMEMBERED)
        def hand_after(kept: Dice, thrown: Dice, earlier_rolls: int) -> Hand:
            return judge_roll(tuple(sorted(kept + thrown)), rules, earlier_rolls + 1)

        @lru_cache(_REMEMBERED)
        def kept_after(dice: Dice, move: Move) -> Dice:
            return kept_dice(judge_roll(dice, rules), move, rules)

        self.hand_after = hand_after
        self.kept_after = kept_after

    def start(self) -> State:
        return self._start

    def resolve(self, state: State, thrown: Dice) -> Stepped:
        position = state.position
        rolls = state.rolls + 1
        if position.play_off is None:
            hand = self.hand_after(state.kept, thrown, state.hand.roll)
        else:
            dice = tuple(sorted(state.kept + thrown))
            hand = judge_roll(dice, position.play_off.rules, state.hand.roll + 1)
        rolled = Rolled(position, hand, thrown)
        if hand.free:
            return State(position.seat, position, rolls, hand), (rolled,)
        after, ended = self._end_turn(position, hand, rolls)
        return after, (rolled, ended)

    def view(self, state: State, viewer: int) -> State:
        return state

    def legal_moves(self, state: State) -> list[Move]:
        return legal_moves(state.hand, self.rules)

    def apply(self, state: State, move: Move) -> Stepped:
        position = state.position
        hand = state.hand
        if not move:
            after, ended = self._end_turn(position, hand, state.rolls)
            return after, (ended,)
        kept = self.kept_after(hand.dice, move)
        return State(CHANCE, position, state.rolls, hand, kept), (Rerolled(position.seat, move),)

    def outcome(self, state: State) -> Outcome:
        winners = [seat in state.winners for seat in range(len(state.scores))]
        return outcome_of(state.scores, winners)

    def _end_turn(self, position: Position, hand: Hand, rolls: int) -> tuple[State, TurnEnded]:
        after, winners = with_play_offs(position, hand.ending, self.rules)
        tells_penalty = self._tells_penalties and position.play_off is None
        ended = TurnEnded(position, hand, after, tells_penalty)
        if winners:
            return State(NOBODY, after.position, rolls, winners=winners), ended
        return State(CHANCE, after.position, rolls), ended
