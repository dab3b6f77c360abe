"""Where a table listens, and what its link says. Only 127.0.0.1 is ever really bound."""

import socket
from unittest import mock

import ifaddr
import pytest

from tests.harness import run, saves
from tests.share.tables import SHARE, SHORT_GAME, QuickTable
from tuple_out_cli.share import door, options


@pytest.fixture
def bindings(monkeypatch):
    """List the addresses that are asked for. Each is given a free port of 127.0.0.1 instead."""
    asked = []

    def listen_on_loopback(address, **_):
        asked.append(address)
        return socket.create_server(("127.0.0.1", 0))

    monkeypatch.setattr(door, "socket", mock.Mock(create_server=listen_on_loopback))
    return asked


def have_interfaces(monkeypatch, routed=None, **addresses):
    monkeypatch.setattr("tuple_out_cli.share.addresses._routed_address", lambda: routed)
    adapters = [ifaddr.Adapter("v6", "v6", [ifaddr.IP(("fe80::1", 0, 2), 64, "v6")])]
    for name, address in ({"lo": "127.0.0.1"} | addresses).items():
        adapters.append(ifaddr.Adapter(name, name, [ifaddr.IP(address, 24, name)]))
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: adapters)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("interfaces", "order"),
    [
        ({"wlan0": "192.168.1.20"}, ["wlan0"]),
        ({"eth0": "10.0.0.7", "wlan0": "192.168.1.20"}, ["wlan0", "eth0"]),
        ({"tun0": "192.168.9.2", "en0": "10.0.0.7"}, ["en0", "tun0"]),
        ({"docker0": "172.17.0.1", "eth0": "169.254.3.4", "en0": "172.20.1.2"}, ["en0", "docker0"]),
        ({"tailscale0": "100.64.0.3"}, ["tailscale0"]),
        ({"lo": "10.255.255.254", "eth0": "172.20.1.2"}, ["eth0"]),
        ({"eth0": "192.168.1.5", "en0": "10.0.0.7", "routed": "10.0.0.7"}, ["en0", "eth0"]),
        ({"tun0": "10.8.0.2", "en0": "10.0.0.7", "routed": "10.8.0.2"}, ["en0", "tun0"]),
    ],
)
def test_the_likeliest_address_comes_first(interfaces, order, bindings, monkeypatch):
    have_interfaces(monkeypatch, **interfaces)
    ran = run(f"{SHORT_GAME} --share", typed="q\n")
    hosts = [link.partition(":")[0] for link in ran.out.split("http://")[1:]]
    assert hosts == [interfaces[name] for name in order]
    assert bindings == [("0.0.0.0", 8350)]


def test_link_shows_each_address(bindings, monkeypatch):
    have_interfaces(monkeypatch, eth0="10.0.0.7", wlan0="192.168.1.20")
    shown = run(f"{SHORT_GAME} --share", typed="link 2\nlink 3\nq\n").out
    assert "ana> link 2\nhttp://10.0.0.7:" in shown
    assert "the number of an address" in shown


def test_no_network_is_said_before_anything_listens(bindings, monkeypatch):
    have_interfaces(monkeypatch, eth0="169.254.3.4")
    ran = run(f"{SHORT_GAME} --share", typed="q\n")
    assert (ran.code, bindings) == (2, [])
    assert "on no network" in ran.err


def test_nothing_listens_without_the_flag(bindings):
    assert run(SHORT_GAME, typed="q\n").code == 0
    assert bindings == []


def test_a_port_that_is_taken_is_named():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        address = f"127.0.0.1:{taken.getsockname()[1]}"
        ran = run(f"{SHORT_GAME} --share --listen {address}", typed="q\n")
    assert ran.code == 1
    assert f"Cannot listen on {address}: that port is taken" in ran.err
    assert saves() == []


@pytest.mark.slow
def test_a_resume_whose_port_is_taken_says_that_the_link_is_new():
    with QuickTable(SHORT_GAME) as first:
        port = int(first.link.split("/")[2].partition(":")[2])
    with socket.create_server(("127.0.0.1", port)), QuickTable("play --resume") as table:
        assert table.link != first.link
        assert "each phone needs the new link" in table.screen


@pytest.mark.parametrize(
    ("flag", "typed"),
    [
        ("--listen", "8350"),
        ("--listen", "127.0.0.1:65536"),
        ("--listen", "127.0.0.1:²"),
        ("--listen", ""),
        ("--link", "dice.example"),
        ("--link", "ftp://dice.example"),
        ("--link", "https://dice.example/?a=b"),
        ("--link", "https://dice.example:99999"),
        ("--link", "https://[:::]/table"),
    ],
)
def test_a_bad_address_is_refused(flag, typed, bindings):
    ran = run(f"{SHORT_GAME} {SHARE}", flag, typed, typed="q\n")
    assert (ran.code, bindings) == (2, [])
    assert f"{flag} takes" in ran.err


def test_listen_needs_share():
    ran = run(f"{SHORT_GAME} --listen 127.0.0.1:0")
    assert ran.code == 2
    assert "go with --share" in ran.err


def test_without_the_extra_the_flag_says_how_to_get_it(monkeypatch):
    monkeypatch.setattr(options, "find_spec", lambda name: name != "segno")
    ran = run(f"{SHORT_GAME} {SHARE}", typed="q\n")
    assert ran.code == 2
    assert "tuple-out[share]" in ran.err
    assert "segno" in ran.err
