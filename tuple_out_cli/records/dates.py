"""Dates as people write them."""

import re
from datetime import date, datetime, time, timedelta

from tuple_out_cli.core.errors import UsageError
from tuple_out_cli.core.text import plain_typing, quote

_MONTHS = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)
CLOCK_SLACK_SECONDS = 300  # two machines may differ by this much, and neither be wrong
_DAYS_AGO = {"today": 0, "yesterday": 1}


def read_moment(text: str) -> datetime:
    """A day's start, or an ISO time, by this machine's clock unless a zone is given."""
    typed = plain_typing(text).strip()
    try:
        try:
            moment = datetime.fromisoformat(typed.upper())
        except ValueError:
            moment = datetime.combine(_read_day(typed.lower()), time())
        return _on_this_clock(moment)
    except (ValueError, OverflowError, OSError):
        raise UsageError(f"{quote(text)} is not a date. Write it like 2026-12-25.") from None


def _on_this_clock(moment: datetime) -> datetime:
    try:
        return moment.astimezone()
    except OSError:  # Windows knows no zone before 1970, so today's has to do
        return (
            moment if moment.tzinfo else moment.replace(tzinfo=datetime.now().astimezone().tzinfo)
        )


def _read_day(typed: str) -> date:
    if typed in _DAYS_AGO:
        return date.today() - timedelta(_DAYS_AGO[typed])
    parts = re.findall(r"[0-9]+|[^\W\d]+", re.sub(r"(?<=\d)(st|nd|rd|th)\b", "", typed))
    numbers = [part for part in parts if part.isdigit()]
    words = [part for part in parts if not part.isdigit()]
    years = [number for number in numbers if len(number) == 4]
    if len(years) != 1 or len(parts) != 3 or parts[1] == years[0]:
        raise ValueError(typed)
    year, rest = int(years[0]), [int(number) for number in numbers if number != years[0]]
    if words:
        (month,) = (n for n, name in enumerate(_MONTHS, 1) if name.startswith(words[0]))
        (day,) = rest
        return date(year, month, day)
    first, second = rest
    if parts[0] == years[0] or second > 12:
        return date(year, first, second)
    if first > 12 or first == second:
        return date(year, second, first)
    raise UsageError(
        f"Which do you mean by {quote(typed)}: {date(year, second, first)} or "
        f"{date(year, first, second)}? Write it that way."
    )
