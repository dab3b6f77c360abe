"""A batch in which the moves of users' own bots are judged against perfect play."""

from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING

import msgspec
from msgspec import UNSET, UnsetType

from tuple_out_cli.core.standings import Sample
from tuple_out_cli.games.tuple_out.contests.luck_free import (
    Interval,
    around,
    as_share,
    is_steadier,
    reach_of_sample,
)
from tuple_out_cli.games.tuple_out.engine import starting_on
from tuple_out_cli.games.tuple_out.record import turns_from_record
from tuple_out_cli.games.tuple_out.solver.limits import turn_is_solvable
from tuple_out_cli.table.batch import Batch, PlayerSummary, Summary
from tuple_out_cli.table.table import Table

if TYPE_CHECKING:
    from tuple_out_cli.games.tuple_out.coaching.habits import Habit, HabitAudit

_AUDIT_SECONDS = 4.0


class AuditedPlayer(PlayerSummary):
    mistakes: "list[Habit] | UnsetType" = UNSET
    score: float | UnsetType = UNSET
    score_interval: Interval | UnsetType = UNSET
    gives_away: float | UnsetType = UNSET


class AuditedBatch(Batch):
    """Own bots are judged where perfect play is known, and is quick to find or is waited for."""

    def __init__(self, table: Table, however_slow: bool = False) -> None:
        super().__init__(table)
        self.audits: dict[str, HabitAudit] = {}
        self.audit_is_too_slow = False
        # Of the player listed first, over the games audited.
        self.start_chances, self.skill_gaps = 0.0, Sample()
        if self.run.roster.has_own_bots:
            self._set_up_audits(however_slow)
        self.needs_lines = bool(self.audits)

    def _set_up_audits(self, however_slow: bool) -> None:
        run = self.run
        if len(run.players) != 2 or not turn_is_solvable(run.rules):
            return
        from tuple_out_cli.games.tuple_out.coaching.advisor import advisor_for
        from tuple_out_cli.games.tuple_out.coaching.habits import HabitAudit, Judge

        start = starting_on([run.roster.largest_head_start])
        advisor = advisor_for(run.rules, len(run.players), start)
        if not (however_slow or advisor.valuation.is_quick(_AUDIT_SECONDS)):
            self.audit_is_too_slow = True
        elif advisor.valuation.exact:
            self._judge, self._start = Judge(advisor), cache(advisor.valuation.start)
            self.audits = {each.name: HabitAudit() for each in run.players if each.runs_code}

    def study(self, lines: Sequence[bytes]) -> None:
        if not self.audits:
            return
        from tuple_out_cli.games.tuple_out.coaching.habits import given_away

        run, games = self.run, [turns_from_record(line, self.run.rules) for line in lines]
        judged = zip(games, self._judge.by_seat(games), strict=True)
        first = run.deals.numbers.start + self.skill_gaps.count
        for number, (turns, by_seat) in enumerate(judged, first):
            seat = run.roster.starter(number)  # of the player listed first
            own, other = by_seat[seat], by_seat[1 - seat]
            self.start_chances += self._start(turns[0].scores)[seat]
            self.skill_gaps.add(given_away(other) - given_away(own))
            for player, faults in zip(run.players, (own, other), strict=True):
                if player.name in self.audits:
                    self.audits[player.name].add(faults)

    def summary(self) -> Summary:
        summary = super().summary()
        players = [AuditedPlayer(*msgspec.structs.astuple(each)) for each in summary.players]
        summary.players = list(players)
        if (gaps := self.skill_gaps).count:
            first, reach = self.start_chances / gaps.count + gaps.mean, reach_of_sample(gaps)
            tally = self.standings.tallies[0]
            results = Sample(tally.games, tally.wins + tally.ties / 2, tally.wins + tally.ties / 4)
            if is_steadier(gaps, results):
                summary.better, summary.verdict = self._by_score(first, reach)
            else:
                first, reach = results.mean, reach_of_sample(results)
            for player, score in zip(players, (first, 1 - first), strict=True):
                if audit := self.audits.get(player.name):
                    player.score, player.score_interval = as_share(score), around(score, reach)
                    player.gives_away = audit.per_game
        for player in players:
            if audit := self.audits.get(player.name):
                player.mistakes = audit.costliest()
        return summary

    def _by_score(self, first: float, reach: float) -> tuple[str | None, str]:
        run = self.run
        leader, chaser = run.players if first >= 0.5 else reversed(run.players)
        margin = f"with the luck taken out, it scores {as_share(max(first, 1 - first)):.1%}"
        # An odd game gives one of them an extra start, which is no skill.
        edge = 0.5 / len(run.deals.numbers) if run.roster.rotate else 0
        return self.verdict(leader.name, chaser.name, abs(first - 0.5) > reach + edge, margin)
