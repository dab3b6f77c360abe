"""One game in progress, of any kind: played, stepped, asked about and taken back."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, Generic, Literal, Protocol, TypeVar

import msgspec

from tuple_out_cli.core.errors import IllegalMoveError, TupleOutError
from tuple_out_cli.core.seats import Move, Seat, View

# A state's `actor` is the index of the seat to move, or one of these.
CHANCE = -1
NOBODY = -2
MAX_MOVES = 200_000


class HasActor(Protocol):
    @property
    def actor(self) -> int: ...


State = TypeVar("State", bound=HasActor)
Fallen = TypeVar("Fallen")  # what chance decides
Event = TypeVar("Event")
Result = Literal["win", "tie", "loss", "solo"]
Chance = Callable[[State], Fallen]


class Outcome(msgspec.Struct, frozen=True):
    scores: tuple[int, ...]
    results: tuple[Result, ...]


class GameEngine(ABC, Generic[State, View, Move, Fallen, Event]):
    """A game's rules as pure steps: each gives the next state and the events on the way to it."""

    @abstractmethod
    def start(self) -> State:
        """The state before anything has happened."""

    @abstractmethod
    def resolve(self, state: State, fallen: Fallen, /) -> tuple[State, Sequence[Event]]:
        """Take in what chance decided."""

    @abstractmethod
    def view(self, state: State, seat: int, /) -> View:
        """What this seat may see, whoever is to move."""

    @abstractmethod
    def legal_moves(self, state: State, /) -> Iterable[Move]:
        """What the seat to move may do. Where any word is an answer, none can be listed."""

    @abstractmethod
    def apply(self, state: State, move: Move, /) -> tuple[State, Sequence[Event]]:
        """Make a move, or raise `IllegalMoveError` with the rule that it breaks."""

    @abstractmethod
    def outcome(self, state: State, /) -> Outcome:
        """How a finished game came out."""


class GameStep(msgspec.Struct, Generic[State, Move, Event], frozen=True):
    """One act of a seat or of chance, as a watcher is told of it."""

    before: State
    move: Move | None  # None when chance acted
    events: Sequence[Event]
    after: State


class EndlessGameError(TupleOutError):
    def __init__(self) -> None:
        super().__init__(
            f"The game was stopped at the limit of {MAX_MOVES:,} moves: it would never end. Its "
            "players do not score, or re-roll for ever. Change the bots or the rules."
        )


class Match(Generic[State, View, Move, Fallen, Event]):
    """A game is its rules, its chance and its moves. `deal` gives that chance from its start."""

    def __init__(
        self,
        engine: GameEngine[State, View, Move, Fallen, Event],
        deal: Callable[[], Chance[State, Fallen]],
    ) -> None:
        self.engine, self._deal = engine, deal
        self._restart()

    def _restart(self) -> None:
        self._chance = self._deal()
        self._draws = 0
        self._outcome: Outcome | None = None
        self.state: State = self.engine.start()
        self.moves: list[Move] = []
        self.events: list[Event] = []

    @property
    def is_over(self) -> bool:
        return self.state.actor == NOBODY

    def outcome(self) -> Outcome:
        """How the game came out, once it is over."""
        if self._outcome is None:
            self._outcome = self.engine.outcome(self.state)
        return self._outcome

    def view(self, seat: int) -> View:
        return self.engine.view(self.state, seat)

    def legal_moves(self) -> Iterable[Move]:
        return self.engine.legal_moves(self.state) if self.state.actor >= 0 else ()

    def draw(self) -> Sequence[Event]:
        """Let chance act once."""
        # Draws are limited too, because some rules roll on without ever offering a choice.
        if self._draws == MAX_MOVES:
            raise EndlessGameError
        self.state, events = self.engine.resolve(self.state, self._chance(self.state))
        self._draws += 1
        self.events += events
        return events

    def push(self, move: Move) -> Sequence[Event]:
        """Make a move for the seat whose turn it is. One that is refused changes nothing."""
        if self.state.actor < 0:
            why = "the game is over" if self.is_over else "chance is to act"
            raise IllegalMoveError(f"No move can be made: {why}.")
        if len(self.moves) == MAX_MOVES:
            raise EndlessGameError
        self.state, events = self.engine.apply(self.state, move)
        self.moves.append(move)
        self.events += events
        return events

    def pop(self) -> Move:
        """Take back the latest move, and whatever chance has done since."""
        if not self.moves:
            raise IllegalMoveError("There is no move to take back.")
        move = self.moves[-1]
        self.rewind(len(self.moves) - 1)
        self.settle()
        return move

    def rewind(self, moves: int) -> None:
        """Go back to just after so many moves.

        Chance may have a memory, as a deck has, so it is dealt afresh and the moves are made again.
        """
        kept = self.moves[:moves]
        self._restart()
        for move in kept:
            self.settle()
            self.push(move)

    def settle(self) -> None:
        """Let chance act until a seat is to move or the game is over."""
        while self.state.actor == CHANCE:
            self.draw()

    def steps(self, seats: Sequence[Seat[View, Move]]) -> Iterator[GameStep[State, Move, Event]]:
        """Play on, a step each time that one is asked for."""
        while (actor := (before := self.state).actor) != NOBODY:
            if actor == CHANCE:
                yield GameStep(before, None, self.draw(), self.state)
            else:
                move = seats[actor].choose(self.view(actor))
                yield GameStep(before, move, self.push(move), self.state)

    def play(self, seats: Sequence[Seat[View, Move]]) -> None:
        """Play to the end with nobody watching. A batch lives here, so it spells the steps out."""
        engine, chance, moves, all_events = self.engine, self._chance, self.moves, self.events
        state, draws = self.state, self._draws
        while (actor := state.actor) != NOBODY:
            if (draws if actor == CHANCE else len(moves)) == MAX_MOVES:
                raise EndlessGameError
            if actor == CHANCE:
                state, events = engine.resolve(state, chance(state))
                draws += 1
            else:
                move = seats[actor].choose(engine.view(state, actor))
                state, events = engine.apply(state, move)
                moves.append(move)
            all_events += events
        self.state, self._draws = state, draws


AnyMatch = Match[Any, Any, Any, Any, Any]
AnyStep = GameStep[Any, Any, Any]


def ranked(scores: Sequence[int], low_wins: bool = False) -> Outcome:
    """The usual outcome: the best score wins, equal best scores tie, and one player is solo."""
    if len(scores) == 1:
        return Outcome(tuple(scores), ("solo",))
    best = min(scores) if low_wins else max(scores)
    first: Result = "win" if scores.count(best) == 1 else "tie"
    return Outcome(tuple(scores), tuple([first if score == best else "loss" for score in scores]))
