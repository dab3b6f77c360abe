"""Everybody's results, and the high scores under each set of rules."""

import msgspec

from tuple_out_cli.core.json_type import Json
from tuple_out_cli.core.results import Published
from tuple_out_cli.core.seats import HUMAN
from tuple_out_cli.core.standings import Counts, Tally
from tuple_out_cli.games import load_game
from tuple_out_cli.records.reader import RuleSet
from tuple_out_cli.records.record import Entry, RecordHeader
from tuple_out_cli.records.stats.selection import Selection

HIGH_SCORES_KEPT = 5


class Career(Tally):
    """A player's tally, under the spelling of their name that came first."""

    name: str = ""
    best: int | None = None
    is_person: bool = False


class Standing(Published):
    inlined = ("counts",)

    name: str
    counts: Counts
    best: int | None
    average: float | None
    person: bool


class HighScore(msgspec.Struct):
    name: str
    score: int
    id: str
    variant: str
    rules: Json


class HighScores:
    """The best scores under one set of rules. Of equal scores, the earlier line ranks first."""

    def __init__(self, rule_set: RuleSet) -> None:
        self.rule_set = rule_set
        self.sign = -1 if rule_set.game.low_score_wins else 1
        self._keys = rule_set.game.write_rules(rule_set.rules)
        self.games = 0
        self.scores: list[HighScore] = []
        self.to_beat = float("-inf")  # as score x sign

    def enter(self, entry: Entry, header: RecordHeader) -> None:
        self.scores.append(
            HighScore(entry.name, entry.score, header.id, header.variant, self._keys)
        )
        self.scores.sort(key=lambda high: -self.sign * high.score)
        del self.scores[HIGH_SCORES_KEPT:]
        if len(self.scores) == HIGH_SCORES_KEPT:
            self.to_beat = self.sign * self.scores[-1].score


class Leaderboard(Published):
    unpublished = ("by_rules",)

    games: int
    skipped_lines: int
    players: list[Standing]  # people before bots, then by wins
    high_scores: list[HighScore]
    by_rules: list[HighScores]  # the rules played most come first


def leaderboard(selection: Selection) -> Leaderboard:
    by_key: dict[str, Career] = {}
    highs: dict[RuleSet, HighScores] = {}
    sign = -1 if load_game(selection.game).low_score_wins else 1
    for header, rule_set, _ in selection.games():
        if (high_scores := highs.get(rule_set)) is None:
            high_scores = highs[rule_set] = HighScores(rule_set)
        high_scores.games += 1
        for key, entry in zip(header.seat_keys, header.players):  # noqa: B905 - a hot loop
            score, is_person = entry.score, entry.agent == HUMAN
            if selection.humans and not is_person:
                continue
            if (career := by_key.get(key)) is None:
                career = by_key[key] = Career(name=entry.name)
            career.add(entry.result, score)
            if is_person:
                career.is_person = True
            if career.best is None or sign * score > sign * career.best:
                career.best = score
            if sign * score > high_scores.to_beat and header.may_set_high_score:
                high_scores.enter(entry, header)

    def rank(career: Career) -> tuple[bool, int, float, int]:
        return career.is_person, career.wins, career.win_rate or 0, sign * (career.best or 0)

    by_rules = sorted(highs.values(), key=lambda high_scores: -high_scores.games)
    return Leaderboard(
        sum(high_scores.games for high_scores in by_rules),
        selection.reader.skipped_lines,
        [
            Standing(career.name, career.counts(), career.best, career.average, career.is_person)
            for career in sorted(by_key.values(), key=rank, reverse=True)
        ],
        [high for high_scores in by_rules for high in high_scores.scores],
        by_rules,
    )
