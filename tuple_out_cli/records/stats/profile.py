"""This describes one player in depth: results, form, rivals and series."""

import re
import zlib
from array import array
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from datetime import date, timedelta
from functools import partial
from itertools import pairwise
from operator import attrgetter, itemgetter
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from tuple_out_cli.core.game import FigureCounts, Figures
from tuple_out_cli.core.listings import game_names
from tuple_out_cli.core.match import Result
from tuple_out_cli.core.players import name_key, shown_name
from tuple_out_cli.core.results import Published
from tuple_out_cli.core.standings import Counts, Tally
from tuple_out_cli.records.block_summary import best_of
from tuple_out_cli.records.corrections import current_names, renames_of
from tuple_out_cli.records.parsing import UNDECODABLE, LineCount
from tuple_out_cli.records.reader import LogReader
from tuple_out_cli.records.record import Entry, RecordHeader, SeriesMark
from tuple_out_cli.records.stats.lookup import refuse_unknown
from tuple_out_cli.records.stats.scores import ScoreKeeper, Scores
from tuple_out_cli.records.stats.selection import Selection, Timed

RECENT_GAMES = 20
GAMES_FOR_SKILL = 5  # Fewer games than this say too little about anybody's skill.
_DAY = timedelta(1)
_WIDEST_ZONES = 2 * _DAY  # Two places' dates can be this far apart.
_RESULTS: dict[bytes, Result] = {b"w": "win", b"t": "tie", b"l": "loss"}
# These are a game's time, the player's result and score, and whether the lowest score wins.
_Played = tuple[float, Result, int, bool]
_ALL_BUT_SCORE = attrgetter("name", "agent", "result")


class Streak(msgspec.Struct):
    result: Result
    length: int


class RecentGame(Published):
    unpublished = ("lowest_wins",)

    result: Result
    score: int
    lowest_wins: bool


class Form(msgspec.Struct):
    longest_win_streak: int
    longest_losing_streak: int
    current_streak: Streak | None
    recent: list[RecentGame]


class Stretch(msgspec.Struct):
    """These are a player's games in one part of the log, in order of time."""

    results: str  # This has the first letter of each result.
    first: float
    last: float
    packed_times: bytes  # These are needed only where stretches overlap.
    recent: list[_Played]

    @classmethod
    def of(cls, games: Iterable[_Played]) -> "Stretch":
        ordered = sorted(games, key=itemgetter(0))
        times = array("d", [moment for moment, _, _, _ in ordered])
        results = "".join([result[0] for _, result, _, _ in ordered])
        return cls(results, times[0], times[-1], zlib.compress(times, 1), ordered[-RECENT_GAMES:])


def _results_by_time(stretches: Sequence[Stretch]) -> bytes:
    """Give all the results in order of time. At equal times, the later line is the later game."""
    results = "".join(stretch.results for stretch in stretches).encode()
    if all(earlier.last <= later.first for earlier, later in pairwise(stretches)):
        return results
    times = array("d", b"".join(zlib.decompress(each.packed_times) for each in stretches))
    return bytes(results[game] for game in sorted(range(len(times)), key=times.__getitem__))


def form_of(stretches: Sequence[Stretch], results: bytes) -> Form:
    contests = results.replace(b"s", b"")  # A solo game neither makes nor breaks a streak.
    current = None
    if contests:
        letter = contests[-1:]
        current = Streak(_RESULTS[letter], len(contests) - len(contests.rstrip(letter)))
    recent = [game for stretch in stretches for game in stretch.recent]
    recent.sort(key=lambda game: game[0])
    games = [RecentGame(result, score, low) for _, result, score, low in recent[-RECENT_GAMES:]]
    return Form(_longest(contests, b"w"), _longest(contests, b"l"), current, games)


def _longest(results: bytes, letter: bytes) -> int:
    """Give the longest run of a letter. Each search looks only for a longer one than the last."""
    longest = 0
    start = results.find(letter)
    while start >= 0:
        run = re.compile(letter + b"+").match(results, start)
        assert run is not None
        longest = run.end() - start
        start = results.find(letter * (longest + 1), run.end())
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
    game: str


class SeriesResults(msgspec.Struct):
    played: int  # Only series that were played to their end count.
    won: int


