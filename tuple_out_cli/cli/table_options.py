"""The options of every command that plays a game."""

import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import typer

from tuple_out_cli.cli.options import RECORDS, FormatOption, PaceOption, PlainOption, RecordsOption
from tuple_out_cli.core.chance import MAX_SEED, new_seed
from tuple_out_cli.core.errors import UsageError
from tuple_out_cli.core.files import user_path
from tuple_out_cli.records.log import Log
from tuple_out_cli.records.reader import default_log
from tuple_out_cli.screens.formats import Format
from tuple_out_cli.screens.terminal import Terminal

RUN = "Seeds and batches"

PlayersOption = Annotated[
    list[str] | None,
    typer.Option(metavar="NAMES", help="Who plays, in order: ana,bo or ana,bot:greedy."),
]
SeedOption = Annotated[
    int | None,
    typer.Option(metavar="N", help="Deal the same game again.", rich_help_panel=RUN),
]


def choose_seed(seed: int | None) -> int:
    if seed is not None and not 0 <= seed <= MAX_SEED:
        raise UsageError(f"--seed must be a whole number from 0 to {MAX_SEED}, not {seed}.")
    return new_seed() if seed is None else seed


@dataclass(frozen=True)
class TableOptions:
    seed: SeedOption = None
    resume: Annotated[
        bool,
        typer.Option("--resume", help="Go on with the latest saved game.", rich_help_panel=RECORDS),
    ] = False
    resume_id: Annotated[
        str | None,
        typer.Option(metavar="ID", help="Go on with this saved game.", rich_help_panel=RECORDS),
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

    def log(self, usual: Path | None) -> Log | None:
        """The log to write to, already tried."""
        path = user_path(self.records) if self.records else usual
        if self.no_record or path is None:
            return None
        log = Log(path)
        log.check()
        return log

    def new_log(self) -> Log | None:
        return self.log(default_log())


@dataclass(frozen=True)
class BatchOptions:
    games: Annotated[
        int | None, typer.Option(metavar="N", help="How many games to play.", rich_help_panel=RUN)
    ] = None
    first_game: Annotated[
        int,
        typer.Option(metavar="K", help="The seed's game to start at.", rich_help_panel=RUN),
    ] = 1
    no_rotate: Annotated[
        bool,
        typer.Option("--no-rotate", help="The first player always starts.", rich_help_panel=RUN),
    ] = False

    def numbers(self, usual_games: int = 1) -> range:
        games = usual_games if self.games is None else self.games
        for flag, value in (("--games", games), ("--first-game", self.first_game)):
            if value < 1:
                raise UsageError(f"{flag} must be 1 or more, not {value}.")
        if self.first_game + games - 1 > MAX_SEED:
            raise UsageError(f"A seed has {MAX_SEED} games. Lower --games or --first-game.")
        return range(self.first_game, self.first_game + games)
