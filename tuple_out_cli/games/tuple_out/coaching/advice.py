"""Every move for a roll, with its figures, and the reason for the best."""

from collections.abc import Sequence

import msgspec
from msgspec import UNSET, UnsetType

from tuple_out_cli.games.tuple_out.coaching.advisor import Advisor
from tuple_out_cli.games.tuple_out.coaching.reasons import Reasons
from tuple_out_cli.games.tuple_out.engine import Position
from tuple_out_cli.games.tuple_out.rules import Hand, Move


class MoveAdvice(msgspec.Struct):
    reroll: Move
    expected_points: float
    tuple_out_chance: float
    win_chance: float | None
    turns_left: float | UnsetType = UNSET
    final_score: float | UnsetType = UNSET


class Advice(msgspec.Struct):
    exact: bool
    moves: list[MoveAdvice]  # best first
    why: str


def advice(advisor: Advisor, position: Position, hand: Hand, names: Sequence[str]) -> Advice:
    unit, moves = advisor.valuation.unit, []
    for choice in advisor.choices(position, hand):
        chance = choice.value if unit == "chance" else None
        move = MoveAdvice(choice.move, choice.expected_points, choice.tuple_out_chance, chance)
        if unit == "turns":
            move.turns_left = abs(choice.value)
        elif len(names) == 1:
            move.final_score = choice.value
        moves.append(move)
    return Advice(advisor.valuation.exact, moves, Reasons(advisor, position, hand, names).why())
