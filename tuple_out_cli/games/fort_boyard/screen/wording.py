"""The sentences that the terminal and the window both say."""

from collections.abc import Sequence

from tuple_out_cli.core.text import counted, listed
from tuple_out_cli.games.fort_boyard.challenges.base import Board, Kind
from tuple_out_cli.games.fort_boyard.challenges.logic import NimBoard
from tuple_out_cli.games.fort_boyard.engine import View
from tuple_out_cli.games.fort_boyard.rules import Rules

STORY = (
    "An hour's row from the coast, a stone fort stands alone in the sea. Its guns fell silent "
    "long ago, but its cellar is still heavy with gold.",
    "A master waits in every cell with a game and a key, and an old man in the watchtower deals "
    "only in riddles. Your boat bumps against the steps. The gate is open.",
)
TEAM_HELP = (
    "A team is one to three people. Each gives a name and a profession, which is only for show. "
    "The leader faces the treasure room."
)
DOOR_NAMES = {
    Kind.MATH: "Math",
    Kind.LOGIC: "Logic",
    Kind.CHANCE: "Chance",
    Kind.RIDDLE: "Père Fouras",
}


def behind_door(kind: Kind, view: View, rules: Rules) -> str:
    if kind not in view.doors:
        return "shut"
    return ", ".join(rules.asked(rules.challenges_of(kind)))


def key_count(keys: int, rules: Rules) -> str:
    return f"{keys} of {counted(rules.keys, 'key')}"


def tries_left(board: Board) -> str:
    if board.tries_left is None or board.won is not None:
        return ""
    tries = counted(board.tries_left, "try", "tries")
    return f"{tries} left" if board.answers else tries


def role(view: View, seat: int) -> str:
    """Give a player's profession, and say if they lead anybody."""
    profession = view.team.professions[seat]
    if seat == view.team.leader and len(view.keys) > 1:
        return f"{profession}, leader"
    return profession


def verdict(view: View, name: str) -> str:
    """Say what a finished challenge brought."""
    if view.kind is Kind.FINAL and view.board.won:
        return "The gate rises, and the gold pours out!"
    if view.kind is Kind.FINAL:
        return "The gate stays shut."
    if view.board.won:
        return f"{name} wins a key!"
    return "No key this time."


def lesson(board: Board, rules: Rules) -> str:
    """Give what the master explains after a loss, which is mostly nothing."""
    if rules.master_explains and board.won is False and isinstance(board, NimBoard):
        return board.lesson()
    return ""


def result(won: bool) -> str:
    return "You won!" if won else "You lost!"


def ending(view: View, names: Sequence[str], won: bool, rules: Rules) -> str:
    """Say in one sentence how the adventure or the practice ended."""
    if rules.is_practice:
        outcome = "won" if won else "lost"
        return f"Practice {outcome} by {names[view.seat]}."
    team = listed(names)
    rows = "rows" if len(names) == 1 else "row"
    has = "has" if len(names) == 1 else "have"
    if won:
        return f"Adventure won: {team} {rows} home with the treasure!"
    if view.kind is not Kind.FINAL:
        return f"Adventure lost: every door is shut, and {team} {has} too few keys."
    return f"Adventure lost: {team} {rows} home without the treasure."
