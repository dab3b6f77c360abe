"""A door is a link, its port, and which browser is which person. All three outlast the program.

They are kept in a file of their own, which a save only names. So no record or save holds a secret.
One door is the home's, and each new game opens that one unless another table has it.
"""

import errno
import secrets
import socket
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import msgspec

from tuple_out_cli.core.errors import TupleOutError, reason
from tuple_out_cli.core.files import NoLocksError, home, locked, read_small_file, replace_file
from tuple_out_cli.core.text import visible
from tuple_out_cli.records.record import new_id
from tuple_out_cli.share.addresses import EVERY_ADDRESS, Listen, hosts_for_link
from tuple_out_cli.table.saves import unfinished_games
from tuple_out_cli.ui.terminal import warn

_USUAL_PORT = 8350  # A firewall can be opened for one port once.
_ANY_PORT = 0
_TOKEN_BYTES = 16
_MOST_BYTES = 2**16
_SECONDS_KEPT = 12 * 3600
_DOOR_FILES = "[0-9a-f]" * 16 + ".json"


class Kept(msgspec.Struct):
    """This is what a door's file holds."""

    token: Annotated[str, msgspec.Meta(pattern=r"\A[\w-]{22}\Z")]
    host: str
    port: Annotated[int, msgspec.Meta(ge=0, le=65_535)]
    tunnel: str | None  # This is what `--link` gave.
    address: str = ""  # The link is this, and then the token.
    people: dict[str, str] = {}  # The digest of each browser's key has the name of its person.
    take_backs: int = 0  # This is part of a step's name, so that none is used twice.


@dataclass
class Door:
    listener: socket.socket
    kept: Kept
    addresses: list[str]  # The likeliest comes first.
    path: Path

    def link(self, number: int = 1) -> str:
        return f"{self.addresses[number - 1]}/{self.kept.token}/"

    def write(self) -> None:
        """Keep the door, and so mark it as used just now. A disk that fails does not end a game."""
        try:
            replace_file(self.path, msgspec.json.encode(self.kept))
        except OSError as error:
            warn(f"Cannot keep the link in {visible(self.path.parent)}: {reason(error)}.")

    def renew(self) -> None:
        self.kept.token = secrets.token_urlsafe(_TOKEN_BYTES)
        self.kept.people.clear()
        self.write()


@contextmanager
def open_door(saved: str | None, listen: Listen | None, tunnel: str | None) -> Iterator[Door]:
    """Listen as the flags say. Where they say nothing, a saved game listens as it did before."""
    with ExitStack() as stack:
        path = _choose(saved, stack)
        earlier = _read(path) if path.exists() else None
        kept = earlier or Kept(
            secrets.token_urlsafe(_TOKEN_BYTES), EVERY_ADDRESS, _USUAL_PORT, None
        )
        if path.stem != saved:
            kept.host = EVERY_ADDRESS
            kept.tunnel = None
        kept.tunnel = tunnel or kept.tunnel
        if listen:
            kept.host = listen.host
        hosts = [] if kept.tunnel else hosts_for_link(Listen(kept.host, kept.port))
        listener = stack.enter_context(_listen(kept.host, _ports_to_try(listen, earlier)))
        kept.port = listener.getsockname()[1]
        addresses = (
            [kept.tunnel] if kept.tunnel else [f"http://{host}:{kept.port}" for host in hosts]
        )
        if kept.address not in addresses:
            # A browser keeps its key for one address only, so everybody must sit down again.
            if earlier:
                warn("The table has a new address, so each phone needs the new link.")
            kept.address = addresses[0]
            kept.people = {}
        addresses.sort(key=lambda address: address != kept.address)
        door = Door(listener, kept, addresses, path)
        door.write()
        stack.callback(door.write)
        yield door


def _choose(saved: str | None, stack: ExitStack) -> Path:
    """Find the door to open, and hold it until the stack is closed."""
    folder = home() / "links"
    with suppress(OSError):  # Writing the door will say what is wrong.
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    _forget_old(folder)
    pointer = folder / "home"
    homes = None
    with suppress(OSError):
        homes = next((each for each in folder.glob(_DOOR_FILES) if _points_to(pointer, each)), None)
    own = folder / f"{saved}.json"
    candidates = [each for each in (own, homes) if each and _is_fresh(each)]
    has_home = homes in candidates
    if own.exists():
        candidates.append(own)
    candidates.append(folder / f"{new_id()}.json")
    chosen = next(each for each in candidates if _hold(each, stack))
    if not has_home:
        with suppress(OSError):
            replace_file(pointer, chosen.stem.encode())
    return chosen


def _points_to(pointer: Path, door: Path) -> bool:
    return pointer.read_bytes() == door.stem.encode()


def _is_fresh(path: Path) -> bool:
    return path.exists() and time.time() - path.stat().st_mtime < _SECONDS_KEPT


def _hold(path: Path, stack: ExitStack) -> bool:
    """Take a door for this table, unless another table has it open."""
    try:
        stack.enter_context(locked(path.with_suffix(".lock"), seconds=0))
    except TimeoutError:
        return False
    except (OSError, NoLocksError):  # Without locks, the port tells whether the door is in use.
        pass
    return True


def _read(path: Path) -> Kept | None:
    try:
        return msgspec.json.decode(read_small_file(path, _MOST_BYTES), type=Kept)
    except (TupleOutError, msgspec.DecodeError, UnicodeError):
        warn("The link is lost, so each phone needs the new one.")
        return None


def _ports_to_try(listen: Listen | None, earlier: Kept | None) -> list[int]:
    if listen is None:
        return [earlier.port if earlier else _USUAL_PORT, _ANY_PORT]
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


def _forget_old(folder: Path) -> None:
    """Delete the doors that have run out, unless a save names them."""
    saves, problems = unfinished_games()
    if problems:  # A save that cannot be read today may still name one.
        return
    named = {save.door for save in saves}
    with suppress(OSError):
        for path in folder.glob(_DOOR_FILES):
            if path.stem not in named and not _is_fresh(path):
                path.unlink()
                path.with_suffix(".lock").unlink(missing_ok=True)
