"""One player's results in the order of play. Merged logs are not in order of time."""

import re
import zlib
from array import array
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from itertools import pairwise

import msgspec

from tuple_out_cli.core.match import Result

RECENT_GAMES = 20
_RESULTS: dict[int, Result] = {ord(result[0]): result for result in ("win", "tie", "loss", "solo")}


class Streak(msgspec.Struct):
    result: Result
    length: int


class RecentGame(msgspec.Struct):
    result: Result
    score: int


class Form(msgspec.Struct):
    longest_win_streak: int
    longest_losing_streak: int
    current_streak: Streak | None
    recent: list[RecentGame]


class Stretch(msgspec.Struct):
    """One part's games, by time."""

    results: str  # a first letter for each
    first: float
    last: float
    packed_times: bytes  # needed only where stretches overlap
    recent: list[tuple[float, Result, int]]

    @classmethod
    def of(cls, games: Iterable[tuple[float, Result, int]]) -> "Stretch":
        ordered = sorted(games, key=lambda game: game[0])
        times = array("d", [game[0] for game in ordered])
        results = "".join([game[1][0] for game in ordered])
        return cls(results, times[0], times[-1], zlib.compress(times, 1), ordered[-RECENT_GAMES:])

    def times(self) -> "array[float]":
        return array("d", zlib.decompress(self.packed_times))


def in_order(stretches: Sequence[Stretch]) -> bytes:
    """Of equal times, the later line is later."""
    if all(earlier.last <= later.first for earlier, later in pairwise(stretches)):
        return "".join(stretch.results for stretch in stretches).encode()
    times, results = array("d"), bytearray()
    for stretch in stretches:
        start = bisect_right(times, stretch.first)
        later_times, later_results, done = times[start:], results[start:], 0
        del times[start:], results[start:]
        if not later_times:
            times += stretch.times()
            results += stretch.results.encode()
            continue
        for moment, result in zip(stretch.times(), stretch.results.encode(), strict=True):
            end = bisect_right(later_times, moment, done)
            times += later_times[done:end]
            results += later_results[done:end]
            times.append(moment)
            results.append(result)
            done = end
        times += later_times[done:]
        results += later_results[done:]
    return bytes(results)


def form_of(stretches: Sequence[Stretch], results: bytes) -> Form:
    contests = results.replace(b"s", b"")
    current = None
    if contests:
        current = Streak(
            _RESULTS[contests[-1]], len(contests) - len(contests.rstrip(contests[-1:]))
        )
    recent = sorted((game for each in stretches for game in each.recent), key=lambda game: game[0])
    games = [RecentGame(result, score) for _, result, score in recent[-RECENT_GAMES:]]
    return Form(_longest(contests, b"w"), _longest(contests, b"l"), current, games)


def _longest(results: bytes, letter: bytes) -> int:
    """Each search looks only for a longer streak, and goes on from where the last one ended."""
    longest = start = 0
    while (start := results.find(letter * (longest + 1), start)) >= 0:
        run = re.compile(letter + b"+").match(results, start)
        assert run is not None
        longest, start = run.end() - start, run.end()
    return longest
