"""How large a game the solvers take on. Checking costs nothing, so a refusal comes at once."""

from tuple_out_cli.core.errors import UsageError
from tuple_out_cli.core.match import MAX_MOVES
from tuple_out_cli.games.tuple_out.rules import Rules, different_rolls

MAX_ROLLS = 10_000
# A whole game takes about as long to solve as its positions times the moves within one turn.
MAX_WORK = 500_000_000
MAX_POSITIONS = 2_500_000


class TooLargeError(UsageError):
    """Rules past the limit for solving a turn."""


class UnsolvableError(UsageError):
    """Rules of a kind that the solver has no method for."""


def turn_is_solvable(rules: Rules) -> bool:
    return different_rolls(rules) <= MAX_ROLLS


def require_solvable_turn(rules: Rules) -> None:
    if not turn_is_solvable(rules):
        raise TooLargeError(
            f"These dice can fall in {different_rolls(rules):,} different ways, past the solver's "
            f"limit of {MAX_ROLLS:,}. Use fewer dice or faces. People, bot:random, bot:cautious "
            "and bot:threshold can still play them."
        )


def game_is_solvable(positions: int, moves_in_a_turn: int) -> bool:
    return positions <= MAX_POSITIONS and positions * moves_in_a_turn <= MAX_WORK


def why_inexact(players: int) -> str:
    if players > 2:
        return "only games of one or two players are solved exactly"
    return "these rules are past the limit for solving a whole game"


class NeverEndingError(UsageError):
    """Rules whose games are too long to play, and so too long to sample."""


def never_ends(turns: float) -> str:
    return (
        f"These rules are unplayable: a game averages {turns:,.0f} turns, and is stopped at the "
        f"limit of {MAX_MOVES:,} moves. Lower the target, or make it easier to score."
    )
