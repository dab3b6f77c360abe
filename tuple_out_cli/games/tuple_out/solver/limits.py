"""The solver takes on only rules that it understands, and only up to a certain size.

This module does not import NumPy, so a refusal comes at once.
"""

from collections.abc import Collection

from tuple_out_cli.core.errors import UsageError
from tuple_out_cli.core.match import MAX_MOVES
from tuple_out_cli.core.rule_keys import keys_beyond
from tuple_out_cli.core.text import listed
from tuple_out_cli.games.tuple_out.bonuses import EFFECTS
from tuple_out_cli.games.tuple_out.rules import Rules, different_rolls

# These keys decide only which moves a turn has and how many points it makes. A `TurnGraph` asks
# the rules about both, so whatever is built on one understands them.
TURN_KEYS = frozenset(
    {
        "dice",
        "faces",
        "tuple_at",
        "fix_at",
        "reroll",
        "max_rolls",
        "bonus",
        "bonus.when",
        "bonus.unless",
        "bonus.face",
        "bonus.total",
        "bonus.dice",
        "bonus.points",
        "bonus.multiplier",
        "bonus.ends_turn",
        "bonus.name",
    }
)
# Each part that follows names the keys that it understands, and stands aside for any other.
_SIMPLE_ENDINGS = {"target", "turns", "finish_round", "lowest_wins"}
_ENDINGS = _SIMPLE_ENDINGS | {"last_turn", "bonus.wins", "tie_break", "play_off_round"}
_SCORE_KEYS = {"opening", "exact_finish", "bonus.penalty"}
# The general solver and the simulator leave all that follows a turn to `after_turn`, and so know
# every effect of a bonus.
SOLVER_KEYS = TURN_KEYS | _ENDINGS | _SCORE_KEYS | {f"bonus.{key}" for key in EFFECTS}
# The grid solver follows these keys.
GRID_KEYS = TURN_KEYS | _ENDINGS | _SCORE_KEYS
# Rules that set any other key go to the grid solver.
DUEL_KEYS = TURN_KEYS | _SIMPLE_ENDINGS
# In a race, the first to reach the target wins at once. No other key is sure to leave that so.
RACE_KEYS = TURN_KEYS | _SCORE_KEYS | {"target", "bonus.wins"}
# These endings are built into the bits of packed games. Any other is played turn by turn.
PACKED_KEYS = TURN_KEYS | _SIMPLE_ENDINGS

# These limit one turn. A roll is staged once for each roll that `max_rolls` allows.
MAX_ROLLS = 10_000
MAX_STAGED_ROLLS = 40_000

# These limit a game of one player, or a duel. Work is positions times the moves within one turn.
MAX_POSITIONS = 2_500_000
MAX_WORK = 500_000_000
# These limit a game on the grid solver, where a position costs more.
MAX_GRID_POSITIONS = 1_200_000
MAX_GRID_WORK = 250_000_000
# These limit a game on the general solver, which lists only the positions that play can reach.
MAX_LISTED_POSITIONS = 300_000
MAX_LISTED_WORK = 150_000_000
MAX_LISTED_SEATS = 12  # It keeps a finished game for every set of leaders.
# Where scores can fall, the grid is solved many times over, so its work counts this many times.
FALL_COST = 8
# Alone, falling scores need a matrix with a row and a column for each score below the target.
MAX_SOLO_FALLING_TARGET = 2000

MOST_ROLLS_A_GAME = MAX_MOVES / 2  # Games that average more often reach the limit of moves.

PAST_THE_LIMIT = "these rules are past the limit for solving a whole game"
_WHO_CAN_PLAY = "People can still play them, and so can every bot but bot:greedy and bot:optimal."


class TooLargeError(UsageError):
    """The rules are past the limit for solving a turn."""


class UnsolvableError(UsageError):
    """The rules are of a kind that the solver has no method for."""


class NeverEndingError(UsageError):
    """Games under these rules are too long to play, and so too long to sample."""


def unknown_keys(rules: Rules, understood: Collection[str]) -> list[str]:
    """List the keys that are set and not understood. A bonus's are named like "bonus.penalty"."""
    unknown = keys_beyond(rules, understood)
    for bonus in rules.bonus:
        for key in keys_beyond(bonus, understood=()):
            name = f"bonus.{key}"
            if name not in understood and name not in unknown:
                unknown.append(name)
    return unknown


def turn_is_solvable(rules: Rules) -> bool:
    """Say whether the solver understands these rules, and one turn of them is small enough."""
    return _refusal(rules) is None


def require_solvable_turn(rules: Rules) -> None:
    """Raise an error that gives the reason, unless the solver takes on a turn of these rules."""
    refusal = _refusal(rules)
    if refusal is not None:
        raise refusal


def _refusal(rules: Rules) -> UsageError | None:
    unknown = unknown_keys(rules, SOLVER_KEYS)
    if unknown:
        return UnsolvableError(f"The solver has no method for {listed(unknown)}.")
    rolls = different_rolls(rules)
    if rolls > MAX_ROLLS:
        return TooLargeError(
            f"These dice can fall in {rolls:,} different ways, past the solver's limit of "
            f"{MAX_ROLLS:,}. Use fewer dice or faces. {_WHO_CAN_PLAY}"
        )
    staged_rolls = rolls * (rules.max_rolls or 1)
    if staged_rolls > MAX_STAGED_ROLLS:
        return TooLargeError(
            f"These dice can fall in {staged_rolls:,} different ways over {rules.max_rolls} rolls, "
            f"past the solver's limit of {MAX_STAGED_ROLLS:,}. Use fewer dice, faces or rolls. "
            f"{_WHO_CAN_PLAY}"
        )
    return None


def never_ends(turns: float) -> str:
    """Word the refusal of rules whose games average so many turns."""
    return (
        f"These rules are unplayable: a game averages {turns:,.0f} turns, and is stopped at the "
        f"limit of {MAX_MOVES:,} moves. Lower the target, or make it easier to score."
    )
