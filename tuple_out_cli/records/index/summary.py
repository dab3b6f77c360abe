"""Some games, reduced to what the leaderboard needs under any filter."""

import heapq
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice
from operator import attrgetter

import msgspec

from tuple_out_cli.core.standings import Tally
from tuple_out_cli.records.parsing import UNDECODABLE, Recorded

FEATS_KEPT = 5
_SEAT = attrgetter("name", "agent", "result")


class Feat(msgspec.Struct, array_like=True, gc=False):
    figure: int  # a score, or a number of turns
    row: int  # among the games summed up
    seat: int
    name: str
    id: str


class Seated(msgspec.Struct, array_like=True, gc=False):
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
    players: list[Seated]


def sum_up(games: Sequence[Recorded]) -> list[Context]:
    """Games with the same seats and results are gathered first, so that builtins do the sums."""
    alike: defaultdict[tuple[object, ...], list[int]] = defaultdict(list)
    for row, (header, rule_set, _) in enumerate(games):
        alike[rule_set, header.variant, *map(_SEAT, header.players)].append(row)
    contexts: dict[object, tuple[Context, dict[object, Seated]]] = {}
    for rows in alike.values():
        header, rule_set, _ = games[rows[0]]
        has_person = any(entry.is_person for entry in header.players)
        if (key := (rule_set, header.variant, has_person)) not in contexts:
            contexts[key] = (
                Context(header.game, header.variant, bytes(header.rules), has_person, 0, []),
                {},
            )
        context, players = contexts[key]
        context.games += len(rows)
        for seat in range(len(header.players)):
            _add_seat(games, rows, seat, players)
    for context, players in contexts.values():
        context.players = list(players.values())
    return [context for context, _ in contexts.values()]


def _add_seat(
    games: Sequence[Recorded], rows: list[int], seat: int, players: dict[object, Seated]
) -> None:
    header, rule_set, _ = games[rows[0]]
    entry, key = header.players[seat], header.seat_keys[seat]
    is_low = rule_set.game.low_score_wins
    scores = [games[row][0].players[seat].score for row in rows]
    best = min if is_low else max
    fresh = Seated(key, entry.name, entry.is_person, (rows[0], seat), Tally(), scores[0], [], [])
    player = players.setdefault((key, entry.is_person), fresh)
    player.tally.add(entry.result, sum(scores), len(rows))
    player.best = best(player.best, best(scores))

    def feats(figures: Sequence[int], lowest_first: bool) -> Iterator[Feat]:
        order = sorted(range(len(rows)), key=figures.__getitem__, reverse=not lowest_first)
        for place in order:
            if (found := games[rows[place]][0]).may_set_high_score:
                yield Feat(figures[place], rows[place], seat, entry.name, found.id)

    player.high_scores = _best_of(player.high_scores, feats(scores, is_low), is_low)
    if entry.result in ("win", "solo") and rule_set.game.is_race(rule_set.rules):
        lines, seats = [games[row][2] for row in rows], len(header.players)
        rounds = rule_set.game.rounds_played(lines, seats)
        wins = (feat for feat in feats(rounds, True) if _is_borne_out(games[feat.row], feat))
        player.quickest_wins = _best_of(player.quickest_wins, wins, True)


def _is_borne_out(recorded: Recorded, feat: Feat) -> bool:
    """Rounds are counted hastily, so the few that would be shown are read with care."""
    _, rule_set, line = recorded
    try:
        return rule_set.game.rounds_to_win(line, rule_set.rules, feat.seat) == feat.figure
    except UNDECODABLE:
        return False


def _best_of(kept: list[Feat], more: Iterator[Feat], lowest_first: bool) -> list[Feat]:
    sign = 1 if lowest_first else -1
    everything = [*kept, *islice(more, FEATS_KEPT)]
    return heapq.nsmallest(FEATS_KEPT, everything, lambda feat: (sign * feat.figure, feat.row))
