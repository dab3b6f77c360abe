"""A finished game, with what the dice did kept apart from what the players did."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from tuple_out_cli.core.game import Json
from tuple_out_cli.core.match import CHANCE, Step
from tuple_out_cli.games.tuple_out.advisor import Advisor, Choice
from tuple_out_cli.games.tuple_out.engine import Position, TurnEnded
from tuple_out_cli.games.tuple_out.reasons import Reasons
from tuple_out_cli.games.tuple_out.rules import Dice, Move


class Mistake(NamedTuple):
    position: Position
    dice: Dice
    played: Choice
    better: Choice
    why: str

    def as_json(self) -> Json:
        return {
            "seat": self.position.seat + 1,
            "round": self.position.round,
            "scores": list(self.position.scores),
            "dice": list(self.dice),
            "played": list(self.played.move),
            "better": list(self.better.move),
            "cost": self.played.cost,
        }


@dataclass
class Review:
    """Every figure is in the unit of the advisor's outlook, with one entry for each player."""

    start: list[float]
    luck: list[float]
    errors: list[float]
    mistakes: list[Mistake] = field(default_factory=list)
    after_turns: list[list[float]] = field(default_factory=list)


def find_mistake(
    advisor: Advisor, position: Position, dice: Dice, move: Move, names: Sequence[str]
) -> Mistake | None:
    choices = advisor.choices(position, dice)
    played = next(choice for choice in choices if choice.move == move)
    if not played.cost:
        return None
    why = Reasons(advisor, position, dice, names).why(played)
    return Mistake(position, dice, played, choices[0], why)


def review_game(advisor: Advisor, steps: Sequence[Step], names: Sequence[str]) -> Review:
    seats = range(len(names))

    def standing(seat: int, round_number: int, scores: Sequence[int]) -> list[float]:
        return [float(advisor.outlook.after_turn(seat, round_number, scores, who)) for who in seats]

    nobody = [0] * len(names)
    review = Review(standing(seats[-1], 0, nobody), [0.0] * len(names), [0.0] * len(names))
    value: float | None = None  # to the player whose turn it is, just before the next roll
    for step in steps:
        state, position = step.before, step.before.position
        if state.actor == CHANCE:
            before = advisor.turn_value(position) if value is None else value
            value = advisor.choices(position, step.events[0].hand.dice)[0].value
            review.luck[state.seat] += value - before
        elif mistake := find_mistake(advisor, position, state.hand.dice, step.act, names):
            review.mistakes.append(mistake)
            review.errors[state.seat] += mistake.played.cost
            value = mistake.played.value
        if isinstance(step.events[-1], TurnEnded):
            review.after_turns.append(standing(state.seat, state.round, step.after.scores))
            value = None
    return review
