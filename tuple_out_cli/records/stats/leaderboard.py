"""Everybody's results, and the best games under each set of rules."""

from collections.abc import Iterable
from typing import NamedTuple

import msgspec

from tuple_out_cli.core.json_type import Json
from tuple_out_cli.core.presets import DEFAULT_GAME
from tuple_out_cli.core.results import Published
from tuple_out_cli.core.standings import Counts, Tally
from tuple_out_cli.games import load_game
from tuple_out_cli.records.index.summary import FEATS_KEPT, Context, Feat, Seated
from tuple_out_cli.records.parsing import RuleSet
from tuple_out_cli.records.stats.selection import Selection

_Place = tuple[int, int, int]  # the part, the row and the seat


class _Career:
    """A player's results, under the spelling of their name that came first."""

    def __init__(self, name: str, first: _Place, best: int) -> None:
        self.name, self.first, self.best = name, first, best
        self.tally = Tally()
        self.is_person = False

    def add(self, player: Seated, place: _Place, sign: int) -> None:
        if place < self.first:
            self.name, self.first = player.name, place
        self.tally.merge(player.tally)
        self.best = sign * max(sign * self.best, sign * player.best)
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

    def enter(self, part: int, context: Context, player: Seated) -> None:
        sign = 1 if self.rule_set.game.low_score_wins else -1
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
    sign = -1 if load_game(selection.game or DEFAULT_GAME).low_score_wins else 1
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
                            careers[key] = _Career(player.name, place, player.best)
                        careers[key].add(player, place, sign)

    def rank(key: tuple[str, bool | None]) -> tuple[bool, int, float, int, _Place]:
        each = careers[key]
        return (
            not each.is_person,
            -each.tally.wins,
            -(each.tally.win_rate or 0),
            -sign * each.best,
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
