"""These are the options that choose recorded games."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Annotated

import typer

from tuple_out_cli.records.editing import notices_of_copies
from tuple_out_cli.records.reader import LogReader, reader_of
from tuple_out_cli.records.stats.questions import select
from tuple_out_cli.records.stats.selection import Selection
from tuple_out_cli.ui.commands.completion import game_choices, preset_names
from tuple_out_cli.ui.commands.options import RecordFilesOption
from tuple_out_cli.ui.terminal import warn

_FILTERS = "Filters"
LastOption = Annotated[
    int | None, typer.Option(metavar="N", min=1, help="Only the latest games, with their ids.")
]


@dataclass(frozen=True)
class Filters:
    game: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="Another game. In stats, also all.",
            autocompletion=game_choices,
            rich_help_panel=_FILTERS,
        ),
    ] = None
    variant: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="Only this variant.",
            autocompletion=preset_names,
            rich_help_panel=_FILTERS,
        ),
    ] = None
    since: Annotated[
        str | None,
        typer.Option(metavar="DATE", help="Only from this day on.", rich_help_panel=_FILTERS),
    ] = None
    humans: Annotated[
        bool, typer.Option("--humans", help="Only seats a person played.", rich_help_panel=_FILTERS)
    ] = False
    records: RecordFilesOption = None

    def selection(self) -> Selection:
        reader = reader_of(self.records or ())
        return select(reader, self.game, self.variant, self.since, self.humans)


@contextmanager
def notices_told(reader: LogReader) -> Iterator[None]:
    """After this block, say what the reader passed over, and what lies unread beside it."""
    try:
        yield
    finally:
        for notice in reader.notices():
            warn(notice)
    for notice in notices_of_copies(reader):
        warn(notice)
