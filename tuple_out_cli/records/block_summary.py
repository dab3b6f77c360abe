"""This reduces some games to what the leaderboard needs, whichever filters are asked for."""

from collections import defaultdict
from collections.abc import Iterable
from operator import attrgetter

import msgspec

from tuple_out_cli.core.standings import Tally
from tuple_out_cli.records.parsing import Recorded
from tuple_out_cli.records.record import RecordHeader, TurnTaker

FEATS_KEPT = 5
_ALL_BUT_SCORE = attrgetter("name", "agent", "result")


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
    tally: Tally = msgspec.field(default_factory=Tally)
    best: int | None = None
    high_scores: list[Feat] = []
    quickest_wins: list[Feat] = []
    solo_races: list[Feat] = []  # These are the quickest wins in which the player raced alone.


class Context(msgspec.Struct, array_like=True, gc=False):
    """These are games that every filter but the date treats alike."""

    game: str
    variant: str
    rules: bytes
    has_person: bool
    games: int
    players: list[PlayerResults]


def best_of(scores: Iterable[int | None], lowest_wins: bool) -> int | None:
    """Give the best of those scores that are known."""
    choose = min if lowest_wins else max
    return choose((score for score in scores if score is not None), default=None)


def summarize(games: Iterable[Recorded]) -> list[Context]:
    """Sum games up. A first look at a long log spends much of its time here."""
    rows = sorted(enumerate(games), key=lambda row: row[1].header.time)
    # Seats that differ only in their scores are gathered, so that builtins can add those up.
    alike: defaultdict[object, list[tuple[int, Recorded]]] = defaultdict(list)
    for row in rows:
        header = row[1].header
        is_fair = header.is_unaided
        seats = map(_ALL_BUT_SCORE, header.players)
        alike[row[1].rule_set, header.variant, header.outright, is_fair, *seats].append(row)
    contexts: dict[object, Context] = {}
    players: dict[object, PlayerResults] = {}
    for group in alike.values():
        first_row, game = group[0]
        header = game.header
        kind = (game.rule_set, header.variant, header.has_person)
        if kind not in contexts:
            played = (header.game, header.variant, bytes(header.rules))
            contexts[kind] = Context(*played, header.has_person, 0, [])
        contexts[kind].games += len(group)
        for seat, entry in enumerate(header.players):
            key = header.seat_keys[seat]
            who = (kind, key, entry.is_person)
            if who not in players:
                first = (header.time.timestamp(), first_row, seat)
                players[who] = PlayerResults(key, entry.name, entry.is_person, first)
                contexts[kind].players.append(players[who])
            _add_results(players[who], seat, game, {row: each.header for row, each in group})
    return list(contexts.values())


def _add_results(
    player: PlayerResults, seat: int, first: Recorded, games: dict[int, RecordHeader]
) -> None:
    """Add one seat of some games, by row, which are like the first but for their scores."""
    rule_set = first.rule_set
    header = first.header
    entry = header.players[seat]
    lowest_wins = rule_set.low_score_wins
    scores = {row: game.players[seat].score for row, game in games.items()}
    player.tally.add(entry.result, sum(scores.values()), len(games))
    ranks_scores = rule_set.ranks_scores(len(header.players), header.outright)
    if ranks_scores:
        player.best = best_of(
            [player.best, min(scores.values()), max(scores.values())], lowest_wins
        )
    if not header.is_unaided:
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

    if ranks_scores:
        player.high_scores = with_new_feats(player.high_scores, scores, lowest_wins)
    target = rule_set.game.target(rule_set.rules)
    if target and entry.result in ("win", "solo"):
        own_turn = TurnTaker(seat)
        turns = {
            row: game.turns.count(own_turn)
            for row, game in games.items()
            if (scores[row] >= target or header.outright) and game.turns
        }
        player.quickest_wins = with_new_feats(player.quickest_wins, turns, lowest=True)
        if rule_set.is_solo_race(len(header.players)):
            player.solo_races = with_new_feats(player.solo_races, turns, lowest=True)
