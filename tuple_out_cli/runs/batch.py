"""A run without people: its games recorded in groups, and its results so far."""

import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import cache
from typing import TYPE_CHECKING

from tuple_out_cli.core.progress import long_task
from tuple_out_cli.core.standings import Sample, Standings
from tuple_out_cli.games.tuple_out.history import played_turns
from tuple_out_cli.records.log import Log
from tuple_out_cli.runs.jobs import run_groups
from tuple_out_cli.runs.runners import Runner
from tuple_out_cli.runs.seating import Seating

if TYPE_CHECKING:
    from tuple_out_cli.games.tuple_out.coaching.habits import HabitAudit

_AUDIT_SECONDS = 4.0


class Batch:
    """After Ctrl-C or a failure, it still holds the games that were finished."""

    def __init__(self, seating: Seating, audited: bool, however_slow: bool = False) -> None:
        """`audited` asks for the mistakes of any bots that users wrote, if that is quick."""
        self.seating, self.run = seating, seating.run
        self.standings = Standings.empty(len(self.run.players))
        self.audits: dict[str, HabitAudit] = {}
        self.audit_is_too_slow = False
        # Of the player listed first, over the games audited.
        self.start_chances, self.skill_gaps = 0.0, Sample()
        if audited and self.run.has_own_bots:
            self._set_up_audits(however_slow)

    def _set_up_audits(self, however_slow: bool) -> None:
        """Only Tuple Out seats such bots. They are judged where perfect play is known."""
        from tuple_out_cli.games.tuple_out.solver.limits import turn_is_solvable

        run = self.run
        if len(run.players) != 2 or not turn_is_solvable(run.rules):
            return
        from tuple_out_cli.games.tuple_out.coaching.advisor import advisor_for
        from tuple_out_cli.games.tuple_out.coaching.habits import HabitAudit, Judge
        from tuple_out_cli.games.tuple_out.engine import starting_on

        advisor = advisor_for(run.rules, len(run.players), starting_on([run.largest_head_start]))
        if not (however_slow or advisor.valuation.is_quick(_AUDIT_SECONDS)):
            self.audit_is_too_slow = True
        elif advisor.valuation.exact:
            self._judge, self._start = Judge(advisor), cache(advisor.valuation.start)
            self.audits = {each.name: HabitAudit() for each in run.players if each.runs_code}

    def play(
        self,
        runner: Runner,
        log: Log | None = None,
        hand_on: Callable[[Sequence[bytes]], None] | None = None,
    ) -> None:
        """Record each group, and only then hand it on."""
        with closing(run_groups(self.seating, runner)) as groups, long_task("Playing") as report:
            for group in groups:
                with uninterrupted():  # the count reported must be the count on record
                    if log and group.lines:
                        log.append(group.lines)
                    self.standings.merge(group.standings)
                if hand_on:
                    hand_on(group.lines)
                if self.audits:
                    self._audit(group.lines, self.run.numbers.start + self.skill_gaps.count)
                report(self.standings.games / len(self.run.numbers))

    def _audit(self, lines: list[bytes], first: int) -> None:
        from tuple_out_cli.games.tuple_out.coaching.habits import given_away

        run, games = self.run, [played_turns(line, self.run.rules) for line in lines]
        judged = zip(games, self._judge.by_seat(games), strict=True)
        for number, (turns, by_seat) in enumerate(judged, first):
            seat = run.starter(number)  # of the player listed first
            own, other = by_seat[seat], by_seat[1 - seat]
            self.start_chances += self._start(turns[0].scores)[seat]
            self.skill_gaps.add(given_away(other) - given_away(own))
            for player, faults in zip(run.players, (own, other), strict=True):
                if player.name in self.audits:
                    self.audits[player.name].add(faults)


@contextmanager
def uninterrupted() -> Iterator[None]:
    """Hold a Ctrl-C back until the block is done."""
    if threading.current_thread() is not threading.main_thread():  # no signal reaches it
        yield
        return
    held: list[int] = []
    usual = signal.signal(signal.SIGINT, lambda number, _: held.append(number))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, usual)
    if held:
        signal.raise_signal(signal.SIGINT)
