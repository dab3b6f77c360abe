"""A game's turns as its record keeps them, and the figures that statistics draw from them."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import repeat
from typing import Annotated

import msgspec
from msgspec import UNSET, UnsetType

from tuple_out_cli.core.errors import MoveError
from tuple_out_cli.core.game import FigureCounts, Figures
from tuple_out_cli.core.match import MAX_MOVES
from tuple_out_cli.games.tuple_out.dice import check_faces
from tuple_out_cli.games.tuple_out.engine import Event, Position, Rerolled, Rolled, Step, TurnEnded
from tuple_out_cli.games.tuple_out.notation import write_move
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


_Roll = Callable[[Dice, Move, Dice, int], tuple[Dice, Hand]]


@lru_cache(16)
def _roll_checker(rules: Rules) -> _Roll:
    @lru_cache(20_000)
    def check(earlier: Dice, move: Move, dice: Dice, roll: int) -> tuple[Dice, Hand]:
        """What was thrown and the hand that it made, or a ValueError if that could not be."""
        try:
            kept = (
                kept_dice(judge(tuple(sorted(earlier)), rules, roll - 1), move, rules)
                if earlier
                else ()
            )
            thrown = tuple(sorted((Counter(dice) - Counter(kept)).elements()))
            if len(dice) != rules.dice or not 0 < len(thrown) == rules.dice - len(kept):
                raise ValueError("A roll does not follow from the one before it")
            check_faces(thrown, rules)
        except MoveError as error:
            raise ValueError(f"A turn breaks the rules. {error}") from error
        return thrown, judge(tuple(sorted(dice)), rules, roll)

    return check


class PlayedTurn(msgspec.Struct, gc=False):
    round: int
    scores: tuple[int, ...]  # as it began
    turn: Turn
    throws: tuple[Dice, ...]  # what fell at each roll: its dice without those that were kept
    hands: tuple[Hand, ...]

    @property
    def position(self) -> Position:
        return Position(self.turn.player, self.round, self.scores)

    @property
    def decisions(self) -> list[tuple[Hand, Move]]:
        """Each roll that offered a choice, with the move that followed it."""
        made = zip(self.hands, (*self.turn.rerolled, STOP), strict=False)
        return [(hand, move) for hand, move in made if hand.free]


def played_turns(line: bytes, rules: Rules) -> list[PlayedTurn]:
    """A record's turns, or a ValueError if they could not have happened."""
    history, check, played = _DECODER.decode(line), _roll_checker(rules), []
    scores = [seat.head_start for seat in history.players]
    numbers = range(1, MAX_MOVES) if rules.max_rolls else repeat(1)
    for earlier, turn in enumerate(history.turns):
        rounds, seat = divmod(earlier, len(scores))
        rolls = turn.rolls
        if turn.player != seat or len(turn.rerolled) != len(rolls) - 1:
            raise ValueError("A turn is out of order, or its rolls and re-rolls do not match")
        throws, hands = zip(*map(check, ((), *rolls), (STOP, *turn.rerolled), rolls, numbers))  # noqa: B905
        taken, added = turn_effect(scores[seat], hands[-1].points, hands[-1].penalty, rules)
        if turn.points != added or (turn.penalty or 0) != taken:
            raise ValueError("A turn's points disagree with its dice")
        played.append(PlayedTurn(rounds + 1, tuple(scores), turn, throws, hands))
        scores[seat] += added - taken
    return played


def turns_in(events: Sequence[Event], starts: Sequence[int]) -> list[PlayedTurn]:
    """The same from a game's own events. A turn that was broken off has only its moves made."""
    scores, played = list(starts), list[PlayedTurn]()
    rolled: list[Rolled] = []
    moves: list[Move] = []

    def close(seat: int, added: int) -> None:
        hands = tuple([each.hand for each in rolled])
        turn = Turn(seat, tuple([hand.dice for hand in hands]), tuple(moves), added)
        throws = tuple([each.thrown for each in rolled])
        played.append(
            PlayedTurn(len(played) // len(scores) + 1, tuple(scores), turn, throws, hands)
        )
        del rolled[:], moves[:]

    for event in events:
        if isinstance(event, Rolled):
            rolled.append(event)
        elif isinstance(event, Rerolled):
            moves.append(event.dice)
        else:
            close(event.seat, event.added)
            scores[event.seat] += event.added - (event.taken or 0)
    if rolled:
        seat = rolled[0].seat
        del rolled[len(moves) :]
        close(seat, 0)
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
        super().__init__()
        self._throws: defaultdict[Dice, Counter[Dice]] = defaultdict(Counter)  # by the die

    def add(self, line: bytes, seat: int, rules: Rules) -> None:
        own = [played for played in played_turns(line, rules) if played.turn.player == seat]
        self._throws[rules.faces].update([thrown for played in own for thrown in played.throws])
        self.sums["turns"] += len(own)
        self.sums["tuple outs"] += sum([played.hands[-1].tupled_out for played in own])
        self.bests["turn"] = max([self.bests["turn"], *[played.turn.points for played in own]])

    def counts(self) -> FigureCounts:
        while self._throws:
            die, throws = self._throws.popitem()
            for thrown, times in throws.items():
                self.sums[f"die {' '.join(map(str, die))}"] += times * len(thrown)
                for face in thrown:
                    self.sums[f"face {face}"] += times
        return super().counts()

    def result(self) -> TurnStatistics:
        sums = Counter(self.counts().sums)
        expected: defaultdict[int, float] = defaultdict(float)
        for kind, *die in map(str.split, sums):
            for face in die if kind == "die" else ():
                expected[int(face)] += sums[" ".join([kind, *die])] / len(die)
        turns, outs = sums["turns"], sums["tuple outs"]
        return TurnStatistics(
            turns,
            self.bests["turn"] if turns else None,
            outs,
            outs / turns if turns else None,
            [FaceCount(face, sums[f"face {face}"], expected[face]) for face in sorted(expected)],
        )
