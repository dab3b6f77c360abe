"""Some games, reduced to what the leaderboard needs under any filter."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

import msgspec

from tuple_out_cli.core.errors import UsageError
from tuple_out_cli.core.players import seat_keys
from tuple_out_cli.core.standings import Tally
from tuple_out_cli.records.parsing import UNDECODABLE, Parser, Recorded, RuleSet
from tuple_out_cli.records.record import Entries, Entry, RecordHeader, may_set_high_score

FEATS_KEPT = 5
_REMEMBERED = 50_000


class Feat(msgspec.Struct, array_like=True, gc=False):
    figure: int  # a score, or a number of turns
    row: int  # among the games summed up
    seat: int
    name: str
    id: str


class PlayerResults(msgspec.Struct, array_like=True, gc=False):
    """One player's results in a context, as a person or as a bot."""

    key: str
    name: str
    is_person: bool
    first: tuple[int, int]  # the row and seat where they first appear
    tally: Tally
    best: int
    high_scores: list[Feat]
    quickest_wins: list[Feat]


class Context(msgspec.Struct, array_like=True, gc=False):
    """The games that every filter but the date treats alike."""

    game: str
    variant: str
    rules: bytes
    has_person: bool
    games: int
    players: list[PlayerResults]


class _Skipped(msgspec.Struct, gc=False):
    pass


class _Bare(RecordHeader, gc=False):
    """Seats and scores repeat so often that they are decoded once for each different text."""

    players: msgspec.Raw  # type: ignore[assignment]


class Outline(_Bare, gc=False):
    turns: tuple[_Skipped, ...] = ()  # of a race, only to be counted


_read_outline = msgspec.json.Decoder(Outline).decode
_read_bare = msgspec.json.Decoder(_Bare).decode
_read_entries = msgspec.json.Decoder(Entries).decode


def _outline_despite_its_turns(line: bytes) -> Outline:
    try:
        return _read_outline(line)
    except UNDECODABLE:
        return Outline(*msgspec.structs.astuple(_read_bare(line)))


class _Table:
    """All that some games share but their scores."""

    def __init__(self, outline: Outline, rule_set: RuleSet, entries: list[Entry]) -> None:
        self.variant, self.rules = outline.variant, bytes(outline.rules)
        self.rule_set, self.entries = rule_set, entries
        self.keys = seat_keys(tuple(entry.name for entry in entries))
        self.has_person = any(entry.is_person for entry in entries)
        self.may_set_high_score = may_set_high_score(outline.undos, entries)


class Summarizer:
    """A first look at a long log lives here: like games are gathered, and builtins do the sums."""

    def __init__(self, parser: Parser) -> None:
        self._parser = parser
        self._tables: dict[object, _Table] = {}
        self._seatings: dict[object, tuple[_Table, list[int]]] = {}

    def of_games(self, games: Iterable[Recorded]) -> list[Context]:
        return self.of_outlines([_outline_despite_its_turns(line) for _, _, line in games])

    def of_clean_lines(self, lines: Sequence[bytes]) -> tuple[list[Outline], list[Context]] | None:
        """None unless every line is simply a sound record."""
        try:
            outlines = list(map(_read_outline, lines))
            return outlines, self.of_outlines(outlines)
        except (*UNDECODABLE, UsageError):
            return None

    def of_outlines(self, games: list[Outline]) -> list[Context]:
        if len(known := self._seatings) > _REMEMBERED:
            known.clear()
            self._tables.clear()
        alike: defaultdict[_Table, list[tuple[int, list[int]]]] = defaultdict(list)
        for row, game in enumerate(games):
            key = (
                game.v,
                game.game,
                game.variant,
                game.undos,
                bytes(game.rules),
                bytes(game.players),
            )
            table, scores = known.get(key) or known.setdefault(key, self._seating(game))
            alike[table].append((row, scores))
        contexts: dict[object, tuple[Context, dict[object, PlayerResults]]] = {}
        for table, members in alike.items():
            fresh = Context(
                table.rule_set.game.name, table.variant, table.rules, table.has_person, 0, []
            )
            context, players = contexts.setdefault(
                (table.rule_set, table.variant, table.has_person), (fresh, {})
            )
            rows = [row for row, _ in members]
            context.games += len(rows)
            for seat in range(len(table.entries)):
                _add_seat(
                    games, table, seat, rows, [scores[seat] for _, scores in members], players
                )
        for context, players in contexts.values():
            context.players = list(players.values())
        return [context for context, _ in contexts.values()]

    def _seating(self, game: Outline) -> tuple[_Table, list[int]]:
        entries = _read_entries(game.players)
        rule_set = self._parser.rule_set(game.game, bytes(game.rules))
        rule_set.check_version(game.v)
        seats = [(entry.name, entry.agent, entry.result) for entry in entries]
        key = (rule_set, game.variant, may_set_high_score(game.undos, entries), *seats)
        if key not in self._tables:
            self._tables[key] = _Table(game, rule_set, entries)
        return self._tables[key], [entry.score for entry in entries]


def _add_seat(
    games: list[Outline],
    table: _Table,
    seat: int,
    rows: list[int],
    scores: list[int],
    players: dict[object, PlayerResults],
) -> None:
    entry, key, game = table.entries[seat], table.keys[seat], table.rule_set.game
    best = min if table.rule_set.low_score_wins else max
    fresh = PlayerResults(
        key, entry.name, entry.is_person, (rows[0], seat), Tally(), scores[0], [], []
    )
    player = players.setdefault((key, entry.is_person), fresh)
    player.tally.add(entry.result, sum(scores), len(rows))
    player.best = best(player.best, best(scores))
    if not table.may_set_high_score:
        return

    def with_best(
        kept: list[Feat], figures: list[int], among: list[int], is_low: bool
    ) -> list[Feat]:
        order = sorted(range(len(among)), key=figures.__getitem__, reverse=not is_low)[:FEATS_KEPT]
        new = [
            Feat(figures[each], among[each], seat, entry.name, games[among[each]].id)
            for each in order
        ]
        sign = 1 if is_low else -1
        return sorted([*kept, *new], key=lambda feat: (sign * feat.figure, feat.row))[:FEATS_KEPT]

    player.high_scores = with_best(player.high_scores, scores, rows, table.rule_set.low_score_wins)
    if entry.result in ("win", "solo") and (target := game.target(table.rule_set.rules)):
        seats = len(table.entries)
        won = [
            row
            for row, score in zip(rows, scores, strict=True)
            if score >= target and games[row].turns
        ]
        turns = [(len(games[row].turns) - 1) // seats + 1 for row in won]
        player.quickest_wins = with_best(player.quickest_wins, turns, won, True)
