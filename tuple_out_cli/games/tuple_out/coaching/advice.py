"""Advice on a roll lists every move with its figures, and the reason for the best."""

from collections.abc import Sequence

import msgspec
from msgspec import UNSET, UnsetType

from tuple_out_cli.games.tuple_out.coaching.advisor import Advisor, Choice
from tuple_out_cli.games.tuple_out.coaching.reasons import Reasons
from tuple_out_cli.games.tuple_out.flow import Position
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
    moves: list[MoveAdvice]  # The best comes first.
    why: str


def valued_choices(advisor: Advisor, position: Position, hand: Hand) -> list[Choice]:
    """List the moves that have true figures. Giving up a win has none in points or in turns."""
    choices = advisor.choices(position, hand)
    if hand.wins and advisor.valuation.unit != "chance":
        return choices[:1]
    return choices


def advice(advisor: Advisor, position: Position, hand: Hand, names: Sequence[str]) -> Advice:
    """Advise on a roll. `names` are the players' in order of play, or none without scores."""
    unit = advisor.valuation.unit
    moves = []
    for choice in valued_choices(advisor, position, hand):
        move = MoveAdvice(choice.move, choice.expected_points, choice.tuple_out_chance, None)
        if unit == "chance":
            move.win_chance = choice.value
        elif unit == "turns":
            move.turns_left = abs(choice.value)
        elif len(names) == 1:
            move.final_score = abs(choice.value)
        moves.append(move)
    return Advice(advisor.valuation.exact, moves, Reasons(advisor, position, hand, names).why())
