"""The server carries pages to browsers and their taps back. It knows nothing of any game.

A page asks for the next page, and its request is held until there is one. A tap is a request too,
and is held until the host has dealt with it. The server runs on a thread of its own, and shares
nothing with the host but an inbox and the calls at the top of `Server`.
"""

import asyncio
import hashlib
import hmac
import logging
import queue
import socket
import threading
import time
from collections.abc import Mapping
from contextlib import suppress
from typing import Annotated, NamedTuple
from urllib.parse import unquote, urlsplit
from weakref import WeakSet

import msgspec
from aiohttp import web

from tuple_out_cli.core.fields import Json
from tuple_out_cli.share.addresses import origin_of

MOST_CONNECTIONS = 256
MOST_REQUEST_BYTES = 4096
MOST_TAPS_A_SECOND = 30

_SECONDS_HELD = 20  # A proxy gives up on a request after a minute or so.
_SECONDS_OF_SILENCE = 10
_SECONDS_FOR_A_RELOAD = 3
_SECONDS_TO_SAY_GOODBYE = 1
_GLANCE_SECONDS = 0.02
_JSON = "application/json"
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
_FULL = (
    b"HTTP/1.1 503 Service Unavailable\r\nConnection: close\r\nContent-Type: text/plain\r\n\r\n"
    b"This table is full: it takes %d connections.\n" % MOST_CONNECTIONS
)
_RUN_OUT = (
    b'<!doctype html><html lang="en"><meta name="viewport" content="width=device-width">'
    b'<meta name="color-scheme" content="light dark"><title>No table here</title>'
    b"<h1>This link has run out</h1><p>Ask whoever has the keyboard to type <b>link</b>, and scan "
    b"the new code.</p></html>"
)


# What a page sends


class _Message(msgspec.Struct, tag=str.lower, forbid_unknown_fields=True):
    """Each message is JSON, and its "type" is one of these classes' names in small letters."""

    # A browser makes its own key. Whoever it says that it is, is bound to that key.
    key: Annotated[str, msgspec.Meta(pattern=r"\A[0-9a-f]{32}\Z")]


class Watch(_Message):
    seen: str  # The answer is the first page that has another tag than this.


class Sit(_Message):
    name: str
    is_sure: bool = False


class Stand(_Message):
    """A browser says that it is not that person after all."""


class Tap(_Message):
    line: str  # This is what would have been typed.
    step: str  # The tap answers this step of the game, and no other.


_DECODER = msgspec.json.Decoder(Watch | Sit | Stand | Tap)


class Notice(msgspec.Struct, frozen=True):
    """These words answer one tap."""

    notice: str
    is_refusal: bool = True
    choices: tuple[tuple[str, dict[str, str]], ...] = ()  # Each is a button's name and its data.
    picks: tuple[str, ...] = ()  # The page is to pick these dice or cards.


# What the host is told


class Request(NamedTuple):
    digest: str
    wish: Sit | Stand | Tap
    answer: "asyncio.Future[Notice | None]"


class Presence(NamedTuple):
    digest: str
    is_here: bool


class _Edition(NamedTuple):
    """This is a page as it is sent. Its tag follows from its contents, and so tells no more."""

    tag: str
    body: bytes


def _edition_of(page: Json) -> _Edition:
    contents = msgspec.json.encode(page)
    tag = hashlib.sha256(contents).hexdigest()[:16]
    return _Edition(tag, msgspec.json.encode({"tag": tag, "page": msgspec.Raw(contents)}))


class _Visitor:
    """This is one browser, with all its tabs."""

    def __init__(self) -> None:
        self.open_requests = 0
        self.latest_tag = ""
        self.leaving: asyncio.TimerHandle | None = None
        self._allowance = float(MOST_TAPS_A_SECOND)
        self._counted_at = time.monotonic()

    def may_tap(self) -> bool:
        now = time.monotonic()
        earned = (now - self._counted_at) * MOST_TAPS_A_SECOND
        self._allowance = min(self._allowance + earned, MOST_TAPS_A_SECOND)
        self._counted_at = now
        if self._allowance < 1:
            return False
        self._allowance -= 1
        return True


