"""The one loop that plays, resumes and replays every game."""

from collections.abc import Callable, Sequence
from typing import Any, Literal, Protocol

import msgspec

from tuple_out_cli.core.errors import TupleOutError
from tuple_out_cli.core.seats import Seat

# A state's `actor` is the index of the seat to move, or one of these.
CHANCE = -1
NOBODY = -2
MAX_MOVES = 200_000

Result = Literal["win", "tie", "loss", "solo"]
Chance = Callable[[Any], Any]  # given the state, what falls next


class Outcome(msgspec.Struct, frozen=True):
    scores: tuple[int, ...]
    results: tuple[Result, ...]


class Engine(Protocol):
    """A game's rules as pure steps: each gives the next state and the events on the way to it."""

    def start(self) -> Any:
        """The state before anything has happened."""

    def resolve(self, state: Any, fallen: Any, /) -> tuple[Any, Sequence[Any]]:
        """Take in what chance decided."""

    def view(self, state: Any, /) -> Any:
        """What the seat to move may see."""

    def apply(self, state: Any, move: Any, /) -> tuple[Any, Sequence[Any]]:
        """Make a move, or raise `IllegalMoveError` with the rule that it breaks."""

    def outcome(self, state: Any, /) -> Outcome:
        """How a finished game came out."""


class Step(msgspec.Struct, frozen=True):
    """One act of a seat or of chance, as a watcher is told of it."""

    before: Any
    act: Any
    events: Sequence[Any]
    after: Any


class EndlessGameError(TupleOutError):
    def __init__(self) -> None:
        super().__init__(
            f"The game was stopped at the limit of {MAX_MOVES:,} moves: it would never end. Its "
            "players do not score, or re-roll for ever. Change the bots or the rules."
        )


class Match:
    """One game in progress."""

    def __init__(self, engine: Engine, chance: Chance) -> None:
        self.engine = engine
        self.chance = chance
        self.state = engine.start()
        self.moves: list[Any] = []
        self.events: list[Any] = []

    def play(
        self,
        seats: Sequence[Seat],
        watch: Callable[[Step], None] | None = None,
        until_moves: int | None = None,
    ) -> None:
        """Play to the end, or until so many moves have been made in all."""
        engine, moves, draws = self.engine, self.moves, 0
        while (actor := (state := self.state).actor) != NOBODY and len(moves) != until_moves:
            # Draws are limited too, because some rules roll on without ever offering a choice.
            if actor == CHANCE:
                if (draws := draws + 1) > MAX_MOVES:
                    raise EndlessGameError
                act = self.chance(state)
                self.state, events = engine.resolve(state, act)
            else:
                if len(moves) == MAX_MOVES:
                    raise EndlessGameError
                act = seats[actor].choose(engine.view(state))
                self.state, events = engine.apply(state, act)
                moves.append(act)
            self.events += events
            if watch is not None:
                watch(Step(state, act, events, self.state))


def ranked(scores: Sequence[int], low_wins: bool = False) -> Outcome:
    """The usual outcome: the best score wins, equal best scores tie, and one player is solo."""
    if len(scores) == 1:
        return Outcome(tuple(scores), ("solo",))
    best = min(scores) if low_wins else max(scores)
    first: Result = "win" if scores.count(best) == 1 else "tie"
    return Outcome(tuple(scores), tuple([first if score == best else "loss" for score in scores]))
