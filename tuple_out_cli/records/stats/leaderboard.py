"""Everybody's results, and the best games under each set of rules."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import msgspec

from tuple_out_cli.core.fields import Json
from tuple_out_cli.core.game import AnyGame
from tuple_out_cli.core.players import name_key
from tuple_out_cli.core.results import Published
from tuple_out_cli.core.standings import Counts, Tally
from tuple_out_cli.core.text import visible
from tuple_out_cli.records.block_summary import FEATS_KEPT, Context, Feat, PlayerResults
from tuple_out_cli.records.parsing import RuleSet
from tuple_out_cli.records.reader import LogReader
from tuple_out_cli.records.record import RecordHeader, may_set_high_score
from tuple_out_cli.records.stats.selection import Selection

_Place = tuple[int, int, int]  # the part, the row and the seat


class _Career:
    """A player's results, under the spelling of their name that came first."""

    def __init__(self, player: PlayerResults, first: _Place, rule_set: RuleSet) -> None:
        self.name = player.name
        self.first = first
        self.best = player.best
        self.merit = rule_set.merit(player.best)  # This is the merit of the best score.
        self.tally = Tally()
        self.is_person = False

    def add(self, player: PlayerResults, place: _Place, rule_set: RuleSet) -> None:
        if place < self.first:
            self.name = player.name
            self.first = place
        merit = rule_set.merit(player.best)
        if merit > self.merit:
            self.best = player.best
            self.merit = merit
        self.tally.merge(player.tally)
        self.is_person |= player.is_person


class Standing(Published):
    inlined = ("counts",)

    name: str
    counts: Counts
    best: int | None
    average: float | None
    person: bool
    as_person: Counts
    as_bot: Counts


class HighScore(msgspec.Struct):
    name: str
    score: int
    id: str
    variant: str
    rules: Json
    person: bool


class QuickWin(msgspec.Struct):
    name: str
    turns: int
    id: str
    variant: str
    rules: Json
    person: bool


class _Entry(NamedTuple):
    order: int  # the best comes lowest
    place: _Place  # of equal feats, the earlier line ranks first
    feat: Feat
    variant: str
    is_person: bool


class Feats:
    """The best games under one set of rules, of people and of bots."""

    def __init__(self, rule_set: RuleSet, variant: str) -> None:
        self.rule_set, self.variant, self.games = rule_set, variant, 0
        self._keys = rule_set.game.write_rules(rule_set.rules)
        self._scores: list[list[_Entry]] = [[], []]  # by whether a person made them
        self._wins: list[list[_Entry]] = [[], []]

    def enter(self, part: int, context: Context, player: PlayerResults) -> None:
        sign = 1 if self.rule_set.low_score_wins else -1
        for lists, feats, factor in (
            (self._scores, player.high_scores, sign),
            (self._wins, player.quickest_wins, 1),
        ):
            kept = lists[player.is_person]
            for feat in feats:
                if len(kept) == FEATS_KEPT and factor * feat.figure > kept[-1].order:
                    break
                place = (part, feat.row, feat.seat)
                kept.append(
                    _Entry(factor * feat.figure, place, feat, context.variant, player.is_person)
                )
                kept.sort()
                del kept[FEATS_KEPT:]

    def high_scores(self, *of_people: bool) -> list[HighScore]:
        return [HighScore(*row) for row in self._best(self._scores, of_people)]

    def quickest_wins(self, *of_people: bool) -> list[QuickWin]:
        return [QuickWin(*row) for row in self._best(self._wins, of_people)]

    def _best(
        self, lists: list[list[_Entry]], kinds: Iterable[bool]
    ) -> list[tuple[str, int, str, str, Json, bool]]:
        best = sorted(entry for kind in kinds for entry in lists[kind])[:FEATS_KEPT]
        return [
            (feat.name, feat.figure, feat.id, variant, self._keys, is_person)
            for _, _, feat, variant, is_person in best
        ]


