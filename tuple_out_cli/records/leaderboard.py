"""Everybody's results, and the high scores under each set of rules."""

from typing import NamedTuple

from tuple_out_cli.core.game import Json
from tuple_out_cli.core.seats import HUMAN, name_key
from tuple_out_cli.core.standings import Tally
from tuple_out_cli.games import load_game
from tuple_out_cli.records.reader import RuleSet
from tuple_out_cli.records.record import Entry, Head
from tuple_out_cli.records.selection import Selection

HIGH_SCORES_KEPT = 5


class Career(Tally):
    """A player's tally, under the spelling of their name that came first."""

    name: str = ""
    best: int | None = None
    is_person: bool = False

    def figures(self) -> Json:
        return {"name": self.name, **self.counts(), "best": self.best, "average": self.average}


class HighScore(NamedTuple):
    name: str
    score: int
    id: str
    variant: str


class ScoreTable:
    """The best scores under one set of rules. Of equal scores, the earlier line ranks first."""

    def __init__(self, rule_set: RuleSet) -> None:
        self.rule_set = rule_set
        self.sign = -1 if rule_set.game.low_score_wins else 1
        self.games = 0
        self.scores: list[HighScore] = []
        self.to_beat = float("-inf")  # as score x sign

    def enter(self, entry: Entry, head: Head) -> None:
        self.scores.append(HighScore(entry.name, entry.score, head.id, head.variant))
        self.scores.sort(key=lambda high: -self.sign * high.score)
        del self.scores[HIGH_SCORES_KEPT:]
        if len(self.scores) == HIGH_SCORES_KEPT:
            self.to_beat = self.sign * self.scores[-1].score


class Leaderboard(NamedTuple):
    games: int
    careers: list[Career]  # people before bots, then by wins
    tables: list[ScoreTable]  # the rules played most come first

    def high_scores(self) -> list[Json]:
        return [
            {**high._asdict(), "rules": table.rule_set.game.write_rules(table.rule_set.rules)}
            for table in self.tables
            for high in table.scores
        ]


def leaderboard(selection: Selection) -> Leaderboard:
    by_key: dict[str, Career] = {}
    by_spelling: dict[str, Career] = {}
    tables: dict[RuleSet, ScoreTable] = {}
    sign = -1 if load_game(selection.game).low_score_wins else 1
    for head, rule_set, _ in selection.games():
        if (table := tables.get(rule_set)) is None:
            table = tables[rule_set] = ScoreTable(rule_set)
        table.games += 1
        for entry in head.players:
            name, score, is_person = entry.name, entry.score, entry.agent == HUMAN
            if selection.humans and not is_person:
                continue
            if (career := by_spelling.get(name)) is None:
                career = by_spelling[name] = by_key.setdefault(name_key(name), Career(name=name))
            career.add(entry.result, score)
            if is_person:
                career.is_person = True
            if career.best is None or sign * score > sign * career.best:
                career.best = score
            if sign * score > table.to_beat:
                table.enter(entry, head)

    def rank(career: Career) -> tuple[bool, int, float, int]:
        return career.is_person, career.wins, career.win_rate or 0, sign * (career.best or 0)

    return Leaderboard(
        sum(table.games for table in tables.values()),
        sorted(by_key.values(), key=rank, reverse=True),
        sorted(tables.values(), key=lambda table: -table.games),
    )
