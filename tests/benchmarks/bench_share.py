"""A shared table of 32 seats and 32 watchers, on 127.0.0.1. Reading its use of CPU needs Linux."""

import asyncio
import json
import os
import queue
import secrets
import socket
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from statistics import median

import aiohttp

from tests.benchmarks.measure import fresh_home, report, times_bare
from tests.share.tables import SharedTable
from tuple_out_cli.share.server import Request, Server

SEATS = 32
PLAYERS = ",".join(f"player-{number}" for number in range(SEATS))
IDLE_SECONDS = 40  # Every page asks again twice in this time.


def broadcast_forever(size):
    """Be the same server with no game behind it: each tap sends one fixed message to all."""
    listener = socket.create_server(("127.0.0.1", 0))
    address = f"http://127.0.0.1:{listener.getsockname()[1]}"
    inbox = queue.Queue()
    server = Server("token", address, {}, inbox)
    server.start(listener)
    print(f"{address}/token/", flush=True)
    for number in range(10**6):
        server.publish({}, {"html": "x" * size, "step": str(number)}, "token")
        while not isinstance(request := inbox.get(), Request):
            continue
        server.answer(request, None)


class Crowd:
    """These are 64 open pages, of which the first 32 may have seats."""

    async def join(self, session, link):
        self._session = session
        self._address = f"{link}table"
        self._keys = [secrets.token_hex(16) for _ in range(2 * SEATS)]
        self.pages = [None] * len(self._keys)
        self.changed = asyncio.Event()
        self.watchers = [asyncio.create_task(self._watch(n)) for n in range(len(self._keys))]
        await self.until(lambda page: True)
        return self

    async def _post(self, number, **message):
        message["key"] = self._keys[number]
        async with self._session.post(self._address, json=message) as response:
            return await response.read()

    async def _watch(self, number):
        seen = ""
        with suppress(aiohttp.ClientError):  # The table is killed when it has been measured.
            while True:
                if body := await self._post(number, type="watch", seen=seen):
                    answer = json.loads(body)
                    seen = answer["tag"]
                    self.pages[number] = answer["page"]
                    self.changed.set()

    async def until(self, is_wanted):
        while not all(page and is_wanted(page) for page in self.pages):
            self.changed.clear()
            await asyncio.wait_for(self.changed.wait(), 60)

    async def sit(self):
        for number in range(SEATS):
            assert not await self._post(number, type="sit", name=f"player-{number}")
        await self.until(lambda page: "<small>free" not in page["html"])

    async def tap(self, number):
        """Give the seconds from a tap until every page has its result."""
        step = self.pages[number]["step"]
        start = time.perf_counter()
        assert not await self._post(number, type="tap", line="s", step=step)
        await self.until(lambda page: page["step"] != step)
        return time.perf_counter() - start

    async def move(self):
        await asyncio.sleep(0.04)  # The host also prints, and no seat may tap too fast.
        await self.until(lambda _: any(page["is_yours"] for page in self.pages))
        return await self.tap([page["is_yours"] for page in self.pages].index(True))


def cpu_of(table):
    fields = Path(f"/proc/{table.process.pid}/stat").read_text().split()
    return (int(fields[13]) + int(fields[14])) / os.sysconf("SC_CLK_TCK")


def megabytes_of(table):
    pages = int(Path(f"/proc/{table.process.pid}/statm").read_text().split()[1])
    return pages * os.sysconf("SC_PAGE_SIZE") / 2**20


async def speed_and_rest(session):
    with SharedTable(f"play --players {PLAYERS} --target 10000 --seed 1") as table:
        crowd = await Crowd().join(session, table.link)
        await crowd.sit()
        for _ in range(SEATS):
            await crowd.move()
        size = sum(len(page["html"]) for page in crowd.pages) // len(crowd.pages)
        code = f"from {__name__} import broadcast_forever; broadcast_forever({size})"
        with subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE) as fixed:
            try:
                bare = await Crowd().join(session, fixed.stdout.readline().decode().strip())
                times = []
                for number in range(150):
                    moved = await crowd.move()
                    await asyncio.sleep(0.04)
                    times.append((moved, await bare.tap(number % SEATS)))
            finally:
                fixed.kill()
        ratio = median(moved / broadcast for moved, broadcast in times)
        report(f"a move reaches 64 pages, against {size:,} fixed bytes", ratio, at_most=10)
        report("  that move", 1000 * median(moved for moved, _ in times), " ms")
        before = cpu_of(table)
        await asyncio.sleep(IDLE_SECONDS)
        report("an idle table", 100 * (cpu_of(table) - before) / IDLE_SECONDS, "%", at_most=2)


async def memory(session):
    with SharedTable(f"play --players {PLAYERS} --target 12 --games 230 --seed 1") as table:
        crowd = await Crowd().join(session, table.link)
        await crowd.sit()
        sizes = []
        for games in (20, 220):
            while table.screen.count("\nId ") < games:
                await crowd.move()
            sizes.append(megabytes_of(table))
        report("memory after 20 games", sizes[0], " MB")
        report("  and after 200 more, against that", sizes[1] / sizes[0], at_most=1.1)


async def measure():
    async with aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0)) as session:
        await speed_and_rest(session)
        with fresh_home():  # The last one remembers whose phones the names are on.
            await memory(session)


def main():
    report("play without --share, against bare", times_bare("play --players bot:random --turns 1"))
    asyncio.run(measure())
