"""This reads the roll and the position that somebody wants advice on."""

from collections.abc import Sequence

from tuple_out_cli.core.errors import MoveError, UsageError
from tuple_out_cli.core.players import MAX_SEATS
from tuple_out_cli.core.text import quote
from tuple_out_cli.games.tuple_out.flow import Position
from tuple_out_cli.games.tuple_out.notation import read_dice
from tuple_out_cli.games.tuple_out.preset import MAX_TURNS
from tuple_out_cli.games.tuple_out.rules import MAX_POINTS, Hand, Rules, may_be_past_target
from tuple_out_cli.games.tuple_out.scoring import can_finish_from, judge_roll


def read_roll(text: str, rules: Rules, rolls_made: int) -> Hand:
    """Read the roll that somebody wants advice on."""
    _check_count("The rolls made", rolls_made, rules.max_rolls)
    try:
        return judge_roll(read_dice(text, rules.dice, rules), rules, rolls_made)
    except MoveError as error:
        raise UsageError(f"Cannot advise on {quote(text)}. {error}") from error


def read_position(
    rules: Rules,
    scores: Sequence[int] | None,
    seat: int,
    round_number: int,
    is_extra: bool = False,
    missing: Sequence[int] = (),
) -> Position:
    """Give the position, if the game could still be going. Here, seats are counted from 1."""
    _check_count("The round", round_number, rules.turns)
    for is_given, key in ((is_extra, "extra_turn"), (missing, "miss_turn")):
        if is_given and key not in rules.effects:
            raise UsageError(f"No game has such a turn, since no bonus of these rules has {key}.")
    if scores is None and seat >= 1:
        from tuple_out_cli.games.tuple_out.solver.turn_graph import turn_graph
        from tuple_out_cli.games.tuple_out.solver.turn_solver import halfway_score

        return Position(0, round_number, (halfway_score(turn_graph(rules), rules),))
    scores = scores or (0,)
    if len(scores) > MAX_SEATS:
        raise UsageError(f"{len(scores)} scores are too many: a table seats at most {MAX_SEATS}.")
    if not 1 <= seat <= len(scores):
        raise UsageError(f"The seat must be from 1 to the number of scores, not {seat}.")
    for number, score in enumerate(scores, 1):
        _check_score(score, rules)
        may_be_at_target = may_be_past_target(number - 1, seat - 1, rules)
        if is_extra and number == seat:
            may_be_at_target = not rules.is_race
        if rules.target and score >= rules.target and not may_be_at_target:
            raise UsageError(
                f"With {score:,} points player {number} has reached the target of "
                f"{rules.target:,}, so the game is already over. Give the scores from before this "
                "turn."
            )
    for number in missing:
        _check_count("A seat that is to miss a turn", number, len(scores))
        if number == seat and not is_extra:
            raise UsageError(f"Player {seat} holds the dice, and so is not missing this turn.")
    bits = sum(2 ** (number - 1) for number in set(missing))
    return Position(seat - 1, round_number, tuple(scores), None, is_extra, bits)


def _check_count(what: str, count: int, most: int | None) -> None:
    if most is None:
        if count < 1:
            raise UsageError(f"{what} must be 1 or more, not {count}.")
    elif not 1 <= count <= most:
        raise UsageError(f"{what} must be from 1 to {most}, not {count}.")


def _check_score(score: int, rules: Rules) -> None:
    if not 0 <= score <= MAX_POINTS * MAX_TURNS:
        raise UsageError(f"No game has a score of {score:,}.")
    if not rules.exact_finish:
        return
    if score > (rules.target or 0):
        raise UsageError(f"No score passes an exact target, and {score:,} does.")
    can_fall = any(bonus.penalty for bonus in rules.bonus)
    if not (can_finish_from(score, rules) or can_fall):
        raise UsageError(
            f"No game has a score of {score:,}: no turns could fill the gap that it leaves."
        )


def seat_names(scores: Sequence[int] | None) -> list[str]:
    """Name the players of a position in which only the scores are given."""
    if scores is None:
        return []
    return [f"Player {seat + 1}" for seat in range(len(scores))]
