"""The kinds of mistake that cost a bot most against perfect play, over a run of games."""

from functools import lru_cache

import msgspec

from tuple_out_cli.games.tuple_out.coaching.advisor import Advisor
from tuple_out_cli.games.tuple_out.conditions import Dice
from tuple_out_cli.games.tuple_out.engine import Position
from tuple_out_cli.games.tuple_out.history import played_turns
from tuple_out_cli.games.tuple_out.rules import Hand, Move
from tuple_out_cli.games.tuple_out.wording import name_move

KINDS_LISTED = 5
_SEATS = 2


class Slip(msgspec.Struct):
    seat: int  # from 1
    round: int
    scores: tuple[int, ...]
    dice: Dice
    played: Move
    better: Move
    cost: float


class Habit(msgspec.Struct):
    kind: str
    count: int
    cost_per_game: float
    worst: Slip
    example: str


class _Tally(msgspec.Struct):
    worst: Slip
    count: int = 0
    cost: float = 0.0


class HabitAudit:
    def __init__(self, advisor: Advisor) -> None:
        self._advisor = advisor
        self._games = 0
        self._tallies: dict[str, _Tally] = {}
        self._judge = lru_cache(50_000)(self._find)

    def add(self, line: bytes, seat: int) -> None:
        """Look at the moves of one seat in a two-player game's record."""
        self._games += 1
        for played in played_turns(line, self._advisor.valuation.rules)[seat::_SEATS]:
            for hand, move in played.decisions:
                if found := self._judge(played.position, hand, move):
                    kind, slip = found
                    tally = self._tallies.setdefault(kind, _Tally(slip))
                    tally.count += 1
                    tally.cost += slip.cost
                    if slip.cost > tally.worst.cost:
                        tally.worst = slip

    def costliest(self) -> list[Habit]:
        ranked = sorted(self._tallies.items(), key=lambda item: -item[1].cost)[:KINDS_LISTED]
        return [
            Habit(kind, tally.count, tally.cost / self._games, tally.worst, _example(tally.worst))
            for kind, tally in ranked
        ]

    def _find(self, position: Position, hand: Hand, move: Move) -> tuple[str, Slip] | None:
        choices, dice = self._advisor.choices(position, hand), hand.dice
        played, best = next(choice for choice in choices if choice.move == move), choices[0]
        if not played.cost:
            return None
        seat, round_number, scores = position
        slip = Slip(seat + 1, round_number, scores, dice, move, best.move, played.cost)
        if best.expected_points < played.expected_points:
            return f"{_deed(move, best.move)}, ignoring the scores", slip
        return (
            f"{_deed(move, best.move)}, with {'no' if hand.free == dice else 'some'} dice fixed",
            slip,
        )


def _deed(move: Move, better: Move) -> str:
    if not move or not better:
        return "Re-rolls when it should stop" if move else "Stops when it should re-roll"
    if len(move) != len(better):
        return f"Re-rolls too {'many' if len(move) > len(better) else 'few'} dice"
    return "Re-rolls the wrong dice"


def _example(slip: Slip) -> str:
    dice, mine, theirs = " ".join(map(str, slip.dice)), slip.seat - 1, _SEATS - slip.seat
    return (
        f"holding {dice} with {slip.scores[mine]} against {slip.scores[theirs]}, "
        f"it chose to {name_move(slip.played)}; better to {name_move(slip.better)}"
    )
