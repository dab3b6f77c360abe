"""Runs without people: recorded in groups, then streamed or summed up."""

import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from typing import Any

from tuple_out_cli.cli.shell import command_line, players_flag
from tuple_out_cli.core.errors import TupleOutError
from tuple_out_cli.core.game import Audit
from tuple_out_cli.core.run import BOT_TIMEOUT, Run
from tuple_out_cli.core.seats import Player, Seat
from tuple_out_cli.core.standings import Standings
from tuple_out_cli.records.batch import GameFailedError, Method, OnEngine
from tuple_out_cli.records.jobs import run_groups
from tuple_out_cli.records.log import Log
from tuple_out_cli.records.record import read_head
from tuple_out_cli.screens.formats import Format
from tuple_out_cli.screens.progress import progress
from tuple_out_cli.screens.record_stream import RecordStream
from tuple_out_cli.screens.standings import show_mistakes, show_standings
from tuple_out_cli.screens.terminal import Terminal, warn


@contextmanager
def seated_bots(run: Run) -> Iterator[dict[Player, Seat]]:
    """The run's bots, ready to play. A long solve shows its progress."""
    with ExitStack() as stack:
        with progress("Solving the game") as report:
            bots = stack.enter_context(run.bots(report))
        for caveat in dict.fromkeys(bot.caveat for bot in bots.values() if bot.caveat):
            warn(caveat)
        yield bots


@contextmanager
def _uninterrupted() -> Iterator[None]:
    """Hold a Ctrl-C back until the block is done."""
    held: list[int] = []
    usual = signal.signal(signal.SIGINT, lambda number, _: held.append(number))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, usual)
    if held:
        signal.raise_signal(signal.SIGINT)


class Batch:
    """The results of a run so far, and the mistakes of any bots that users wrote."""

    def __init__(self, run: Run, audited: bool) -> None:
        self.run = run
        self.standings = Standings.empty(len(run.players))
        self.audits: dict[str, Audit] = {}
        with progress("Solving the game") as report:
            for player in run.players if audited else ():
                if player.runs_code and (
                    audit := run.game.audit(run.rules, len(run.players), report)
                ):
                    self.audits[player.name] = audit

    def play(
        self,
        seats: list[Seat],
        method: Method,
        sum_up: Callable[[], None],
        log: Log | None = None,
        stream: RecordStream | None = None,
        show_progress: bool = True,
    ) -> None:
        """Record and stream each group, then sum up. After Ctrl-C, sum up what was finished."""
        run = self.run
        try:
            with (
                closing(run_groups(run, seats, method)) as groups,
                progress("Playing", show_progress) as report,
            ):
                for group in groups:
                    with _uninterrupted():  # the count reported must be the count on record
                        if log and group.lines:
                            log.append(group.lines)
                        self.standings.merge(group.standings)
                    if stream:
                        stream.write(group.lines)
                    self._audit(group.lines)
                    report(self.standings.games / len(run.numbers))
        except GameFailedError as failure:
            raise again_advice(failure, run) from failure
        except KeyboardInterrupt:
            warn(
                f"{self.standings.games:,} of {len(run.numbers):,} games were finished.", "Stopped"
            )
            sum_up()
            raise
        sum_up()

    def show(self, terminal: Terminal) -> None:
        show_standings(terminal, self.run, self.standings)
        for name, audit in self.audits.items():
            show_mistakes(terminal, name, audit.costliest())

    def _audit(self, lines: list[bytes]) -> None:
        for line in lines if self.audits else ():
            for seat, entry in enumerate(read_head(line).players):
                if entry.name in self.audits:
                    self.audits[entry.name].add(line, seat)


def play_batch(
    run: Run, seats: list[Seat], log: Log | None, output: Format, terminal: Terminal
) -> None:
    is_text = output is Format.TEXT
    batch = Batch(run, audited=is_text)
    method = OnEngine(keep_lines=log is not None or not is_text or bool(batch.audits))
    with RecordStream(output) as stream:
        # Records that stream to the same terminal would tear a progress bar.
        show_progress = is_text or not sys.stdout.isatty()
        batch.play(
            seats,
            method,
            lambda: batch.show(terminal) if is_text else None,
            log,
            stream,
            show_progress,
        )


def again_advice(failure: GameFailedError, run: Run) -> TupleOutError:
    """The failure, with the command that plays that one game again."""
    if run.script is not None:
        return TupleOutError(failure.cause)
    flags: list[Any] = [*players_flag(run.players), *run.rule_flags]
    flags += [
        "--seed",
        run.seed,
        "--first-game",
        failure.number,
        *["--no-rotate"] * (not run.rotate),
    ]
    flags += ["--bot-timeout", run.bot_timeout] * (run.bot_timeout != BOT_TIMEOUT)
    again = command_line(run.game.command, *flags)
    return TupleOutError(f"{failure.cause}\nTo play game {failure.number} again:\n  {again}")