class Skill(Published):
    """One person's skill, in a game that measures it. That game adds its own fields."""

    key: str  # This is the person's name key.
    errors: list[float]  # The person's moves gave away so much in each game, in the order of play.


class Profile(Published):
    inlined = ("counts", "scores", "form", "own")
    unpublished = (
        "by_label",
        "by_game",
        "results",
        "rivals_apart",
        "in_person",
        "postponed",
        "daily_days",
    )

    name: str
    counts: Counts
    scores: Scores
    interval: tuple[float, float] | None
    form: Form
    own: msgspec.Struct | None  # These figures are the game's own.
    head_to_head: list[Rivalry]
    variants: list[VariantResults]
    by_label: list[VariantResults]  # Here games that flags changed are apart from their presets.
    by_game: dict[str, Counts]
    skipped_lines: int
    as_person: Counts
    as_bot: Counts
    starting: Counts
    not_starting: Counts
    series: SeriesResults
    fewest_turns: int | None  # The player's quickest solo race took so many.
    daily_streak: int
    daily_days: set[date]
    results: bytes  # These are the first letters of the results, in order.
    rivals_apart: list[Rivalry]  # Here a bot that played under a person's name is another rival.
    skill: Skill | None = None
    in_person: "Profile | None" = None  # This leaves out the games of a bot under this name.
    postponed: int = 0  # So many games of the players who were asked about are yet to be judged.

    @property
    def shown(self) -> "Profile":
        """Give the profile that text tells of: the person's own games or, with none, the bot's."""
        profile = self.in_person or self
        is_person = bool(self.as_person.games or not self.as_bot.games)
        name = shown_name(self.name, is_person)
        return msgspec.structs.replace(profile, name=name, head_to_head=profile.rivals_apart)


class _Rows(msgspec.Struct, array_like=True):
    """These are a player's games under one variant and set of rules, from one kind of seat."""

    game: str
    variant: str
    rules: bytes
    is_person: bool
    starts: bool
    first: float  # This is the time of the first of them.
    name: str  # It spelled the player's name so.
    tally: Tally
    lowest_wins: bool
    best: int | None = None


class _Rival(msgspec.Struct, array_like=True):
    key: str
    is_person: bool
    first: float
    name: str
    tally: Tally


class _SeriesScore(msgspec.Struct, array_like=True):
    wins_needed: int
    wins: dict[str, int]  # The keys are name keys.

    def add(self, key: str, wins: int) -> None:
        self.wins[key] = self.wins.get(key, 0) + wins


class _Piece(msgspec.Struct):
    """This is what one part of the log says of a player."""

    rows: list[_Rows] = []
    rivals: dict[str, _Rival] = {}
    series: dict[str, _SeriesScore] = {}
    daily_days: set[date] = set()
    stretch: Stretch | None = None
    figures: FigureCounts | None = None
    damaged: LineCount = msgspec.field(default_factory=LineCount)


def _new_figures(selection: Selection) -> Figures[Any] | None:
    """Start counting the chosen game's own figures. Several games have none in common."""
    if selection.game is None:
        return None
    figures = selection.chosen_game().figures
    return figures() if figures else None


def _piece_of(selection: Selection, key: str, games: list[Timed]) -> _Piece:
    """Go through the games once. Those that differ only in their scores are added up together."""
    piece = _Piece()
    figures = _new_figures(selection)
    alike: dict[object, tuple[Timed, int, list[int]]] = {}  # The first game, the seat, the scores.
    timeline: list[_Played] = []
    for timed in sorted(games, key=attrgetter("time")):
        header = timed.game.header
        rule_set = timed.game.rule_set
        seat = selection.seat_of(key, header)
        if seat is None:
            continue
        try:
            if figures:
                figures.add(timed.game.line, seat, rule_set.rules)
        except UNDECODABLE as error:
            piece.damaged.add(timed.line, error)
            continue
        entry = header.players[seat]
        timeline.append((timed.time, entry.result, entry.score, rule_set.low_score_wins))
        kind = (header.variant, rule_set, header.outright, *map(_ALL_BUT_SCORE, header.players))
        _, _, scores = alike.setdefault(kind, (timed, seat, []))
        scores.append(entry.score)
        if header.match:
            _add_to_series(piece, header, header.match)
        if header.daily:
            piece.daily_days.add(header.daily)
    rows: dict[object, _Rows] = {}
    for first, seat, scores in alike.values():
        _add_rows(rows, first, seat, scores)
        _add_rivals(piece, first, seat, scores)
    piece.rows = list(rows.values())
    if timeline:
        piece.stretch = Stretch.of(timeline)
    if figures:
        piece.figures = figures.counts()
    return piece


