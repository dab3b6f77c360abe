"""A review follows one finished game step by step, and keeps its luck apart from its mistakes."""

from collections.abc import Sequence

from msgspec import UNSET, UnsetType

from tuple_out_cli.core.progress import long_task
from tuple_out_cli.core.results import Published
from tuple_out_cli.games.tuple_out.coaching.advisor import Advisor
from tuple_out_cli.games.tuple_out.coaching.reasons import Reasons
from tuple_out_cli.games.tuple_out.engine import Rolled, Step, TurnEnded
from tuple_out_cli.games.tuple_out.flow import Position
from tuple_out_cli.games.tuple_out.rules import STOP, Dice, Hand, Move, merit
from tuple_out_cli.games.tuple_out.solver.valuation import Unit


class Mistake(Published):
    """A mistake is a move that was not the best, with the reason why."""

    unpublished = ("played_value", "better_value")

    name: str
    seat: int  # Here, seats are counted from 1.
    round: int
    scores: tuple[int, ...]
    dice: Dice
    played: Move
    better: Move
    cost: float
    why: str
    played_value: float
    better_value: float
    play_off: int | UnsetType  # This is the round of the play-off, in one.


class PlayerReview(Published):
    """A player's result is exactly `start + luck - errors + others`."""

    unpublished = ("start",)

    name: str
    start: float
    start_chance: float | None
    luck: float = 0.0
    errors: float = 0.0
    others: float = 0.0  # This is the change over the other players' turns.


class Review(Published):
    unpublished = ("turns",)

    exact: bool
    unit: Unit  # Every figure is in this unit.
    players: list[PlayerReview]
    mistakes: list[Mistake]
    after_turns: list[list[float]]  # This says how each player stood after each turn.
    turns: list[Position]  # Each of those turns began here.


def find_mistake(
    advisor: Advisor, position: Position, hand: Hand, move: Move, names: Sequence[str]
) -> Mistake | None:
    """Describe the move as a mistake, unless it is as good as the best."""
    choices = advisor.choices(position, hand)
    best = choices[0]
    played = next(choice for choice in choices if choice.move == move)
    if not played.cost:
        return None
    return Mistake(
        name=names[position.seat],
        seat=position.seat + 1,
        round=position.round,
        scores=position.scores,
        dice=hand.dice,
        played=move,
        better=best.move,
        cost=played.cost,
        why=Reasons(advisor, position, hand, names).why(played),
        played_value=played.value,
        better_value=best.value,
        play_off=position.play_off_round or UNSET,
    )


def review_game(advisor: Advisor, steps: Sequence[Step], names: Sequence[str]) -> Review:
    """Put each change in a player's prospects down to a roll, a move or somebody else's turn."""
    with long_task("Reviewing") as report:
        reviewer = _Reviewer(advisor, names, steps[0].before.scores)
        for done, step in enumerate(steps):
            report(done / len(steps))
            reviewer.follow(step)
        return reviewer.review


class _Reviewer:
    """This builds a review, and knows how everybody stands at the step that it has come to."""

    def __init__(self, advisor: Advisor, names: Sequence[str], starts: Sequence[int]) -> None:
        valuation = advisor.valuation
        self._advisor = advisor
        self._names = names
        self._standing = valuation.start(starts)
        players = []
        for name, start in zip(names, self._standing, strict=True):
            chance = start if valuation.unit == "chance" else None
            players.append(PlayerReview(name, start, chance))
        self.review = Review(valuation.exact, valuation.unit, players, [], [], [])
        self._value = self._value_as_turn_begins(0)  # This is the mover's, before the next roll.

    def follow(self, step: Step) -> None:
        state = step.before
        player = self.review.players[state.seat]
        event = step.events[0]
        if isinstance(event, Rolled):
            value = self._advisor.choices(state.position, event.hand)[0].value
            player.luck += value - self._value
            self._value = value
        else:
            move = step.move or STOP
            mistake = find_mistake(self._advisor, state.position, state.hand, move, self._names)
            if mistake:
                self.review.mistakes.append(mistake)
                player.errors += mistake.cost
                self._value = mistake.played_value
        ended = step.events[-1]
        if isinstance(ended, TurnEnded):
            self._end_turn(step, ended.hand)

    def _end_turn(self, step: Step, hand: Hand) -> None:
        mover = step.before.seat
        standing = self._advisor.standing_after(step.before.position, hand)
        for seat, player in enumerate(self.review.players):
            if seat != mover:
                player.others += standing[seat] - self._standing[seat]
        self.review.turns.append(step.before.position)
        if self.review.unit == "points":  # A score to expect is given as it is, good or bad.
            self.review.after_turns.append([abs(value) for value in standing])
        else:
            self.review.after_turns.append(standing)
        self._standing = standing
        self._value = self._value_as_turn_begins(step.after.seat)

    def _value_as_turn_begins(self, seat: int) -> float:
        # For somebody alone in a race, a turn is counted as spent once it begins.
        if self.review.unit == "turns":
            return float(self._standing[seat] + merit(1, self._advisor.valuation.rules))
        return self._standing[seat]
