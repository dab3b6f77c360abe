"""Moves judged in bulk, and the kinds of mistake that cost a player most over many games."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import msgspec

from tuple_out_cli.games.tuple_out.coaching.advisor import Advisor
from tuple_out_cli.games.tuple_out.conditions import Dice
from tuple_out_cli.games.tuple_out.engine import Position
from tuple_out_cli.games.tuple_out.history import PlayedTurn
from tuple_out_cli.games.tuple_out.rules import Hand, Move, stopping_wins
from tuple_out_cli.games.tuple_out.wording import name_move

KINDS_LISTED = 5
_REMEMBERED = 200_000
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


class Habit(msgspec.Struct):
    kind: str
    count: int
    cost_per_game: float
    worst: Slip
    example: str


class Judge:
    def __init__(self, advisor: Advisor) -> None:
        self.advisor = advisor
        self._faults: dict[object, Fault | None] = {}

    def faults(self, turns: Sequence[PlayedTurn]) -> list[list[Fault]]:
        """Each turn's mistakes. Give many turns at once."""
        found, known = [], self._faults
        if len(known) > _REMEMBERED:
            known.clear()
        self.advisor.plan_ahead([played.position for played in turns])
        for played in turns:
            position, faults = played.position, []
            for hand, move in played.decisions:
                if (key := (position, hand.dice, hand.roll, move)) not in known:
                    known[key] = self._judge(position, hand, move)
                if fault := known[key]:
                    faults.append(fault)
            found.append(faults)
        return found

    def _judge(self, position: Position, hand: Hand, move: Move) -> Fault | None:
        advisor = self.advisor
        if not (cost := advisor.cost(position, hand, move)):
            return None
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
            self._count(kind, _Tally(slip, 1, slip.cost))

    def merge(self, other: "HabitAudit") -> None:
        self.games += other.games
        for kind, tally in other.tallies.items():
            self._count(kind, tally)

    def _count(self, kind: str, more: _Tally) -> None:
        tally = self.tallies.setdefault(kind, _Tally(more.worst))
        tally.count += more.count
        tally.cost += more.cost
        if more.worst.cost > tally.worst.cost:
            tally.worst = more.worst

    def costliest(self) -> list[Habit]:
        ranked = sorted(self.tallies.items(), key=lambda item: -item[1].cost)[:KINDS_LISTED]
        return [
            Habit(kind, tally.count, tally.cost / self.games, tally.worst, _example(tally.worst))
            for kind, tally in ranked
        ]


def _example(slip: Slip) -> str:
    dice, mine, theirs = " ".join(map(str, slip.dice)), slip.seat - 1, 2 - slip.seat
    return (
        f"holding {dice} with {slip.scores[mine]} against {slip.scores[theirs]}, "
        f"it chose to {name_move(slip.played)}; better to {name_move(slip.better)}"
    )
