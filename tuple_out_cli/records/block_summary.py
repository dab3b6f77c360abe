"""This reduces some games to what the leaderboard needs, whichever filters are asked for."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

import msgspec

from tuple_out_cli.core.errors import UsageError
from tuple_out_cli.core.players import seat_keys
from tuple_out_cli.core.standings import Tally
from tuple_out_cli.records.parsing import UNDECODABLE, Parser, Recorded, RuleSet
from tuple_out_cli.records.record import Entries, Entry, RecordHeader, is_unaided

FEATS_KEPT = 5
_MOST_RESULTS_REMEMBERED = 50_000


class Feat(msgspec.Struct, array_like=True, gc=False):
    """This is a high score or a quick win."""

    figure: int  # This is a score, or a number of turns.
    time: float
    row: int  # This is the game's place among those that were summed up.
    seat: int
    name: str
    id: str


class PlayerResults(msgspec.Struct, array_like=True, gc=False):
    """These are one player's results in a context, as a person or as a bot."""

    key: str
    name: str
    is_person: bool
    first: tuple[float, int, int]  # These are the time, row and seat of the player's first game.
    tally: Tally
    best: int | None
    high_scores: list[Feat]
    quickest_wins: list[Feat]
    solo_races: list[Feat]  # These are the quickest of those wins in which the player raced alone.


class Context(msgspec.Struct, array_like=True, gc=False):
    """These are games that every filter but the date treats alike."""

    game: str
    variant: str
    rules: bytes
    has_person: bool
    games: int
    players: list[PlayerResults]


class _Skipped(msgspec.Struct, gc=False):
    """Decoding into this passes over an object's keys."""


class _BareHeader(RecordHeader, gc=False):
    """Seats and scores repeat so often that they are decoded once for each different text."""

    players: msgspec.Raw  # type: ignore[assignment]


class Outline(_BareHeader, gc=False):
    """This is as much of a record as a summary needs. A race's turns are only counted."""

    turns: tuple[_Skipped, ...] = ()


_read_outline = msgspec.json.Decoder(Outline).decode
_read_bare_header = msgspec.json.Decoder(_BareHeader).decode
_read_entries = msgspec.json.Decoder(Entries).decode


def _outline_even_if_damaged(line: bytes) -> Outline:
    """A game whose history is damaged still counts, as a game with no turns."""
    try:
        return _read_outline(line)
    except UNDECODABLE:
        return Outline(*msgspec.structs.astuple(_read_bare_header(line)))


def turns_in(line: bytes) -> int:
    return len(_read_outline(line).turns)


class _Pattern:
    """Games with the same rules, seats and results have one pattern, whatever their scores."""

    def __init__(self, outline: Outline, rule_set: RuleSet, entries: list[Entry]) -> None:
        self.variant = outline.variant
        self.rules = bytes(outline.rules)
        self.rule_set = rule_set
        self.entries = entries
        self.keys = seat_keys(tuple(entry.name for entry in entries))
        self.has_person = any(entry.is_person for entry in entries)
        self.is_unaided = is_unaided(outline.undos, entries)
        self.is_outright = outline.outright
        self.ranks_scores = rule_set.ranks_scores(len(entries), outline.outright)


