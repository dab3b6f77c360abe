"""Runs without people: recorded in groups, then streamed or summed up."""

from collections.abc import Iterator
from typing import Any

from tuple_out_cli.cli.shell import command_line, players_flag
from tuple_out_cli.core.errors import TupleOutError
from tuple_out_cli.core.run import Run
from tuple_out_cli.core.standings import Standings
from tuple_out_cli.records.batch import GameFailedError, Group
from tuple_out_cli.records.log import Log
from tuple_out_cli.screens.formats import Format
from tuple_out_cli.screens.progress import progress
from tuple_out_cli.screens.record_stream import RecordStream
from tuple_out_cli.screens.standings import show_standings
from tuple_out_cli.screens.terminal import Terminal


def report_batch(
    run: Run, groups: Iterator[Group], log: Log | None, output: Format, terminal: Terminal
) -> None:
    """Record each group before showing it. After Ctrl-C, sum up what was finished."""
    standings = Standings.empty(len(run.players))
    is_text = output is Format.TEXT
    try:
        with RecordStream(output) as stream, progress("Playing", is_text) as report:
            for group in groups:
                if log and group.lines:
                    log.append(group.lines)
                standings.merge(group.standings)
                stream.write(group.lines)
                report(standings.games / len(run.numbers))
    except GameFailedError as failure:
        raise again_advice(failure, run) from failure
    except KeyboardInterrupt:
        if is_text:
            show_standings(terminal, run, standings)
        raise
    if is_text:
        show_standings(terminal, run, standings)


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
    again = command_line(run.game.command, *flags)
    return TupleOutError(f"{failure.cause}\nTo play game {failure.number} again:\n  {again}")
