"""A game's turns as its record keeps them, and the figures that statistics draw from them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Annotated, NamedTuple

import msgspec

from tuple_out_cli.core.errors import MoveError
from tuple_out_cli.core.game import Figures
from tuple_out_cli.games.tuple_out.dice import check_faces
from tuple_out_cli.games.tuple_out.engine import Event, Position, Rerolled, Rolled
from tuple_out_cli.games.tuple_out.moves import write_move
from tuple_out_cli.games.tuple_out.rules import (
    MAX_POINTS,
    STOP,
    Dice,
    Hand,
    Move,
    Rules,
    judge,
    kept_dice,
    score_after,
)


class Turn(msgspec.Struct, gc=False):
    player: int
    rolls: Annotated[tuple[Dice, ...], msgspec.Meta(min_length=1)]
    rerolled: tuple[Dice, ...]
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
            turns.append(Turn(event.seat, tuple(rolls), tuple(rerolled), event.hand.points))
            rolls, rerolled = [], []
    return turns


class _Checked(NamedTuple):
    throws: list[Dice]  # what fell at each roll: its dice without those that were kept
    last: Hand


@lru_cache(50_000)
def _check(rolls: tuple[Dice, ...], rerolled: tuple[Dice, ...], rules: Rules) -> _Checked:
    """A turn's rolls, or a ValueError if they could not have happened."""
    if len(rerolled) != len(rolls) - 1:
        raise ValueError("A turn's rolls and re-rolls do not match")
    throws, kept = [], Counter[int]()
    try:
        for dice, move in zip(rolls, [*rerolled, STOP], strict=True):
            thrown = tuple(sorted((Counter(dice) - kept).elements()))
            if len(dice) != rules.dice or not 0 < len(thrown) == rules.dice - kept.total():
                raise ValueError("A roll does not follow from the one before it")
            check_faces(thrown, rules)
            throws.append(thrown)
            hand = judge(tuple(sorted(dice)), rules)
            kept = Counter(kept_dice(hand, move, rules))
    except MoveError as error:
        raise ValueError(f"A turn breaks the rules. {error}") from error
    return _Checked(throws, hand)


def _checked_turns(line: bytes, rules: Rules) -> list[tuple[Turn, _Checked]]:
    turns = [
        (turn, _check(turn.rolls, turn.rerolled, rules)) for turn in _DECODER.decode(line).turns
    ]
    if any(turn.points != checked.last.points for turn, checked in turns):
        raise ValueError("A turn's points disagree with its dice")
    return turns


def retrace(line: bytes, rules: Rules) -> tuple[list[Dice], list[str]]:
    """The dice thrown and the moves made in a recorded game."""
    throws: list[Dice] = []
    moves: list[Move] = []
    for turn, checked in _checked_turns(line, rules):
        throws += checked.throws
        moves += [*turn.rerolled, STOP] if checked.last.free else turn.rerolled
    return throws, [write_move(move) for move in moves]


def decisions(line: bytes, rules: Rules, players: int) -> Iterator[tuple[Position, Dice, Move]]:
    """Each roll of a sound record, with the move that followed it."""
    scores = [0] * players
    for played, turn in enumerate(_DECODER.decode(line).turns):
        position = Position(turn.player, played // players + 1, tuple(scores))
        for dice, move in zip(turn.rolls, [*turn.rerolled, STOP], strict=True):
            yield position, dice, move
        scores[turn.player] = score_after(scores[turn.player], turn.points, rules)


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
        faces: list[int] = []
        for turn, checked in _checked_turns(line, rules):
            if turn.player == seat:
                self._turns += 1
                self._best = max(self._best, turn.points)
                if checked.last.tupled_out:
                    self._tuple_outs += 1
                for thrown in checked.throws:
                    faces += thrown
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
