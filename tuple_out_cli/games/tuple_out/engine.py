"""The engine plays Tuple Out in pure steps: a state and a roll or a move give the next state.

It decides nothing itself, but asks `rules` and `scoring`, and remembers the answers.
"""

from collections.abc import Sequence
from functools import lru_cache, partial
from typing import NamedTuple

import msgspec

from tuple_out_cli.core.match import CHANCE, NOBODY, GameEngine, GameStep, Outcome, outcome_of
from tuple_out_cli.games.tuple_out.rules import (
    Dice,
    Hand,
    Move,
    PlayOffRules,
    Rules,
    format_version,
    is_over,
    kept_dice,
    legal_moves,
    play_off_rules,
    watched_score,
    winning_seats,
)
from tuple_out_cli.games.tuple_out.scoring import judge_roll, score_turn

_REMEMBERED = 4096  # This covers every case of the usual dice, and bounds memory for the largest.
_NO_HAND = Hand(dice=(), tupled_out=False, free=(), points=0, bonuses=(), roll=0)


class PlayOff(msgspec.Struct, frozen=True):
    """This is a round of a play-off, as it stands between two turns."""

    rules: PlayOffRules
    seats: tuple[int, ...]  # These are the leaders, in order of play.
    points: tuple[int, ...] = ()  # The first of them have scored these.

    @property
    def mover(self) -> int:
        return self.seats[len(self.points)]

    @property
    def position(self) -> "Position":
        """Give the position of the game that this round is, in which only the leaders sit."""
        to_come = (0,) * (len(self.seats) - len(self.points))
        return Position(len(self.points), 1, self.points + to_come)

    def after(self, hand: Hand) -> "Verdict":
        if hand.wins:
            return (self.mover,)
        points = (*self.points, hand.points)
        if len(points) < len(self.seats):
            return PlayOff(self.rules, self.seats, points)
        return verdict_on(self.seats, points, self.rules)


Verdict = PlayOff | tuple[int, ...]  # There is more to play, or these seats have won.


def verdict_on(seats: Sequence[int], scores: Sequence[int], rules: Rules) -> Verdict:
    """Say what follows a game in which these seats ended on these scores."""
    leads = winning_seats(scores, rules)
    leaders = tuple(seat for seat, is_leader in zip(seats, leads, strict=True) if is_leader)
    if rules.tie_break and len(leaders) > 1:
        return PlayOff(play_off_rules(rules), leaders)
    return leaders


class Position(NamedTuple):
    """A position says whose turn it is, and what the scores were as that turn began."""

    seat: int
    round: int
    scores: tuple[int, ...]
    play_off: PlayOff | None = None


def starting_on(scores: Sequence[int]) -> Position:
    """Give the first position of a game that begins on these scores."""
    return Position(0, 1, tuple(scores))


class State(msgspec.Struct, frozen=True, gc=False):
    """Nothing in Tuple Out is hidden, so the state is also each seat's view."""

    actor: int
    seat: int  # This says whose turn it is, even while chance is the actor.
    round: int
    scores: tuple[int, ...]
    rolls: int  # This counts the rolls of the whole game.
    hand: Hand = _NO_HAND
    kept: Dice = ()  # These dice stay on the table during a roll.
    play_off: PlayOff | None = None
    winners: tuple[int, ...] = ()  # These seats have won, once the game is over.

    @property
    def position(self) -> Position:
        return Position(self.seat, self.round, self.scores, self.play_off)

    @property
    def own_score(self) -> int:
        return self.scores[self.seat]

    def in_play(self, rules: Rules) -> "tuple[State, Rules]":
        """Give the game that is being played: this one, or else the round of its play-off."""
        if self.play_off is None:
            return self, rules
        seat, round_number, scores, _ = self.play_off.position
        actor = seat if self.actor == self.seat else self.actor
        state = State(actor, seat, round_number, scores, self.rolls, self.hand, self.kept)
        return state, self.play_off.rules


class Rolled(msgspec.Struct, frozen=True, gc=False):
    seat: int
    hand: Hand
    thrown: Dice
    play_off: PlayOff | None = None


class Rerolled(msgspec.Struct, frozen=True, gc=False):
    seat: int
    dice: Dice


class TurnEnded(msgspec.Struct, frozen=True, gc=False):
    seat: int
    hand: Hand
    added: int
    taken: int | None  # This is None in a play-off, and under rules of version 1.


