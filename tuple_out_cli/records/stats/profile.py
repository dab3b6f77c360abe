"""One player in depth: results, form, rivals and series."""

import re
import zlib
from array import array
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from itertools import pairwise
from typing import TypeVar

import msgspec

from tuple_out_cli.core.game import AnyGame, FigureCounts
from tuple_out_cli.core.match import Result
from tuple_out_cli.core.players import name_key
from tuple_out_cli.core.results import Published
from tuple_out_cli.core.standings import Counts, Tally
from tuple_out_cli.records.parsing import UNDECODABLE, LineCount
from tuple_out_cli.records.record import Entry
from tuple_out_cli.records.stats.lookup import refuse_unknown
from tuple_out_cli.records.stats.selection import Selection, Timed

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


class Rivalry(Published):
    inlined = ("counts",)

    name: str
    counts: Counts


class VariantResults(Published):
    inlined = ("counts",)

    variant: str
    counts: Counts
    average: float | None


class SeriesResults(msgspec.Struct):
    played: int  # to their end
    won: int


class Skill(Published):
    """One person's skill, in a game that measures it. That game adds its own fields."""

    errors: list[float]  # The person's moves gave away so much in each game, in the order of play.


class Profile(Published):
    inlined = ("counts", "form", "own")
    unpublished = ("by_label", "results", "in_person")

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
    as_person: Counts
    as_bot: Counts
    starting: Counts
    not_starting: Counts
    series: SeriesResults
    results: bytes  # in order, by their first letters
    skill: Skill | None = None
    in_person: "Profile | None" = None  # without the games of a bot under this name, if it had any


class _Rows(msgspec.Struct, array_like=True):
    """A player's games under one variant and set of rules, from one kind of seat."""

    variant: str
    rules: bytes
    is_person: bool
    starts: bool
    tally: Tally


class _Piece(msgspec.Struct):
    """What one part of the log says of a player."""

    name: str = ""
    best: tuple[int, int] | None = None  # This is a merit, and the score that has it.
    rows: list[_Rows] = []
    rivals: dict[str, tuple[str, Tally]] = {}
    series: dict[str, tuple[int, dict[str, int]]] = {}  # by id: the wins needed, and each key's
    stretch: Stretch | None = None
    figures: FigureCounts | None = None
    damaged: LineCount = msgspec.field(default_factory=LineCount)


def _piece_of(selection: Selection, game: AnyGame, key: str, games: list[Timed]) -> _Piece:
    piece, figures = _Piece(), game.figures() if game.figures else None
    rows: dict[object, _Rows] = {}
    timeline: list[tuple[float, Result, int]] = []
    best = None
    for moment, number, (header, rule_set, line) in games:
        if (seat := selection.seat_of(key, header)) is None:
            continue
        try:
            if figures:
                figures.add(line, seat, rule_set.rules)
        except UNDECODABLE as error:
            piece.damaged.add(number, error)
            continue
        entry = header.players[seat]
        piece.name = piece.name or entry.name
        timeline.append((moment, entry.result, entry.score))
        scored = (rule_set.merit(entry.score), entry.score)
        if best is None or scored > best:
            best = scored
        if (kind := (header.variant, rule_set, entry.is_person, seat == 0)) not in rows:
            rows[kind] = _Rows(header.variant, bytes(header.rules), *kind[2:], Tally())
        rows[kind].tally.add(entry.result, entry.score)
        for rival_key, rival in zip(header.seat_keys, header.players, strict=True):
            if rival is not entry and (result := _against(entry, rival)):
                piece.rivals.setdefault(rival_key, (rival.name, Tally()))[1].add(
                    result, entry.score
                )
            if header.match and rival.result == "win":
                wins = piece.series.setdefault(header.match.id, (header.match.wins_needed, {}))[1]
                wins[rival_key] = wins.get(rival_key, 0) + 1
    if timeline:
        piece.best = best
        piece.rows, piece.stretch = list(rows.values()), Stretch.of(timeline)
    piece.figures = figures.counts() if figures else None
    return piece


