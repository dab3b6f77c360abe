"""What the predictor has to say about a player afterwards."""

from rich.text import Text

from tuple_out_cli.core.text import counted
from tuple_out_cli.games.rps.habits import FEWEST_ROUNDS, Habit, Rounds, strongest_habit, was_read
from tuple_out_cli.ui.terminal import text


def tell_habit(name: Text, rounds: Rounds) -> Text:
    """It claims a catch only for a habit that is both beyond luck and was made to pay."""
    habit = strongest_habit(rounds)
    if habit is None or not habit.is_sure:
        return _tell_nothing_sure(name, rounds, habit)
    opening = "caught a habit" if habit.was_punished else "saw a habit, but made nothing of it"
    which = "the other" if habit.shunned and habit.times else "those"
    return text(
        (f"The predictor {opening}: ", "bold"),
        name,
        f"{_evidence(habit)}, where luck would give about {round(habit.chances / 3):,}. ",
        f"Of {which} rounds the predictor won {habit.lost:,} and lost {habit.won:,}.",
    )


def _tell_nothing_sure(name: Text, rounds: Rounds, hunch: Habit | None) -> Text:
    throws = text(name, f"'s {counted(len(rounds), 'throw')}")
    if was_read(rounds):
        beaten = sum(played.result == "loss" for played in rounds)
        told = text(f"The predictor beat {beaten:,} of ", throws, ", but cannot name the habit.")
    else:
        why = ": too few to tell a habit from luck" if len(rounds) < FEWEST_ROUNDS else ""
        told = text("The predictor caught no habit in ", throws, f"{why}.")
    if hunch is None:
        return told
    return text(told, " Its best hunch may be luck: ", name, _evidence(hunch), ".")


def _evidence(habit: Habit) -> str:
    if not habit.times:
        return f" never {habit.deed} in {counted(habit.chances, 'chance')}"
    only = "only " if habit.shunned else ""
    return f" {habit.deed} {only}{counted(habit.times, 'time')} out of {habit.chances:,}"
