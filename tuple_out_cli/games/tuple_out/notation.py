"""What people type: moves, dice and positions."""

import re
import unicodedata
from collections.abc import Sequence

from tuple_out_cli.core.errors import MoveError, UnreadableMoveError, UsageError
from tuple_out_cli.core.players import MAX_SEATS
from tuple_out_cli.core.text import quote
from tuple_out_cli.games.tuple_out.dice import read_dice, read_numbers
from tuple_out_cli.games.tuple_out.engine import Position
from tuple_out_cli.games.tuple_out.preset import MAX_TURNS
from tuple_out_cli.games.tuple_out.rules import (
    MAX_POINTS,
    STOP,
    Hand,
    Move,
    Rules,
    can_finish_from,
    judge,
    kept_dice,
)

_REROLL = re.compile(r"(?:re-?roll|roll|r)(?![a-z])\s*")


def read_move(text: str, hand: Hand, rules: Rules) -> Move:
    """The legal move that the text means."""
    typed = unicodedata.normalize("NFKC", text).strip().lower()
    if typed in ("s", "stop"):
        return STOP
    if _REROLL.fullmatch(typed):
        return hand.free
    verb = _REROLL.match(typed)
    values = read_numbers(typed[verb.end() :] if verb else typed, rules.faces)
    if values is None:
        problem = f"{quote(text.strip())} is not a move" if typed else "Nothing was typed"
        raise UnreadableMoveError(f"{problem}. Type s to stop, r to re-roll, or ? for help.")
    move = tuple(sorted(values))
    kept_dice(hand, move, rules)
    return move


def write_move(move: Move) -> str:
    return " ".join(["r", *map(str, move)]) if move else "s"


def read_roll(text: str, rules: Rules, rolls_made: int) -> Hand:
    if not 1 <= rolls_made <= (rules.max_rolls or rolls_made):
        limit = f"from 1 to {rules.max_rolls}" if rules.max_rolls else "1 or more"
        raise UsageError(f"The rolls made must be {limit}, not {rolls_made}.")
    try:
        return judge(read_dice(text, rules.dice, rules), rules, rolls_made)
    except MoveError as error:
        raise UsageError(f"Cannot advise on {quote(text)}. {error}") from error


def seat_names(scores: Sequence[int] | None) -> list[str]:
    return [f"Player {number}" for number, _ in enumerate(scores or (), 1)]


def read_position(
    rules: Rules, scores: Sequence[int] | None, seat: int, round_number: int
) -> Position:
    """The position, if the game could still be going. Seats count from 1 here, as people count."""
    if not 1 <= round_number <= (rules.turns or round_number):
        limit = f"from 1 to {rules.turns}" if rules.turns else "1 or more"
        raise UsageError(f"The round must be {limit}, not {round_number}.")
    if scores is None and seat >= 1:
        from tuple_out_cli.games.tuple_out.solver.turn_graph import turn_graph
        from tuple_out_cli.games.tuple_out.solver.turn_solver import halfway_score

        return Position(0, round_number, (halfway_score(turn_graph(rules), rules),))
    scores = scores or (0,)
    if len(scores) > MAX_SEATS:
        raise UsageError(f"{len(scores)} scores are too many: a table seats at most {MAX_SEATS}.")
    if not 1 <= seat <= len(scores):
        raise UsageError(f"The seat must be from 1 to the number of scores, not {seat}.")
    for place, score in enumerate(scores, 1):
        if not 0 <= score <= MAX_POINTS * MAX_TURNS:
            raise UsageError(f"No game has a score of {score:,}.")
        if rules.exact_finish and score > (rules.target or 0):
            raise UsageError(f"No score passes an exact target, and {score:,} does.")
        is_stuck = rules.exact_finish and not can_finish_from(score, rules)
        if is_stuck and not any(bonus.penalty for bonus in rules.bonus):
            raise UsageError(
                f"No game has a score of {score:,}: no turns could fill the gap that it leaves."
            )
        # In a finished round, only those who have had their turn can be at the target.
        if rules.target and score >= rules.target and not (rules.finish_round and place < seat):
            raise UsageError(
                f"With {score:,} points player {place} has reached the target of {rules.target:,}, "
                "so the game is already over. Give the scores from before this turn."
            )
    return Position(seat - 1, round_number, tuple(scores))
