"""What the terminal and the window both say."""

from collections.abc import Sequence

from tuple_out_cli.core.text import counted, listed
from tuple_out_cli.games.fort_boyard.challenge import Board, Kind
from tuple_out_cli.games.fort_boyard.challenges.nim import NimBoard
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
    return ", ".join(rules.challenges_of(kind))


def key_count(keys: int, rules: Rules) -> str:
    return f"{keys} of {counted(rules.keys, 'key')}"


def tries_left(board: Board) -> str:
    if board.tries_left is None or board.won is not None:
        return ""
    return counted(board.tries_left, "try", "tries") + (" left" if board.answers else "")


def role(view: View, seat: int) -> str:
    leads = seat == view.team.leader and len(view.keys) > 1
    return view.team.professions[seat] + (", leader" if leads else "")


def verdict(view: View, name: str) -> str:
    """What a finished challenge brought."""
    if view.kind is Kind.FINAL:
        return (
            "The gate rises, and the gold pours out!" if view.board.won else "The gate stays shut."
        )
    return f"{name} wins a key!" if view.board.won else "No key this time."


def lesson(board: Board, rules: Rules) -> str:
    """What the master explains after a loss, if anything."""
    is_due = rules.master_explains and board.won is False
    return board.lesson() if is_due and isinstance(board, NimBoard) else ""


def result(won: bool) -> str:
    return "You won!" if won else "You lost!"


def ending(view: View, names: Sequence[str], won: bool, rules: Rules) -> str:
    team, s = listed(names), "s" if len(names) == 1 else ""
    if rules.challenge is not None:
        return f"Practice {'won' if won else 'lost'} by {names[view.seat]}."
    if won:
        return f"Adventure won: {team} row{s} home with the treasure!"
    if view.kind is not Kind.FINAL:
        return f"Adventure lost: every door is shut, and {team} ha{s or 've'} too few keys."
    return f"Adventure lost: {team} row{s} home without the treasure."
