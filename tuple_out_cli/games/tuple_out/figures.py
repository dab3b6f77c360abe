"""The figures that statistics draw from a player's turns."""

from collections import Counter, defaultdict

import msgspec

from tuple_out_cli.core.game import FigureCounts, Figures
from tuple_out_cli.games.tuple_out.history import played_turns
from tuple_out_cli.games.tuple_out.rules import Dice, Rules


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
