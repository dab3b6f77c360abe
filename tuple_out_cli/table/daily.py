"""A person's first finished try at the game of the day counts, and later ones are practice."""

from datetime import date

from tuple_out_cli.core.errors import TupleOutError
from tuple_out_cli.records.log import Log
from tuple_out_cli.records.record import RecordHeader
from tuple_out_cli.records.stats.profile import days_of_daily, streak_of


def days_played(log: Log, game: str, name: str) -> set[date]:
    try:
        return days_of_daily(log.path, game, name)
    except TupleOutError:  # The game itself says what is wrong with the log.
        return set()


def news_of_the_day(log: Log, header: RecordHeader) -> list[str]:
    if header.practice:
        return ["That was practice, since the day's first finished try is the one that counts."]
    streak = streak_of(days_played(log, header.game, header.players[0].name))
    if streak > 1:
        return [f"That is the game of the day on {streak:,} days in a row."]
    return ["There is a new game every day."]