def _add_rows(rows: dict[object, _Rows], first: Timed, seat: int, scores: list[int]) -> None:
    header = first.game.header
    rule_set = first.game.rule_set
    entry = header.players[seat]
    lowest_wins = rule_set.low_score_wins
    starts = seat == 0
    kind = (header.variant, rule_set, entry.is_person, starts)
    if kind not in rows:
        played = (header.game, header.variant, bytes(header.rules))
        rows[kind] = _Rows(
            *played, entry.is_person, starts, first.time, entry.name, Tally(), lowest_wins
        )
    row = rows[kind]
    row.tally.add(entry.result, sum(scores), len(scores))
    if rule_set.ranks_scores(len(header.players), header.outright):
        row.best = best_of([row.best, min(scores), max(scores)], lowest_wins)


def _add_rivals(piece: _Piece, first: Timed, seat: int, scores: list[int]) -> None:
    header = first.game.header
    own = header.players[seat]
    for key, entry in zip(header.seat_keys, header.players, strict=True):
        if entry is not own and (result := _against(own, entry)):
            stranger = _Rival(key, entry.is_person, first.time, entry.name, Tally())
            rival = piece.rivals.setdefault(f"{entry.is_person} {key}", stranger)
            rival.tally.add(result, sum(scores), len(scores))


def _add_to_series(piece: _Piece, header: RecordHeader, series: SeriesMark) -> None:
    for key, entry in zip(header.seat_keys, header.players, strict=True):
        if entry.result == "win":
            piece.series.setdefault(series.id, _SeriesScore(series.wins_needed, {})).add(key, 1)


def profile(selection: Selection, name: str) -> Profile:
    whole = _profile(selection, name, notes_damage=True)
    if not whole.counts.games:
        refuse_unknown(name, selection.reader)
    if whole.as_person.games and whole.as_bot.games:
        whole.in_person = _profile(selection.but(humans=True), name, notes_damage=False)
    return whole


def _profile(selection: Selection, name: str, notes_damage: bool) -> Profile:
    key = name_key(name)
    figures = _new_figures(selection)
    work_out = partial(_piece_of, selection, key)
    pieces = []
    for part in selection.reader.each_part(selection.parts([key])):
        piece = selection.answer(part, ("profile", key), _Piece, work_out)
        pieces.append(piece)
        if notes_damage and piece.damaged.count:
            part.file.damaged.merge(piece.damaged, part.lines_before)
        if figures and piece.figures:
            figures.merge(piece.figures)

    def label_of(row: _Rows) -> str:
        return selection.reader.parser.rule_set(row.game, row.rules).label(row.variant)

    rows = [row for piece in pieces for row in piece.rows]
    rows.sort(key=lambda row: row.first)
    total = _tally_of(rows)
    by_person = _tally_by(rows, lambda row: row.is_person)
    by_start = _tally_by(rows, lambda row: row.starts)
    by_game = _tally_by(rows, lambda row: row.game)
    stretches = [piece.stretch for piece in pieces if piece.stretch]
    results = _results_by_time(stretches)
    daily_days = {day for piece in pieces for day in piece.daily_days}
    return Profile(
        name=rows[0].name if rows else name.strip(),
        counts=total.counts(),
        scores=_scores_of(rows) if selection.game else Scores(),
        interval=total.interval,
        form=form_of(stretches, results),
        own=figures.result() if figures else None,
        head_to_head=_rivalries(pieces, bots_apart=False),
        rivals_apart=_rivalries(pieces, bots_apart=True),
        fewest_turns=_fewest_turns(selection, key),
        variants=_by_variant(rows, lambda row: row.variant),
        by_label=_by_variant(rows, label_of),
        by_game={game: by_game[game].counts() for game in game_names() if game in by_game},
        skipped_lines=selection.reader.skipped_lines,
        as_person=by_person[True].counts(),
        as_bot=by_person[False].counts(),
        starting=by_start[True].counts(),
        not_starting=by_start[False].counts(),
        series=_series_results(pieces, key),
        daily_streak=streak_of(daily_days),
        daily_days=daily_days,
        results=results,
    )


