"""A match is one game of any kind in progress. It can be played, stepped and taken back."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, Generic, Literal, Protocol, TypeVar

import msgspec

from tuple_out_cli.core.errors import IllegalMoveError, TupleOutError

# A state's `actor` is the index of the seat to move, or one of these.
CHANCE = -1
NOBODY = -2

# A viewer is the index of a seat, or one of these.
BYSTANDER = -3  # This one sees what the whole table sees, and no seat's secrets.
HINDSIGHT = -4  # This one looks back at a finished game, in which nothing is secret any more.

MAX_MOVES = 200_000


class HasActor(Protocol):
    @property
    def actor(self) -> int: ...


State = TypeVar("State", bound=HasActor)
View = TypeVar("View")  # This is what one viewer may see of a state.
Move = TypeVar("Move")
Fallen = TypeVar("Fallen")  # This is what chance decides.
Event = TypeVar("Event")
StateOrView = TypeVar("StateOrView")

Result = Literal["win", "tie", "loss", "solo"]
Chance = Callable[[State], Fallen]


class Outcome(msgspec.Struct, frozen=True):
    scores: tuple[int, ...]
    results: tuple[Result, ...]


class GameStep(msgspec.Struct, Generic[StateOrView, Move, Event], frozen=True):
    """One act of a seat or of chance. A match gives it with states, and a screen gets views."""

    actor: int
    before: StateOrView
    move: Move | None  # This is None when chance acted.
    events: Sequence[Event]
    after: StateOrView


class GameEngine(ABC, Generic[State, View, Move, Fallen, Event]):
    """A game's rules as pure steps: each gives the next state and the events on the way to it."""

    @abstractmethod
    def start(self) -> State:
        """Give the state before anything has happened."""

    @abstractmethod
    def resolve(self, state: State, fallen: Fallen, /) -> tuple[State, Sequence[Event]]:
        """Take in what chance decided."""

    @abstractmethod
    def view(self, state: State, viewer: int, /) -> View:
        """Give what a seat, a `BYSTANDER` or `HINDSIGHT` may see, whoever is to move."""

    def seen_events(self, step: GameStep[State, Move, Event], viewer: int, /) -> Sequence[Event]:
        """Give a step's events without any secrets that the viewer may not know."""
        return step.events

    def seen(self, step: GameStep[State, Move, Event], viewer: int) -> GameStep[View, Move, Event]:
        """Give a step with all taken out of it that the viewer may not know."""
        before = self.view(step.before, viewer)
        after = self.view(step.after, viewer)
        return GameStep(step.actor, before, step.move, self.seen_events(step, viewer), after)

    @abstractmethod
    def legal_moves(self, state: State, /) -> Iterable[Move]:
        """List what the seat to move may do. Where any word is an answer, none can be listed."""

    @abstractmethod
    def apply(self, state: State, move: Move, /) -> tuple[State, Sequence[Event]]:
        """Make a move, or raise `IllegalMoveError` with the rule that it breaks."""

    @abstractmethod
    def outcome(self, state: State, /) -> Outcome:
        """Say how a finished game came out."""


AnyEngine = GameEngine[Any, Any, Any, Any, Any]


class Seat(ABC, Generic[View, Move]):
    """Whoever makes one player's moves, for a whole run of games."""

    largest_head_start = 0  # This is the largest of anybody's in the run, and is set first.

    @property
    def caveat(self) -> str | None:
        """Give anything that a user should know of how this seat plays."""
        return None

    def prepare(self) -> None:
        """Do any slow work before the run."""

    def sit(self, seed: int, number: int) -> None:
        """Get ready for game `number` of the seed."""

    @abstractmethod
    def choose(self, view: View) -> Move:
        """Give the move to make, from all that this seat may see."""

    def hear(self, record: bytes) -> None:
        """Take in the record of the game that has just ended."""

    def leave(self) -> None:
        """Let go of anything held, because the run is over."""


AnySeat = Seat[Any, Any]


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
        self.engine = engine
        self._deal = deal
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
        """Say how the game came out, once it is over."""
        if self._outcome is None:
            self._outcome = self.engine.outcome(self.state)
        return self._outcome

    def view(self, viewer: int) -> View:
        return self.engine.view(self.state, viewer)

    def legal_moves(self) -> Iterable[Move]:
        if self.state.actor in (CHANCE, NOBODY):
            return ()
        return self.engine.legal_moves(self.state)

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
        if self.is_over:
            raise IllegalMoveError("No move can be made: the game is over.")
        if self.state.actor == CHANCE:
            raise IllegalMoveError("No move can be made: chance is to act.")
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
        while not self.is_over:
            before = self.state
            if before.actor == CHANCE:
                move = None
                events = self.draw()
            else:
                move = seats[before.actor].choose(self.view(before.actor))
                events = self.push(move)
            yield GameStep(before.actor, before, move, events, self.state)

    def play(self, seats: Sequence[Seat[View, Move]]) -> None:
        """Play to the end with nobody watching.

        A batch spends its time in this loop, so it repeats `draw` and `push` on local variables.
        """
        engine = self.engine
        chance = self._chance
        moves = self.moves
        all_events = self.events
        state = self.state
        draws = self._draws
        while (actor := state.actor) != NOBODY:
            if actor == CHANCE:
                if draws == MAX_MOVES:
                    raise EndlessGameError
                state, events = engine.resolve(state, chance(state))
                draws += 1
            else:
                if len(moves) == MAX_MOVES:
                    raise EndlessGameError
                move = seats[actor].choose(engine.view(state, actor))
                state, events = engine.apply(state, move)
                moves.append(move)
            all_events += events
        self.state = state
        self._draws = draws


AnyMatch = Match[Any, Any, Any, Any, Any]
AnyStep = GameStep[Any, Any, Any]


def outcome_of(scores: Sequence[int], winners: Sequence[bool]) -> Outcome:
    """Give each seat's result. Several winners tie, and one player alone is solo."""
    if len(scores) == 1:
        return Outcome(tuple(scores), ("solo",))
    success: Result = "win" if sum(winners) == 1 else "tie"
    results: list[Result] = [success if has_won else "loss" for has_won in winners]
    return Outcome(tuple(scores), tuple(results))


def ranked(scores: Sequence[int], merit: Callable[[int], int] = int) -> Outcome:
    """Give the usual outcome, in which the scores with the most merit win."""
    most = max(map(merit, scores))
    return outcome_of(scores, [merit(score) == most for score in scores])