class Server:
    def __init__(
        self,
        token: str,
        address: str,
        files: Mapping[str, tuple[str, bytes]],
        inbox: "queue.Queue[object]",
    ) -> None:
        """`files` has each file's type and contents by its name, which is empty for the page."""
        self._token = token
        self._origin = origin_of(address)
        self._prefix = unquote(urlsplit(address).path)
        self._files = files
        self._inbox = inbox
        self._pages: Mapping[str, _Edition] = {}
        self._watchers_page: _Edition | None = None
        self._visitors: dict[str, _Visitor] = {}
        self._admitted: WeakSet[asyncio.BaseTransport] = WeakSet()  # These have shown the token.
        self._loop = asyncio.new_event_loop()
        self._news = asyncio.Event()
        self._must_stop = asyncio.Event()
        self.has_had_visitor = False

    # The host calls these from its own thread.

    def start(self, listener: socket.socket) -> None:
        def run() -> None:
            with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
                runner.run(self._serve(listener))

        self._thread = threading.Thread(target=run, daemon=True)
        self._thread.start()

    def publish(self, pages: Mapping[str, Json], watchers_page: Json, token: str) -> None:
        """Give each browser its page, which goes by its key's digest, or else the watchers'."""
        editions = {digest: _edition_of(page) for digest, page in pages.items()}
        self._loop.call_soon_threadsafe(self._hand_out, editions, _edition_of(watchers_page), token)

    def answer(self, request: Request, notice: Notice | None) -> None:
        def settle() -> None:
            if not request.answer.done():  # Otherwise the browser has given up waiting.
                request.answer.set_result(notice)

        self._loop.call_soon_threadsafe(settle)

    def stop(self) -> None:
        """Give the last page to those who come for it at once, and close."""
        self._loop.call_soon_threadsafe(self._must_stop.set)
        self._thread.join(3 * _SECONDS_TO_SAY_GOODBYE)

    # The rest runs on the server's thread.

    def _hand_out(self, pages: Mapping[str, _Edition], watchers_page: _Edition, token: str) -> None:
        self._pages = pages
        self._watchers_page = watchers_page
        self._token = token
        self._news.set()
        self._news = asyncio.Event()

    def _page_for(self, digest: str) -> _Edition | None:
        return self._pages.get(digest, self._watchers_page)

    async def _serve(self, listener: socket.socket) -> None:
        # Aiohttp would log a bad request's path, which may hold the token.
        silent = logging.Logger("share")
        silent.disabled = True
        http = web.Server(
            self._respond,
            handler_cancellation=True,
            access_log=None,
            logger=silent,
            keepalive_timeout=_SECONDS_OF_SILENCE,
            auto_decompress=False,
        )
        server = await self._loop.create_server(lambda: _Gate(http, self._admitted), sock=listener)
        await self._must_stop.wait()
        with suppress(TimeoutError):
            async with asyncio.timeout(_SECONDS_TO_SAY_GOODBYE):
                while not self._all_have_their_page():
                    await asyncio.sleep(_GLANCE_SECONDS)
        await asyncio.sleep(_GLANCE_SECONDS)
        server.close()
        for connection in http.connections:
            if connection.transport:
                connection.transport.abort()

    def _all_have_their_page(self) -> bool:
        for digest, visitor in self._visitors.items():
            page = self._page_for(digest)
            if page and visitor.latest_tag != page.tag:
                return False
        return True

    async def _respond(self, request: web.BaseRequest) -> web.Response:
        folder, _, name = request.path.rpartition("/")
        if self._is_token(name):  # The link has lost its last slash.
            return _response(308, b"", Location=f"{name}/")
        prefix, _, token = folder.rpartition("/")
        # A proxy may pass its own path on, or take it off.
        if not self._is_token(token) or prefix not in ("", self._prefix):
            return _response(404, _RUN_OUT, "text/html")
        self.has_had_visitor = True
        if request.transport:
            self._admitted.add(request.transport)
        if name == "table":
            return await self._take_message(request, token)
        if name not in self._files:
            return _response(404, b"The table has no such page.\n")
        if request.method not in ("GET", "HEAD"):
            return _response(405, b"This can only be read.\n", Allow="GET, HEAD")
        kind, contents = self._files[name]
        return _response(200, contents, kind)

    def _is_token(self, text: str) -> bool:
        return hmac.compare_digest(text.encode(errors="replace"), self._token.encode())

    async def _take_message(self, request: web.BaseRequest, token: str) -> web.Response:
        own_origins = (self._origin, f"http://{request.host}".lower())
        # Every browser names its origin, so a request without one comes from no other site.
        if request.headers.get("Origin", self._origin).lower() not in own_origins:
            return _refusal(403, "Only the table's own page may join it.")
        if request.method != "POST" or request.content_type != _JSON:
            return _refusal(400, "A message is JSON, and is posted.")
        if request.content_length is None or request.content_length > MOST_REQUEST_BYTES:
            return _refusal(
                413, f"A message has a length, of {MOST_REQUEST_BYTES:,} bytes at most."
            )
        try:
            wish = _DECODER.decode(await asyncio.wait_for(request.read(), _SECONDS_OF_SILENCE))
        except (msgspec.DecodeError, RecursionError, UnicodeError, TimeoutError):
            return _refusal(400, "That message cannot be read. Reload the page.")
        # Keys are compared by their digests, so the time taken tells nothing of them.
        digest = hashlib.sha256(wish.key.encode()).hexdigest()
        visitor = self._welcome(digest)
        try:
            if isinstance(wish, Watch):
                return await self._next_page(digest, wish.seen, token)
            if not visitor.may_tap():
                return _refusal(429, f"Too fast: {MOST_TAPS_A_SECOND} taps a second at most.")
            return await self._pass_on(Request(digest, wish, self._loop.create_future()), token)
        finally:
            visitor.open_requests -= 1
            if not visitor.open_requests:
                visitor.leaving = self._loop.call_later(_SECONDS_FOR_A_RELOAD, self._forget, digest)

    def _welcome(self, digest: str) -> _Visitor:
        if digest not in self._visitors:
            self._visitors[digest] = _Visitor()
            with suppress(queue.Full):
                self._inbox.put_nowait(Presence(digest, is_here=True))
        visitor = self._visitors[digest]
        visitor.open_requests += 1
        if visitor.leaving:
            visitor.leaving.cancel()
        return visitor

    def _forget(self, digest: str) -> None:
        del self._visitors[digest]
        with suppress(queue.Full):
            self._inbox.put_nowait(Presence(digest, is_here=False))

    async def _next_page(self, digest: str, seen: str, token: str) -> web.Response:
        """Answer with the latest page, so a browser that has been slow gets no backlog."""
        with suppress(TimeoutError):
            async with asyncio.timeout(_SECONDS_HELD):
                while self._is_token(token):
                    page = self._page_for(digest)
                    if page:
                        self._visitors[digest].latest_tag = page.tag
                    if page and page.tag != seen:
                        return _response(200, page.body, _JSON)
                    await self._news.wait()
                return _response(404, _RUN_OUT, "text/html")
        return _response(204, b"")

    async def _pass_on(self, request: Request, token: str) -> web.Response:
        if not self._is_token(token):  # The link was replaced while this was on its way.
            return _response(404, _RUN_OUT, "text/html")
        try:
            self._inbox.put_nowait(request)
        except queue.Full:
            return _refusal(503, "The table is busy. Try again in a moment.")
        notice = await request.answer
        if notice is None:
            return _response(204, b"")
        return _response(200, msgspec.json.encode(notice), _JSON)


