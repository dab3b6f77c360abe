"""A game's turns as its record keeps them, and the figures that statistics draw from them."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from typing import Annotated, NamedTuple

import msgspec
from msgspec import UNSET, UnsetType

from tuple_out_cli.core.errors import MoveError
from tuple_out_cli.core.game import Figures
from tuple_out_cli.games.tuple_out.dice import check_faces
from tuple_out_cli.games.tuple_out.engine import Event, Position, Rerolled, Rolled, Step, TurnEnded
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
    turn_effect,
)


class Turn(msgspec.Struct, gc=False):
    player: int
    rolls: Annotated[tuple[Dice, ...], msgspec.Meta(min_length=1)]
    rerolled: tuple[Dice, ...]
    points: Annotated[int, msgspec.Meta(ge=0, le=MAX_POINTS)]
    penalty: int | UnsetType = UNSET


class _Seat(msgspec.Struct, gc=False):
    head_start: int = 0


class _History(msgspec.Struct):
    turns: list[Turn]
    players: list[_Seat]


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
            taken = UNSET if event.taken is None else event.taken
            turns.append(Turn(event.seat, tuple(rolls), tuple(rerolled), event.added, taken))
            rolls, rerolled = [], []
    return turns


def score_history(steps: Sequence[Step]) -> list[tuple[int, ...]]:
    """Everybody's scores at the start, and after each turn."""
    ends = (step.after.scores for step in steps if isinstance(step.events[-1], TurnEnded))
    return [steps[0].before.scores, *ends]


class _Checked(NamedTuple):
    throws: list[Dice]  # what fell at each roll: its dice without those that were kept
    hands: list[Hand]


@lru_cache(50_000)
def _check(rolls: tuple[Dice, ...], rerolled: tuple[Dice, ...], rules: Rules) -> _Checked:
    """A turn's rolls, or a ValueError if they could not have happened."""
    if len(rerolled) != len(rolls) - 1:
        raise ValueError("A turn's rolls and re-rolls do not match")
    throws: list[Dice] = []
    hands: list[Hand] = []
    kept = Counter[int]()
    try:
        for dice, move in zip(rolls, [*rerolled, STOP], strict=True):
            thrown = tuple(sorted((Counter(dice) - kept).elements()))
            if len(dice) != rules.dice or not 0 < len(thrown) == rules.dice - kept.total():
                raise ValueError("A roll does not follow from the one before it")
            check_faces(thrown, rules)
            throws.append(thrown)
            hands.append(judge(tuple(sorted(dice)), rules, len(throws)))
            kept = Counter(kept_dice(hands[-1], move, rules))
    except MoveError as error:
        raise ValueError(f"A turn breaks the rules. {error}") from error
    return _Checked(throws, hands)


class PlayedTurn(NamedTuple):
    position: Position
    turn: Turn
    throws: list[Dice]
    hands: list[Hand]

    @property
    def decisions(self) -> list[tuple[Hand, Move]]:
        """Each roll that offered a choice, with the move that followed it."""
        made = zip(self.hands, [*self.turn.rerolled, STOP], strict=True)
        return [(hand, move) for hand, move in made if hand.free]


def played_turns(line: bytes, rules: Rules) -> list[PlayedTurn]:
    """A record's turns, or a ValueError if they could not have happened."""
    history, played = _DECODER.decode(line), []
    scores = [seat.head_start for seat in history.players]
    for earlier, turn in enumerate(history.turns):
        rounds, seat = divmod(earlier, len(scores))
        if turn.player != seat:
            raise ValueError("Its turns are out of order")
        throws, hands = _check(turn.rolls, turn.rerolled, rules)
        taken, added = turn_effect(scores[seat], hands[-1].points, hands[-1].penalty, rules)
        if (turn.penalty or 0, turn.points) != (taken, added):
            raise ValueError("A turn's points disagree with its dice")
        played.append(PlayedTurn(Position(seat, rounds + 1, tuple(scores)), turn, throws, hands))
        scores[seat] += added - taken
    return played


def retrace(line: bytes, rules: Rules) -> tuple[list[Dice], list[str]]:
    """The dice thrown and the moves made in a recorded game."""
    turns = played_turns(line, rules)
    moves = [write_move(move) for played in turns for _, move in played.decisions]
    return [thrown for played in turns for thrown in played.throws], moves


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
        for _, turn, throws, hands in played_turns(line, rules):
            if turn.player == seat:
                self._turns += 1
                self._best = max(self._best, turn.points)
                if hands[-1].tupled_out:
                    self._tuple_outs += 1
                for thrown in throws:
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
