"""A game's turns as its record keeps them, and the figures that statistics draw from them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Annotated

import msgspec

from tuple_out_cli.core.errors import TupleOutError
from tuple_out_cli.core.game import Figures
from tuple_out_cli.games.tuple_out.dice import check_faces
from tuple_out_cli.games.tuple_out.engine import Event, Position, Rerolled, Rolled
from tuple_out_cli.games.tuple_out.moves import write_move
from tuple_out_cli.games.tuple_out.rules import (
    MAX_POINTS,
    STOP,
    Dice,
    Move,
    Rules,
    judge,
    score_after,
)


class Turn(msgspec.Struct, gc=False):
    player: int
    rolls: Annotated[list[Dice], msgspec.Meta(min_length=1)]
    rerolled: list[Dice]
    points: Annotated[int, msgspec.Meta(ge=0, le=MAX_POINTS)]


class _History(msgspec.Struct):
    turns: list[Turn]


_DECODER = msgspec.json.Decoder(_History)


def turns_of(events: Sequence[Event]) -> list[Turn]:
    turns = []
    rolls: list[Dice] = []
    rerolled: list[Dice] = []
    for event in events:
        if isinstance(event, Rolled):
            rolls.append(event.hand.dice)
        elif isinstance(event, Rerolled):
            rerolled.append(event.dice)
        else:
            turns.append(Turn(event.seat, rolls, rerolled, event.hand.points))
            rolls, rerolled = [], []
    return turns


def retrace(line: bytes, rules: Rules) -> tuple[list[Dice], list[str]]:
    """The dice thrown and the moves made in a recorded game."""
    throws: list[Dice] = []
    moves: list[Move] = []
    for turn in _DECODER.decode(line).turns:
        if len(turn.rerolled) != len(turn.rolls) - 1:
            raise TupleOutError("A turn's rolls and re-rolls do not match.")
        for thrown, move in zip(_throws(turn), [None, *turn.rerolled], strict=True):
            if len(thrown) != (rules.dice if move is None else len(move)):
                raise TupleOutError("A roll does not follow from the one before it.")
            check_faces(thrown, rules)
            throws.append(thrown)
        moves += turn.rerolled
        if judge(tuple(sorted(turn.rolls[-1])), rules).free:
            moves.append(STOP)
    return throws, [write_move(move) for move in moves]


def decisions(line: bytes, rules: Rules, players: int) -> Iterator[tuple[Position, Dice, Move]]:
    """Each roll of a sound record, with the move that followed it."""
    scores = [0] * players
    for played, turn in enumerate(_DECODER.decode(line).turns):
        position = Position(turn.player, played // players + 1, tuple(scores))
        for dice, move in zip(turn.rolls, [*turn.rerolled, STOP], strict=True):
            yield position, dice, move
        scores[turn.player] = score_after(scores[turn.player], turn.points, rules)


def _throws(turn: Turn) -> Iterator[Dice]:
    """What fell at each roll of a turn: its dice without those that were kept."""
    yield tuple(sorted(turn.rolls[0]))
    for before, move, after in zip(turn.rolls, turn.rerolled, turn.rolls[1:], strict=False):
        thrown = [*after, *move]
        for face in before:
            if face in thrown:
                thrown.remove(face)
        yield tuple(sorted(thrown))


class FaceCount(msgspec.Struct):
    face: int
    rolled: int
    expected: float


class TurnStatistics(msgspec.Struct):
    turns: int
    best_turn: int | None
    tuple_outs: int
    tuple_out_rate: float | None
    faces: list[FaceCount]


class TurnFigures(Figures[Rules]):
    """One player's best turn, tuple outs, and faces rolled beside what fair dice would give."""

    def __init__(self) -> None:
        self._turns = self._tuple_outs = self._best = 0
        self._rolled: dict[Dice, Counter[int]] = {}

    def add(self, line: bytes, seat: int, rules: Rules) -> None:
        turns = [turn for turn in _DECODER.decode(line).turns if turn.player == seat]
        faces: list[int] = []
        for turn in turns:
            self._best = max(self._best, turn.points)
            if not turn.points and judge(turn.rolls[-1], rules).tupled_out:
                self._tuple_outs += 1
            for thrown in _throws(turn):
                faces += thrown
        self._turns += len(turns)
        self._rolled.setdefault(rules.faces, Counter()).update(faces)

    def result(self) -> TurnStatistics:
        rolled: Counter[int] = Counter()
        expected: dict[int, float] = {}
        for die, counts in self._rolled.items():
            rolled += counts
            share = counts.total() / len(die)
            for face in die:
                expected[face] = expected.get(face, 0) + share
        return TurnStatistics(
            self._turns,
            self._best if self._turns else None,
            self._tuple_outs,
            self._tuple_outs / self._turns if self._turns else None,
            [FaceCount(face, rolled[face], expected[face]) for face in sorted(expected)],
        )
