"""One player in depth."""

from array import array
from collections.abc import Mapping, Sequence
from itertools import groupby, pairwise
from typing import get_args

import msgspec

from tuple_out_cli.core.errors import UsageError
from tuple_out_cli.core.match import Result
from tuple_out_cli.core.names import name_key
from tuple_out_cli.core.results import Published
from tuple_out_cli.core.standings import Counts, Tally
from tuple_out_cli.core.text import listed, nearest, quote
from tuple_out_cli.games import load_game
from tuple_out_cli.records.reader import UNDECODABLE
from tuple_out_cli.records.record import Entry
from tuple_out_cli.records.stats.leaderboard import Career
from tuple_out_cli.records.stats.selection import Clock, Selection

RECENT_GAMES = 20
_NAMES_OFFERED = 8
_RESULTS: tuple[Result, ...] = get_args(Result)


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


class Rivalry(Published):
    inlined = ("counts",)

    name: str
    counts: Counts


class VariantResults(Published):
    inlined = ("counts",)

    variant: str
    counts: Counts
    average: float | None


class Profile(Published):
    inlined = ("counts", "form", "own")
    unpublished = ("by_label",)

    name: str
    counts: Counts
    best: int | None
    average: float | None
    interval: tuple[float, float] | None
    form: Form
    own: msgspec.Struct | None  # the figures that are the game's own
    head_to_head: list[Rivalry]
    variants: list[VariantResults]
    by_label: list[VariantResults]  # with games that flags changed set apart from their presets
    skipped_lines: int


class _Timeline:
    """Results in compact arrays, because a million games must fit in little memory."""

    def __init__(self) -> None:
        self._times = array("d")
        self._results = bytearray()
        self.scores = array("q")

    def add(self, time: float, entry: Entry) -> None:
        self._times.append(time)
        self._results.append(_RESULTS.index(entry.result))
        self.scores.append(entry.score)

    def form(self) -> Form:
        order: Sequence[int] = range(len(self._times))
        if any(earlier > later for earlier, later in pairwise(self._times)):
            order = sorted(order, key=self._times.__getitem__)
        results = (_RESULTS[self._results[place]] for place in order)
        longest = {"win": 0, "tie": 0, "loss": 0}
        current = None
        for result, streak in groupby(result for result in results if result != "solo"):
            length = sum(1 for _ in streak)
            longest[result] = max(longest[result], length)
            current = Streak(result, length)
        recent = [
            RecentGame(_RESULTS[self._results[place]], self.scores[place])
            for place in order[-RECENT_GAMES:]
        ]
        return Form(longest["win"], longest["loss"], current, recent)


def profile(selection: Selection, name: str) -> Profile:
    game, key = load_game(selection.game), name_key(name)
    career, timeline = Career(name=name.strip()), _Timeline()
    own_figures = game.figures() if game.figures else None
    clock = Clock()
    by_label: dict[str, Tally] = {}
    rivals: dict[str, Career] = {}
    variants: dict[str, Tally] = {}
    for header, rule_set, line in selection.games():
        if (seat := selection.seat_of(key, header)) is None:
            continue
        try:
            if own_figures:
                own_figures.add(line, seat, rule_set.rules)
        except UNDECODABLE as error:
            selection.reader.reject(error)
            continue
        entry = header.players[seat]
        if not career.games:
            career.name = entry.name
        career.add(entry.result, entry.score)
        timeline.add(clock.place(header), entry)
        variants.setdefault(header.variant, Tally()).add(entry.result, entry.score)
        by_label.setdefault(rule_set.label(header.variant), Tally()).add(entry.result, entry.score)
        for rival_key, rival in zip(header.seat_keys, header.players, strict=True):
            if rival is not entry and (result := _against(entry, rival)):
                versus = rivals.setdefault(rival_key, Career(name=rival.name))
                versus.add(result, entry.score)
    if not career.games:
        refuse_unknown(name, selection)
    return Profile(
        career.name,
        career.counts(),
        (min if game.low_score_wins else max)(timeline.scores, default=None),
        career.average,
        career.interval,
        timeline.form(),
        own_figures.result() if own_figures else None,
        [
            Rivalry(rival.name, rival.counts())
            for rival in sorted(rivals.values(), key=lambda rival: -rival.games)
        ],
        _most_played_first(variants),
        _most_played_first(by_label),
        selection.reader.skipped_lines,
    )


def _most_played_first(tallies: Mapping[str, Tally]) -> list[VariantResults]:
    ranked = sorted(tallies.items(), key=lambda item: -item[1].games)
    return [VariantResults(name, tally.counts(), tally.average) for name, tally in ranked]


def _against(entry: Entry, rival: Entry) -> Result | None:
    """How a game went between two of its players. None if it did not set them apart or level."""
    if entry.result == rival.result:
        return "tie" if entry.result == "tie" else None  # both lost, or they won as a team
    return "loss" if entry.result == "loss" else "win"


def refuse_unknown(name: str, selection: Selection) -> None:
    """Having found no game of a player's, refuse the name unless it is elsewhere on record."""
    known = sorted(selection.names_left_out)
    if known and name_key(name) not in map(name_key, known):
        if close := nearest(name, known, most=3, cutoff=0.6):
            advice = f"Did you mean {listed(map(quote, close), 'or')}?"
        else:
            advice = f"Those who are include {listed(map(quote, known[:_NAMES_OFFERED]))}."
        raise UsageError(f"Nobody called {quote(name)} is on record. {advice}")
