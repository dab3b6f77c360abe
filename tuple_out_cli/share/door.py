"""A table's door is its port, its link and the keys to its seats. All three outlast the program.

They are kept in a file of their own, which a save only names. So no record or save holds a secret.
"""

import errno
import secrets
import socket
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import msgspec

from tuple_out_cli.core.errors import TupleOutError, reason
from tuple_out_cli.core.files import home, read_small_file, replace_file
from tuple_out_cli.core.text import visible
from tuple_out_cli.records.record import new_id
from tuple_out_cli.share.addresses import EVERY_ADDRESS, Listen, hosts_for_link
from tuple_out_cli.table.saves import Save, unfinished_games
from tuple_out_cli.ui.terminal import warn

_USUAL_PORT = 8350  # A firewall can be opened for one port once.
_ANY_PORT = 0
_TOKEN_BYTES = 16
_MOST_BYTES = 2**16


class Kept(msgspec.Struct):
    """This is what a door's file holds."""

    token: Annotated[str, msgspec.Meta(pattern=r"\A[\w-]{22}\Z")]
    host: str
    port: Annotated[int, msgspec.Meta(ge=0, le=65_535)]
    tunnel: str | None  # This is what `--link` gave.
    address: str = ""  # The link is this, and then the token.
    seats: dict[int, str] = {}  # Each place on a phone has the digest of that phone's key.
    take_backs: int = 0  # This is part of a step's name, so that none is used twice.


@dataclass
class Door:
    listener: socket.socket
    kept: Kept
    other_addresses: list[str]
    path: Path

    def link(self, address: str | None = None) -> str:
        return f"{address or self.kept.address}/{self.kept.token}/"

    def write(self) -> None:
        """Keep the door for a resume. A disk that fails does not end the game."""
        try:
            self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            replace_file(self.path, msgspec.json.encode(self.kept))
        except OSError as error:
            warn(f"Cannot keep the link in {visible(self.path.parent)}: {reason(error)}.")


@contextmanager
def open_door(save: Save, listen: Listen | None, tunnel: str | None) -> Iterator[Door]:
    """Listen as the flags say or, where they say nothing, as this game did before."""
    name = save.door or new_id()
    path = home() / "links" / f"{name}.json"
    earlier = _read(path) if save.door else None
    save.door = name
    kept = earlier or Kept(secrets.token_urlsafe(_TOKEN_BYTES), EVERY_ADDRESS, _USUAL_PORT, None)
    kept.tunnel = tunnel or kept.tunnel
    if listen:
        kept.host = listen.host
    hosts = [] if kept.tunnel else hosts_for_link(Listen(kept.host, kept.port))
    with _listen(kept.host, _ports_to_try(listen, earlier)) as listener:
        kept.port = listener.getsockname()[1]
        addresses = [f"http://{host}:{kept.port}" for host in hosts]
        if kept.tunnel:
            addresses = [kept.tunnel]
        if kept.address not in addresses:
            # A browser keeps its key for one address only, so the seats must be taken afresh.
            if earlier:
                warn("The table has a new address, so each phone needs the new link.")
            kept.address = addresses[0]
            kept.seats = {}
        addresses.remove(kept.address)
        try:
            yield Door(listener, kept, addresses, path)
        finally:
            _forget_finished(path.parent)


def _read(path: Path) -> Kept | None:
    try:
        return msgspec.json.decode(read_small_file(path, _MOST_BYTES), type=Kept)
    except (TupleOutError, msgspec.DecodeError, UnicodeError):
        warn("This game's link is lost, so each phone needs the new one.")
        return None


def _ports_to_try(listen: Listen | None, earlier: Kept | None) -> list[int]:
    if listen is None:
        return [earlier.port] if earlier else [_USUAL_PORT, _ANY_PORT]
    if listen.port == _ANY_PORT and earlier:
        return [earlier.port, _ANY_PORT]
    return [listen.port]


def _listen(host: str, ports: list[int]) -> socket.socket:
    family = socket.AF_INET6 if host.startswith("[") else socket.AF_INET
    is_dual = host == "[::]" and socket.has_dualstack_ipv6()
    for port in ports:
        try:
            address = (host.strip("[]"), port)
            return socket.create_server(address, family=family, dualstack_ipv6=is_dual)
        except OSError as error:
            failure = error
    cause = reason(failure).partition(" (while")[0]
    if failure.errno == errno.EADDRINUSE:
        cause = "that port is taken, perhaps by a table that is still open"
    raise TupleOutError(
        f"Cannot listen on {visible(host)}:{port}: {cause}. Choose another with --listen "
        "HOST:PORT, where port 0 takes a free one."
    )


def _forget_finished(folder: Path) -> None:
    """Delete the doors that no save names any more."""
    saves, problems = unfinished_games()
    if problems:  # A save that cannot be read today may still name one.
        return
    named = {save.door for save in saves}
    with suppress(OSError):
        for path in folder.glob("[0-9a-f]" * 16 + ".json"):
            if path.stem not in named:
                path.unlink()
