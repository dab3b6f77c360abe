"""The options of every command that plays a game."""

import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import typer

from tuple_out_cli.cli.options.common import (
    RECORDS,
    FormatOption,
    PaceOption,
    PlainOption,
    RecordsOption,
)
from tuple_out_cli.cli.options.completion import save_ids, seats
from tuple_out_cli.core.errors import UsageError
from tuple_out_cli.core.files import user_path
from tuple_out_cli.records.log import Log
from tuple_out_cli.records.log_files import default_log
from tuple_out_cli.runs.run import game_numbers
from tuple_out_cli.screens.formats import Format
from tuple_out_cli.screens.terminal import Terminal

RUN = "Seeds and batches"

PlayersOption = Annotated[
    list[str] | None,
    typer.Option(
        metavar="NAMES", help="Who plays, in order: ana,bo or ana,bot:easy.", autocompletion=seats
    ),
]
SeedOption = Annotated[
    int | None,
    typer.Option(metavar="N", help="Deal the same game again.", rich_help_panel=RUN),
]


FirstGameOption = Annotated[
    int, typer.Option(metavar="K", help="The seed's game to start at.", rich_help_panel=RUN)
]
BotTimeoutOption = Annotated[
    float | None,
    typer.Option(metavar="SECONDS", help="How long your own bot may think.", rich_help_panel=RUN),
]
JobsOption = Annotated[
    int | None,
    typer.Option(metavar="N", min=1, help="Worker processes for bots' games.", rich_help_panel=RUN),
]
MistakesOption = Annotated[
    bool,
    typer.Option(
        "--mistakes", help="List your bot's mistakes, however slow that is.", rich_help_panel=RUN
    ),
]
_LONGEST_TIMEOUT = 86_400


def check_timeout(seconds: float | None) -> float | None:
    if seconds is not None and not 0 < seconds <= _LONGEST_TIMEOUT:
        raise UsageError(
            f"--bot-timeout must be above 0 and at most {_LONGEST_TIMEOUT:,}, not {seconds:g}."
        )
    return seconds


@dataclass(frozen=True)
class PlayOptions:
    seed: SeedOption = None
    resume: Annotated[
        bool,
        typer.Option("--resume", help="Go on with the latest saved game.", rich_help_panel=RECORDS),
    ] = False
    resume_id: Annotated[
        str | None,
        typer.Option(
            metavar="ID",
            help="Go on with this saved game.",
            autocompletion=save_ids,
            rich_help_panel=RECORDS,
        ),
    ] = None
    no_record: Annotated[
        bool, typer.Option("--no-record", help="Leave the records alone.", rich_help_panel=RECORDS)
    ] = False
    records: RecordsOption = None
    output: FormatOption = Format.TEXT
    plain: PlainOption = False
    pace: PaceOption = None

    @property
    def resuming(self) -> bool:
        return self.resume or self.resume_id is not None

    def terminal(self) -> Terminal:
        """Where the game is shown: standard error, when standard output is for data."""
        stream = sys.stdout if self.output is Format.TEXT else sys.stderr
        return Terminal(stream, plain=self.plain or None)

    def log(self, usual: Callable[[], Path | None]) -> Log | None:
        """The log to write to, already tried."""
        if self.no_record or (path := user_path(self.records) if self.records else usual()) is None:
            return None
        log = Log(path)
        log.check()
        return log

    def new_log(self) -> Log | None:
        return self.log(default_log)


@dataclass(frozen=True)
class BatchOptions:
    games: Annotated[
        int | None, typer.Option(metavar="N", help="How many games to play.", rich_help_panel=RUN)
    ] = None
    first_game: FirstGameOption = 1
    no_rotate: Annotated[
        bool,
        typer.Option("--no-rotate", help="The first player always starts.", rich_help_panel=RUN),
    ] = False
    jobs: JobsOption = None

    def numbers(self, usual_games: int = 1) -> range:
        return game_numbers(self.first_game, usual_games if self.games is None else self.games)
