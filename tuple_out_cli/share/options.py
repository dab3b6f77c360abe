"""These flags open a table to browsers. Nothing of the server is imported without them."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from importlib.util import find_spec
from typing import Annotated

import typer

from tuple_out_cli.core.errors import UsageError
from tuple_out_cli.core.shell import install_command
from tuple_out_cli.ui.commands.playing import ON_THIS_TERMINAL, Venue

_PHONES = "Phones"
_PACKAGES = ("aiohttp", "jinja2", "segno", "ifaddr", "prompt_toolkit")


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

    @contextmanager
    def venue(self) -> Iterator[Venue]:
        """Check the flags, and say where games are shown. A table opens when it is first needed."""
        if not self.share:
            if self.listen is not None or self.link is not None:
                raise UsageError("--listen and --link go with --share, which opens the table.")
            yield ON_THIS_TERMINAL
            return
        if not all(map(find_spec, _PACKAGES)):
            raise UsageError(
                "--share needs the extra tuple-out[share]. Install it with:\n"
                f"  {install_command(*_PACKAGES)}"
            )
        from tuple_out_cli.share.addresses import read_link, read_listen

        listen = None if self.listen is None else read_listen(self.listen)
        link = None if self.link is None else read_link(self.link)

        from tuple_out_cli.share.host import Host

        with Host(listen, link) as host:
            yield Venue(host.open_displays, host.open_lobby)