def profile(selection: Selection, name: str) -> Profile:
    whole = _profile(selection, name, notes_damage=True)
    if not whole.counts.games:
        refuse_unknown(name, selection.reader)
    if whole.as_person.games and whole.as_bot.games:
        whole.in_person = _profile(selection.but(humans=True), name, notes_damage=False)
    return whole


def _profile(selection: Selection, name: str, notes_damage: bool) -> Profile:
    game, key = selection.chosen_game(), name_key(name)
    figures, pieces = game.figures() if game.figures else None, []
    for part in selection.reader.each_part(selection.parts([key])):
        piece = selection.answer(
            part, ("player", key), _Piece, partial(_piece_of, selection, game, key)
        )
        pieces.append(piece)
        if notes_damage and piece.damaged.count:
            part.file.damaged.merge(piece.damaged, part.lines_before)
        if figures and piece.figures:
            figures.merge(piece.figures)
    rows = [row for piece in pieces for row in piece.rows]
    stretches = [piece.stretch for piece in pieces if piece.stretch]
    results, total = in_order(stretches), _tally_by(rows, lambda row: "")[""]
    by_person, by_start = (
        _tally_by(rows, lambda row: row.is_person),
        _tally_by(rows, lambda row: row.starts),
    )
    parser = selection.reader.parser
    _, best = max((piece.best for piece in pieces if piece.best), default=(0, None))
    return Profile(
        next((piece.name for piece in pieces if piece.name), name.strip()),
        total.counts(),
        best,
        total.average,
        total.interval,
        form_of(stretches, results),
        figures.result() if figures else None,
        _rivalries(pieces),
        _most_played_first(_tally_by(rows, lambda row: row.variant)),
        _most_played_first(
            _tally_by(rows, lambda row: parser.rule_set(game.name, row.rules).label(row.variant))
        ),
        selection.reader.skipped_lines,
        by_person[True].counts(),
        by_person[False].counts(),
        by_start[True].counts(),
        by_start[False].counts(),
        _series_results(pieces, key),
        results,
    )


Kind = TypeVar("Kind")


def _tally_by(rows: Iterable[_Rows], kind_of: Callable[[_Rows], Kind]) -> defaultdict[Kind, Tally]:
    tallies: defaultdict[Kind, Tally] = defaultdict(Tally)
    for row in rows:
        tallies[kind_of(row)].merge(row.tally)
    return tallies


def _most_played_first(tallies: Mapping[str, Tally]) -> list[VariantResults]:
    ranked = sorted(tallies.items(), key=lambda item: -item[1].games)
    return [VariantResults(name, tally.counts(), tally.average) for name, tally in ranked]


def _rivalries(pieces: Iterable[_Piece]) -> list[Rivalry]:
    rivals: dict[str, tuple[str, Tally]] = {}
    for piece in pieces:
        for key, (name, tally) in piece.rivals.items():
            rivals.setdefault(key, (name, Tally()))[1].merge(tally)
    ranked = sorted(rivals.values(), key=lambda rival: -rival[1].games)
    return [Rivalry(name, tally.counts()) for name, tally in ranked]


def _series_results(pieces: Iterable[_Piece], key: str) -> SeriesResults:
    series: dict[str, tuple[int, Counter[str]]] = {}
    for piece in pieces:
        for series_id, (needed, wins) in piece.series.items():
            series.setdefault(series_id, (needed, Counter()))[1].update(wins)
    decided = [
        wins[key] >= needed for needed, wins in series.values() if max(wins.values()) >= needed
    ]
    return SeriesResults(len(decided), sum(decided))


def _against(entry: Entry, rival: Entry) -> Result | None:
    """How a game went between two of its players. None if it did not set them apart or level."""
    if entry.result == rival.result:
        return "tie" if entry.result == "tie" else None  # both lost, or they won as a team
    return "loss" if entry.result == "loss" else "win"