class _Gate(asyncio.Protocol):
    """This meets each new connection, and hands it to aiohttp unless there are too many."""

    def __init__(self, http: web.Server, admitted: WeakSet[asyncio.BaseTransport]) -> None:
        self._http = http
        self._admitted = admitted

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        assert isinstance(transport, asyncio.Transport)
        loop = asyncio.get_running_loop()
        if sum(each.transport is not None for each in self._http.connections) >= MOST_CONNECTIONS:
            # Closing with the request unread would reset the connection, and lose these words.
            transport.write(_FULL)
            with suppress(OSError):  # The visitor may have gone already.
                transport.write_eof()
            loop.call_later(_SECONDS_TO_SAY_GOODBYE, transport.abort)
            return
        handler = self._http()
        transport.set_protocol(handler)
        handler.connection_made(transport)
        loop.call_later(_SECONDS_OF_SILENCE, self._drop_if_a_stranger, transport)

    def _drop_if_a_stranger(self, transport: asyncio.Transport) -> None:
        if transport not in self._admitted:
            transport.abort()


def _refusal(status: int, words: str) -> web.Response:
    return _response(status, msgspec.json.encode(Notice(words)), _JSON)


def _response(status: int, body: bytes, kind: str = "text/plain", **headers: str) -> web.Response:
    response = web.Response(
        status=status, body=body, content_type=kind, charset="utf-8", headers=_HEADERS | headers
    )
    if status >= 400:
        response.force_close()  # A connection that lingered would count against the limit.
    return response