def days_of_daily(log: Path, game: str, name: str) -> set[date]:
    """Give the dates whose game of the day this person has finished."""
    (on_record,) = current_names([name], renames_of(log))
    selection = Selection(LogReader(log), game, humans=True)
    return _profile(selection, on_record, notes_damage=False).daily_days


def streak_of(days: Collection[date]) -> int:
    """Count the days in a row up to the latest. A streak lasts until a whole day is missed."""
    today = date.today()
    latest = max((day for day in days if day <= today + _WIDEST_ZONES), default=date.min)
    if latest < today - _DAY:
        return 0
    length = 0
    while latest - length * _DAY in days:
        length += 1
    return length


Kind = TypeVar("Kind")


def _tally_by(rows: Iterable[_Rows], kind_of: Callable[[_Rows], Kind]) -> defaultdict[Kind, Tally]:
    tallies: defaultdict[Kind, Tally] = defaultdict(Tally)
    for row in rows:
        tallies[kind_of(row)].merge(row.tally)
    return tallies


def _tally_of(rows: Iterable[_Rows]) -> Tally:
    total = Tally()
    for row in rows:
        total.merge(row.tally)
    return total


def _scores_of(rows: Iterable[_Rows]) -> Scores:
    keeper = ScoreKeeper()
    for row in rows:
        keeper.add(row.lowest_wins, row.tally, row.best)
    return keeper.scores()


def _by_variant(rows: Iterable[_Rows], name_of: Callable[[_Rows], str]) -> list[VariantResults]:
    """Give the results under each game's variants, the most played first."""
    groups: defaultdict[tuple[str, str], list[_Rows]] = defaultdict(list)
    for row in rows:
        groups[row.game, name_of(row)].append(row)
    variants = [
        VariantResults(name, _tally_of(group).counts(), _scores_of(group).average, game)
        for (game, name), group in groups.items()
    ]
    return sorted(variants, key=lambda variant: -variant.counts.games)


def _rivalries(pieces: Iterable[_Piece], bots_apart: bool) -> list[Rivalry]:
    meetings = [rival for piece in pieces for rival in piece.rivals.values()]
    rivals: dict[object, tuple[str, Tally]] = {}
    for rival in sorted(meetings, key=lambda rival: rival.first):
        is_person = rival.is_person or not bots_apart
        name = shown_name(rival.name, is_person)
        _, tally = rivals.setdefault((rival.key, is_person), (name, Tally()))
        tally.merge(rival.tally)
    ranked = [Rivalry(name, tally.counts()) for name, tally in rivals.values()]
    return sorted(ranked, key=lambda rival: -rival.counts.games)


def _fewest_turns(selection: Selection, key: str) -> int | None:
    turns = []
    for part in selection.parts([key]):
        for context in selection.contexts(part):
            for player in context.players:
                if player.key == key and (player.is_person or not selection.humans):
                    turns += [race.figure for race in player.solo_races]
    return min(turns, default=None)


def _series_results(pieces: Iterable[_Piece], key: str) -> SeriesResults:
    scores: dict[str, _SeriesScore] = {}
    for piece in pieces:
        for series_id, score in piece.series.items():
            total = scores.setdefault(series_id, _SeriesScore(score.wins_needed, {}))
            for winner, wins in score.wins.items():
                total.add(winner, wins)
    results = SeriesResults(played=0, won=0)
    for score in scores.values():
        if max(score.wins.values()) >= score.wins_needed:
            results.played += 1
        if score.wins.get(key, 0) >= score.wins_needed:
            results.won += 1
    return results


def _against(entry: Entry, rival: Entry) -> Result | None:
    """Say how a game went between two players. Give None if both lost, or they won as a team."""
    if entry.result == rival.result:
        if entry.result == "tie":
            return "tie"
        return None
    if entry.result == "loss":
        return "loss"
    return "win"
