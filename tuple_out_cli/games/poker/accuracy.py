"""How often a player finds the best hold, and how that changes."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import UTC, datetime

import msgspec

from tuple_out_cli.games.poker.hands import Cards
from tuple_out_cli.games.poker.rules import Rules
from tuple_out_cli.games.poker.worth import loss_of

_MOST_STRETCHES = 10
_FEWEST_HANDS = 20  # a rate of fewer says little
_BUNDLE = 10  # hands that are summed under one key, so that a long game can be cut up
_MILLION = 10**6
_PREFIX = "holds "


class Stretch(msgspec.Struct):
    since: str
    until: str
    hands: int
    best_hold_rate: float
    loss_rate: float


class Accuracy(msgspec.Struct):
    hands: int
    best_holds: int
    best_hold_rate: float
    loss_rate: float  # of each $1 bet, what the holds give away on average
    over_time: list[Stretch]


def hold_sums(
    time: datetime, place: int, dealt: Cards, held: Cards, rules: Rules
) -> dict[str, int]:
    """What one hand adds to a player's sums, under keys that sort by time."""
    loss = loss_of(dealt, held, rules)
    moment = _in_utc(time)
    key = f"{_PREFIX}{moment} {place // _BUNDLE:05}"
    return {f"{key} hands": 1, f"{key} best": int(not loss), f"{key} lost": round(loss * _MILLION)}


def _in_utc(time: datetime) -> str:
    with suppress(OverflowError):  # the first and last hours of the calendar
        time = time.astimezone(UTC)
    return f"{time.replace(tzinfo=None).isoformat(timespec='seconds')}Z"


def accuracy_of(sums: Mapping[str, int]) -> Accuracy | None:
    by_key: defaultdict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for key, count in sums.items():
        if key.startswith(_PREFIX):
            _, moment, place, what = key.split()
            by_key[moment, place][what] = count
    if not by_key:
        return None
    bundles = [(moment, by_key[moment, place]) for moment, place in sorted(by_key)]
    whole = _stretch(bundles)
    parts = max(1, min(_MOST_STRETCHES, whole.hands // _FEWEST_HANDS))
    stretches, before = defaultdict(list), 0
    for moment, counts in bundles:
        stretches[before * parts // whole.hands].append((moment, counts))
        before += counts["hands"]
    found = sum(counts["best"] for _, counts in bundles)
    over_time = list(map(_stretch, stretches.values()))
    return Accuracy(whole.hands, found, whole.best_hold_rate, whole.loss_rate, over_time)


def _stretch(bundles: Sequence[tuple[str, Counter[str]]]) -> Stretch:
    hands, best, lost = (
        sum(counts[what] for _, counts in bundles) for what in ("hands", "best", "lost")
    )
    return Stretch(bundles[0][0], bundles[-1][0], hands, best / hands, lost / _MILLION / hands)
