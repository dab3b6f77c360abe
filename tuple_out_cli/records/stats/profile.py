"""One player in depth."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import TypeVar

import msgspec

from tuple_out_cli.core.game import AnyGame, FigureCounts
from tuple_out_cli.core.match import Result
from tuple_out_cli.core.names import name_key
from tuple_out_cli.core.presets import DEFAULT_GAME
from tuple_out_cli.core.results import Published
from tuple_out_cli.core.standings import Counts, Tally
from tuple_out_cli.games import load_game
from tuple_out_cli.records.parsing import UNDECODABLE, LineCount
from tuple_out_cli.records.record import Entry
from tuple_out_cli.records.stats.census import refuse_unknown
from tuple_out_cli.records.stats.selection import Selection, Timed
from tuple_out_cli.records.stats.skill import PlayerSkill
from tuple_out_cli.records.stats.timeline import Form, Stretch, form_of, in_order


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
    skill: PlayerSkill | None = None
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
    best: int | None = None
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
        piece.best = (min if game.low_score_wins else max)(score for _, _, score in timeline)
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
    game, key = load_game(selection.game or DEFAULT_GAME), name_key(name)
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
    return Profile(
        next((piece.name for piece in pieces if piece.name), name.strip()),
        total.counts(),
        (min if game.low_score_wins else max)(
            (each.best for each in pieces if each.best is not None), default=None
        ),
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
