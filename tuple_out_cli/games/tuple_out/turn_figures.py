"""These are the statistics of one player's turns, which `stats --player` adds to their results."""

from collections import Counter, defaultdict
from itertools import chain

import msgspec

from tuple_out_cli.core.game import FigureCounts, Figures
from tuple_out_cli.games.tuple_out.record import PlayedTurn, turns_from_record
from tuple_out_cli.games.tuple_out.rules import MAX_POINTS, Rules, merit, spaced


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


# Bests must be above 0 to be joined, so a turn is kept as its merit plus this.
_MERIT_OFFSET = MAX_POINTS + 1


class TurnFigures(Figures[Rules]):
    """This gathers one player's best turn and tuple outs, and the faces that they rolled.

    Among the sums, "face 6" counts the 6s, and "die 1 2 3" counts the throws of such a die.
    As with scores, games where the lowest wins give the best turn only if there are no others.
    """

    def __init__(self) -> None:
        super().__init__()
        # Games in a row mostly have the same rules, so their turns are counted together.
        self._rules: Rules | None = None
        self._games: list[list[PlayedTurn]] = []

    def add(self, line: bytes, seat: int, rules: Rules) -> None:
        if rules is not self._rules:
            self._count_games()
            self._rules = rules
        turns = turns_from_record(line, rules)
        self._games.append([turn for turn in turns if turn.position.seat == seat])

    def counts(self) -> FigureCounts:
        self._count_games()
        return super().counts()

    def _count_games(self) -> None:
        rules = self._rules
        if rules is None or not self._games:
            return
        turns = list(chain.from_iterable(self._games))
        throws = chain.from_iterable([turn.rolls.throws for turn in turns])
        faces = Counter(chain.from_iterable(throws))
        for face, times in faces.items():
            self.sums[f"face {face}"] += times
        if faces:
            self.sums[f"die {spaced(rules.faces)}"] += faces.total()
        self.sums["turns"] += len(turns)
        self.sums["tuple outs"] += sum([turn.rolls.hands[-1].tupled_out for turn in turns])
        kind = "lowest" if rules.lowest_wins else "highest"
        self.sums[f"{kind} games"] += len(self._games)
        for added in {turn.after.added for turn in turns}:
            self.bests[kind] = max(self.bests[kind], merit(added, rules) + _MERIT_OFFSET)
        self._games = []

    def result(self) -> TurnStatistics:
        sums = Counter(self.counts().sums)
        turns = sums["turns"]
        statistics = TurnStatistics(turns, None, sums["tuple outs"], None, _face_counts(sums))
        kind = "highest" if sums["highest games"] else "lowest"
        if self.bests[kind]:
            statistics.best_turn = abs(self.bests[kind] - _MERIT_OFFSET)
        if turns:
            statistics.tuple_out_rate = statistics.tuple_outs / turns
        return statistics


def _face_counts(sums: Counter[str]) -> list[FaceCount]:
    """Set how often each face was rolled beside what fair dice would give."""
    expected: defaultdict[int, float] = defaultdict(float)
    for key, throws in sums.items():
        kind, *faces = key.split()
        if kind == "die":
            for face in faces:
                expected[int(face)] += throws / len(faces)
    return [FaceCount(face, sums[f"face {face}"], expected[face]) for face in sorted(expected)]
