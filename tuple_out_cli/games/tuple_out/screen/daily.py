"""The game of the day ends with a mark for each choice, and a line to send to a friend."""

from collections.abc import Sequence

from tuple_out_cli.core.text import counted
from tuple_out_cli.games.tuple_out.engine import Step
from tuple_out_cli.games.tuple_out.screen.coach import Coach
from tuple_out_cli.records.record import RecordHeader

_STYLES = {"best": "green", "close": "cyan", "costly": "red"}
_SIGNS = {"best": "✓", "close": "~", "costly": "✗"}
_ASCII_SIGNS = {"best": "+", "close": "~", "costly": "x"}


def show_daily(coach: Coach, header: RecordHeader, steps: Sequence[Step]) -> None:
    terminal = coach.terminal
    signs = _SIGNS if terminal.unicode else _ASCII_SIGNS
    marks = [_mark(coach, step) for step in steps if step.move is not None]
    terminal.gap()
    shown = [(f"{signs[mark]} ", _STYLES[mark]) for mark in marks]
    key = ", ".join(f"{sign} {mark}" for mark, sign in signs.items())
    terminal.say_indented("Your choices: ", *shown, (f"({key})", "dim"))
    terminal.say_indented("To send to a friend:")
    # The marks are not parted by turn, which would tell where the dice were poor.
    practice = " (practice)" if header.practice else ""
    result = f"{counted(len(header.turns), 'turn')} {''.join(signs[mark] for mark in marks)}"
    terminal.line(" " * terminal.indent, (f"Tuple Out {header.daily}{practice}: {result}", "bold"))
    terminal.gap()


def _mark(coach: Coach, step: Step) -> str:
    choices = coach.advisor.choices(step.before.position, step.before.hand)
    played = next(choice for choice in choices if choice.move == step.move)
    if coach.is_costly(played):
        return "costly"
    return "close" if played.cost else "best"