class Summarizer:
    """This sums games up. A first look at a long log spends most of its time here.

    So games of one pattern are gathered first, and then builtins add up whole lists of scores.
    """

    def __init__(self, parser: Parser) -> None:
        self._parser = parser
        self._patterns: dict[object, _Pattern] = {}
        self._results: dict[object, tuple[_Pattern, list[int]]] = {}

    def of_games(self, games: Iterable[Recorded]) -> list[Context]:
        return self._of_outlines([_outline_even_if_damaged(game.line) for game in games])

    def of_clean_lines(self, lines: Sequence[bytes]) -> tuple[list[Outline], list[Context]] | None:
        """Sum lines up without parsing them first. Give None unless each is a sound record."""
        try:
            outlines = list(map(_read_outline, lines))
            return outlines, self._of_outlines(outlines)
        except (*UNDECODABLE, UsageError):
            return None

    def _of_outlines(self, games: list[Outline]) -> list[Context]:
        contexts: dict[object, Context] = {}
        players: dict[object, PlayerResults] = {}
        for pattern, scores_by_row in self._gather(games).items():
            kind = (pattern.rule_set, pattern.variant, pattern.has_person)
            if kind not in contexts:
                name = pattern.rule_set.game.name
                contexts[kind] = Context(
                    name, pattern.variant, pattern.rules, pattern.has_person, 0, []
                )
            rows = list(scores_by_row)
            contexts[kind].games += len(rows)
            for seat, entry in enumerate(pattern.entries):
                scores = [each[seat] for each in scores_by_row.values()]
                key = pattern.keys[seat]
                who = (kind, key, entry.is_person)
                if who not in players:
                    first = (games[rows[0]].time.timestamp(), rows[0], seat)
                    players[who] = PlayerResults(
                        key, entry.name, entry.is_person, first, Tally(), None, [], [], []
                    )
                    contexts[kind].players.append(players[who])
                _add_results(players[who], pattern, seat, games, rows, scores)
        return list(contexts.values())

    def _gather(self, games: list[Outline]) -> dict[_Pattern, dict[int, list[int]]]:
        """Give the scores of each pattern's games by row, in order of time."""
        known = self._results
        if len(known) > _MOST_RESULTS_REMEMBERED:
            known.clear()
            self._patterns.clear()
        gathered: defaultdict[_Pattern, dict[int, list[int]]] = defaultdict(dict)
        times = [game.time for game in games]
        rules = b""
        last_rules = None
        for row in sorted(range(len(games)), key=times.__getitem__):
            game = games[row]
            if game.rules != last_rules:  # Bytes that are used again need not be hashed again.
                last_rules = game.rules
                rules = bytes(last_rules)
            players = bytes(game.players)
            text = (game.v, game.game, game.variant, game.undos, game.outright, rules, players)
            result = known.get(text)
            if result is None:
                result = known[text] = self._read_result(game)
            pattern, scores = result
            gathered[pattern][row] = scores
        return gathered

    def _read_result(self, game: Outline) -> tuple[_Pattern, list[int]]:
        entries = _read_entries(game.players)
        rule_set = self._parser.rule_set(game.game, bytes(game.rules))
        rule_set.check_version(game.v)
        seats = [(entry.name, entry.agent, entry.result) for entry in entries]
        key = (rule_set, game.variant, is_unaided(game.undos, entries), game.outright, *seats)
        if key not in self._patterns:
            self._patterns[key] = _Pattern(game, rule_set, entries)
        return self._patterns[key], [entry.score for entry in entries]


def best_of(scores: Iterable[int | None], lowest_wins: bool) -> int | None:
    """Give the best of those scores that are known."""
    choose = min if lowest_wins else max
    return choose((score for score in scores if score is not None), default=None)


def _add_results(
    player: PlayerResults,
    pattern: _Pattern,
    seat: int,
    games: list[Outline],
    rows: list[int],
    scores: list[int],
) -> None:
    """Add a player's `scores` from one seat of the games in these `rows`."""
    entry = pattern.entries[seat]
    rule_set = pattern.rule_set
    player.tally.add(entry.result, sum(scores), len(rows))
    lowest_wins = rule_set.low_score_wins
    if pattern.ranks_scores:
        player.best = best_of([player.best, min(scores), max(scores)], lowest_wins)
    if not pattern.is_unaided:
        return

    def with_new_feats(kept: list[Feat], figures: dict[int, int], lowest: bool) -> list[Feat]:
        feats = list(kept)
        best_rows = sorted(figures, key=figures.__getitem__, reverse=not lowest)
        for row in best_rows[:FEATS_KEPT]:
            game = games[row]
            feats.append(Feat(figures[row], game.time.timestamp(), row, seat, entry.name, game.id))
        # Sorting is stable, so of equal feats the earlier game stays ahead.
        feats.sort(key=lambda feat: (feat.time, feat.row))
        feats.sort(key=lambda feat: feat.figure, reverse=not lowest)
        return feats[:FEATS_KEPT]

    score_by_row = dict(zip(rows, scores, strict=True))
    if pattern.ranks_scores:
        player.high_scores = with_new_feats(player.high_scores, score_by_row, lowest_wins)
    target = rule_set.game.target(rule_set.rules)
    if target and entry.result in ("win", "solo"):
        seats = len(pattern.entries)
        # Only the winner's own turns are counted, since others may have had a last turn since.
        turns_by_row = {
            row: (len(games[row].turns) - 1 - seat) // seats + 1
            for row, score in score_by_row.items()
            if (score >= target or pattern.is_outright) and games[row].turns
        }
        player.quickest_wins = with_new_feats(player.quickest_wins, turns_by_row, lowest=True)
        if rule_set.is_solo_race(seats):
            player.solo_races = with_new_feats(player.solo_races, turns_by_row, lowest=True)
