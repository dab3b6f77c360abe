"""What the predictor has to say about a player afterwards."""

from rich.text import Text

from tuple_out_cli.core.text import counted
from tuple_out_cli.games.rps.habits import FEWEST_ROUNDS, Habit, Rounds, strongest_habit
from tuple_out_cli.screens.terminal import text


def tell_habit(name: Text, rounds: Rounds) -> Text:
    """It claims a catch only for a habit that is both beyond luck and was made to pay."""
    habit = strongest_habit(rounds)
    if habit is None or not habit.is_sure:
        throws = counted(len(rounds), "throw")
        nothing = text("The predictor caught no habit in ", name, f"'s {throws}")
        if habit is not None:
            return text(nothing, ". Its best hunch may be luck: ", name, _evidence(habit), ".")
        too_few = len(rounds) < FEWEST_ROUNDS
        return text(nothing, ": too few to tell a habit from luck." if too_few else ".")
    opening = "caught a habit" if habit.was_punished else "saw a habit, but made nothing of it"
    return text(
        (f"The predictor {opening}: ", "bold"),
        name,
        f"{_evidence(habit)}, where luck would give about {round(habit.chances / 3):,}. ",
        "When ",
        name,
        f" kept to the habit, it won {counted(habit.lost, 'round')} and lost {habit.won:,}.",
    )


def _evidence(habit: Habit) -> str:
    if not habit.times:
        return f" never {habit.deed} in {counted(habit.chances, 'chance')}"
    only = "only " if habit.shunned else ""
    return f" {habit.deed} {only}{counted(habit.times, 'time')} out of {habit.chances:,}"