Event = Rolled | Rerolled | TurnEnded
Step = GameStep[State, Move, Event]
Stepped = tuple[State, tuple[Event, ...]]


class Engine(GameEngine[State, State, Move, Dice, Event]):
    """This plays games under one set of rules, from one set of starting scores."""

    def __init__(self, rules: Rules, starts: Sequence[int]) -> None:
        self.rules = rules
        self._start = State(actor=CHANCE, seat=0, round=1, scores=tuple(starts), rolls=0)
        records_penalties = format_version(rules) > 1

        @lru_cache(_REMEMBERED)
        def hand_after(kept: Dice, thrown: Dice, earlier_rolls: int) -> Hand:
            return judge_roll(tuple(sorted(kept + thrown)), rules, earlier_rolls + 1)

        @lru_cache(_REMEMBERED)
        def kept_after(dice: Dice, move: Move) -> Dice:
            return kept_dice(judge_roll(dice, rules), move, rules)

        @lru_cache(_REMEMBERED)
        def scoring(before: int, points: int, penalty: int) -> tuple[int, int, int | None]:
            """Give the new score, what was added, and what was taken, as `TurnEnded` has them."""
            taken, added = score_turn(before, points, penalty, rules)
            after = before - taken + added
            if records_penalties:
                return after, added, taken
            return after, added, None

        self._hand_after = hand_after
        self._kept_after = kept_after
        self._scoring = scoring
        self._is_over = lru_cache(_REMEMBERED)(partial(is_over, rules=rules))
        seats = range(len(starts))
        self._verdict_on = lru_cache(_REMEMBERED)(partial(verdict_on, seats, rules=rules))

    def start(self) -> State:
        return self._start

    def resolve(self, state: State, thrown: Dice) -> Stepped:
        seat = state.seat
        rolls = state.rolls + 1
        play_off = state.play_off
        if play_off is None:
            hand = self._hand_after(state.kept, thrown, state.hand.roll)
        else:
            dice = tuple(sorted(state.kept + thrown))
            hand = judge_roll(dice, play_off.rules, state.hand.roll + 1)
        rolled = Rolled(seat, hand, thrown, play_off)
        if hand.free:
            choosing = State(seat, seat, state.round, state.scores, rolls, hand, (), play_off)
            return choosing, (rolled,)
        after, ended = self._end_turn(state, hand, rolls)
        return after, (rolled, ended)

    def view(self, state: State, viewer: int) -> State:
        return state

    def legal_moves(self, state: State) -> list[Move]:
        return legal_moves(state.hand, self.rules)

    def apply(self, state: State, move: Move) -> Stepped:
        seat = state.seat
        hand = state.hand
        if not move:
            after, ended = self._end_turn(state, hand, state.rolls)
            return after, (ended,)
        kept = self._kept_after(hand.dice, move)
        rolling = State(
            CHANCE, seat, state.round, state.scores, state.rolls, hand, kept, state.play_off
        )
        return rolling, (Rerolled(seat, move),)

    def outcome(self, state: State) -> Outcome:
        winners = [seat in state.winners for seat in range(len(state.scores))]
        return outcome_of(state.scores, winners)

    def _end_turn(self, state: State, hand: Hand, rolls: int) -> tuple[State, TurnEnded]:
        seat = state.seat
        if state.play_off is not None:
            ended = TurnEnded(seat, hand, hand.points, None)
            return _state_on(state.play_off.after(hand), state, state.scores, rolls), ended
        changed = list(state.scores)
        changed[seat], added, taken = self._scoring(changed[seat], hand.points, hand.penalty)
        scores = tuple(changed)
        ended = TurnEnded(seat, hand, added, taken)
        if hand.wins:
            return _state_on((seat,), state, scores, rolls), ended
        round_is_complete = seat + 1 == len(scores)
        if self._is_over(watched_score(scores, seat, self.rules), round_is_complete, state.round):
            return _state_on(self._verdict_on(scores), state, scores, rolls), ended
        if round_is_complete:
            return State(CHANCE, 0, state.round + 1, scores, rolls), ended
        return State(CHANCE, seat + 1, state.round, scores, rolls), ended


def _state_on(verdict: Verdict, before: State, scores: tuple[int, ...], rolls: int) -> State:
    if isinstance(verdict, PlayOff):
        return State(CHANCE, verdict.mover, before.round, scores, rolls, play_off=verdict)
    return State(NOBODY, before.seat, before.round, scores, rolls, winners=verdict)
