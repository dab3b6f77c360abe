"""Moves judged in bulk, and the kinds of mistake that cost a player most over many games."""

from collections.abc import Iterable, Sequence
from itertools import chain, islice
from typing import NamedTuple

import msgspec

from tuple_out_cli.core.standings import rounded
from tuple_out_cli.games.tuple_out.bonuses import Dice
from tuple_out_cli.games.tuple_out.coaching.advisor import Advisor
from tuple_out_cli.games.tuple_out.engine import Position
from tuple_out_cli.games.tuple_out.record import PlayedTurn
from tuple_out_cli.games.tuple_out.rules import Hand, Move, stopping_wins
from tuple_out_cli.games.tuple_out.solver.turn_solver import TIE
from tuple_out_cli.games.tuple_out.wording import name_move

KINDS_LISTED = 5
# A deed as it is said of a bot, and as it is said to a person.
_WIN_REFUSED = ("Re-rolls when stopping wins the game", "Rolling on when stopping would win")
_PUSHED = ("Re-rolls when it should stop", "Rolling on when it is time to stop")
_STOPPED = ("Stops when it should re-roll", "Stopping too soon")
_TOO_MANY = ("Re-rolls too many dice", "Re-rolling too many dice")
_TOO_FEW = ("Re-rolls too few dice", "Re-rolling too few dice")
_WRONG_DICE = ("Re-rolls the wrong dice", "Re-rolling the wrong dice")
_SCORES = (", ignoring the scores", ", for the score at the time")
_FREE = (", with no dice fixed", ", with every die free")
_FIXED = (", with some dice fixed", ", with dice fixed")


class Slip(msgspec.Struct):
    seat: int  # from 1
    round: int
    scores: tuple[int, ...]
    dice: Dice
    played: Move
    better: Move
    cost: float


class Fault(NamedTuple):
    kind: str
    plain_kind: str
    slip: Slip


def given_away(faults: Iterable[Fault]) -> float:
    return sum([fault.slip.cost for fault in faults])


class Habit(msgspec.Struct):
    kind: str
    count: int
    cost_per_game: float
    worst: Slip
    example: str


class Judge:
    def __init__(self, advisor: Advisor) -> None:
        self.advisor = advisor

    def faults(self, turns: Sequence[PlayedTurn]) -> list[list[Fault]]:
        """Each turn's mistakes. Many turns at once are judged faster than one by one."""
        positions = [played.position for played in turns]
        self.advisor.plan_ahead(positions)
        found = []
        for played, position in zip(turns, positions, strict=True):
            decisions = played.decisions
            judged = zip(decisions, self.advisor.costs(position, decisions), strict=True)
            found.append([self._fault(position, *made, cost) for made, cost in judged if cost])
        return found

    def by_seat(
        self, games: Sequence[Sequence[PlayedTurn]]
    ) -> list[tuple[list[Fault], list[Fault]]]:
        """The mistakes of each of two players, game by game."""
        faults, found = iter(self.faults([played for turns in games for played in turns])), []
        for turns in games:
            own = list(islice(faults, len(turns)))
            found.append(([*chain(*own[::2])], [*chain(*own[1::2])]))
        return found

    def _fault(self, position: Position, hand: Hand, move: Move, cost: float) -> Fault:
        advisor = self.advisor
        best, rules = advisor.best_move(position, hand), advisor.valuation.rules
        seat, round_number, scores = position
        slip = Slip(seat + 1, round_number, scores, hand.dice, move, best, cost)
        if not best and stopping_wins(scores, seat, round_number, hand, rules):
            return Fault(*_WIN_REFUSED, slip)
        if not move or not best:
            deed = _PUSHED if move else _STOPPED
        else:
            deed = (
                _TOO_MANY
                if len(move) > len(best)
                else _TOO_FEW
                if len(move) < len(best)
                else _WRONG_DICE
            )
        if advisor.expected_points(position, hand, best) < advisor.expected_points(
            position, hand, move
        ):
            when = _SCORES
        else:
            when = _FREE if hand.free == hand.dice else _FIXED
        return Fault(deed[0] + when[0], deed[1] + when[1], slip)


class _Tally(msgspec.Struct):
    worst: Slip
    count: int = 0
    cost: float = 0.0


class HabitAudit(msgspec.Struct):
    """One bot's mistakes so far."""

    games: int = 0
    tallies: dict[str, _Tally] = {}

    def add(self, faults: Iterable[Fault]) -> None:
        """Count one game."""
        self.games += 1
        for kind, _, slip in faults:
            self._count(kind, slip, 1, slip.cost)

    def merge(self, other: "HabitAudit") -> None:
        self.games += other.games
        for kind, tally in other.tallies.items():
            self._count(kind, tally.worst, tally.count, tally.cost)

    def _count(self, kind: str, worst: Slip, count: int, cost: float) -> None:
        if (tally := self.tallies.get(kind)) is None:
            tally = self.tallies[kind] = _Tally(worst)
        tally.count += count
        tally.cost += cost
        if worst.cost > tally.worst.cost + TIE:
            tally.worst = worst

    @property
    def per_game(self) -> float:
        return rounded(sum(tally.cost for tally in self.tallies.values()) / self.games)

    def costliest(self) -> list[Habit]:
        ranked = sorted(self.tallies.items(), key=lambda item: -rounded(item[1].cost))[
            :KINDS_LISTED
        ]
        return [
            Habit(
                kind,
                tally.count,
                rounded(tally.cost / self.games),
                msgspec.structs.replace(tally.worst, cost=rounded(tally.worst.cost)),
                _example(tally.worst),
            )
            for kind, tally in ranked
        ]


def _example(slip: Slip) -> str:
    dice, mine, theirs = " ".join(map(str, slip.dice)), slip.seat - 1, 2 - slip.seat
    return (
        f"holding {dice} with {slip.scores[mine]} against {slip.scores[theirs]}, "
        f"it chose to {name_move(slip.played)}; better to {name_move(slip.better)}"
    )
