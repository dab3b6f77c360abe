"""These flags open a table to browsers. Nothing of the server is imported without them."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from importlib.util import find_spec
from typing import Annotated

import typer

from tuple_out_cli.core.errors import UsageError
from tuple_out_cli.core.shell import install_command
from tuple_out_cli.table.saves import Save
from tuple_out_cli.ui.commands.playing import ON_THIS_TERMINAL, DisplayOpener, Venue
from tuple_out_cli.ui.screen import Station

_PHONES = "Phones"
_PACKAGES = ("aiohttp", "jinja2", "segno", "ifaddr")


@dataclass(frozen=True)
class ShareOptions:
    share: Annotated[
        bool, typer.Option("--share", help="Let phones take the seats.", rich_help_panel=_PHONES)
    ] = False
    listen: Annotated[
        str | None,
        typer.Option(metavar="HOST:PORT", help="Where --share listens.", rich_help_panel=_PHONES),
    ] = None
    link: Annotated[
        str | None,
        typer.Option(metavar="URL", help="A tunnel's address, to print.", rich_help_panel=_PHONES),
    ] = None

    def venue(self) -> Venue:
        """Check the flags, and say where the games are to be shown."""
        if not self.share:
            if self.listen is not None or self.link is not None:
                raise UsageError("--listen and --link go with --share, which opens the table.")
            return ON_THIS_TERMINAL
        if not all(map(find_spec, _PACKAGES)):
            raise UsageError(
                "--share needs the extra tuple-out[share]. Install it with:\n"
                f"  {install_command(*_PACKAGES)}"
            )
        from tuple_out_cli.share.addresses import read_link, read_listen

        listen = None if self.listen is None else read_listen(self.listen)
        link = None if self.link is None else read_link(self.link)

        @contextmanager
        def open_table(station: Station, save: Save) -> Iterator[DisplayOpener]:
            from tuple_out_cli.share.door import open_door
            from tuple_out_cli.share.host import Host

            with open_door(save, listen, link) as door, Host(station, door) as host:
                yield host.open_displays

        return Venue(open_table, is_elsewhere=True)
