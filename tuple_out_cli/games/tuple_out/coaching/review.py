"""A finished game, with what the dice did kept apart from what the players did."""

from collections.abc import Sequence

import msgspec

from tuple_out_cli.core.progress import Report, long_task
from tuple_out_cli.core.results import Published
from tuple_out_cli.games.tuple_out.bonuses import Dice
from tuple_out_cli.games.tuple_out.coaching.advisor import Advisor
from tuple_out_cli.games.tuple_out.coaching.reasons import Reasons
from tuple_out_cli.games.tuple_out.engine import Position, Rolled, Step, TurnEnded
from tuple_out_cli.games.tuple_out.rules import STOP, Hand, Move
from tuple_out_cli.games.tuple_out.solver.valuation import Unit


class Mistake(Published):
    unpublished = ("played_value", "better_value")

    name: str
    seat: int  # from 1
    round: int
    scores: tuple[int, ...]
    dice: Dice
    played: Move
    better: Move
    cost: float
    why: str
    played_value: float
    better_value: float


class PlayerReview(Published):
    unpublished = ("start",)

    name: str
    start: float
    start_chance: float | None
    luck: float = 0.0
    errors: float = 0.0
    others: float = 0.0  # the change over the other players' turns


class Review(msgspec.Struct):
    exact: bool
    unit: Unit  # of every figure
    players: list[PlayerReview]
    mistakes: list[Mistake]
    after_turns: list[list[float]]


def find_mistake(
    advisor: Advisor, position: Position, hand: Hand, move: Move, names: Sequence[str]
) -> Mistake | None:
    choices = advisor.choices(position, hand)
    played, best = next(choice for choice in choices if choice.move == move), choices[0]
    if not played.cost:
        return None
    return Mistake(
        names[position.seat],
        position.seat + 1,
        position.round,
        position.scores,
        hand.dice,
        move,
        best.move,
        played.cost,
        Reasons(advisor, position, hand, names).why(played),
        played.value,
        best.value,
    )


def review_game(advisor: Advisor, steps: Sequence[Step], names: Sequence[str]) -> Review:
    with long_task("Reviewing") as report:
        return _review(advisor, steps, names, report)


def _review(
    advisor: Advisor, steps: Sequence[Step], names: Sequence[str], report: Report
) -> Review:
    valuation = advisor.valuation
    standing = valuation.start(steps[0].before.scores)
    players = [
        PlayerReview(name, start, start if valuation.unit == "chance" else None)
        for name, start in zip(names, standing, strict=True)
    ]
    review = Review(valuation.exact, valuation.unit, players, [], [])
    # Alone in a race, a turn is counted as spent once it begins.
    spent = 1 if valuation.unit == "turns" else 0
    value = standing[0] + spent  # to the player whose turn it is, just before the next roll
    for done, step in enumerate(steps):
        report(done / len(steps))
        state, position = step.before, step.before.position
        if isinstance(rolled := step.events[0], Rolled):
            before, value = value, advisor.choices(position, rolled.hand)[0].value
            players[state.seat].luck += value - before
        elif mistake := find_mistake(advisor, position, state.hand, step.move or STOP, names):
            review.mistakes.append(mistake)
            players[state.seat].errors += mistake.cost
            value = mistake.played_value
        if isinstance(step.events[-1], TurnEnded):
            earlier, standing = (
                standing,
                valuation.standing(state.seat, state.round, step.after.scores),
            )
            for seat, player in enumerate(players):
                if seat != state.seat:
                    player.others += standing[seat] - earlier[seat]
            review.after_turns.append(standing)
            value = standing[step.after.seat] + spent
    return review
