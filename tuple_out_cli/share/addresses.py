"""This reads `--listen` and `--link`, and says at which addresses phones can find this machine."""

import re
import socket
from collections.abc import Iterable
from contextlib import suppress
from ipaddress import IPv4Address
from typing import NamedTuple
from urllib.parse import urlsplit

import ifaddr

from tuple_out_cli.core.errors import UsageError
from tuple_out_cli.core.text import quote

EVERY_ADDRESS = "0.0.0.0"
_LAST_PORT = 65_535
_NOWHERE = ("192.0.2.1", 9)  # This address is reserved for examples.
_HOST = r"[A-Za-z0-9._-]+|\[[0-9A-Fa-f:.]+\]"
# A phone on the same Wi-Fi cannot reach a VPN, a container's bridge or a virtual machine's.
_UNLIKELY_INTERFACE = re.compile(
    r"^(u?tun|tap|wg|ppp|zt|br-|bridge|veth|virbr|lxc|lxd|cni|podman)"
    r"|docker|vpn|tailscale|wireguard|vmnet|vmware|vbox|virtual|hyper-v",
    re.IGNORECASE,
)


class Listen(NamedTuple):
    host: str  # An IPv6 address keeps its brackets, as in a link.
    port: int


def read_listen(typed: str) -> Listen:
    found = re.fullmatch(rf"({_HOST})?:([0-9]{{1,5}})", typed.strip())
    if found is None or int(found[2]) > _LAST_PORT:
        raise UsageError(
            f"--listen takes a host and a port up to {_LAST_PORT}, as in 192.168.1.20:8350, not "
            f"{quote(typed)}."
        )
    return Listen(found[1] or EVERY_ADDRESS, int(found[2]))


def read_link(typed: str) -> str:
    """Give the address without its last slash."""
    pattern = rf"https?://({_HOST})(:[0-9]{{1,5}})?(/[\w.~%@+-]+)*/?"
    link = typed.strip()
    with suppress(ValueError):  # The port is too high, or the brackets hold no IPv6 address.
        if re.fullmatch(pattern, link, re.IGNORECASE | re.ASCII) and urlsplit(link).port != 0:
            return link.removesuffix("/")
    raise UsageError(
        f"--link takes an address such as https://dice.example/table, not {quote(typed)}."
    )


def origin_of(link: str) -> str:
    """Give the origin that a browser names for a page at this address."""
    parts = urlsplit(link.lower())
    usual_port = ":443" if parts.scheme == "https" else ":80"
    return f"{parts.scheme}://{parts.netloc.removesuffix(usual_port)}"


def hosts_for_link(listen: Listen) -> list[str]:
    """List the hosts by which a link can name this machine, the likeliest first."""
    if listen.host not in (EVERY_ADDRESS, "[::]"):
        return [listen.host]
    hosts = ranked_addresses(ifaddr.get_adapters(), _routed_address())
    if not hosts:
        raise UsageError(
            "This machine is on no network, so no phone could find it. Join a Wi-Fi network or a "
            "phone's hotspot. For a browser on this machine, add --listen 127.0.0.1:0."
        )
    return hosts


def _routed_address() -> str | None:
    """Give the address from which this machine would reach others. No packet is sent to find it."""
    with suppress(OSError), socket.socket(type=socket.SOCK_DGRAM) as probe:
        probe.connect(_NOWHERE)
        return str(probe.getsockname()[0])
    return None


def ranked_addresses(adapters: Iterable[ifaddr.Adapter], routed: str | None) -> list[str]:
    """List the IPv4 addresses of these interfaces, with a home network's first."""
    doubts: dict[str, tuple[bool, ...]] = {}
    for adapter in adapters:
        is_on_loopback = adapter.nice_name.partition(":")[0] in ("lo", "lo0")  # WSL puts one there.
        for ip in adapter.ips:
            if not isinstance(ip.ip, str):  # This one is IPv6.
                continue
            address = IPv4Address(ip.ip)
            if address.is_loopback or address.is_link_local or is_on_loopback:
                continue
            is_virtual = bool(_UNLIKELY_INTERFACE.search(adapter.nice_name))
            # An adapter that is disconnected may keep its address, but has no route.
            is_unlike_a_home = (not address.is_private, not ip.ip.startswith("192.168."))
            doubts[ip.ip] = (is_virtual, ip.ip != routed, *is_unlike_a_home)
    return sorted(doubts, key=doubts.__getitem__)