class Leaderboard(Published):
    unpublished = ("apart", "by_rules")

    games: int
    skipped_lines: int
    players: list[Standing]  # people before bots, then by wins
    high_scores: list[HighScore]
    people_high_scores: list[HighScore]
    quickest_wins: list[QuickWin]
    apart: list[Standing]  # with a bot that played under a person's name in a row of its own
    by_rules: list[Feats]  # the rules played most come first


def leaderboard(selection: Selection) -> Leaderboard:
    careers: dict[tuple[str, bool | None], _Career] = {}  # as a person, as a bot, and as either
    feats: dict[RuleSet, Feats] = {}
    for number, part in enumerate(selection.reader.each_part()):
        for context in selection.contexts(part):
            if (rule_set := selection.rule_set(context)) not in feats:
                feats[rule_set] = Feats(rule_set, context.variant)
            feats[rule_set].games += context.games
            for player in context.players:
                if player.is_person or not selection.humans:
                    place = (number, *player.first)
                    feats[rule_set].enter(number, context, player)
                    for key in ((player.key, player.is_person), (player.key, None)):
                        if key not in careers:
                            careers[key] = _Career(player, place, rule_set)
                        careers[key].add(player, place, rule_set)

    def rank(key: tuple[str, bool | None]) -> tuple[bool, int, float, int, _Place]:
        each = careers[key]
        return (
            not each.is_person,
            -each.tally.wins,
            -(each.tally.win_rate or 0),
            -each.merit,
            each.first,
        )

    def standing(key: str, kind: bool | None) -> Standing:
        each = careers[key, kind]
        split = [
            careers[key, kind].tally if (key, kind) in careers else Tally()
            for kind in (True, False)
        ]
        figures = (each.tally.counts(), each.best, each.tally.average, each.is_person)
        return Standing(each.name, *figures, split[0].counts(), split[1].counts())

    by_rules, ranked = (
        sorted(feats.values(), key=lambda each: -each.games),
        sorted(careers, key=rank),
    )
    return Leaderboard(
        sum(each.games for each in by_rules),
        selection.reader.skipped_lines,
        [standing(key, kind) for key, kind in ranked if kind is None],
        [high for each in by_rules for high in each.high_scores(True, False)],
        [high for each in by_rules for high in each.high_scores(True)],
        [win for each in by_rules for kind in (True, False) for win in each.quickest_wins(kind)],
        [standing(key, kind) for key, kind in ranked if kind is not None],
        by_rules,
    )


def new_bests(log: Path, game: AnyGame, rules: object, finished: RecordHeader) -> list[str]:
    """People's new bests under these rules. A batch of bot games must not put them out of reach."""
    low_score_wins = RuleSet(game, rules).low_score_wins
    sign = -1 if low_score_wins else 1
    people = [entry for entry in finished.players if entry.is_person]
    is_feat = low_score_wins or any(entry.score for entry in people)
    if not (
        people
        and is_feat
        and game.announces_records
        and may_set_high_score(finished.undos, finished.players)
    ):
        return []
    bests: dict[str, Feat] = {}
    selection = Selection(LogReader(log), game.name, humans=True, uncounted_too=True)
    for part in selection.reader.each_part():
        for context in selection.contexts(part):
            if selection.rule_set(context).rules == rules:
                for player in context.players:
                    for feat in player.high_scores if player.is_person else ():
                        is_better = (
                            player.key not in bests
                            or sign * feat.figure > sign * bests[player.key].figure
                        )
                        if is_better and feat.id != finished.id:
                            bests[player.key] = feat
    holder = max(bests.values(), key=lambda feat: sign * feat.figure, default=None)
    top = max(sign * entry.score for entry in finished.players)
    news = []
    for entry in people:
        own = bests.get(name_key(entry.name))
        if sign * entry.score == top and holder is None and entry.result != "loss":
            news.append(f"New record: {entry.name} sets the score to beat, {entry.score:,}.")
        elif holder is not None and sign * entry.score == top > sign * holder.figure:
            news.append(
                f"New record! {entry.name} scored {entry.score:,}, beating "
                f"{holder.figure:,} by {visible(holder.name)}."
            )
        elif own is not None and sign * entry.score > sign * own.figure:
            news.append(f"Personal best for {entry.name}: {entry.score:,} (it was {own.figure:,}).")
    return news
