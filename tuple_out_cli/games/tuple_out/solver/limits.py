"""How large a game the solvers take on. Checking costs nothing, so a refusal comes at once."""

from tuple_out_cli.core.errors import UsageError
from tuple_out_cli.core.match import MAX_MOVES
from tuple_out_cli.core.rule_keys import keys_beyond
from tuple_out_cli.core.text import listed
from tuple_out_cli.games.tuple_out.rules import Rules, different_rolls

UNDERSTOOD_KEYS = (
    *("dice", "faces", "tuple_at", "fix_at", "reroll", "max_rolls", "bonus"),
    *("target", "turns", "finish_round", "opening", "exact_finish"),
)
MAX_ROLLS = 10_000
# A whole game takes about as long to solve as its positions times the moves within one turn.
MAX_WORK = 500_000_000
MAX_POSITIONS = 2_500_000
MAX_STAGED_ROLLS = 40_000  # times max_rolls
# Three players or house rules: a position costs more, and more again where scores can fall.
MAX_GRID_WORK = 250_000_000
MAX_GRID_POSITIONS = 1_200_000
FALL_COST = 8
MAX_SOLO_FALLING = 2000
PAST_THE_LIMIT = "these rules are past the limit for solving a whole game"


class TooLargeError(UsageError):
    """Rules past the limit for solving a turn."""


class UnsolvableError(UsageError):
    """Rules of a kind that the solver has no method for."""


def turn_is_solvable(rules: Rules) -> bool:
    rolls = different_rolls(rules)
    if keys_beyond(rules, UNDERSTOOD_KEYS):
        return False
    return rolls <= MAX_ROLLS and rolls * (rules.max_rolls or 1) <= MAX_STAGED_ROLLS


def require_solvable_turn(rules: Rules) -> None:
    unknown = keys_beyond(rules, UNDERSTOOD_KEYS)
    if unknown:
        raise UnsolvableError(f"The solver has no method for {listed(unknown)}.")
    if not turn_is_solvable(rules):
        ways, limit, fewer = different_rolls(rules), MAX_ROLLS, "dice or faces"
        when = ""
        if ways <= MAX_ROLLS and rules.max_rolls:
            ways, limit, fewer = ways * rules.max_rolls, MAX_STAGED_ROLLS, "dice, faces or rolls"
            when = f" over {rules.max_rolls} rolls"
        raise TooLargeError(
            f"These dice can fall in {ways:,} different ways{when}, past the solver's limit of "
            f"{limit:,}. Use fewer {fewer}. People can still play them, and so can every bot but "
            "bot:greedy and bot:optimal."
        )


def game_is_solvable(positions: int, moves_in_a_turn: int) -> bool:
    return positions <= MAX_POSITIONS and positions * moves_in_a_turn <= MAX_WORK


class NeverEndingError(UsageError):
    """Rules whose games are too long to play, and so too long to sample."""


def never_ends(turns: float) -> str:
    return (
        f"These rules are unplayable: a game averages {turns:,.0f} turns, and is stopped at the "
        f"limit of {MAX_MOVES:,} moves. Lower the target, or make it easier to score."
    )
